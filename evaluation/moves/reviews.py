"""Reviews many recorded matches on a runner's workers, keeping each finished one so that it can resume."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from sunwise.agents.copies import weights_id
from sunwise.agents.identity import code_of
from sunwise.configs.errors import InputError, short_list
from sunwise.configs.io.writing import write_atomically
from sunwise.configs.machine import user_path
from sunwise.envs.records import Record, as_line, read_records
from sunwise.evaluation.jobs.folders import check_folder
from sunwise.evaluation.jobs.interrupts import STOPS
from sunwise.evaluation.jobs.news import Progress
from sunwise.evaluation.jobs.plans import PLAN, planned_folder
from sunwise.evaluation.jobs.runner import Runner
from sunwise.evaluation.moves.matches import Decision, MatchReview, Reviewer, tasks_of
from sunwise.evaluation.moves.results import FORMAT, Review
from sunwise.evaluation.statistics import Estimate

FEW_PLAYERS = 8  # as many as a message or a short table lists

Records = str | Path | Iterable[Record]


def matches_of(records: Records, player: str | None) -> tuple[list[Record], str]:
    """The records, and what to call them. `player` must be among their names."""
    source = str(records) if isinstance(records, str | Path) else "the records"
    matches = list(read_records(records) if isinstance(records, str | Path) else records)
    names = list(dict.fromkeys(name for record in matches for name in record.names))
    if player is not None and player not in names:
        listed = short_list(map(repr, names), FEW_PLAYERS)
        raise InputError(f"nobody in {source} is named {player!r}; the players are {listed}")
    return matches, source


def _stored(match: MatchReview) -> str:
    decisions = [each._replace(reason=each.reason and str(each.reason))._asdict() for each in match.decisions]
    arrays = {name: getattr(match, name).tolist() for name in MatchReview._fields[2:]}
    return json.dumps({"format": FORMAT, "decisions": decisions, "reward": match.reward, **arrays})


def _read(path: Path) -> MatchReview | None:
    """None for a file that is missing or damaged."""
    try:
        data = json.loads(path.read_bytes())
        decisions = [
            Decision(
                **row
                | {name: tuple(row[name]) for name in ("played", "best")}
                | {name: Estimate(*row[name]) for name in ("loss", "match_loss")}
            )
            for row in data["decisions"]
        ]
        return MatchReview(
            decisions, data["reward"], *(np.array(data[name]) for name in MatchReview._fields[2:])
        )
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _plan(matches: Sequence[Record], reviewer: Reviewer, player: str | None) -> dict[str, Any]:
    digest = hashlib.sha256()
    for record in matches:
        digest.update(as_line(record).encode(errors="replace"))
    agents = [model.agents[0] for model in reviewer.models.values()]
    return {
        "job": "review",
        "records": digest.hexdigest()[:16],
        "agents": [agent.name for agent in agents],
        "weights": [weights_id(agent) for agent in agents],
        **{name: getattr(reviewer, name) for name in ("samples", "seed", "reward")},
        "player": player,
        "code": code_of((record.game for record in matches), agents),
    }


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
    if resume and out is None:
        raise InputError("only a review with a folder can resume; name it with --out")
    if folder := None if out is None else user_path(out):
        check_folder(folder, PLAN, resume)
    matches, source = matches_of(records, player)
    tasks = {
        number: own
        for number, record in enumerate(matches, 1)
        if (seats := [seat for seat, name in enumerate(record.names) if player in (None, name)])
        and (own := tasks_of(record, seats))
    }
    if not tasks:
        raise InputError(f"there is no move to review in {source}")
    reviewer = Reviewer.of((matches[number - 1].game for number in tasks), policy, samples, seed, reward)
    report, total = progress or (lambda *_: None), sum(map(len, tasks.values()))
    with Runner(workers, ray) as runner, ExitStack() as stack:
        if folder:
            stack.enter_context(planned_folder(folder, _plan(matches, reviewer, player), resume))
            (folder / "matches").mkdir(exist_ok=True)
        paths = {number: folder / "matches" / f"{number}.json" for number in tasks} if folder else {}
        found = {number: match for number, path in paths.items() if (match := _read(path))}
        missing = [number for number in tasks if number not in found]
        waiting = [task for number in missing for task in tasks[number]]
        results = runner.map(reviewer, waiting, len(waiting), reviewer.threadsafe)
        report("rounds", done := total - len(waiting), total)
        try:
            for number in missing:
                rounds = []
                for each in islice(results, len(tasks[number])):
                    rounds.append(each)
                    report("rounds", done := done + 1, total)
                match = MatchReview.join(rounds)
                if folder:
                    write_atomically(paths[number], _stored(match))
                found[number] = match
        except STOPS as stop:
            if folder and found:
                stop.add_note(f"The finished matches are kept in {folder}. To go on, add --resume.")
            raise
        names = " or ".join(dict.fromkeys(model.agents[0].name for model in reviewer.models.values()))
        reviewed = {number: (matches[number - 1], found[number]) for number in tasks}
        result = Review(reviewed, names, reviewer.seed, reviewer.reward, player)
        if folder and (missing or not (folder / "report.html").exists()):
            from sunwise.evaluation.moves.report import write_review  # plotting is slow to import

            write_review(folder, result)
    return result
