# «Цвета года» (Colours of the Year), the deck of «Довольно!» and «Пригорок».
# To correct an assumption, copy this file, edit it and pass deck=PATH.
# docs/games/colours-of-the-year.md describes the format, and says which facts are assumed.
format: 1

# January to December. A card's id is 4 × (month − 1) + its place in the month, from 0.
# `value` is its worth in «Пригорок».
months:
  - suit: cranberry
    ru: клюква
    cards:
      - {name: Titmouse, ru: Синица, kinds: [creature], value: 5}
      - {name: Cranberry Letter, ru: Клюква грамота, kinds: [bark], value: 10}
      - {name: Cranberry 1, ru: Клюква 1, kinds: [plain]}
      - {name: Cranberry 2, ru: Клюква 2, kinds: [plain]}
  - suit: spruce
    ru: ель
    cards:
      - {name: Maslenitsa, ru: Масленица, kinds: [high], value: 20}
      - {name: Spruce Letter, ru: Ель грамота, kinds: [bark], value: 10}
      - {name: Spruce 1, ru: Ель 1, kinds: [plain]}
      - {name: Spruce 2, ru: Ель 2, kinds: [plain]}
  - suit: snowdrop
    ru: подснежник
    cards:
      - {name: Thaw, ru: Капель, kinds: [high], value: 20}
      - {name: Snowdrop Letter, ru: Подснежник грамота, kinds: [bark], value: 10}
      - {name: Snowdrop 1, ru: Подснежник 1, kinds: [plain]}
      - {name: Snowdrop 2, ru: Подснежник 2, kinds: [plain]}
  - suit: birch
    ru: берёза
    cards:
      - {name: Birch Sap, ru: Берёзовый сок, kinds: [creature, plain], value: 5}
      - {name: Birch Bark, ru: Берёза береста, kinds: [bark], value: 10}
      - {name: Birch 1, ru: Берёза 1, kinds: [plain]}
      - {name: Birch 2, ru: Берёза 2, kinds: [plain]}
  - suit: lilac
    ru: сирень
    cards:
      - {name: Nightingale, ru: Соловей, kinds: [creature], value: 5}
      - {name: Lilac Bark, ru: Сирень береста, kinds: [bark], value: 10}
      - {name: Lilac 1, ru: Сирень 1, kinds: [plain]}
      - {name: Lilac 2, ru: Сирень 2, kinds: [plain]}
  - suit: jasmine
    ru: жасмин
    cards:
      - {name: Solstice, ru: Солнцестояние, kinds: [high], value: 20}
      - {name: Jasmine Pair, ru: Жасмин два цветка, kinds: [plain], value: 10}
      - {name: Jasmine 1, ru: Жасмин 1, kinds: [plain]}
      - {name: Jasmine 2, ru: Жасмин 2, kinds: [plain]}
  - suit: sunflower
    ru: подсолнух
    cards:
      - {name: Grasshopper, ru: Кузнечик, kinds: [creature], value: 5}
      - {name: Sunflower Bark, ru: Подсолнух береста, kinds: [bark], value: 10}
      - {name: Sunflower 1, ru: Подсолнух 1, kinds: [plain]}
      - {name: Sunflower 2, ru: Подсолнух 2, kinds: [plain]}
  - suit: buckwheat
    ru: гречиха
    cards:
      - {name: Hive, ru: Улей, kinds: [high], value: 20}
      - {name: Bee, ru: Пчела, kinds: [creature], value: 5}
      - {name: Buckwheat 1, ru: Гречиха 1, kinds: [plain]}
      - {name: Buckwheat 2, ru: Гречиха 2, kinds: [plain]}
  - suit: chestnut
    ru: каштан
    cards:
      - {name: Boar, ru: Кабан, kinds: [creature], value: 5}
      - {name: Chestnut Initial, ru: Каштан буквица, kinds: [bark], value: 10}
      - {name: Chestnut 1, ru: Каштан 1, kinds: [plain]}
      - {name: Chestnut 2, ru: Каштан 2, kinds: [plain]}
  - suit: maple
    ru: клён
    cards:
      - {name: Fox, ru: Лис, kinds: [creature], value: 5}
      - {name: Maple Initial, ru: Клён буквица, kinds: [bark], value: 10}
      - {name: Maple 1, ru: Клён 1, kinds: [plain]}
      - {name: Maple 2, ru: Клён 2, kinds: [plain]}
  - suit: oak
    ru: дуб
    cards:
      - {name: First Snow, ru: Первый снег, kinds: [snow], value: 5}
      - {name: Hare, ru: Заяц, kinds: [creature], value: 5}
      - {name: Oak Bark, ru: Дуб береста, kinds: [bark], value: 10}
      - {name: Oak 1, ru: Дуб 1, kinds: [plain]}
  - suit: rowan
    ru: рябина
    cards:
      - {name: Bullfinch, ru: Снегирь, kinds: [creature], value: 5}
      - {name: Rowan Initial, ru: Рябина буквица, kinds: [bark], value: 10}
      - {name: Rowan 1, ru: Рябина 1, kinds: [plain]}
      - {name: Rowan 2, ru: Рябина 2, kinds: [plain]}

# A combination takes all of its `cards`, and `need` cards of its `kind`.
dovolno:
  reaping: 6
  long_reaping: 13
  doubling_from: 8
  combinations:
    - {name: Land, ru: Край, kind: plain, need: 10, points: 1, further: 1}
    - {name: Creatures, ru: Живность, kind: creature, need: 5, points: 1, further: 1}
    - {name: Bark, ru: Береста, kind: bark, need: 5, points: 1, further: 1}
    - {name: Autumn Trio, ru: Осенняя троица, cards: [Boar, Fox, Hare], points: 5}
    - {name: Letters, ru: Грамоты, cards: [Cranberry Letter, Spruce Letter, Snowdrop Letter], points: 6}
    - {name: Cyrillic, ru: Кириллица, cards: [Chestnut Initial, Maple Initial, Rowan Initial], points: 6}
    - {name: Harvest, ru: Урожай, cards: [Hive, Birch Sap], points: 5, spoiled_by_snow: true}
    - {name: Revels, ru: Гуляния, cards: [Maslenitsa, Birch Sap], points: 5, spoiled_by_snow: true}
    # Only the best of a group counts.
    - {name: High Time, ru: Пора, kind: high, need: 3, points: 6, group: high}
    - {name: Summer, ru: Лето, kind: high, need: 3, cards: [First Snow], points: 8, group: high}
    - {name: Year, ru: Год, kind: high, need: 4, points: 10, group: high}
    - {name: Sunwise, ru: Посолонь, kind: high, need: 4, cards: [First Snow], points: 15, group: high}
    - {name: Month, ru: Месяц, trump: true, points: 4}

prigorok:
  combinations:
    - {name: Expanse, ru: Раздолье, cards: [Solstice, Grasshopper, Hive], points: 50}
    - {name: Spring, ru: Весна, cards: [Thaw, Birch Sap, Nightingale], points: 50}
    - {name: Autumn, ru: Осень, cards: [Boar, Fox, First Snow], points: 50}
    - {name: Cyrillic, ru: Кириллица, cards: [Chestnut Initial, Maple Initial, Rowan Initial], points: 50}
    - {name: Letters, ru: Грамоты, cards: [Cranberry Letter, Spruce Letter, Snowdrop Letter], points: 50}
    - {name: Bark, ru: Береста, cards: [Birch Bark, Lilac Bark, Sunflower Bark], points: 50}
    - {name: Gathering, ru: Посиделки, cards: [Maslenitsa, Hive, Birch Sap], points: 50}
    - {name: Chirping, ru: Щебет, cards: [Titmouse, Nightingale, Bullfinch], points: 50}
    - {name: Beasts, ru: Звери, cards: [Boar, Fox, Hare], points: 50}
