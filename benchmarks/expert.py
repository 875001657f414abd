"""How `expert` does against `hard,version=2`, what it gains over `hard`, and how long it thinks.

python benchmarks/expert.py [--games dovolno seasons] [--matches N]

Search makes matches dear, so their own result is rough. The gain is a closer estimate from the same matches,
by the performance difference lemma (Kakade and Langford, 2002): it is the sum, over the moves in which
`expert` leaves `hard`, of how much better the move is if `hard` plays on. Each is measured with the rival's
real hand and policy, which `expert` never sees.
"""

import argparse
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

from opponents import RELEASED, SEED, row
from sunwise.agents import Agent, load_agent
from sunwise.agents.search.belief import reshuffle_stocks
from sunwise.agents.search.rollouts import seated
from sunwise.envs import GAMES, Game, make_game
from sunwise.envs.compile.streams import derive, derive_keys
from sunwise.envs.core.odds import MatchOdds
from sunwise.envs.core.playing import play_out
from sunwise.envs.records import Record, read_records
from sunwise.evaluation import tournament
from sunwise.evaluation.reports.formatting import percent
from sunwise.evaluation.statistics import mean

MATCHES = {"dovolno": 80, "prigorok": 40, "koikoi": 50, "seasons": 24}
STOCKS = 96  # orders of the stock on which both moves are played to the end of the round


def gain(record: Record, agents: list[Agent], odds: MatchOdds, seat: int, key: int) -> float:
    """What this seat's moves added to its chance of the match, beside those of the first agent."""
    tables, made = record.tables(), np.array(record.actions, np.int64)
    lanes = np.flatnonzero((tables.player[: len(made)] == seat) & (tables.counts[: len(made)] > 1))
    total = 0.0
    for lane, usual in zip(lanes.tolist(), agents[0].decide(tables.views(lanes)).tolist(), strict=True):
        if usual != made[lane]:
            pairs = tables.take(np.full(2 * STOCKS, lane))
            reshuffle_stocks(pairs, derive_keys(derive(key, lane), np.arange(STOCKS).repeat(2)))
            pairs.play(np.tile([made[lane], usual], STOCKS))
            play_out(pairs, seated(agents, seat, key))
            total += odds.after(pairs.states)[:, seat].reshape(-1, 2).mean(axis=0) @ [1, -1]
    return total


def measure(game: Game, name: str, matches: int, seed: int, records: Path) -> None:
    """Its time is that of its own decisions, for each free move or, in Seasons, each turn."""
    expert, spent = load_agent(name, game, seed), [0.0, 0.0]

    def timed(views: Any, decide: Any = expert.decide) -> np.ndarray:
        began, actions = time.thread_time(), decide(views)
        spent[0] += time.thread_time() - began
        spent[1] += (views.phase == "drawing" if game.name == "seasons" else views.counts > 1).sum()
        return actions

    vars(expert)["decide"] = timed
    played = tournament(game, [expert, RELEASED], matches, seed, workers=1, records=records, adjust_luck=True)
    agents = [load_agent(each, game, seed) for each in ("hard", RELEASED)]
    odds = MatchOdds(game, seated(agents, 0, seed), one_sided=True)
    gains = [
        gain(record, agents, odds, record.names.index(name), derive(seed, number))
        for number, record in enumerate(read_records(records))
    ]
    by_deal = mean(np.reshape(gains, (-1, 2)).mean(axis=1))
    won = percent(played.table.iloc[0].to_dict(), "adjusted_win_rate")
    row(
        game.title,
        matches,
        won,
        "{:+.1%} [{:+.1%}, {:+.1%}]".format(*by_deal),
        f"{1000 * spent[0] / spent[1]:.0f}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--games", choices=list(GAMES), nargs="+", default=list(MATCHES))
    parser.add_argument("--agent", default="expert", help="as in expert,budget=1024")
    parser.add_argument("--matches", type=int, help="for each game; an even number")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the records")
    args = parser.parse_args()
    row("Game", "Matches", "Matches won, luck-adjusted", "Gain over `hard`", "CPU milliseconds")
    with tempfile.TemporaryDirectory() as folder:
        for name in args.games:
            records = (args.keep or Path(folder)) / f"{name}-{args.seed}.jsonl"
            measure(make_game(name), args.agent, args.matches or MATCHES[name], args.seed, records)


if __name__ == "__main__":
    main()
