"""How the shipped agents do against `ppo,version=1`, and how `easy` and `medium` do against `hard`.

python benchmarks/opponents.py networks tables rules levels
"""

import argparse
from typing import Any

from sunwise.envs import GAMES, Game, make_game
from sunwise.evaluation.reports.formatting import margin, percent
from sunwise.evaluation.tournaments.running import against_table

SEED = 15_000  # kept for these figures: training and tuning use others
RELEASED = "ppo,version=1"
MATCHES = {"dovolno": 30_000, "prigorok": 12_000, "koikoi": 24_000, "seasons": 3000}
HOUSE_RULES: list[tuple[str, dict[str, Any]]] = [
    ("dovolno", {"penalty": 2}),
    ("dovolno", {"penalty": 3}),
    ("koikoi", {"style": "nintendo"}),
]


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def _both(game: Game, matches: int, label: str) -> None:
    points, wins = (against_table(game, name, RELEASED, matches, SEED) for name in ("ppo", "hard"))
    row(label, f"{points['matches']:,}", margin(points), percent(wins, "win_rate"))


def networks(share: float) -> None:
    row("Game", "Matches", "`ppo`'s margin a round", "`hard`'s matches won")
    for name, matches in MATCHES.items():
        _both(game := make_game(name), round(share * matches), game.title)


def rules(share: float) -> None:
    for name, options in HOUSE_RULES:
        _both(game := make_game(name, **options), round(share * 4000), f"{game.title}, {options}")


def tables(share: float) -> None:
    row("Table", "Matches", "A fair share", "`hard`'s matches won")
    for name, kind in GAMES.items():
        for players in kind.table_sizes[1:]:
            game, matches = make_game(name, players=players), 1200 if name == "seasons" else 24_000
            result = against_table(game, "hard", RELEASED, round(share * matches), SEED)
            row(
                f"{game.title}, {players}",
                f"{result['matches']:,}",
                f"{1 / players:.1%}",
                percent(result, "win_rate"),
            )


def levels(share: float) -> None:
    row("Game", "`easy`", "`medium`")
    for game in map(make_game, GAMES):
        rows = (against_table(game, name, "hard", round(share * 1000), SEED) for name in ("easy", "medium"))
        row(game.title, *(percent(each, "win_rate") for each in rows))


def main() -> None:
    parts = {part.__name__: part for part in (networks, tables, rules, levels)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--share", type=float, default=1.0, help="of the usual numbers of matches")
    args = parser.parse_args()
    for name in args.parts:
        parts[name](args.share)


if __name__ == "__main__":
    main()
