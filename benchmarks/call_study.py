"""Runs the studies of docs/calls.md, and ships what they found.

    python benchmarks/call_study.py runs/shipped-calls

It rewrites agents/call_tables.yaml and the study's images in docs/images, and prints every table as Markdown.
The same command resumes. `calls=rule` keeps its weights.
"""

import argparse
import shutil
from pathlib import Path

import yaml

from sunwise.agents.calls.rule import shipped_name
from sunwise.agents.calls.table import SHIPPED
from sunwise.app.terminal import progress_bars
from sunwise.evaluation.calls import Study, study
from sunwise.evaluation.calls.findings import findings, heading
from sunwise.evaluation.calls.report import write_study

SEED = 5000
CALLS = {"dovolno": 100_000, "koikoi": 20_000}
IMAGES = Path(__file__).parents[1] / "docs" / "images"
HEADER = """\
# What `calls=table` plays, by game and number of players. benchmarks/call_study.py writes this file.
# `bands` gives the level at which each band of an axis starts; agents/calls/table.py defines the levels.
# `answers` has a column for each band of the last axis, and a row for each choice of bands of the others.
"""


def ship_tables(studies: list[Study]) -> None:
    tables = {
        shipped_name(found.settings[name].game): table.as_data()
        for found in studies
        for name, table in found.tables.items()
    }
    SHIPPED.write_text(HEADER + yaml.safe_dump(tables, default_flow_style=None, sort_keys=False), "utf-8")


def print_findings(found: Study) -> None:
    print(f"# {heading(found)}")
    for finding in findings(found).values():
        title, note, header, rows, _ = finding.text()
        print(f"\n## {title}\n\n{note}\n\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
        for name, *cells in rows:
            print(f"| {name} | {' | '.join(cells).replace('-', '−')} |")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="gets a study for each game")
    folder = parser.parse_args().folder
    with progress_bars() as progress:
        studies = {
            game: study(game, None, calls, SEED, out=folder / game, resume=True, progress=progress)
            for game, calls in CALLS.items()
        }
    ship_tables(list(studies.values()))
    for game, found in studies.items():
        write_study(folder / game, found)  # again, since its `table` is now the one that it fitted
        print_findings(found)
    for image in (folder / "dovolno").glob("calls-*.png"):
        shutil.copy(image, IMAGES)


if __name__ == "__main__":
    main()
