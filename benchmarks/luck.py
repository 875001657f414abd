"""What adjusting for luck saves and costs, and a proof by enumeration that it has no bias.

python benchmarks/luck.py saved cost exact
"""

import argparse
import time
from itertools import combinations, permutations

import numpy as np

from sunwise.agents import load_agent
from sunwise.agents.seating import UNSEATED, ask_agents
from sunwise.envs import GAMES, Game, make_game
from sunwise.envs.compile.streams import derive_keys
from sunwise.envs.core.tables import Tables
from sunwise.evaluation import tournament
from sunwise.evaluation.reports.formatting import interval
from sunwise.evaluation.statistics import mean
from sunwise.evaluation.tournaments.luck import luck_in
from sunwise.evaluation.tournaments.running import against_table

SEED = 14_000
# Each against `heuristic`, for so many matches.
CONTESTS = [
    ("dovolno", "ppo", 4000),
    ("prigorok", "ppo", 1000),
    ("koikoi", "ppo", 2000),
    ("seasons", "ppo", 800),
]
SMALL_GAME = {"months": [2, 4, 8], "hand_size": 2, "table_size": 4, "rounds": 1}


def saved() -> None:
    """The plain estimate's variance over the adjusted one's. Both have duplicate deals."""
    print("| Game | Matches | Plain margin | Adjusted | Times fewer matches, for a margin | For a win rate |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, agent, matches in CONTESTS:
        results = tournament(name, [agent, "heuristic"], matches, SEED, adjust_luck=True)
        tally, row, cells = results.tally, results.table.iloc[0], []
        draws = np.random.default_rng(SEED).integers(tally.groups, size=(1000, tally.groups))
        for totals, luck, counts in (
            (tally.margin, tally.margin_luck, tally.rounds),
            (tally.wins, tally.win_luck, tally.matches),
        ):
            counts = counts[:, 0]
            plain, adjusted = (
                each[:, 0] - each[:, 0].sum() / counts.sum() * counts for each in (totals, totals - luck)
            )
            low, high = np.quantile(plain[draws].var(axis=1) / adjusted[draws].var(axis=1), [0.025, 0.975])
            cells.append(f"{plain.var() / adjusted.var():.2f} [{low:.2f}, {high:.2f}]")
        margins = (
            f"{row[f'{s}_per_round']:+.3f} ± {(row[f'{s}_high'] - row[f'{s}_low']) / 2:.3f}"
            for s in ("margin", "adjusted_margin")
        )
        print(
            "|",
            " | ".join([f"{results.game.title}, `{agent}`", f"{matches:,}", *margins, *cells]),
            "|",
            flush=True,
        )


def cost(repeats: int = 4) -> None:
    """CPU time with the adjustment, less that of the same matches without it."""
    print("| Table | Milliseconds a round |\n|---|--:|")
    for name, kind in GAMES.items():
        for players in sorted({kind.table_sizes[0], kind.table_sizes[-1]}):
            game, found = make_game(name, players=players, rounds=1), []
            matches = players * (32 if name == "seasons" else 256)
            for repeat in range(-1, repeats):  # the first compiles
                seconds = []
                for adjusted in False, True:
                    began = time.process_time()
                    against_table(game, "heuristic", "greedy", matches, SEED + repeat, adjusted, workers=1)
                    seconds.append(time.process_time() - began)
                found.append(1000 * (seconds[1] - seconds[0]) / matches)
            print(f"| {game.title}, {players} | {interval(mean(np.array(found[1:])), '.2f')} |", flush=True)


def layouts(game: Game) -> np.ndarray:
    """Every legal deal of a two-player game as a row of cards: the hands, the table and the stock."""
    rules, found = game.rules[0], []
    cards, hand = rules["deck"][: 4 * len(game.options.months)].tolist(), int(rules["hand_size"])
    for table in combinations(cards, rules["table_size"]):
        if max(np.bincount(np.array(table, int) // 4, minlength=1)) < 4:  # or it is dealt again
            rest = [card for card in cards if card not in table]
            for first in combinations(rest, hand):
                left = [card for card in rest if card not in first]
                found += [
                    [*first, *second, *table, *(card for card in left if card not in second)]
                    for second in combinations(left, hand)
                ]
    return np.array(found, np.int8)


def mean_luck_of_draws(game: Game, deals: np.ndarray, agents: list[str]) -> np.ndarray:
    """For each deal: seat 0's luck in draws, in margin and match chance, over every stock order."""
    luck, stock = luck_in(game, True), 2 * int(game.rules["hand_size"][0]) + int(game.rules["table_size"][0])
    assert luck
    orders = np.array([(*range(stock), *order) for order in permutations(range(stock, deals.shape[1]))])
    setups, lanes = np.zeros(len(deals) * len(orders), game.setup_dtype), np.arange(len(deals) * len(orders))
    setups["has_dealer"], setups["deal_count"] = True, 1
    setups["deals"][:, 0, : deals.shape[1]] = deals[:, orders].reshape(len(lanes), -1)
    tables, players, total = Tables(game, len(lanes)), [load_agent(name, game) for name in agents], 0.0
    tables.begin(lanes, lanes, setups)
    while tables.counts.any():
        actions = ask_agents(tables, np.where(tables.counts > 0, tables.player, UNSEATED), enumerate(players))
        total = total + luck.of_moves(tables.states, actions)
        tables.play(actions)
    return np.asarray(total)[..., 0].reshape(2, len(deals), len(orders)).mean(axis=2)


def exact() -> None:
    """Every deal and every stock order of the twelve-card game, `ppo` against `greedy`."""
    game = make_game("dovolno", **SMALL_GAME)
    deals = layouts(game)
    parts = np.array_split(deals, len(deals) // 100)
    draws = np.concatenate([mean_luck_of_draws(game, part, ["ppo", "greedy"]) for part in parts], axis=1)
    print(f"{len(deals):,} deals, each with every stock order. The largest mean luck of a deal's draws:")
    print("  {:.1e} points of margin, {:.1e} of the match".format(*np.abs(draws).max(axis=1)))
    # A deal's luck is its value less that of other deals from the same shuffler, so their means are equal.
    luck, keys = luck_in(game, True), derive_keys(SEED, np.arange(20_000))
    assert luck
    dealt = Tables.dealt(game, keys).states
    found = luck.of_deals(np.zeros_like(dealt), dealt, keys)[0, :, 0]
    print(f"The mean luck of {len(keys):,} shuffled deals, seed {SEED}: {interval(mean(found), '+.3f')}")


def main() -> None:
    parts = {part.__name__: part for part in (saved, cost, exact)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    for name in parser.parse_args().parts:
        parts[name]()


if __name__ == "__main__":
    main()
