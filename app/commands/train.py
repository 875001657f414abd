"""`sunwise train`."""

import sys
from contextlib import redirect_stdout
from typing import TYPE_CHECKING

import typer

from sunwise.app.commands.training_options import Out, Source, changed_rules
from sunwise.app.terminal import (
    Ray,
    Resume,
    Rules,
    Settings,
    examples,
    overrides_of,
    print_table,
    progress_bars,
)
from sunwise.configs.machine import command_line

if TYPE_CHECKING:
    from sunwise.training import Run

app = typer.Typer()


def _summary(run: "Run") -> str:
    config, stages = run.config, []
    if config.start_from:
        stages.append(f"went on from {config.start_from}")
    if run.imitation_steps:
        stages.append(f"imitated {config.imitation.agent} for {run.imitation_steps:,} steps")
    if run.steps:
        stages.append(f"trained for {run.steps:,} steps in {run.seconds:.0f} s")
    told = ", then ".join(stages)
    return f"{told[0].upper()}{told[1:]}."


@app.command(
    epilog=examples(
        "train dovolno-quick",
        "train dovolno-quick --set seed=1 --rule doubling=true --out runs/doubling",
        "train dovolno-ppo --set algorithm=mmd",
        "train dovolno-ppo --set network.model=mine:Net --set encoder=history",
        "train dovolno-quick --set algorithm=expert-iteration --set start_from=hard",
        "train my-config.yaml",
        "train dovolno-quick --resume",
        "train runs/doubling --resume",
    )
)
def train(
    source: Source,
    settings: Settings = None,
    rules: Rules = None,
    out: Out = None,
    resume: Resume = False,
    ray: Ray = None,
) -> None:
    """Train an agent by self-play, and play it against the baselines."""
    from sunwise import training
    from sunwise.agents.baselines import baselines
    from sunwise.agents.loading.stored import agent_name
    from sunwise.evaluation.reports.formatting import TextTable, margin, percent

    overrides = overrides_of(settings, rules)
    with progress_bars() as progress, redirect_stdout(sys.stderr):  # whatever a bot prints is no result
        run = training.train(source, overrides, out=out, resume=resume, progress=progress, ray=ray)
    print_table(
        TextTable(
            f"The trained agent against each baseline, seed {run.config.evaluation.seed}",
            "Brackets hold 95% intervals. Every deal is replayed with the seats rotated.",
            ["baseline", "players", "matches", "win rate", "margin a round"],
            [
                [
                    row["baseline"],
                    str(row["players"]),
                    f"{row['matches']:,}",
                    percent(row, "win_rate"),
                    margin(row),
                ]
                for row in run.results.to_dict("records")
            ],
        )
    )
    print(f"\n{_summary(run)} Saved in {run.folder}; play it with:")
    words = [
        "sunwise",
        "tournament",
        run.config.game,
        agent_name(run.folder),
        baselines(run.config.games()[0])[-1],
    ]
    words += ["--players", str(run.config.players[0])] if run.config.players[0] != 2 else []
    words += [word for rule in changed_rules(run) for word in ("--rule", rule)]
    print(f"  {command_line(*words)}")
