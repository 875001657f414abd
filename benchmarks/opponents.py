"""How the shipped agents do against `ppo,version=1`, and how `easy` and `medium` do against `hard`.

python benchmarks/opponents.py networks tables rules levels
python benchmarks/opponents.py expert --share 0.1
"""

import argparse
import time
from typing import Any

from sunwise.agents import load_agent
from sunwise.envs import GAMES, Game, Views, make_game
from sunwise.evaluation.formatting import margin, percent
from sunwise.evaluation.tournaments import against_table

SEED = 15_000  # kept for these figures: training and tuning use others
RELEASED = "ppo,version=1"
MATCHES = {"dovolno": 30_000, "prigorok": 12_000, "koikoi": 24_000, "seasons": 3000}
EXPERT_MATCHES = {"dovolno": 1000, "prigorok": 1000, "koikoi": 1000, "seasons": 200}
HOUSE_RULES: list[tuple[str, dict[str, Any]]] = [
    ("dovolno", {"penalty": 2}),
    ("dovolno", {"penalty": 3}),
    ("koikoi", {"style": "nintendo"}),
]


def _row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def _both(game: Game, matches: int, label: str) -> None:
    points, wins = (against_table(game, name, RELEASED, matches, SEED) for name in ("ppo", "hard"))
    _row(label, f"{points['matches']:,}", margin(points), percent(wins, "win_rate"))


def networks(share: float) -> None:
    _row("Game", "Matches", "`ppo`'s margin a round", "`hard`'s matches won")
    for name, matches in MATCHES.items():
        _both(game := make_game(name), round(share * matches), game.title)


def rules(share: float) -> None:
    for name, options in HOUSE_RULES:
        _both(game := make_game(name, **options), round(share * 4000), f"{game.title}, {options}")


def tables(share: float) -> None:
    _row("Table", "Matches", "A fair share", "`hard`'s matches won")
    for name, kind in GAMES.items():
        for players in kind.table_sizes[1:]:
            game, matches = make_game(name, players=players), 1200 if name == "seasons" else 6000
            row = against_table(game, "hard", RELEASED, round(share * matches), SEED)
            _row(
                f"{game.title}, {players}",
                f"{row['matches']:,}",
                f"{1 / players:.1%}",
                percent(row, "win_rate"),
            )


def levels(share: float) -> None:
    _row("Game", "`easy`", "`medium`")
    for game in map(make_game, GAMES):
        rows = (against_table(game, name, "hard", round(share * 1000), SEED) for name in ("easy", "medium"))
        _row(game.title, *(percent(row, "win_rate") for row in rows))


def expert(share: float) -> None:
    """Its time is that of its own decisions, for each free move or, in Seasons, each turn."""
    _row("Game", "Matches", "`expert`'s matches won, luck-adjusted", "CPU milliseconds")
    for name, matches in EXPERT_MATCHES.items():
        game = make_game(name)
        agent, spent = load_agent("expert", game, SEED), [0.0, 0.0]

        def timed(views: Views, decide: Any = agent.decide, spent: list[float] = spent) -> Any:
            began, actions = time.thread_time(), decide(views)
            spent[0] += time.thread_time() - began
            spent[1] += (views.phase == "drawing" if views.game.name == "seasons" else views.counts > 1).sum()  # type: ignore[attr-defined]
            return actions

        agent.decide = timed  # type: ignore[method-assign]
        row = against_table(game, agent, RELEASED, round(share * matches), SEED, True, workers=1)
        _row(
            game.title, row["matches"], percent(row, "adjusted_win_rate"), f"{1000 * spent[0] / spent[1]:.0f}"
        )


def main() -> None:
    parts = {part.__name__: part for part in (networks, tables, rules, levels, expert)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--share", type=float, default=1.0, help="of the usual numbers of matches")
    args = parser.parse_args()
    for name in args.parts:
        parts[name](args.share)


if __name__ == "__main__":
    main()
