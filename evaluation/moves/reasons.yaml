# The words of reasons. `for` is told beside the better of two moves, and `against` beside the worse.
# {subject} is that move and {other} the other one. In figures, {this} and {that} are what follows each.
# An `active` fact is something that the better move does, and not something that it avoids.
# None says "you", since the move may be anyone's.

# What moves are called
this_move: {en: "this move", ru: "этот ход"}
move_played: {en: "the move made", ru: "сделанный ход"}
best_move: {en: "the best move", ru: "лучший ход"}
better_move: {en: "the better move", ru: "лучший ход"}
named_move: {en: "the move “{name}”", ru: "ход «{name}»"}
stopping: {en: "stopping", ru: "остановка"}
declaring: {en: "declaring the hand", ru: "объявление руки"}
playing_on: {en: "playing on", ru: "продолжение"}
playing: {en: "playing {card}", ru: "ход картой {card}"}
taking: {en: "taking {card}", ru: "взятие карты {card}"}
drawing: {en: "drawing a new card", ru: "карта из колоды"}
drawing_other: {en: "drawing from a rival's stock", ru: "карта из чужой колоды"}
digging: {en: "digging for {card}", ru: "карта {card} из глубины сброса"}
discarding: {en: "discarding {card}", ru: "сброс карты {card}"}
tabling: {en: "playing {card}", ru: "выкладывание {card}"}
stealing: {en: "stealing with {card}", ru: "обмен джокера на карту {card}"}
finishing: {en: "finishing this play", ru: "завершение комбинации"}

# Any game
level: {en: "{subject} is about as good as {other}.", ru: "{subject} и {other} примерно равны."}
also_level: {en: "{name} is about as good.", ru: "{name} даёт примерно то же."}
unexplained:
  for:
    en: "{subject} does better than {other}, but no one card or combination accounts for that."
    ru: "{subject} сильнее, чем {other}, но одной картой или комбинацией этого не объяснить."
  against:
    en: "{subject} does worse, but no one card or combination accounts for that."
    ru: "{subject} слабее, но одной картой или комбинацией этого не объяснить."
match_over_points:
  for:
    en: "{subject} scores less on average than {other}, but wins the match more often."
    ru: "{subject} в среднем даёт меньше очков, чем {other}, зато чаще выигрывает партию."
  against:
    en: "{subject} scores more on average, but wins the match less often."
    ru: "{subject} в среднем даёт больше очков, но реже выигрывает партию."
match_won:
  for:
    en: "{subject} wins the match at once."
    ru: "{subject} сразу выигрывает партию."
  against:
    en: "{subject} plays on, although the match could be won at once."
    ru: "{subject} продолжает игру, хотя партию можно выиграть сразу."
match_shared:
  for:
    en: "{subject} ends the match in a tie, with the win shared."
    ru: "{subject} заканчивает партию ничьей: победа делится."
  against:
    en: "{subject} plays on, and risks a win that would be shared for certain."
    ru: "{subject} продолжает игру и рискует верной общей победой."
match_only_shared:
  for:
    en: "{subject} plays on for an outright win: {other} would only tie the match."
    ru: "{subject} продолжает борьбу за чистую победу: {other} даёт лишь ничью."
  against:
    en: "{subject} ends the match in a tie, when it could still be won outright."
    ru: "{subject} заканчивает партию ничьей, хотя её ещё можно выиграть."
match_lost:
  for:
    en: "{subject} keeps the match going: {other} would end it, and lose it."
    ru: "{subject} продолжает партию: {other} заканчивает её поражением."
  against:
    en: "{subject} ends the match, and loses it."
    ru: "{subject} заканчивает партию поражением."
match_forgone:
  for:
    en: "But {other} would win the match at once."
    ru: "Зато {other} сразу выигрывает партию."
  against:
    en: "But it wins the match at once."
    ru: "Зато он сразу выигрывает партию."
margin:
  en: "The round's margin averages {this:+z.1f}, against {that:+z.1f} after {other}."
  ru: "Перевес в раунде в среднем {this:+z.1f}, а {other} даёт {that:+z.1f}."
match:
  en: "The match is won {this:1} of the time, against {that:1} after {other}."
  ru: "Шанс выиграть партию — {this:1}, а {other} даёт {that:1}."
match_open:
  en: "If play goes on, the match is won {chance:1} of the time."
  ru: "Если игра продолжится, шанс выиграть партию — {chance:1}."

# Calls
dealt_hand: {en: "the dealt hand", ru: "сданную руку"}
no_turn:
  for:
    en: "Stopping scores {count:point/points} for {made}, and no card is left to add more."
    ru: "Остановка приносит {count:очко/очка/очков} за {made}, а карт, чтобы добавить ещё, не осталось."
  against:
    en: "Playing on with no card left gives up {count:point/points} for {made}."
    ru: "Продолжать без карт — значит потерять {count:очко/очка/очков} за {made}."
banks:
  for:
    en: "Stopping makes sure of {count:point/points} for {made}."
    ru: "Остановка наверняка приносит {count:очко/очка/очков} за {made}."
  against:
    en: "Playing on risks a sure {count:point/points} for {made}."
    ru: "Продолжение ставит под удар {count:очко/очка/очков} за {made}."
threat:
  en: "A rival may score first, most likely with {line}."
  ru: "Соперник может успеть раньше, скорее всего с комбинацией {line}."
no_more: {en: "More often than not, nothing more comes in time.", ru: "Чаще всего ничего нового собрать не удаётся."}
can_add:
  for:
    en: "Playing on can add {line} to the {count:point/points} that stopping pays."
    ru: "Продолжая, можно добавить комбинацию {line}, а остановка даёт {count:очко/очка/очков}."
  against:
    en: "Stopping settles for {count:point/points}, while {line} can still be added."
    ru: "Остановка даёт {count:очко/очка/очков}, хотя ещё можно собрать комбинацию {line}."
can_grow:
  for:
    en: "Playing on can make {line} grow, beyond the {count:point/points} that stopping pays."
    ru: "Продолжая, можно нарастить комбинацию {line}, а остановка даёт {count:очко/очка/очков}."
  against:
    en: "Stopping settles for {count:point/points}, while {line} can still grow."
    ru: "Остановка даёт {count:очко/очка/очков}, хотя комбинацию {line} ещё можно нарастить."
call_odds:
  en: "Playing on wins the round {won} of the time, for {mean:.1f} points on average, and a rival takes it {lost}."
  ru: "Продолжение выигрывает раунд в {won} случаев (в среднем очков: {mean:.1f}), а соперник забирает его в {lost}."
call_hopeless:
  en: "Playing on won the round in no sample, and a rival takes it {lost} of the time."
  ru: "Продолжение ни разу не выиграло раунд, а соперник забирает его в {lost} случаев."

# Cards of the fishing games. {does} is one of the first four.
completes: {en: "completes {line}", ru: "завершает комбинацию {line}"}
counts: {en: "counts towards {line}", ru: "идёт в комбинацию {line}"}
counts_for_rival: {en: "would count towards a rival's {line}", ru: "нужна сопернику для комбинации {line}"}
is_worth: {en: "is worth {count:point/points}", ru: "стоит {count:очко/очка/очков}"}
takes:
  active: true
  for:
    en: "{subject} captures {card}, which {does}."
    ru: "{subject} забирает карту {card}, которая {does}."
  against:
    en: "{subject} does not capture {card}, which {does}."
    ru: "{subject} не забирает карту {card}, которая {does}."
blocks:
  active: true
  for:
    en: "{subject} takes {card} before a rival can: it {does}."
    ru: "{subject} забирает карту {card} раньше соперника: она {does}."
  against:
    en: "{subject} leaves {card} on the table: it {does}."
    ru: "{subject} оставляет на столе карту {card}, а она {does}."
keeps:
  for:
    en: "{subject} keeps {card} safe in hand: it {does}."
    ru: "{subject} сохраняет на руке карту {card}: она {does}."
  against:
    en: "{subject} lays {card} where a rival can take it: it {does}."
    ru: "{subject} подставляет сопернику карту {card}, а она {does}."
keeps_month:
  for:
    en: "{subject} keeps {kept} in hand to catch {card}, which {does}."
    ru: "{subject} сохраняет карту {kept}, чтобы поймать ею карту {card}: та {does}."
  against:
    en: "{subject} spends {kept}, which could later catch {card}: that card {does}."
    ru: "{subject} тратит карту {kept}, а ею можно было поймать карту {card}: та {does}."
opens:
  for:
    en: "{subject} keeps {kept} off the table, where it could be taken with {card}, which {does}."
    ru: "{subject} не кладёт на стол карту {kept}: её могут забрать картой {card}, а та {does}."
  against:
    en: "{subject} lays down {kept}, so that it can be taken with {card}, which {does}."
    ru: "{subject} кладёт на стол карту {kept}: её могут забрать картой {card}, а та {does}."
closes:
  active: true
  for:
    en: "{subject} takes {kept} off the table, so that it cannot be taken with {card}, which {does}."
    ru: "{subject} убирает со стола карту {kept}, чтобы её не забрали картой {card}: та {does}."
  against:
    en: "{subject} leaves {kept} on the table, where it can be taken with {card}, which {does}."
    ru: "{subject} оставляет на столе карту {kept}: её могут забрать картой {card}, а та {does}."
sets_up:
  active: true
  for:
    en: "{subject} lays down {kept}, to capture it later with {partner}: {card} {does}."
    ru: "{subject} кладёт карту {kept}, чтобы потом забрать её картой {partner}: карта {card} {does}."
  against:
    en: "{subject} does not lay down {kept} for {partner} to capture: {card} {does}."
    ru: "{subject} не готовит взятие карты {kept} картой {partner}, а карта {card} {does}."
invites:
  active: true
  for:
    en: "{subject} lays down {kept}, in case the stock turns up {card}, which {does}."
    ru: "{subject} кладёт карту {kept} на случай, если из колоды выйдет карта {card}: та {does}."
  against:
    en: "{subject} does not lay down {kept}, in case the stock turns up {card}, which {does}."
    ru: "{subject} не кладёт карту {kept} на случай, если из колоды выйдет карта {card}: та {does}."
takes_points:
  active: true
  for:
    en: "{subject} captures {cards}, worth {count:point/points}."
    ru: "{subject} забирает карты {cards} на {count:очко/очка/очков}."
  against:
    en: "{subject} passes up {cards}, worth {count:point/points}."
    ru: "{subject} упускает карты {cards} на {count:очко/очка/очков}."
rival_has: {en: "A rival already has {held}.", ru: "У соперника уже есть {held}."}
rival_collects:
  en: "A rival already has {count:card/cards} towards it."
  ru: "У соперника для неё уже {count:карта/карты/карт}."
can_wait: {en: "{card} can wait, as no rival holds that month.", ru: "Карта {card} подождёт: этого месяца у соперников нет."}
own_line:
  en: "{line} is scored {this} of the time, against {that} after {other}."
  ru: "Комбинация {line} приносит очки в {this} случаев, а {other} даёт {that}."
rival_line:
  en: "A rival scores {line} {this} of the time, against {that} after {other}."
  ru: "Соперник получает очки за {line} в {this} случаев, а {other} даёт {that}."
own_card:
  en: "{card} is won {this} of the time, against {that} after {other}."
  ru: "Карту {card} удаётся взять в {this} случаев, а {other} даёт {that}."
rival_card:
  en: "A rival gets {card} {this} of the time, against {that} after {other}."
  ru: "Соперник забирает карту {card} в {this} случаев, а {other} даёт {that}."

# Seasons: what a card can do, for {does}
is_wild: {en: "can stand for any month card", ru: "заменяет любую карту месяца"}
is_playable: {en: "can be played at once", ru: "сразу выкладывается"}
fits_own: {en: "fits one of the player's own melds", ru: "подходит к своей комбинации"}
steals: {en: "can steal a Wild", ru: "позволяет забрать джокера"}
towards_set: {en: "goes with {held} towards a set", ru: "вместе с {held} идёт в набор"}
towards_run: {en: "goes with {held} towards a run", ru: "вместе с {held} идёт в ряд"}
digs_set: {en: "could make a set with the discarded {held}", ru: "может составить набор с {held} из сброса"}
digs_run: {en: "could make a run with the discarded {held}", ru: "может составить ряд с {held} из сброса"}
often_melded: {en: "often finds a meld later", ru: "часто находит комбинацию позже"}
often_taken: {en: "often ends up in a rival's meld", ru: "часто оказывается в комбинации соперника"}
fits_rival: {en: "fits a rival's meld", ru: "подходит к комбинации соперника"}
lets_steal: {en: "would let a rival steal a Wild", ru: "позволит сопернику забрать джокера"}
known_set: {en: "matches the {held} that a rival took", ru: "одного месяца с {held} на руке у соперника"}
known_run: {en: "makes part of a run with the {held} that a rival took", ru: "идёт в ряд с {held} на руке у соперника"}
piled_set:
  en: "would help a rival to a set with the discarded {held}"
  ru: "поможет сопернику собрать набор с {held} из сброса"
piled_run:
  en: "would help a rival to a run with the discarded {held}"
  ru: "поможет сопернику собрать ряд с {held} из сброса"

# Seasons: discards
keeps_useful:
  for:
    en: "{subject} keeps {card}, which {does}."
    ru: "{subject} сохраняет карту {card}: она {does}."
  against:
    en: "{subject} throws away {card}, which {does}."
    ru: "{subject} сбрасывает карту {card}, а она {does}."
keeps_from_rival:
  for:
    en: "{subject} keeps {card} from the rivals: it {does}."
    ru: "{subject} не отдаёт карту {card}: она {does}."
  against:
    en: "{subject} gives away {card}, which {does}."
    ru: "{subject} отдаёт карту {card}, а она {does}."
sheds_costly:
  active: true
  for:
    en: "{subject} gets rid of {card}, which costs {count:point/points} if it is left in hand."
    ru: "{subject} избавляется от карты {card}: на руке она отнимет {count:очко/очка/очков}."
  against:
    en: "{subject} keeps {card}, which costs {count:point/points} if it is left in hand."
    ru: "{subject} оставляет карту {card}: на руке она отнимет {count:очко/очка/очков}."
sheds_idle:
  active: true
  for:
    en: "{subject} gets rid of {card}, which goes with no month card in hand."
    ru: "{subject} избавляется от карты {card}: ей нет пары на руке."
  against:
    en: "{subject} keeps {card}, which goes with no month card in hand."
    ru: "{subject} оставляет карту {card}, которой нет пары на руке."
rival_nearly_out: {en: "A rival has only {count:card/cards} left.", ru: "У соперника всего {count:карта/карты/карт}."}

# Seasons: plays
goes_out:
  active: true
  for:
    en: "{subject} goes out, while a rival still holds {count:card/cards}."
    ru: "{subject} заканчивает раунд, пока у соперника на руке {count:карта/карты/карт}."
  against:
    en: "{subject} misses the chance to go out, while a rival still holds {count:card/cards}."
    ru: "{subject} упускает возможность закончить раунд, пока у соперника на руке {count:карта/карты/карт}."
stays_in:
  for:
    en: "{subject} keeps the round going: parting with {cards} would end it too soon."
    ru: "{subject} продолжает раунд: если отдать {cards}, он закончится слишком рано."
  against:
    en: "{subject} parts with {cards}, and so ends the round too soon."
    ru: "{subject} отдаёт {cards} и слишком рано заканчивает раунд."
takes_wild:
  active: true
  for:
    en: "{subject} steals a Wild with {card}."
    ru: "{subject} забирает джокера за карту {card}."
  against:
    en: "{subject} does not steal the Wild with {card}."
    ru: "{subject} не забирает джокера за карту {card}."
tables:
  active: true
  for:
    en: "{subject} tables {cards} for {count:point/points}."
    ru: "{subject} выкладывает {cards} на {count:очко/очка/очков}."
  against:
    en: "{subject} passes up tabling {cards} for {count:point/points}."
    ru: "{subject} не выкладывает {cards} на {count:очко/очка/очков}."
sheds:
  active: true
  for:
    en: "{subject} gets {cards} out of the hand, which leaves {count:card/cards} after the discard."
    ru: "{subject} снимает с руки {cards}: после сброса останется {count:карта/карты/карт}."
  against:
    en: "{subject} keeps more cards in hand: playing {cards} would leave only {count:card/cards} after the discard."
    ru: "{subject} оставляет больше карт: если выложить {cards}, после сброса останется всего {count:карта/карты/карт}."
any_of_month: {en: "any {month}", ru: "за любую карту месяца {month}"}
that_card: {en: "{card}", ru: "за карту {card}"}
stealable:
  for:
    en: "{subject} holds back {cards}: a rival could steal the Wild with {thief}."
    ru: "{subject} придерживает {cards}: соперник мог бы забрать джокера {thief}."
  against:
    en: "{subject} tables a Wild that a rival can steal with {thief}."
    ru: "{subject} выкладывает джокера, которого соперник может забрать {thief}."
keeps_wild:
  for:
    en: "{subject} keeps a Wild for a better use."
    ru: "{subject} бережёт джокера для лучшего случая."
  against:
    en: "{subject} spends a Wild that has a better use later."
    ru: "{subject} тратит джокера, который позже пригодится больше."
gives:
  for:
    en: "{subject} holds back {cards}, which would add {count:point/points} to a rival's melds."
    ru: "{subject} придерживает {cards}: иначе соперник получит {count:очко/очка/очков}."
  against:
    en: "{subject} adds {cards} to a rival's melds, for {count:point/points}."
    ru: "{subject} выкладывает {cards} сопернику и дарит ему {count:очко/очка/очков}."
opens_dig:
  for:
    en: "{subject} holds back {cards}: playing that would let a rival dig for {card} to lay it off."
    ru: "{subject} придерживает {cards}: иначе соперник сможет достать карту {card} и подложить её."
  against:
    en: "{subject} tables {cards}, so a rival can dig for {card} to lay it off."
    ru: "{subject} выкладывает {cards}, и соперник сможет достать карту {card} и подложить её."
opens_known:
  for:
    en: "{subject} holds back {cards}: playing that would let a rival lay off {card}."
    ru: "{subject} придерживает {cards}: иначе соперник подложит свою карту {card}."
  against:
    en: "{subject} tables {cards}, so a rival can lay off {card}."
    ru: "{subject} выкладывает {cards}, и соперник сможет подложить свою карту {card}."
opens_meld:
  for:
    en: "{subject} holds back {cards}: playing that would let a rival lay cards off and go out sooner."
    ru: "{subject} придерживает {cards}: иначе соперник сможет подкладывать к ним и раньше выйти."
  against:
    en: "{subject} tables {cards}, which lets a rival lay cards off and go out sooner."
    ru: "{subject} выкладывает {cards}, и соперник сможет подкладывать к ним и раньше выйти."
also_set:
  for:
    en: "{subject} keeps {card} free: it could also make a set with {held}."
    ru: "{subject} оставляет карту {card} свободной: она может пойти и в набор с {held}."
  against:
    en: "{subject} ties up {card}, which could also make a set with {held}."
    ru: "{subject} связывает карту {card}, а она могла бы пойти в набор с {held}."
also_run:
  for:
    en: "{subject} keeps {card} free: it could also make a run with {held}."
    ru: "{subject} оставляет карту {card} свободной: она может пойти и в ряд с {held}."
  against:
    en: "{subject} ties up {card}, which could also make a run with {held}."
    ru: "{subject} связывает карту {card}, а она могла бы пойти в ряд с {held}."
keeps_going:
  for:
    en: "{subject} holds back {cards}, to build more from a larger hand."
    ru: "{subject} придерживает {cards}: с большей рукой удастся собрать больше."
  against:
    en: "{subject} tables {cards}, which leaves only {count:card/cards} to build from."
    ru: "{subject} выкладывает {cards}, и для новых комбинаций останется всего {count:карта/карты/карт}."

# Seasons: draws
picks_up:
  active: true
  for:
    en: "{subject} takes {card}, which {does}."
    ru: "{subject} берёт карту {card}: она {does}."
  against:
    en: "{subject} passes up {card}, which {does}."
    ru: "{subject} упускает карту {card}, а она {does}."
digs:
  active: true
  for:
    en: "{subject} digs for {card}, which {does}, and brings {count:card/cards} with it."
    ru: "{subject} достаёт карту {card} и берёт ещё {count:карту/карты/карт}: она {does}."
  against:
    en: "{subject} does not dig for {card}, which {does}."
    ru: "{subject} не достаёт карту {card}, а она {does}."
digs_deeper:
  active: true
  for:
    en: "{subject} digs deeper, and so also gets {cards}."
    ru: "{subject} берёт сброс глубже и получает ещё {cards}."
  against:
    en: "{subject} does not dig deep enough to get {cards} too."
    ru: "{subject} берёт сброс неглубоко и упускает {cards}."
takes_from_rival:
  active: true
  for:
    en: "{subject} takes {card} off the pile: it {does}."
    ru: "{subject} забирает из сброса карту {card}: она {does}."
  against:
    en: "{subject} leaves {card} in the pile: it {does}."
    ru: "{subject} оставляет в сбросе карту {card}, а она {does}."
dig_costs:
  for:
    en: "{subject} does not dig for {card}: the {count:card/cards} above it would cost {cost} if left in hand."
    ru: >-
      {subject} не достаёт карту {card}: над ней {count:карта/карты/карт}, а это штраф {cost}, если они останутся на
      руке.
  against:
    en: "{subject} digs for {card}, and the {count:card/cards} above it will cost {cost} if left in hand."
    ru: >-
      {subject} достаёт карту {card}, а над ней {count:карта/карты/карт}: это штраф {cost}, если они останутся на
      руке.
takes_idle:
  active: true
  for:
    en: "{subject} draws a new card: {card} fits no meld and no month card in hand."
    ru: "{subject} берёт новую карту: карта {card} ни к чему не подходит."
  against:
    en: "{subject} takes {card}, which fits no meld and no month card in hand."
    ru: "{subject} берёт карту {card}, которая ни к чему не подходит."
takes_early:
  active: true
  for:
    en: "{subject} draws a new card, and leaves {card} in the pile, where it can still be dug for."
    ru: "{subject} берёт новую карту, а карту {card} оставляет в сбросе: её можно достать позже."
  against:
    en: "{subject} gives up a new card for {card}, which could stay in the pile to be dug for later."
    ru: "{subject} отказывается от новой карты ради карты {card}, которую можно достать и позже."

# Seasons: figures
stolen:
  en: "On the table, that Wild is stolen {chance} of the time."
  ru: "Со стола этого джокера забирают в {chance} случаев."
own_meld:
  en: "{card} ends in the player's own melds {this} of the time, against {that} after {other}."
  ru: "Карта {card} попадает в свою комбинацию в {this} случаев, а {other} даёт {that}."
rival_meld:
  en: "{card} ends in a rival's melds {this} of the time, against {that} after {other}."
  ru: "Карта {card} попадает в комбинацию соперника в {this} случаев, а {other} даёт {that}."
later_tabled:
  en: "The player's melds end at {this:z.0f} points on average, against {that:z.0f} after {other}."
  ru: "Свои комбинации к концу раунда стоят в среднем {this:z.0f}, а {other} даёт {that:z.0f}."
later_held:
  en: "Cards left in hand cost {this:z.0f} on average, against {that:z.0f} after {other}."
  ru: "Штраф за карты на руке в среднем {this:z.0f}, а {other} даёт {that:z.0f}."
later_theirs:
  en: "A rival's melds end at {this:z.0f} points on average, against {that:z.0f} after {other}."
  ru: "Комбинации соперника стоят в среднем {this:z.0f}, а {other} даёт {that:z.0f}."
later_their_hands:
  en: "Cards left in a rival's hand cost it {this:z.0f} on average, against {that:z.0f} after {other}."
  ru: "Штраф соперника за карты на руке в среднем {this:z.0f}, а {other} даёт {that:z.0f}."
