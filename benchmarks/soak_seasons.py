"""Plays many Seasons matches with bounds checks on, and stops at any dead end, lost card or overflow.

    python benchmarks/soak_seasons.py --matches 10000

Each seat of each match is drawn from random, stalling, hoarding, greedy and heuristic players.
Every card is counted after every step. Observations, features and resampling are checked at intervals.
"""

import os

os.environ["NUMBA_BOUNDSCHECK"] = "1"  # Numba reads it on import

import argparse
import time
from collections import Counter

import numpy as np

from sunwise.agents.seasons.greedy import greedy
from sunwise.agents.seasons.heuristic import heuristic
from sunwise.envs import make_game
from sunwise.envs.compile.bits import lowest, size, without_lowest
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.streams import derive, derive_keys, seed_key, uniform
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.tables import Tables, checked_actions
from sunwise.envs.core.verbs import PLAYING, ROUND_OVER, TERMINATED, TRUNCATED, Array, Record
from sunwise.envs.seasons.actions import COMMIT, DISCARD, NEW_RUN, TAKE
from sunwise.envs.seasons.cards import BACKS, CARDS, FACES, WILD
from sunwise.envs.seasons.play import taken_from

RANDOM, STALLING, HOARDING, GREEDY, HEURISTIC = range(5)
SHARES = (0.3, 0.25, 0.25, 0.1, 0.1)
PATIENCE = 25  # the shallowest dig that a hoarder prefers to a stock
LANES = 512
INSPECT_EVERY = 64  # steps


@kernel
def _liking(view: Record, style: int, action: int) -> int:
    """Stallers trade top discards. Hoarders let piles grow, then dig deep. Both table only what they must."""
    if style == RANDOM:
        return 0
    if TAKE <= action < DISCARD:
        back, place = taken_from(view, action)
        cards = view.pile_size[back] - place
        return 2 * (cards - PATIENCE) if style == HOARDING else 2 - cards
    if action < TAKE:
        return 1 if style == HOARDING else 0
    return 1 if action < NEW_RUN or action == COMMIT else 0


@kernel
def _choose(
    views: Array, rules: Array, options: Array, counts: Array, styles: Array, key: int, out: Array
) -> None:
    for i in range(len(views)):
        view, actions, style, best = views[i], options[i, : counts[i]], styles[i], -np.inf
        if style == GREEDY:
            out[i] = greedy(view, rules[0], actions, key)
        elif style == HEURISTIC:
            out[i] = heuristic(view, rules[0], actions, key)
        else:
            for action in actions:
                liking = _liking(view, style, action + 0) + 1.2 * uniform(derive(derive(key, i), action + 0))
                if liking > best:
                    best, out[i] = liking, action


@kernel
def _count_cards(states: Array, rules: Array, seats: Array, out: Array) -> int:
    """Counts each card id that these bits of seats have. Returns a lane whose own counts are off, or -1."""
    for lane in range(len(states)):
        state, loose = states[lane], 0
        for seat in range(rules[0].players):
            for back in range(BACKS):
                loose += size(state.areas[seat, back])
                if state.held[seat, back] != size(state.hands[seat, back]):
                    return lane
                for faces in (state.hands[seat, back], state.areas[seat, back]):
                    while faces:
                        out[lane, FACES * back + min(lowest(faces), WILD)] += seats[lane] >> seat & 1
                        faces = without_lowest(faces)
            own = rules[0].season[seat]
            for at in range(state.pile_size[own]):
                out[lane, FACES * own + state.piles[own, at]] += seats[lane] >> seat & 1
            for at in range(state.stock_top[seat], state.stock_end[seat]):
                out[lane, state.stocks[at]] += seats[lane] >> seat & 1
        for meld in range(state.melds):
            loose -= state.meld_span[meld] + size(state.meld_holidays[meld]) + state.meld_birthdays[meld]
        if loose:
            return lane
    return -1


def require(sound: Array, tables: Tables, fault: str) -> None:
    """Stops at the first lane that is not `sound`, and shows it."""
    if not sound.all():
        raise SystemExit(f"{fault}:\n{tables.game.render(tables.states[int(sound.argmin())])}")


def census(tables: Tables, seats: np.ndarray | int) -> np.ndarray:
    counts = np.zeros((len(tables), CARDS), np.int8)
    lane = _count_cards(tables.states, tables.game.rules, np.full(len(tables), seats, np.int64), counts)
    require(np.arange(len(tables)) != lane, tables, "a hand or a meld is miscounted")
    return counts


def inspect(tables: Tables, key: int) -> None:
    """Checks what is derived from a state, for a seat that changes from call to call."""
    game, seats = tables.game, np.full(len(tables), key % tables.game.players)
    views = tables.views(seats=seats)
    for values, layout in (
        (views.observation(), game.cards_layout),
        (tables.encoded_states(), game.state_layout),
    ):
        space = layout.space()
        require(
            ((space.low <= values) & (values <= space.high)).all(axis=1), tables, "an entry is out of range"
        )
    features = tables.views().features()
    if not (np.abs(features.positions).max() <= 2 and np.abs(features.moves).max() <= 2):
        raise SystemExit("a feature is out of range")
    again = Tables.resampled(views, derive_keys(key, np.arange(len(tables))))
    require((census(again, -1) == census(tables, -1)).all(axis=1), tables, "resampling lost a card")
    same = again.views(seats=seats).records.view(np.uint8) == views.records.view(np.uint8)
    require(same.reshape(len(tables), -1).all(axis=1), tables, "resampling changed the view")


def soak(players: int, matches: int, seed: int) -> str:
    game, key = make_game("seasons", players=players), seed_key(seed, f"soak {players}")
    styles = np.random.default_rng([seed, players]).choice(len(SHARES), (matches, players), p=SHARES)
    styles[::4] = styles[::4, :1]  # a table of one kind goes furthest
    whole = np.zeros(CARDS, np.int8)
    whole[: FACES * players] = 1 + (np.arange(FACES * players) % FACES == WILD)
    tables = Tables(game, min(LANES, matches))
    match, begun = np.arange(len(tables)), len(tables)
    tables.begin(match, derive_keys(key, match))
    expected, seen, most = np.tile(whole, (len(tables), 1)), Counter[str](), Counter[str]()
    for step in range(matches * game.options.max_steps):
        playing = np.flatnonzero(tables.states["status"] == PLAYING)
        if not len(playing):
            break
        require((tables.states["status"] != PLAYING) | (tables.counts > 0), tables, "dead end")
        if step % INSPECT_EVERY == 0:
            inspect(tables.take(playing), derive(key, -2 - step))
            most |= Counter(hand=int(tables.states["held"].sum(axis=2).max()), legal=int(tables.counts.max()))
            most |= Counter(
                melds=int(tables.states["melds"].max()), pile=int(tables.states["pile_size"].max())
            )
        views, chosen = tables.views(playing), np.empty(len(playing), np.int64)
        movers = styles[match[playing], tables.player[playing]]
        _choose(views.records, game.rules, views.options, views.counts, movers, derive(~key, step), chosen)
        actions = np.full(len(tables), WAIT)
        actions[playing] = checked_actions(chosen, views)
        status = tables.play(actions).status
        require((census(tables, -1) == expected).all(axis=1), tables, "a card was lost or gained")
        seen["steps"] += len(playing)
        if not status.any():
            continue
        seen.update(won=int((status == TERMINATED).sum()), truncated=int((status == TRUNCATED).sum()))
        scored = np.flatnonzero(status == ROUND_OVER)
        expected[scored] = census(tables.take(scored), tables.states["active"][scored])
        ended = tables.states[status != PLAYING]
        seen["stalemates"] += int((ended["quiet_turns"][ended["rounds_scored"] == ended["round"]] > 0).sum())
        seen["with eliminations"] += int(
            ((ended["status"] >= TERMINATED) & (ended["active"] < 2**players - 1)).sum()
        )
        free = np.flatnonzero(status >= TERMINATED)[: matches - begun]
        match[free], expected[free], begun = np.arange(begun, begun + len(free)), whole, begun + len(free)
        if len(free):
            tables.begin(free, derive_keys(key, match[free]))
        tables.deal()
    totals = ", ".join(f"{count:,} {name}" for name, count in seen.items())
    return f"{totals}; largest seen: {', '.join(f'{name} {count}' for name, count in most.items())}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--matches", type=int, default=10_000, help="at each table size")
    parser.add_argument("--players", type=int, nargs="+", choices=(2, 3, 4), default=(2, 3, 4))
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if args.matches < 1 or args.seed < 0:
        parser.error("--matches should be at least 1, and --seed at least 0")
    for players in args.players:
        start = time.process_time()
        report = soak(players, args.matches, args.seed)
        print(
            f"{players} players, {args.matches:,} matches, {time.process_time() - start:.0f} s: {report}",
            flush=True,
        )
    print("No dead end, lost card or overflow.")


if __name__ == "__main__":
    main()
