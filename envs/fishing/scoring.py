"""What captured cards are worth. Sets of combinations are bits, like sets of cards."""

from sunwise.envs.compile.bits import bit, lowest, size, without_lowest
from sunwise.envs.compile.blocks import SPAN, as_bits, span, where
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.verbs import Record
from sunwise.envs.fishing.state import MAX_COMBINATIONS, SNOW_IN_CAPTURES, SNOW_IN_HAND


@kernel
def required_cards(rules: Record, k: int, trump: int) -> int:
    return rules.required[k] | (rules.takes_trump[k] & trump)


@kernel
def combination_points(rules: Record, k: int, cards: int, trump: int) -> int:
    """What combination k is worth in these captures, by itself."""
    spare = size(cards & rules.pool[k]) - rules.need[k]
    made = (spare >= 0) & (required_cards(rules, k, trump) & ~cards == 0)
    return where(made, rules.points[k] + spare * rules.further[k], 0)


@kernel
def spoiled_by_captures(rules: Record, cards: int) -> int:
    spoilers, spoiled = cards & rules.spoilers, 0
    while spoilers:
        spoiled |= rules.spoils[lowest(spoilers)]
        spoilers = without_lowest(spoilers)
    return spoiled


@kernel
def in_force(rules: Record, hand: int, cards: int) -> int:
    """The combinations that count for a seat with this hand and these captures."""
    spoiling = (
        hand if rules.snow_rule == SNOW_IN_HAND else cards if rules.snow_rule == SNOW_IN_CAPTURES else 0
    )
    snowed = rules.spoilable if spoiling & rules.snow else 0
    return rules.combinations & ~(snowed | spoiled_by_captures(rules, cards))


@kernel
def best_of(rules: Record, among: int, cards: int, trump: int) -> tuple[int, int]:
    """The points of the best of these combinations, and that one as a set; (0, 0) if none is made."""
    most, best = 0, 0
    while among:
        points = combination_points(rules, lowest(among), cards, trump)
        if points > most:
            most, best = points, bit(lowest(among))
        among = without_lowest(among)
    return most, best


@kernel
def score_combinations(rules: Record, among: int, cards: int, trump: int) -> tuple[int, int]:
    """The points of these combinations, each group counting once, and the set of those that scored."""
    total, made = 0, 0
    while among:
        group = rules.group[lowest(among)]
        points, best = best_of(rules, among & group, cards, trump)
        total += points
        made |= best
        among &= ~group
    return total, made


@kernel
def card_points(rules: Record, cards: int) -> int:
    total = 0
    while cards:
        total += rules.values[lowest(cards)]
        cards = without_lowest(cards)
    return total


@kernel
def score_seat(rules: Record, hand: int, cards: int, trump: int) -> tuple[int, int]:
    """A seat's points before any doubling, and the combinations among them."""
    points, made = score_combinations(rules, in_force(rules, hand, cards), cards, trump)
    return points + card_points(rules, cards), made


@kernel
def doubled(rules: Record, points: int) -> int:
    return 2 * points if 0 < rules.doubling_from <= points else points


@kernel
def penalty_factor(state: Record, rules: Record, seat: int) -> int:
    """What this seat's winning score is multiplied by, for its rivals' calls."""
    for other in range(rules.players if rules.penalty > 1 else 0):
        if other != seat and state.continued[other]:
            return rules.penalty
    return 1


@kernel
def payout(state: Record, rules: Record, seat: int, points: int) -> int:
    """What a seat's winning score, bonus included, is written down as."""
    return doubled(rules, points) * penalty_factor(state, rules, seat)


@kernel
def call_bonus(rules: Record, points: int, made: int, continued: int) -> int:
    """What a seat's calls add to the points of the combinations that it has `made`."""
    if not rules.has_call_bonus or not continued:
        return 0
    raised = points
    while made:
        raised += rules.raised[lowest(made)]
        made = without_lowest(made)
    multiplying = continued - rules.adding_calls
    if multiplying > 0:
        return raised * (1 + multiplying) - points
    return raised + continued * rules.continue_bonus - points


@kernel
def stake(state: Record, rules: Record, seat: int) -> tuple[int, int]:
    """What stopping would pay this seat, and the combinations that would score."""
    points, made = score_seat(rules, state.hands[seat], state.captures[seat], state.trump)
    points += call_bonus(rules, points, made, state.continued[seat] + 0)
    return payout(state, rules, seat, points), made


@kernel
def has_new_combination(
    rules: Record, old_hand: int, old_cards: int, hand: int, cards: int, trump: int
) -> bool:
    """Whether some combination is worth more than it was, even if the total is not."""
    earlier, now = in_force(rules, old_hand, old_cards), in_force(rules, hand, cards)
    touched, new = 0, cards & ~old_cards  # most turns raise none, and this loop has no branch to mispredict
    for first in range(0, MAX_COMBINATIONS, SPAN):
        if rules.combinations >> first:
            k = span(first)
            required, pool = required_cards(rules, k, trump), rules.pool[k]
            made = (size(cards & pool) >= rules.need[k]) & (required & ~cards == 0)
            touched |= (as_bits(made) & (as_bits((required | pool) & new != 0) | ~earlier >> first)) << first
    if not touched & now:
        return False
    while now:
        group = rules.group[lowest(now)]
        points, _ = best_of(rules, now & group, cards, trump)
        if points and points > best_of(rules, earlier & group, old_cards, trump)[0]:
            return True
        now &= ~group
    return False
