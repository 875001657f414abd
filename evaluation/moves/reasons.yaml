# The sentences that explain a move. In a pair of figures, [0] is after the worse move and [1] after the better.

# How the two moves are named: beside the worse one, and beside the best one.
this:
  en: {Worse: This move, worse: this move, better: the better move}
  ru: {Worse: Этот ход, worse: этого хода, better: лучшего хода, Better: лучший ход}
next:
  en: {Worse: The next best move, worse: the next best move, better: this move}
  ru: {Worse: Второй по силе ход, worse: второго по силе хода, better: этого хода, Better: этот ход}

margin:
  en: "Your margin in this round averages {margins[0]:+z.1f} after {worse}, and {margins[1]:+z.1f} after {better}."
  ru: "Ваш перевес в раунде в среднем {margins[0]:+z.1f} после {worse} и {margins[1]:+z.1f} после {better}."
level:
  en: "{Worse} and {better} come out level in points."
  ru: "{Worse} и {Better} по очкам равны."
match:
  en: "You win the match {chances[0]:.1%} of the time after {worse}, and {chances[1]:.1%} after {better}."
  ru: "Шанс выиграть партию: {chances[0]:.1%} после {worse} и {chances[1]:.1%} после {better}."

# Calls
match_won:
  en: "Stopping wins the match at once. If you play on, you win it {chances[0]:.0%} of the time."
  ru: "Остановка сразу выигрывает партию. Если продолжать, шанс выиграть её — {chances[0]:.0%}."
match_lost:
  en: "Stopping ends the match and loses it. If you play on, you still win it {chances[1]:.0%} of the time."
  ru: "Остановка заканчивает партию поражением. Если продолжать, шанс выиграть её — {chances[1]:.0%}."
risks:
  en: >-
    Playing on risks the {count} that {stopping} pays: a rival takes the round {lost:.0%} of the time,
    and nobody stops {drawn:.0%} of the time.
  ru: >-
    Продолжая, вы рискуете верными очками ({count}): в {lost:.0%} случаев раунд забирает соперник,
    а в {drawn:.0%} его не останавливает никто.
no_turn:
  en: "You have no card left, so playing on gives up the {count} that {stopping} pays."
  ru: "Карт у вас не осталось, поэтому, продолжая, вы просто теряете свои очки ({count})."
banks:
  en: >-
    You get only {count} by {stopping}. If you play on, you win the round {won:.0%} of the time, for {mean:.1f} points
    on average, and a rival takes it {lost:.0%} of the time.
  ru: >-
    От {stopping} вы получаете только {count}. Если продолжать, вы выигрываете раунд в {won:.0%} случаев, в среднем
    с очками {mean:.1f}, а соперник — в {lost:.0%}.

# Cards of the fishing games
leaves_for_holder:
  en: >-
    {Worse} leaves {cards} for a rival who has {held}: {line} is scored against you {rates[0]:.0%} of the time,
    and {rates[1]:.0%} after {better}.
  ru: >-
    {Worse} оставляет карту {cards} сопернику, у которого есть {held}: он получает очки за «{line}»
    в {rates[0]:.0%} случаев, а после {better} — в {rates[1]:.0%}.
leaves_for_collector:
  en: >-
    {Worse} leaves {cards} for a rival who has {count} cards towards {line}: it is scored against you
    {rates[0]:.0%} of the time, and {rates[1]:.0%} after {better}.
  ru: >-
    {Worse} оставляет карту {cards} сопернику, который собирает «{line}» (карт у него: {count}): он получает
    за это очки в {rates[0]:.0%} случаев, а после {better} — в {rates[1]:.0%}.
leaves:
  en: >-
    {Worse} leaves {cards} on the table: {line} is scored against you {rates[0]:.0%} of the time,
    and {rates[1]:.0%} after {better}.
  ru: >-
    {Worse} оставляет на столе карту {cards}: соперник получает очки за «{line}» в {rates[0]:.0%} случаев,
    а после {better} — в {rates[1]:.0%}.
lets_rival:
  en: "A rival scores {line} {rates[0]:.0%} of the time after {worse}, and {rates[1]:.0%} after {better}."
  ru: "Соперник получает очки за «{line}» в {rates[0]:.0%} случаев после {worse} и в {rates[1]:.0%} после {better}."
misses:
  en: >-
    {Worse} passes up {cards}, which you need for {line}: you score it {rates[0]:.0%} of the time,
    and {rates[1]:.0%} after {better}.
  ru: >-
    {Worse} не берёт нужное для комбинации «{line}» ({cards}): вы получаете за неё очки в {rates[0]:.0%} случаев,
    а после {better} — в {rates[1]:.0%}.
holds_back:
  en: >-
    {Worse} does not bring in your {cards}, which you need for {line}: you score it {rates[0]:.0%} of the time,
    and {rates[1]:.0%} after {better}.
  ru: >-
    {Worse} не забирает вашу карту {cards}, нужную для комбинации «{line}»: вы получаете за неё очки
    в {rates[0]:.0%} случаев, а после {better} — в {rates[1]:.0%}.
gives_up:
  en: >-
    {Worse} lays down {cards}, whose month you need for {line}: you score it {rates[0]:.0%} of the time,
    and {rates[1]:.0%} after {better}.
  ru: >-
    {Worse} отдаёт карту {cards}, а её месяц нужен для комбинации «{line}»: вы получаете за неё очки
    в {rates[0]:.0%} случаев, а после {better} — в {rates[1]:.0%}.
costs_own:
  en: "You score {line} {rates[0]:.0%} of the time after {worse}, and {rates[1]:.0%} after {better}."
  ru: "Вы получаете очки за «{line}» в {rates[0]:.0%} случаев после {worse} и в {rates[1]:.0%} после {better}."
leaves_points:
  en: >-
    {Worse} leaves {cards}, worth {count}, on the table: a rival gets it {rates[0]:.0%} of the time,
    and {rates[1]:.0%} after {better}.
  ru: >-
    {Worse} оставляет на столе карту {cards} (очков: {count}): соперник забирает её в {rates[0]:.0%} случаев,
    а после {better} — в {rates[1]:.0%}.
takes_less:
  en: "{Worse} captures {points[0]} points, where {better} takes {cards}, worth {points[1]}."
  ru: "{Worse} приносит очков: {points[0]}, а {Better} — {points[1]} ({cards})."
ends_with_less:
  en: "By the round's end your cards are worth {points[0]:z.1f} on average after {worse}, and {points[1]:z.1f} after {better}."
  ru: "К концу раунда ваши карты стоят в среднем {points[0]:z.1f} после {worse} и {points[1]:z.1f} после {better}."
wins_less:
  en: "You win the round {rates[0]:.0%} of the time after {worse}, and {rates[1]:.0%} after {better}."
  ru: "Вы выигрываете раунд в {rates[0]:.0%} случаев после {worse} и в {rates[1]:.0%} после {better}."

# Seasons
goes_out:
  en: "{Worse} goes out, and so ends the round too soon."
  ru: "{Worse} слишком рано заканчивает раунд."
stays_in:
  en: "{Worse} keeps you in the round, where {better} goes out."
  ru: "{Worse} продолжает раунд, а {Better} его заканчивает."
tables_less:
  en: "{Worse} tables {now[0]} points, where {better} tables {now[1]} with {cards}."
  ru: "{Worse} выкладывает очков: {now[0]}, а {Better} — {now[1]} ({cards})."
discards_wild:
  en: "{Worse} throws away a Wild."
  ru: "{Worse} сбрасывает джокера."
fits_own:
  en: "{Worse} throws away {cards}, which fits a meld of yours."
  ru: "{Worse} сбрасывает карту {cards}, которая подходит к вашей комбинации."
fits_rival:
  en: "{Worse} offers {cards}, which fits a rival's meld."
  ru: "{Worse} отдаёт карту {cards}, которая подходит к комбинации соперника."
feeds_rival:
  en: "{Worse} offers {cards}, which makes a meld with cards that a rival was seen to take."
  ru: "{Worse} отдаёт карту {cards}, а она складывается в комбинацию с картами, которые соперник взял открыто."
breaks:
  en: "{Worse} throws away {cards}, which goes with your {held}."
  ru: "{Worse} сбрасывает карту {cards}, которая сочетается с вашими {held}."
adds_to_rival:
  en: "{Worse} adds {cards} to a rival's score."
  ru: "{Worse} добавляет {cards} к очкам соперника."
spends_wild:
  en: "{Worse} spends a Wild that {better} keeps."
  ru: "{Worse} тратит джокера, а {Better} его сохраняет."
passes:
  en: "{Worse} passes up {cards}."
  ru: "{Worse} упускает {cards}."
digs:
  en: "{Worse} takes {count} cards, which cost {cost} if they stay in your hand."
  ru: "{Worse} берёт много карт ({count}); если они останутся на руке, штраф составит {cost}."
takes_idle:
  en: "{Worse} takes {cards} rather than a new card from a stock."
  ru: "{Worse} берёт {cards} вместо новой карты из колоды."
keeps_costly:
  en: "{Worse} keeps {cards}, which costs {cost} if it stays in your hand."
  ru: "{Worse} оставляет на руке карту {cards}, а штраф за неё — {cost}."
later_tabled:
  en: "{when}, your melds are worth {points[0]:z.1f} on average after {worse}, and {points[1]:z.1f} after {better}."
  ru: "{when} ваши комбинации стоят в среднем {points[0]:z.1f} после {worse} и {points[1]:z.1f} после {better}."
later_held:
  en: "{when}, your hand costs you {points[0]:z.1f} on average after {worse}, and {points[1]:z.1f} after {better}."
  ru: "{when} штраф за вашу руку в среднем {points[0]:z.1f} после {worse} и {points[1]:z.1f} после {better}."
later_rivals:
  en: "{when}, a rival has {points[0]:z.1f} points on average after {worse}, and {points[1]:z.1f} after {better}."
  ru: "{when} у соперника в среднем очков: {points[0]:z.1f} после {worse} и {points[1]:z.1f} после {better}."
