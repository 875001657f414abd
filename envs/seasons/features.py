"""A row of features for each legal action: what it is, where it leads, and what `appraisal` makes of it."""

import numpy as np

from sunwise.envs.compile.bits import size
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.memory import scratch
from sunwise.envs.core.layout import Layout, Part, put
from sunwise.envs.core.verbs import Array, Record
from sunwise.envs.seasons.actions import (
    COMMIT,
    DISCARD,
    MAX_LEGAL,
    NEW_RUN,
    NEW_SET,
    OPEN,
    PLAY,
    STEAL,
    STOCK,
    TAKE,
)
from sunwise.envs.seasons.appraisal import WEIGHTS, best_action, discard_worth, play_worth
from sunwise.envs.seasons.cards import BIRTHDAY, EVERY_SUIT, FACES, FIRST_HOLIDAY, MONTHS, NONE, WILD
from sunwise.envs.seasons.outlook import (
    Outlook,
    Scene,
    Stage,
    look_ahead,
    shedding,
    stage,
    stock_odds,
    survey,
)
from sunwise.envs.seasons.play import played_card, taken_from
from sunwise.envs.seasons.position_features import describe_position, scaled, signed
from sunwise.envs.seasons.state import BUILDING

KINDS = ("stock", "take", "discard", "new_run", "new_set", "lay_off", "steal", "play", "commit")
_FIRST_IDS = (TAKE, DISCARD, NEW_RUN, NEW_SET, OPEN, STEAL, PLAY, COMMIT)  # of each kind after the first
_STAGE = ("gain", "left", "burden", "wilds", "out")

MOVE = Layout(
    [
        *(Part(kind) for kind in KINDS),
        *signed("rivals", "depth"),  # whether the stock, pile or meld is a rival's; cards above the one taken
        *signed("best", "regret", "regret_wide"),
        *signed("stock.fits_own", "stock.makes_meld", "stock.fits_rival", "stock.wild"),
        *signed("card.wild", "card.holiday", "card.birthday", "card.foreign", "card.own_season", "card.live"),
        *signed("card.run_links", "card.set_links", "card.pile_run_links", "card.pile_set_links"),
        *signed(
            "card.rival_links", "card.fits_own", "card.fits_rival", "card.wanted", "card.steals", "card.pile"
        ),
        # The stages of an `Outlook`, as changes from the position.
        *signed(*(f"{when}.{name}" for when in ("bound", "own", "every") for name in _STAGE)),
        *signed(
            "bound.gift", "every.gift", "bound.links", "own.links", "bound.outs", "own.outs", "own.makers"
        ),
        *signed("own.cards", "every.cards"),
    ]
)
RIVALS, DEPTH, BEST, REGRET, REGRET_WIDE, ODDS, CARD, AHEAD = (
    MOVE[name].start
    for name in (
        "rivals",
        "depth",
        "best",
        "regret",
        "regret_wide",
        "stock.fits_own",
        "card.wild",
        "bound.gain",
    )
)


@kernel
def _put_card(row: Array, view: Record, rules: Record, scene: Scene, card: int, held: bool) -> None:
    (back, face), season = divmod(card, FACES), rules.season[view.seat]
    goes, live = shedding(rules, scene, face, held), 0
    if face < FIRST_HOLIDAY:
        for faces in scene.live:
            live += size(faces & EVERY_SUIT << face % MONTHS)
    at = CARD
    for value in (
        (face == WILD) * 1.0,
        (FIRST_HOLIDAY <= face < BIRTHDAY) * 1.0,
        (face == BIRTHDAY) * 1.0,
        (back != season) * 1.0,
        (rules.season_faces[season] >> face & 1) * 1.0,
        live / (4 * rules.players),
        goes.run_links / 4,
        scaled(goes.set_links, 2),
        goes.pile_run_links / 4,
        scaled(goes.pile_set_links, 2),
        scaled(goes.rival_run_links + 2 * goes.rival_set_links, 4),
        goes.fits_own * 1.0,
        goes.fits_rival * 1.0,
        goes.wanted * 1.0,
        goes.steals * 1.0,
        scaled(view.pile_size[back] + 0, 6),
    ):
        at = put(row, at, value)


@kernel
def _put_outlook(row: Array, now: Stage, ahead: Outlook) -> None:
    at = AHEAD
    for then in (ahead.bound, ahead.own, ahead.every):
        at = put(row, at, scaled(then.gain, 30))
        at = put(row, at, scaled(then.left - now.left, 4))
        at = put(row, at, scaled(then.burden - now.burden, 25))
        at = put(row, at, scaled(then.wilds - now.wilds, 1))
        at = put(row, at, (then.left == 1) * 1.0)
    for value in (
        scaled(ahead.bound.gift, 10),
        scaled(ahead.every.gift, 10),
        scaled(ahead.bound.links - now.links, 5),
        scaled(ahead.own.links - now.links, 5),
        scaled(ahead.bound.outs - now.outs, 6),
        scaled(ahead.own.outs - now.outs, 6),
        scaled(ahead.own.makers - now.makers, 8),
        scaled(ahead.own.left, 6),
        scaled(ahead.every.left, 6),
    ):
        at = put(row, at, value)


@kernel
def _put_action(row: Array, view: Record, rules: Record, scene: Scene, action: int) -> None:
    """Writes what the action is, and what its card goes with."""
    kind, whose, card = 0, view.seat + 0, NONE + 0
    for first in _FIRST_IDS:
        kind += action >= first
    row[kind] = 1
    if action < TAKE:
        whose, at = rules.seat_of[action - STOCK], ODDS
        for chance in stock_odds(view, rules, scene, action):
            at = put(row, at, scaled(chance, 0.4))
    elif action < DISCARD:
        back, place = taken_from(view, action)
        whose, card = rules.seat_of[back], FACES * back + view.piles[back, place]
        row[DEPTH] = scaled(view.pile_size[back] - 1 - place, 5)
    elif action < NEW_RUN:
        card = action - DISCARD
    elif OPEN <= action < PLAY:
        whose = view.meld_owner[action - OPEN if action < STEAL else view.wild_meld[action - STEAL]]
    elif action >= PLAY:
        whose = view.meld_owner[view.target if view.phase == BUILDING else view.wild_meld[view.target]]
        card = played_card(view, rules, action) if action < COMMIT else card
    row[RIVALS] = whose != view.seat
    if card != NONE:
        _put_card(row, view, rules, scene, card, action >= DISCARD)


@kernel
def describe(view: Record, rules: Record, actions: Array, position: Array, moves: Array) -> None:
    scene, worths = survey(view, rules), scratch(MAX_LEGAL, np.float64)
    now = stage(view, rules, scene, 0)
    describe_position(view, rules, scene, now, position)
    for i in range(len(actions)):
        action, row = actions[i] + 0, moves[i]
        _put_action(row, view, rules, scene, action)
        if DISCARD <= action < NEW_RUN:
            worths[i] = discard_worth(view, rules, scene, action - DISCARD, WEIGHTS)
        else:
            ahead = look_ahead(view, rules, scene, action)
            worths[i] = play_worth(view, rules, scene, action, ahead, WEIGHTS)
            _put_outlook(row, now, ahead)
    best = best_action(view, rules, scene, actions, worths, WEIGHTS)
    for i in range(len(actions)):
        moves[i, BEST] = i == best
        moves[i, REGRET] = scaled(worths[best] - worths[i], 2)
        moves[i, REGRET_WIDE] = scaled(worths[best] - worths[i], 15)
