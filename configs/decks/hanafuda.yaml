# Hanafuda, the deck of Koi-Koi. For other house rules, copy this file, edit it and pass deck=PATH.
# docs/games/koikoi.md describes the format.
format: 2

# January to December. A card's id is 4 × (month − 1) + its place in the month, from 0.
# The Rain Man is a light too, but has a kind of his own because he does not count toward Three Lights.
months:
  - suit: pine
    ru: сосна
    cards:
      - {name: Crane, ru: Журавль, kinds: [light]}
      - {name: Pine Ribbon, ru: Сосна лента, kinds: [ribbon]}
      - {name: Pine 1, ru: Сосна 1, kinds: [plain]}
      - {name: Pine 2, ru: Сосна 2, kinds: [plain]}
  - suit: plum
    ru: слива
    cards:
      - {name: Warbler, ru: Камышевка, kinds: [animal]}
      - {name: Plum Ribbon, ru: Слива лента, kinds: [ribbon]}
      - {name: Plum 1, ru: Слива 1, kinds: [plain]}
      - {name: Plum 2, ru: Слива 2, kinds: [plain]}
  - suit: cherry
    ru: сакура
    cards:
      - {name: Curtain, ru: Занавес, kinds: [light]}
      - {name: Cherry Ribbon, ru: Сакура лента, kinds: [ribbon]}
      - {name: Cherry 1, ru: Сакура 1, kinds: [plain]}
      - {name: Cherry 2, ru: Сакура 2, kinds: [plain]}
  - suit: wisteria
    ru: глициния
    cards:
      - {name: Cuckoo, ru: Кукушка, kinds: [animal]}
      - {name: Wisteria Ribbon, ru: Глициния лента, kinds: [ribbon]}
      - {name: Wisteria 1, ru: Глициния 1, kinds: [plain]}
      - {name: Wisteria 2, ru: Глициния 2, kinds: [plain]}
  - suit: iris
    ru: ирис
    cards:
      - {name: Bridge, ru: Мост, kinds: [animal]}
      - {name: Iris Ribbon, ru: Ирис лента, kinds: [ribbon]}
      - {name: Iris 1, ru: Ирис 1, kinds: [plain]}
      - {name: Iris 2, ru: Ирис 2, kinds: [plain]}
  - suit: peony
    ru: пион
    cards:
      - {name: Butterflies, ru: Бабочки, kinds: [animal]}
      - {name: Peony Ribbon, ru: Пион лента, kinds: [ribbon]}
      - {name: Peony 1, ru: Пион 1, kinds: [plain]}
      - {name: Peony 2, ru: Пион 2, kinds: [plain]}
  - suit: clover
    ru: клевер
    cards:
      - {name: Boar, ru: Кабан, kinds: [animal]}
      - {name: Clover Ribbon, ru: Клевер лента, kinds: [ribbon]}
      - {name: Clover 1, ru: Клевер 1, kinds: [plain]}
      - {name: Clover 2, ru: Клевер 2, kinds: [plain]}
  - suit: pampas
    ru: мискант
    cards:
      - {name: Moon, ru: Луна, kinds: [light]}
      - {name: Geese, ru: Гуси, kinds: [animal]}
      - {name: Pampas 1, ru: Мискант 1, kinds: [plain]}
      - {name: Pampas 2, ru: Мискант 2, kinds: [plain]}
  - suit: chrysanthemum
    ru: хризантема
    cards:
      - {name: Sake Cup, ru: Чашка сакэ, kinds: [animal, plain]}
      - {name: Chrysanthemum Ribbon, ru: Хризантема лента, kinds: [ribbon]}
      - {name: Chrysanthemum 1, ru: Хризантема 1, kinds: [plain]}
      - {name: Chrysanthemum 2, ru: Хризантема 2, kinds: [plain]}
  - suit: maple
    ru: клён
    cards:
      - {name: Deer, ru: Олень, kinds: [animal]}
      - {name: Maple Ribbon, ru: Клён лента, kinds: [ribbon]}
      - {name: Maple 1, ru: Клён 1, kinds: [plain]}
      - {name: Maple 2, ru: Клён 2, kinds: [plain]}
  - suit: willow
    ru: ива
    cards:
      - {name: Rain Man, ru: Человек под дождём, kinds: [rain]}
      - {name: Swallow, ru: Ласточка, kinds: [animal]}
      - {name: Willow Ribbon, ru: Ива лента, kinds: [ribbon]}
      - {name: Lightning, ru: Молния, kinds: [plain]}
  - suit: paulownia
    ru: павловния
    cards:
      - {name: Phoenix, ru: Феникс, kinds: [light]}
      - {name: Paulownia 1, ru: Павловния 1, kinds: [plain]}
      - {name: Paulownia 2, ru: Павловния 2, kinds: [plain]}
      - {name: Paulownia 3, ru: Павловния 3, kinds: [plain]}

# A combination takes all of its `cards`, and `need` cards of its `kind`.
koikoi:
  dealer_points: 1  # if nobody stops
  adding_calls: 3  # so many calls of koi-koi add a point each; further ones multiply by 2, 3 and so on instead
  combinations:
    # Only the best of a group counts.
    - {name: Three Lights, ru: Три света, kind: light, need: 3, points: 5, group: lights}
    - name: Rainy Four Lights
      ru: Четыре света с дождём
      kind: light
      need: 3
      cards: [Rain Man]
      points: 7
      group: lights
    - {name: Four Lights, ru: Четыре света, kind: light, need: 4, points: 8, group: lights}
    - {name: Five Lights, ru: Пять светов, kind: light, need: 4, cards: [Rain Man], points: 10, group: lights}
    - {name: Boar-Deer-Butterflies, ru: Кабан-олень-бабочки, cards: [Boar, Deer, Butterflies], points: 5}
    - {name: Flower Viewing, ru: Любование цветами, cards: [Curtain, Sake Cup], points: 1, once_continued: 3}
    - {name: Moon Viewing, ru: Любование луной, cards: [Moon, Sake Cup], points: 1, once_continued: 3}
    - {name: Red Ribbons, ru: Красные ленты, cards: [Pine Ribbon, Plum Ribbon, Cherry Ribbon], points: 5}
    - {name: Blue Ribbons, ru: Синие ленты, cards: [Peony Ribbon, Chrysanthemum Ribbon, Maple Ribbon], points: 5}
    - name: Red and Blue Ribbons
      ru: Красные и синие ленты
      cards: [Pine Ribbon, Plum Ribbon, Cherry Ribbon, Peony Ribbon, Chrysanthemum Ribbon, Maple Ribbon]
      points: 10
    - {name: Animals, ru: Животные, kind: animal, need: 5, points: 1, further: 1}
    - {name: Ribbons, ru: Ленты, kind: ribbon, need: 5, points: 1, further: 1}
    - {name: Plains, ru: Простые, kind: plain, need: 10, points: 1, further: 1}

# In place of `koikoi`, with style=nintendo. A `kind` with no `need` adds `further` for each other card of it.
nintendo:
  dealer_points: 0
  adding_calls: 3  # only with continue_bonus=none
  combinations:
    - {name: Three Lights, ru: Три света, kind: light, need: 3, points: 5, group: lights}
    - name: Rainy Four Lights
      ru: Четыре света с дождём
      kind: light
      need: 3
      cards: [Rain Man]
      points: 7
      group: lights
    - {name: Four Lights, ru: Четыре света, kind: light, need: 4, points: 8, group: lights}
    - {name: Five Lights, ru: Пять светов, kind: light, need: 4, cards: [Rain Man], points: 10, group: lights}
    - name: Boar-Deer-Butterflies
      ru: Кабан-олень-бабочки
      cards: [Boar, Deer, Butterflies]
      points: 5
      kind: animal
      further: 1
      group: animals
    # To let rain spoil a viewing, add `spoiled_by: Rain Man` to it.
    - {name: Flower Viewing, ru: Любование цветами, cards: [Curtain, Sake Cup], points: 5}
    - {name: Moon Viewing, ru: Любование луной, cards: [Moon, Sake Cup], points: 5}
    - name: Red Ribbons
      ru: Красные ленты
      cards: [Pine Ribbon, Plum Ribbon, Cherry Ribbon]
      points: 5
      kind: ribbon
      further: 1
      group: ribbons
    - name: Blue Ribbons
      ru: Синие ленты
      cards: [Peony Ribbon, Chrysanthemum Ribbon, Maple Ribbon]
      points: 5
      kind: ribbon
      further: 1
      group: ribbons
    - name: Red and Blue Ribbons
      ru: Красные и синие ленты
      cards: [Pine Ribbon, Plum Ribbon, Cherry Ribbon, Peony Ribbon, Chrysanthemum Ribbon, Maple Ribbon]
      points: 10
      kind: ribbon
      further: 1
      group: ribbons
    - {name: Animals, ru: Животные, kind: animal, need: 5, points: 1, further: 1, group: animals}
    - {name: Ribbons, ru: Ленты, kind: ribbon, need: 5, points: 1, further: 1, group: ribbons}
    - {name: Plains, ru: Простые, kind: plain, need: 10, points: 1, further: 1}
    # To score the cards of the round's month, add this line:
    # - {name: Cards of the Month, ru: Карты месяца, trump: true, points: 4}
