# The words of a language model's prompt, beside those that it shares with the page.
# Any change to a prompt's text raises `Prompter.version`.
prompt.opening:
  en: "You are playing {game}, a card game for {players} players. Play to win the match."
  ru: "Вы играете в карточную игру {game}. Игроков: {players}. Ваша цель — выиграть партию."
prompt.rules: {en: Rules, ru: Правила}
prompt.scoring: {en: Cards and scoring, ru: Карты и очки}
prompt.history: {en: History, ru: Ход партии}
prompt.position: {en: Position, ru: Позиция}
prompt.moves: {en: Legal moves, ru: Возможные ходы}
prompt.ask:
  en: 'Choose one of these moves. End your answer with a line such as "Move: N", where N is its number.'
  ru: "Выберите один из этих ходов. Закончите ответ строкой «Ход: N», где N — его номер."
prompt.illegal: {en: "That answer gives no single legal move. These are legal:", ru: "В этом ответе нет одного возможного хода. Возможны такие:"}
prompt.nothing: {en: none, ru: нет}
prompt.you: {en: "Player {number} (you)", ru: "Игрок {number} (вы)"}
prompt.rival: {en: "Player {number}", ru: "Игрок {number}"}
prompt.total: {en: "{seat}: total {total}", ru: "{seat}: сумма {total}"}
prompt.hand: {en: "- Hand: {cards}", ru: "- Рука: {cards}"}

prompt.round_scored: {en: "Round {round}:", ru: "Раунд {round}:"}
prompt.this_round: {en: "Round {round}, so far:", ru: "Раунд {round}, до этой минуты:"}
prompt.did.deal: {en: "The cards were dealt, and {seat} began", ru: "Карты сданы, начинает {seat}"}
prompt.did.hand: {en: "{seat} got {cards}", ru: "{seat}: на руку {cards}"}
prompt.did.table: {en: "The table got {cards}", ru: "На стол: {cards}"}
prompt.did.play: {en: "{seat} played {cards}", ru: "{seat}: с руки {cards}"}
prompt.did.draw: {en: "{seat} turned up {cards}", ru: "{seat}: из колоды {cards}"}
prompt.did.capture: {en: "{seat} captured {cards}", ru: "{seat}: взято {cards}"}
prompt.did.continue: {en: "{seat} could have stopped, and played on", ru: "{seat}: можно было остановиться, но игра продолжена"}
prompt.did.decline: {en: "{seat} did not declare Reaping", ru: "{seat}: без Страды"}
prompt.did.take: {en: "{seat} took the discards {cards}", ru: "{seat}: из сброса {cards}"}
prompt.did.discard: {en: "{seat} discarded {cards}", ru: "{seat}: в сброс {cards}"}
prompt.did.add: {en: "{seat} put down {cards}", ru: "{seat}: выложено {cards}"}
prompt.did.action: {en: "{seat}: {move}", ru: "{seat}: {move}"}

# The fishing games
prompt.cards: {en: "The cards of each month, with their kinds:", ru: "Карты каждого месяца и их виды:"}
prompt.combinations:
  en: "Combinations are made of captured cards. They add up, and one card may serve in several:"
  ru: "Комбинации состоят из взятых карт. Они складываются, и одна карта может входить в несколько:"
prompt.worth: {en: "points: {points}", ru: "очки: {points}"}
prompt.trumps: {en: all four cards of the trump month, ru: все четыре карты козырного месяца}
prompt.round:
  en: "Round {round} of {rounds}. The dealer is {dealer}. Cards in the stock: {stock}."
  ru: "Раунд {round} из {rounds}. Сдаёт {dealer}. Карт в колоде: {stock}."
prompt.trump: {en: "Trump month ♛: {month}", ru: "Козырной месяц ♛: {month}"}
prompt.table: {en: "Table: {cards}", ru: "Стол: {cards}"}
prompt.hidden: {en: "{count} hidden", ru: "закрытых карт: {count}"}
prompt.captures: {en: "- Captures: {cards}", ru: "- Взято: {cards}"}
prompt.made: {en: "- Combinations: {combinations}. Points in captures: {points}", ru: "- Комбинации: {combinations}. Очки во взятом: {points}"}
prompt.phase.take: {en: "{card} matches two cards on the table. Choose the one to capture.", ru: "К карте {card} подходят две на столе. Выберите, какую взять."}
prompt.phase.call: {en: "You have made or grown a combination. Stopping now scores {points}.", ru: "Вы собрали или дополнили комбинацию. Очки за остановку сейчас: {points}."}
prompt.phase.reaping: {en: "Your dealt hand can win the round at once, for {points}.", ru: "Сданная рука может сразу выиграть раунд. Очки: {points}."}

# Seasons
prompt.cards@seasons:
  en: >-
    A deck has months 1 to 12 in four suits (Comet, Moon, Planet and Sun), four Holidays, one Happy Birthday and two Wilds.
    A card's back is in parentheses. Spring has the months 3–6, summer 6–9, autumn 9–12 and winter 12–3. The Holidays: {holidays}.
    A play takes several moves: start it, add its cards one by one, and finish it.
  ru: >-
    В колоде месяцы с 1 по 12 четырёх мастей (Комета, Луна, Планета и Солнце), четыре праздника, один День рождения и два джокера.
    Рубашка карты указана в скобках. Весна — это месяцы 3–6, лето — 6–9, осень — 9–12, зима — 12–3. Праздники: {holidays}.
    Выкладка занимает несколько ходов: начните её, добавьте карты по одной и закончите.
prompt.between: {en: "{card} between {before} and {after}", ru: "{card} между {before} и {after}"}
prompt.round@seasons: {en: "Round {round}.", ru: "Раунд {round}."}
prompt.total@seasons: {en: "{seat}, whose season is {season}: total {total}", ru: "{seat}, сезон — {season}: сумма {total}"}
prompt.out: {en: "{seat}, whose season is {season}: out of the match", ru: "{seat}, сезон — {season}: вне партии"}
prompt.face_down: {en: "{count} face down ({season})", ru: "закрытых: {count} ({season})"}
prompt.stock: {en: "- Stock: {count}, with a back of {season} on top", ru: "- Колода: {count}, рубашка верхней карты — {season}"}
prompt.no_stock: {en: "- Stock: empty", ru: "- Колода: пуста"}
prompt.pile: {en: "- Discard pile, from the bottom: {cards}", ru: "- Сброс, снизу вверх: {cards}"}
prompt.meld: {en: "- Meld {number}: {cards}", ru: "- Комбинация № {number}: {cards}"}
prompt.dug: {en: "You dug for {card}, so this play must use it.", ru: "Вы достали карту {card}, и она должна войти в эту выкладку."}
prompt.phase.drawing: {en: "Your turn begins: draw.", ru: "Ваш ход: возьмите карту."}
prompt.phase.acting: {en: "Start a play, or end your turn with a discard.", ru: "Начните выкладку или закончите ход сбросом."}
prompt.phase.building: {en: "You are adding cards to meld {number}.", ru: "Вы добавляете карты в комбинацию № {number}."}
prompt.phase.stealing: {en: "Put down the card that pays for the Wild.", ru: "Выложите карту взамен джокера."}
prompt.do.draw: {en: "Draw from the stock of {season}", ru: "Взять из колоды сезона {season}"}
prompt.do.take: {en: "Take {card} and any discards above it", ru: "Взять {card} и всё, что лежит выше в сбросе"}
prompt.do.deeper: {en: "Take the deeper {card} and the discards above it", ru: "Взять нижнюю карту {card} и всё, что лежит выше в сбросе"}
prompt.do.run: {en: "Start a run with {card}", ru: "Начать ряд с карты {card}"}
prompt.do.set: {en: "Start a set of month {month}", ru: "Начать набор месяца {month}"}
prompt.do.lay: {en: "Start to lay off on meld {number}", ru: "Начать подкладывать к комбинации № {number}"}
prompt.do.steal: {en: "Steal {card}", ru: "Забрать {card}"}
prompt.do.from: {en: "{move} ={month} from meld {number}", ru: "{move} ={month} из комбинации № {number}"}
prompt.do.add: {en: "Put down {card}", ru: "Выложить {card}"}
prompt.do.add_low: {en: "Add {card} at the low end of the run", ru: "Добавить {card} в начало ряда"}
prompt.do.commit: {en: Finish this play, ru: Закончить выкладку}
