"""Plays the leaderboard of every game and table size, and rewrites docs/leaderboard.md.

python benchmarks/leaderboard.py
"""

import argparse
from pathlib import Path

from sunwise.app.terminal import progress_bars
from sunwise.envs import GAMES, make_game
from sunwise.evaluation import tournament
from sunwise.evaluation.reports import formatting
from sunwise.evaluation.tournaments.running import against_table

SEED = 900_001  # kept for this page: training, tuning and the other benchmarks use others
PAGE = Path(__file__).parents[1] / "docs" / "leaderboard.md"
AGENTS = ["hard", "ppo", "medium", "easy", "heuristic", "greedy", "random"]
PAIRS = [("hard", "heuristic"), ("ppo", "heuristic"), ("ppo", "greedy"), ("heuristic", "greedy")]
INTRODUCTION = """# Leaderboard

This page ranks the [built-in agents](guides/agents.md) in each game, under its default rules. `search` and
`expert` think for too long to play so many matches, and [Benchmarks](benchmarks.md#the-shipped-opponents)
measures them.

`python benchmarks/leaderboard.py` writes the page. Its seed is {seed}, which no training or tuning used. Each
deal is played from every seat, and brackets hold 95% intervals.

## Two players

Every pair of agents plays {matches:,} matches. An agent's win rate and margin are over all its matches, and
its rating is a Bradley–Terry rating on the Elo scale. `hard` plays to win matches and `ppo` for points, so
each may lead in its own column.
"""
BY_TABLE = """## Every table size

The first agent sits alone at a table of the second, for about {matches:,} matches. A cell gives its margin in
points a round, and below that its win rate. An agent that is as good as its rivals wins one match in as many
as there are players.
"""


def markdown(header: list[str], rows: list[list[str]]) -> str:
    rule = ["---", *["--:"] * (len(header) - 1)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, rule, *rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--matches", type=int, default=2000, help="half as many for each pair in a round robin"
    )
    parser.add_argument("--out", type=Path, default=PAGE)
    args = parser.parse_args()
    games = [make_game(name, players=players) for name, game in GAMES.items() for players in game.table_sizes]
    round_robins, by_table = [], []
    with progress_bars() as progress:
        for done, game in enumerate(games):
            progress("playing", done, len(games))
            if game.players == 2:
                results = tournament(game, AGENTS, args.matches // 2, SEED)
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
    parts = [INTRODUCTION.format(seed=SEED, matches=args.matches // 2), *round_robins]
    parts += [BY_TABLE.format(matches=args.matches), markdown(header, by_table)]
    args.out.write_text("\n".join(parts), "utf-8")


if __name__ == "__main__":
    main()
