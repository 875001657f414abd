"""Plays the leaderboard of every game and table size, and rewrites docs/leaderboard.md.

python benchmarks/leaderboard.py
"""

import argparse
from pathlib import Path

from sunwise.app.terminal import progress_bars
from sunwise.envs import GAMES, make_game
from sunwise.evaluation import formatting, tournament
from sunwise.evaluation.tournaments import against_table

SEED = 900_001  # kept for this page: training, tuning and the other benchmarks use others
PAGE = Path(__file__).parents[1] / "docs" / "leaderboard.md"
PAIRS = [("ppo", "heuristic"), ("ppo", "greedy"), ("heuristic", "greedy"), ("greedy", "random")]
INTRODUCTION = """# Leaderboard

`python benchmarks/leaderboard.py` writes this page. Every game has its default rules. The seed is {seed},
which no training or tuning used. Brackets hold 95% intervals over whole rotations.
[Benchmarks](benchmarks.md) has the figures for `search`, which needs far more time a match.

## Two players

A round robin of {matches:,} matches a pair. Win rate and margin are over all of an agent's matches, and
ratings are Bradley–Terry on the Elo scale.
"""
BY_TABLE = """## Every table size

The first agent sits alone at a table of the second, for {matches:,} matches rounded up to whole rotations.
A cell gives its margin a round, then its win rate; a fair share is 1 / players.
"""


def markdown(header: list[str], rows: list[list[str]]) -> str:
    rule = ["---", *["--:"] * (len(header) - 1)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, rule, *rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--matches", type=int, default=2000)
    parser.add_argument("--out", type=Path, default=PAGE)
    args = parser.parse_args()
    games = [make_game(name, players=players) for name, game in GAMES.items() for players in game.table_sizes]
    round_robins, by_table = [], []
    with progress_bars() as progress:
        for done, game in enumerate(games):
            progress("playing", done, len(games))
            if game.players == 2:
                results = tournament(game, ["ppo", "heuristic", "greedy", "random"], args.matches, SEED)
                standings = results.table.join(results.ratings.drop(columns="agent")).to_dict("records")
                rows = [
                    [
                        f"`{row['agent']}`",
                        formatting.rating(row),
                        formatting.percent(row, "win_rate"),
                        formatting.margin(row),
                    ]
                    for row in sorted(standings, key=lambda row: -row["rating"])
                ]
                round_robins.append(markdown([game.title, "Rating", "Win rate", "Margin a round"], rows))
            cells = [f"{game.title}, {game.players}"]
            for agent, rival in PAIRS:
                row = against_table(game, agent, rival, args.matches, SEED)
                cut = f"<br>{row['truncated']} truncated" if row["truncated"] else ""
                cells.append(f"{formatting.margin(row)}<br>{formatting.percent(row, 'win_rate')}{cut}")
            by_table.append(cells)
        progress("playing", 1, 1)
    header = ["Game, players", *(f"`{agent}` against `{rival}`" for agent, rival in PAIRS)]
    parts = [INTRODUCTION.format(seed=SEED, matches=args.matches), *round_robins]
    parts += [BY_TABLE.format(matches=args.matches), markdown(header, by_table)]
    args.out.write_text("\n".join(parts), "utf-8")


if __name__ == "__main__":
    main()
