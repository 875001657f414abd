# The names of rule options, of their choices and of scoring lines, for the command line, reports and the page.
# English is written as in the middle of a sentence. KEY@GAME is the page's wording for one game.

rule.rounds: {en: rounds in a match, ru: Раундов}
rule.next_dealer: {en: next dealer, ru: Следующим сдаёт}
rule.first_month: {en: first trump month, ru: Первый козырной месяц}
rule.first_snow: {en: First Snow spoils, ru: Первый снег мешает}
rule.doubling: {en: large scores are doubled, ru: Удваивать крупный выигрыш}
rule.starting_points: {en: starting points, ru: Очков в начале}
rule.style: {en: style, ru: Вариант}
rule.hand_size: {en: cards in each hand, ru: Карт на руке}
rule.table_size: {en: cards on the table, ru: Карт на столе}
rule.months: {en: months in play, ru: Месяцы в игре}
rule.continue_bonus: {en: bonus for each time the winner continued, ru: Надбавка за каждое продолжение}
rule.continue_bonus@koikoi: {en: flat bonus for each koi-koi, ru: Ровная надбавка за каждый кой-кой}
rule.doubling_from: {en: a score is doubled from, ru: Удваивать выигрыш от}
rule.penalty: {en: multiplier if a rival continued, ru: "Множитель, если соперник продолжал"}
rule.max_continues: {en: times a player may continue, ru: Сколько раз можно продолжить}
rule.loser_pays: {en: the loser pays the winner, ru: Проигравший платит победителю}
rule.draw_passes_deal: {en: the deal passes after a draw, ru: После ничьей сдаёт другой}
rule.lucky_hand: {en: points for a lucky hand, ru: Счастливая рука сразу приносит}
rule.seasons: {en: season of each seat, ru: Сезоны по местам}
rule.wild_on_own_melds: {en: Wilds may go on your own melds, ru: Подкладывать джокера к своим}
rule.steal_own_wild: {en: your own Wilds may be stolen, ru: Забирать своего джокера}
rule.seasons_in_year: {en: seasons scored in a full year, ru: Сезонов в полном годе}
rule.leap_year: {en: "leap year: play to 366", ru: "Високосный год: до 366"}
rule.target_score: {en: another target score, ru: Другая цель}
rule.stalemate_laps: {en: idle laps that end a round, ru: Пустых кругов до конца раунда}
rule.deck: {en: deck file, ru: Файл колоды}
rule.max_rounds: {en: rounds after which a match is truncated, ru: Раундов до обрыва партии}
rule.max_steps: {en: moves after which a match is truncated, ru: Ходов до обрыва партии}

choice.recorded: {en: as in the recorded matches, ru: как в записанных партиях}
choice.nintendo: {en: Nintendo, ru: Nintendo}
choice.rotate: {en: the next seat, ru: следующий}
choice.winner: {en: the winner, ru: победитель}
choice.hand: {en: while in hand, ru: пока на руке}
choice.captures: {en: once captured, ru: когда взят}
choice.never: {en: never, ru: никогда}
choice.spring: {en: spring, ru: весна}
choice.summer: {en: summer, ru: лето}
choice.autumn: {en: autumn, ru: осень}
choice.winter: {en: winter, ru: зима}

line.card_values: {en: card values, ru: Очки карт}
line.Doubling: {en: Doubling, ru: Удвоение}
line.Koi-Koi Bonus: {en: Koi-Koi Bonus, ru: Надбавка за кой-кой}
line.payment: {en: paid to the winner, ru: Выплата победителю}
line.Reaping: {en: Reaping, ru: Страда}
line.Long Reaping: {en: Long Reaping, ru: Долгая страда}
line.Dealer's Point: {en: Dealer's Point, ru: Очко сдающему}
line.Four of a Month: {en: Four of a Month, ru: Четыре карты месяца}
line.Four Pairs: {en: Four Pairs, ru: Четыре пары}
line.Continue Bonus: {en: bonus for continuing, ru: Надбавка за продолжение}
line.Penalty: {en: a rival continued, ru: Соперник продолжал}
line.hand_wilds: {en: Wilds in hand, ru: Джокеры на руке}
line.hand_holidays: {en: Holidays in hand, ru: Праздники на руке}
line.hand_months: {en: months in hand, ru: Месяцы на руке}
line.hand_birthdays: {en: Birthdays in hand, ru: Дни рождения на руке}
line.hand_captured: {en: rivals' cards in hand, ru: Чужие карты на руке}
line.area_months: {en: months tabled, ru: Выложенные месяцы}
line.area_holidays: {en: Holidays tabled, ru: Выложенные праздники}
line.area_wilds: {en: Wilds tabled, ru: Выложенные джокеры}
line.area_birthdays: {en: Birthdays tabled, ru: Выложенные дни рождения}
line.full_seasons: {en: full seasons, ru: Полные сезоны}
line.full_years: {en: full years, ru: Полные годы}
line.birthday_bonus: {en: birthday month, ru: Месяц рождения}
line.own_season: {en: own season, ru: Свой сезон}
line.area_captured: {en: rivals' cards tabled, ru: Выложенные чужие карты}
