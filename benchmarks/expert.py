"""How `expert` does against `hard,version=2`, what it gains over `hard`, and how long it thinks.

python benchmarks/expert.py [--games dovolno seasons] [--matches N] [--exploit ppo]

Search makes matches dear, so their own result is rough. The gain is a closer estimate from the same matches,
by the performance difference lemma (Kakade and Langford, 2002): it is the sum, over the moves in which
`expert` leaves `hard`, of how much better the move is if `hard` plays on. Each is measured with the rival's
real hand and policy, which `expert` never sees. With --exploit, the same sum is the gain of a local best
response.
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
from sunwise.agents.search.expert import usual_budget
from sunwise.agents.search.rollouts import seated
from sunwise.envs import GAMES, Game, make_game
from sunwise.envs.compile.streams import derive, derive_keys
from sunwise.envs.core.odds import MatchOdds
from sunwise.envs.core.playing import play_out
from sunwise.envs.core.rewards import margins
from sunwise.envs.records import Record, read_records
from sunwise.evaluation import tournament
from sunwise.evaluation.local_response import responder_to
from sunwise.evaluation.reports.formatting import interval, percent
from sunwise.evaluation.statistics import mean, ratio

MATCHES = {"dovolno": 80, "prigorok": 40, "koikoi": 50, "seasons": 24}
STOCKS = 96  # orders of the stock on which both moves are played to the end of the round


def gain(record: Record, agents: list[Agent], odds: MatchOdds | None, seat: int, key: int) -> float:
    """What this seat's moves added beside the first agent's: to its match chance, or else its margin."""
    tables, made = record.tables(), np.array(record.actions, np.int64)
    lanes = np.flatnonzero((tables.player[: len(made)] == seat) & (tables.counts[: len(made)] > 1))
    total = 0.0
    for lane, usual in zip(lanes.tolist(), agents[0].decide(tables.views(lanes)).tolist(), strict=True):
        if usual != made[lane]:
            pairs = tables.take(np.full(2 * STOCKS, lane))
            reshuffle_stocks(pairs, derive_keys(derive(key, lane), np.arange(STOCKS).repeat(2)))
            pairs.play(np.tile([made[lane], usual], STOCKS))
            play_out(pairs, seated(agents, seat, key))
            results = odds.after(pairs.states) if odds else margins(pairs.scores)
            total += results[:, seat].reshape(-1, 2).mean(axis=0) @ [1, -1]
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


def exploit(game: Game, name: str, matches: int, seed: int, records: Path) -> None:
    agents = [load_agent(name, game, seed)] * 2
    responder = responder_to(name, agents[0], game, usual_budget(game), seed)
    odds = MatchOdds(game, seated(agents, 0, seed)) if responder.reward == "win" else None
    responder.name = "responder"
    tournament(game, [responder, name], matches, seed, workers=1, records=records)
    played = list(read_records(records))
    gains = [
        gain(each, agents, odds, each.names.index("responder"), derive(seed, at))
        for at, each in enumerate(played)
    ]
    found = ratio(np.array(gains), np.array([1 if odds else len(each.rounds) for each in played]))
    row(game.title, name, matches, interval(found, "+.1%" if odds else "+.3f"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--games", choices=list(GAMES), nargs="+", default=list(MATCHES))
    parser.add_argument("--agent", default="expert", help="as in expert,budget=1024")
    parser.add_argument("--exploit", choices=["ppo", "hard"], help="measure a local best response to it")
    parser.add_argument("--matches", type=int, help="for each game; an even number")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the records")
    args = parser.parse_args()
    if not args.exploit:
        row("Game", "Matches", "Matches won, luck-adjusted", "Gain over `hard`", "CPU milliseconds")
    with tempfile.TemporaryDirectory() as folder:
        for name in args.games:
            records = (args.keep or Path(folder)) / f"{name}-{args.seed}.jsonl"
            run = exploit if args.exploit else measure
            run(
                make_game(name), args.exploit or args.agent, args.matches or MATCHES[name], args.seed, records
            )


if __name__ == "__main__":
    main()
