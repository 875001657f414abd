"""How the shipped agents do against version 2, under house rules, and against `easy` and `medium`.

python benchmarks/opponents.py networks tables unseen house levels cost
"""

import argparse
import time
from itertools import pairwise
from typing import Any

import numpy as np

from sunwise.agents import load_agent
from sunwise.configs import RECIPES
from sunwise.envs import GAMES, Game, make_game
from sunwise.envs.compile.streams import derive
from sunwise.envs.core.house_rules import random_rules
from sunwise.envs.core.tables import Tables
from sunwise.evaluation import tournament
from sunwise.evaluation.reports.formatting import interval, margin, percent
from sunwise.evaluation.statistics import mean
from sunwise.evaluation.tournaments.running import against_table

SEED = 26_000  # kept for these figures: training and tuning use others
RELEASED = "hard,version=2"
MATCHES = {"dovolno": 30_000, "prigorok": 10_000, "koikoi": 24_000, "seasons": 3000}
# No run of version 3 met these. The last drifted into hoarding by self-play.
UNSEEN = "greedy", "heuristic", "ppo,version=1", str(RECIPES / "stages" / "ppo-seasons-start.safetensors")
RULE_SETS = {"dovolno": 40, "prigorok": 15, "koikoi": 40, "seasons": 8}


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def _both(game: Game, matches: int) -> None:
    points, wins = (against_table(game, name, f"{name},version=2", matches, SEED) for name in ("ppo", "hard"))
    label = game.title if game.players == 2 else f"{game.title}, {game.players}"
    row(label, f"{points['matches']:,}", margin(points), percent(wins, "win_rate"), f"{1 / game.players:.1%}")


def networks(share: float) -> None:
    row("Table", "Matches", "`ppo`'s margin", "`hard`'s matches won", "A fair share")
    for name, matches in MATCHES.items():
        _both(make_game(name), round(share * matches))


def tables(share: float) -> None:
    for name, kind in GAMES.items():
        for players in kind.table_sizes[1:]:
            _both(make_game(name, players=players), round(share * (1200 if name == "seasons" else 8400)))


def unseen(share: float) -> None:
    row("Opponent in Seasons", "`ppo,version=2`'s margin", "`ppo`'s", "`hard,version=2` wins", "`hard` wins")
    game, matches = make_game("seasons"), round(share * 800)
    for rival in UNSEEN:
        names = "ppo,version=2", "ppo", RELEASED, "hard"
        found = [against_table(game, name, rival, matches, SEED) for name in names]
        row(
            rival.rpartition("/")[2],
            *map(margin, found[:2]),
            *(percent(each, "win_rate") for each in found[2:]),
        )


def house(share: float) -> None:
    """With about 95% intervals, one comparison in forty looks reversed by chance where there is no gap."""
    row("Game", "Rule sets", "`hard` ahead of `heuristic`", "Behind", "Its least win rate", "Levels reversed")
    for name, count in RULE_SETS.items():
        rows: list[dict[str, Any]] = []
        reversed_, matches = 0, round(share * (200 if name == "seasons" else 1000))
        for rules in (random_rules(make_game(name), derive(SEED, at)) for at in range(count)):
            game = make_game(name, **rules)
            rows.append(against_table(game, "hard", "heuristic", matches, SEED))
            steps = (
                tournament(game, list(pair), matches, SEED) for pair in pairwise(("hard", "medium", "easy"))
            )
            is_reversed = any(
                each.table["win_rate_high"][0] < each.table["win_rate"].mean() for each in steps
            )
            reversed_ += is_reversed
            if is_reversed or rows[-1]["win_rate_high"] < 0.5:
                print(f"{rules}: hard wins {percent(rows[-1], 'win_rate')}; levels reversed: {is_reversed}")
        ahead, behind = (
            sum(each["win_rate_low"] > 0.5 for each in rows),
            sum(each["win_rate_high"] < 0.5 for each in rows),
        )
        row(
            game.title,
            count,
            ahead,
            behind,
            percent(min(rows, key=lambda each: each["win_rate"]), "win_rate"),
            reversed_,
        )


def levels(share: float) -> None:
    row("Game", "`easy`", "`medium`")
    for game in map(make_game, GAMES):
        rows = (against_table(game, name, "hard", round(share * 1000), SEED) for name in ("easy", "medium"))
        row(game.title, *(percent(each, "win_rate") for each in rows))


def cost(share: float) -> None:
    """Of `hard` on the free decisions of 512 of its own rounds, as a batch."""
    row("Game", "Microseconds a decision", "Times version 2's")
    for game in map(make_game, GAMES):
        agents = [load_agent(name, game, SEED) for name in ("hard", RELEASED)]
        played, batches = Tables.dealt(game, np.arange(512)), []
        while (played.counts > 0).sum() > 64:
            batches.append(played.views(np.flatnonzero(played.counts > 1)))
            played.play(np.where(played.counts > 0, agents[0].decide(played.views()), -1))
        seconds = np.zeros((9, 2))
        for repeat, at in np.ndindex(seconds.shape):
            began = time.thread_time()
            for views in batches:
                agents[at].decide(views)
            seconds[repeat, at] = time.thread_time() - began
        each = mean(1e6 * seconds[1:, 0] / sum(map(len, batches)))
        row(game.title, interval(each, ".1f"), interval(mean(seconds[1:, 0] / seconds[1:, 1]), ".2f"))


def main() -> None:
    parts = {part.__name__: part for part in (networks, tables, unseen, house, levels, cost)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--share", type=float, default=1.0, help="of the usual numbers of matches")
    args = parser.parse_args()
    for name in args.parts:
        parts[name](args.share)


if __name__ == "__main__":
    main()
