"""What each action is worth in points, by rules of thumb that `heuristic` follows and `describe` reports."""

from typing import NamedTuple

from sunwise.envs.compile.bits import size
from sunwise.envs.compile.jit import kernel
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.seasons.actions import DISCARD, NEW_RUN, TAKE
from sunwise.envs.seasons.cards import BACKS, BIRTHDAY, FACES, FIRST_HOLIDAY, WILD
from sunwise.envs.seasons.encode import rounds_left
from sunwise.envs.seasons.outlook import Outlook, Scene, Stage, shedding, stage, stock_odds
from sunwise.envs.seasons.scoring import face_in_hand

DECISIVE = 500.0  # for ending a round that wins or loses the match
SAFE_LEAD = 10  # covers the guess at rivals' hands
PROMPTNESS = 0.01  # of two ways to the same end, prefer the one that gets further now


class Weights(NamedTuple):
    """In points, except for the first three. Found by random search against `greedy` and in self-play."""

    danger: float = 0.3  # times `pressure`: the chance that the round ends before the next turn
    calm_danger: float = 0.02  # added to that chance
    gift: float = 1.0  # how much a rival's point counts against one's own
    card: float = 1.0  # for each card kept, if the round goes on
    wild: float = 17.0
    link: float = 0.5
    out: float = 0.6
    maker: float = 0.2
    rival_out: float = 0.75
    going_out: float = 9.0
    holding_back: float = 4.0  # the cost of keeping a card so as not to go out
    stock: float = 3.5
    stock_hit: float = 9.5  # times the chance that a stock's card can be tabled
    keep_run: float = 1.1  # the rest are reasons not to discard a card
    keep_set: float = 1.2
    keep_pile: float = 0.55
    keep_fitting: float = 12.5
    keep_season: float = 0.6
    keep_foreign: float = -0.8
    keep_wild: float = 23.0
    keep_holiday: float = 2.3
    keep_birthday: float = 1.1
    feeds_meld: float = 9.5
    feeds_hand: float = 7.5
    feeds_links: float = 0.2


# Changing these changes `describe`, and so the game's `features_version`.
WEIGHTS = Weights()


@kernel
def danger(scene: Scene, weights: Weights) -> float:
    return min(weights.calm_danger + weights.danger * scene.pressure, 0.95)


@kernel
def rival_outs(scene: Scene) -> float:
    """The live cards that fit rivals' melds, for each rival."""
    count = 0
    for back in range(BACKS):
        count += size(scene.live[back] & scene.rival_fits)
    return count / scene.rivals


@kernel
def verdict(view: Record, rules: Record, scene: Scene, points: int, gift: int) -> int:
    """1 if ending the round with these points would win the match, -1 if it might lose it, and else 0."""
    total, rival = view.scores[view.seat] + scene.own_area + points, scene.best_rival + gift
    if max(total, rival + SAFE_LEAD) < rules.target and rounds_left(view, rules) > 1:
        return 0
    if total < rival + SAFE_LEAD:
        return -1
    return 1 if total >= rules.target or rounds_left(view, rules) == 1 else 0


@kernel
def _staying(scene: Scene, at: Stage, weights: Weights) -> float:
    risk = danger(scene, weights)
    promise = weights.card * at.left + weights.wild * at.wilds + weights.link * at.links
    promise += weights.out * at.outs + weights.maker * at.makers - weights.rival_out * rival_outs(scene)
    tabled = at.gain - weights.gift * at.gift / scene.rivals
    return tabled + risk * (at.burden * (1 - 1 / at.left) - scene.rival_hands) + (1 - risk) * promise


@kernel
def stage_worth(view: Record, rules: Record, scene: Scene, at: Stage, weights: Weights) -> float:
    if at.left > 1:
        return _staying(scene, at, weights)
    margin = at.gain - weights.gift * at.gift / scene.rivals - scene.rival_hands
    return margin + weights.going_out + DECISIVE * verdict(view, rules, scene, at.gain, at.gift)


@kernel
def play_worth(
    view: Record, rules: Record, scene: Scene, action: int, ahead: Outlook, weights: Weights
) -> float:
    """The worth of the best place to stop after any action but a discard."""
    bound = stage_worth(view, rules, scene, ahead.bound, weights)
    best = bound
    for at in (ahead.own, ahead.every):
        best = max(best, stage_worth(view, rules, scene, at, weights))
    if ahead.own.left == 1 < ahead.bound.left:
        best = max(best, _staying(scene, ahead.own, weights) - weights.holding_back)
    if action < TAKE:
        fits, makes, _, wild = stock_odds(view, rules, scene, action)
        best += weights.stock + weights.stock_hit * (fits + 2 * makes + wild)
    return best + PROMPTNESS * ahead.bound.gain


@kernel
def discard_worth(view: Record, rules: Record, scene: Scene, card: int, weights: Weights) -> float:
    """How gladly the mover parts with a card; `best_action` makes it comparable with plays."""
    (back, face), season = divmod(card, FACES), rules.season[view.seat]
    goes = shedding(rules, scene, face, True)
    keep = weights.keep_run * goes.run_links + weights.keep_set * goes.set_links
    keep += weights.keep_pile * (goes.pile_run_links + 2 * goes.pile_set_links)
    keep += weights.keep_fitting * goes.fits_own + weights.keep_foreign * (back != season)
    keep += weights.keep_season * (rules.season_faces[season] >> face & 1)
    feeds = weights.feeds_meld * goes.fits_rival + weights.feeds_hand * goes.wanted
    feeds += weights.feeds_links * (goes.rival_run_links + 2 * goes.rival_set_links)
    if face == WILD:
        keep += weights.keep_wild
    elif face >= FIRST_HOLIDAY:
        keep += weights.keep_birthday if face == BIRTHDAY else weights.keep_holiday
    risk = danger(scene, weights)
    return -(1 - risk) * keep - feeds - risk * face_in_hand(rules, face)


@kernel
def best_action(
    view: Record, rules: Record, scene: Scene, actions: Array, worths: Array, weights: Weights
) -> int:
    """The index of the worthiest action, once the best discard is made worth as much as stopping here.

    Discards come first among the legal actions.
    """
    count, best = 0, -DECISIVE * DECISIVE
    while count < len(actions) and DISCARD <= actions[count] < NEW_RUN:
        best = max(best, worths[count])
        count += 1
    if count:
        stopping = stage_worth(view, rules, scene, stage(view, rules, scene, 0), weights)
        for i in range(count):
            worths[i] += stopping - best
    chosen = 0
    for i in range(len(actions)):
        if worths[i] > worths[chosen]:
            chosen = i
    return chosen
