"""The review of every decision in many recorded matches."""

from pathlib import Path
from typing import Any

from sunwise.agents.networks.shipped import weights_as_in
from sunwise.configs.errors import InputError
from sunwise.configs.machine import user_path
from sunwise.evaluation.jobs.folders import check_folder
from sunwise.evaluation.jobs.news import Progress
from sunwise.evaluation.jobs.plans import PLAN, plan_text
from sunwise.evaluation.jobs.runner import Runner
from sunwise.evaluation.moves.matches import MoveReviewer, tasks_of
from sunwise.evaluation.moves.results import Review
from sunwise.evaluation.moves.reviewing import Records, matches_of, seats_of


def review(
    records: Records,
    policy: Any = None,
    samples: int | None = None,
    seed: int = 0,
    reward: str = "margin",
    *,
    player: str | None = None,
    workers: int | None = None,
    ray: str | None = None,
    out: str | Path | None = None,
    resume: bool = False,
    progress: Progress | None = None,
) -> Review:
    """Values each free decision from the mover's view alone. The result depends on the seed alone.

    Args:
        records: a file of records, or records, of any games.
        policy: who plays on in every seat. Default: `ppo`, or `hard` when playing to win.
        samples: the deals on which a loss is valued. The better move is chosen on others.
        reward: whether the better move is the one for points (`margin`) or for the match (`win`).
        player: reviews only the decisions made under this name.
        workers: how many cores to use (default: all).
        ray: instead of `workers`, the address of a Ray cluster.
        out: a new folder for summary.json, decisions.csv, rounds.csv and report.html.
        resume: go on with the review in `out`, which must have had the same arguments.
    """
    folder = None if out is None else user_path(out)
    if folder:
        check_folder(folder, PLAN, resume)
    matches, source = matches_of(records, player)
    tasks = {}
    for number, record in enumerate(matches, 1):
        seats = seats_of(record, player)
        if seats and record.actions:
            tasks[number] = tasks_of(record, seats)
    if not tasks:
        raise InputError(f"there is no move to review in {source}")
    with weights_as_in(plan_text(folder)):
        reviewer = MoveReviewer((matches[number - 1].game for number in tasks), policy, samples, seed, reward)
    with Runner(workers, ray) as runner, reviewer.holding(folder, matches, player, resume):
        found, any_new = reviewer.run(tasks, runner, folder, progress)
        reviewed = {number: (matches[number - 1], match) for number, match in found.items()}
        result = Review(reviewed, reviewer.name, reviewer.seed, reviewer.reward, player)
        if folder and (any_new or not (folder / "report.html").exists()):
            from sunwise.evaluation.moves.report import write_review  # plotting is slow to import

            write_review(folder, result)
    return result
