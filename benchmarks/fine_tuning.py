"""What a preset with `start_from` and no other change does to the agent that it starts from.

python benchmarks/fine_tuning.py
"""

import argparse
from tempfile import TemporaryDirectory

from sunwise import tournament
from sunwise.evaluation.reports.formatting import margin, percent
from sunwise.training import train

CASES = [
    ("dovolno-quick", "ppo"),
    ("dovolno-quick", "hard"),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--matches", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=22100)
    arguments = parser.parse_args()
    print(f"Against its start, in {arguments.matches:,} matches with seed {arguments.seed}")
    for preset, start in CASES:
        changes = {"start_from": start, "evaluation": {"matches": 2, "curve_points": 1, "curve_matches": 2}}
        with TemporaryDirectory() as folder:
            game = train(preset, changes, out=folder).config.game
            agent = f"{folder},guard=true" if start == "hard" else folder  # as `hard` itself plays
            row = tournament(game, [agent, start], arguments.matches, arguments.seed).table.to_dict(
                "records"
            )[0]
        print(f"{preset} from {start}: {margin(row)} a round, wins {percent(row, 'win_rate')}")


if __name__ == "__main__":
    main()
