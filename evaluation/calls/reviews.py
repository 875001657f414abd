"""Values every call in recorded matches."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sunwise.agents.networks.shipped import weights_as_in
from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.configs.io.writing import new_path, write_new
from sunwise.envs.compile.streams import derive, seed_key
from sunwise.envs.fishing.calls import at_call, call_features, has_calls
from sunwise.envs.fishing.state import CONTINUE
from sunwise.envs.records import Record
from sunwise.evaluation.calls.tabulate import Finding, mean_over
from sunwise.evaluation.calls.values import appraise
from sunwise.evaluation.jobs.news import Progress
from sunwise.evaluation.jobs.plans import plan_text
from sunwise.evaluation.jobs.runner import Runner
from sunwise.evaluation.moves.reviewing import FEW_PLAYERS, Records, Reviewer, matches_of, seats_of
from sunwise.evaluation.reports.formatting import for_spreadsheets, plain
from sunwise.evaluation.statistics import Estimate

SAMPLES = 500

Columns = dict[Any, list[Any]]


class Review(NamedTuple):
    """The review of recorded calls. `calls` has a row for each.

    The better answer is chosen on one set of samples, and the values are measured on another.
    """

    calls: pd.DataFrame
    agent: str
    seed: int
    player: str | None = None  # whose calls these are, if not everyone's

    def overview(self) -> Finding:
        """A column for all calls, and one for each recorded answer."""
        calls = self.calls
        agrees, continued = calls["agent"] == calls["called"], calls["called"] == "continue"
        worth = calls["gain"].where(~continued, -calls["gain"])  # of the other answer
        parts = {
            "all calls": calls,
            "recorded stops": calls[~continued],
            "recorded continues": calls[continued],
        }
        cells: dict[str, dict[str, Any]] = {}
        for column, part in parts.items():
            measures = {
                "calls": len(part),
                "the agent agrees": mean_over(part, agrees, 1),
                "its answer's gain, a disagreement": mean_over(part[~agrees[part.index]], worth, 1),
                "its answer's gain, a call": mean_over(part, worth * ~agrees, 1),
                "rollouts agree": mean_over(part, calls["best"] == calls["called"], 1),
                "their answer's gain, a call": mean_over(part, calls["cost"], 1),
            }
            for row, measure in measures.items():
                cells.setdefault(row, {})[column] = measure
        matches = calls["match"].nunique()
        note = f"Gains are in points of margin, if {self.agent} plays every seat from the call on. " + (
            "Brackets hold 95% intervals over whole matches."
            if matches > 1
            else "One match is too few for intervals on these averages."
        )
        title = (
            f"Calls {'' if self.player is None else f'by {self.player} '}in {matches:,} "
            f"{'match' if matches == 1 else 'matches'}, reviewed by {self.agent} with seed {self.seed}"
        )
        return Finding(title, note, "measure", cells, rates=("the agent agrees", "rollouts agree"))

    def by_player(self) -> Finding:
        """A row for each name that has a call, or no rows if there are more than FEW_PLAYERS."""
        calls, names = self.calls, self.calls["player"].unique()
        cells = {}
        for name in names if len(names) <= FEW_PLAYERS else ():
            own = calls[calls["player"] == name]
            cells[name] = {
                "calls": len(own),
                "the agent agrees": mean_over(own, own["agent"] == own["called"], 1),
                "rollouts agree": mean_over(own, own["best"] == own["called"], 1),
                "cost a call": mean_over(own, own["cost"], 1),
            }
        note = "A call's cost is the gain of the rollouts' answer over the recorded one."
        return Finding("By player", note, "player", cells, rates=("the agent agrees", "rollouts agree"))

    def costliest(self, count: int = 10) -> pd.DataFrame:
        """The costliest calls. They are picked on other samples than those that give the costs shown."""
        wrong = self.calls[self.calls["best"] != self.calls["called"]]
        picked = wrong["choosing_gain"].abs().nlargest(whole_number("top", count, 0)).index
        return wrong.loc[picked].sort_values("cost", ascending=False, kind="stable")

    def listing(self, count: int = 10) -> Finding:
        cells = {}
        for place, call in enumerate(self.costliest(count).to_dict("records"), 1):
            half = (call["gain_high"] - call["gain_low"]) / 2
            shown = "match", "round", "move", "player", "points", "turns", "called"
            cost = Estimate(call["cost"], call["cost"] - half, call["cost"] + half)
            match_gain = call["match_if_continue"] - call["match_if_stop"]
            lost = match_gain if call["called"] == "stop" else -match_gain
            costs = {"cost": cost, "match chance lost": f"{lost:+.1%}"}
            cells[str(place)] = {name: call[name] for name in shown} | costs
        note = "Matches count from 1 in the file, and moves in the match. Costs are points of margin."
        return Finding("The costliest calls", note, "", cells, ".2f")

    def summary(self, count: int = 10) -> dict[str, Any]:
        """The review as plain data, ready for JSON."""
        costliest = self.costliest(count).to_dict("records")
        head = {"agent": self.agent, "seed": self.seed, "player": self.player, "calls": len(self.calls)}
        tables = {"overview": self.overview().cells, "players": self.by_player().cells}
        return plain({**head, **tables, "costliest": costliest})


def _calls_in(record: Record, player: str | None) -> np.ndarray:
    """Which of a record's actions answer a call that was put to this player."""
    if not (record.actions and has_calls(record.game)):
        return np.arange(0)
    tables = record.tables()
    return np.flatnonzero(at_call(tables) & np.isin(tables.player, seats_of(record, player)))


def call_tasks(
    matches: Sequence[Record], source: str, player: str | None
) -> dict[int, list[tuple[int, Record, np.ndarray]]]:
    """By the number of each match that has a call."""
    found = ((number, record, _calls_in(record, player)) for number, record in enumerate(matches, 1))
    if not (tasks := {task[0]: [task] for task in found if len(task[2])}):
        whose = "" if player is None else f" by {player!r}"
        raise InputError(f"there is no call{whose} to review in {source}")
    return tasks


class CallReviewer(Reviewer[Columns]):
    """A task is a match's number, its record, and the calls to review. Those are valued in one batch."""

    job, unit, lend = "call review", "matches", False

    def __call__(self, task: tuple[int, Record, np.ndarray]) -> Columns:
        number, record, moves = task
        positions, samples = record.positions(), self.samples or SAMPLES
        views, continued = positions.views.take(moves), positions.actions[moves] == CONTINUE
        with self.model_for(record.game, derive(seed_key(self.seed, "agent"), number)) as model:
            values = appraise(views, model, samples, seed_key(self.seed, "values"))
            choosing = appraise(views, model._replace(odds=None), samples, seed_key(self.seed, "choices"))
            answers = model.agents[0].reseeded(seed_key(self.seed, "agent")).decide(views)
        best = (choosing["gain"] > 0).astype(int)
        columns = {
            "match": number,
            "round": views.records["round"],
            "move": moves + 1,
            "player": [record.names[seat] for seat in views.seat],
            **call_features(views),
            "called": np.where(continued, "continue", "stop"),
            "agent": np.where(answers == CONTINUE, "continue", "stop"),
            "best": np.where(best, "continue", "stop"),
            "cost": (best - continued) * values["gain"] + 0.0,  # never −0
            "choosing_gain": choosing["gain"],
            **{name: values[name] for name in values.columns.drop("points")},
            "reviewer": model.agents[0].name,
        }
        return pd.DataFrame(columns).to_dict("list")

    def join(self, results: Sequence[Columns]) -> Columns:
        return results[0]

    def as_json(self, result: Columns) -> dict[str, Any]:
        return {"calls": result}

    def from_json(self, data: dict[str, Any]) -> Columns:
        return data["calls"]


def review(
    records: Records,
    policy: Any = None,
    samples: int = SAMPLES,
    seed: int = 0,
    *,
    player: str | None = None,
    workers: int | None = None,
    ray: str | None = None,
    out: str | Path | None = None,
    resume: bool = False,
    progress: Progress | None = None,
) -> Review:
    """Values each call in recorded matches. Matches of games without calls are skipped.

    Args:
        records: a file of records, or any records.
        policy: who plays on from each call. Its own answer is reported for comparison.
        samples: the deals on which the better answer is chosen. As many others measure it.
        seed: decides those deals.
        player: keeps only the calls that were made under this name.
        workers: how many cores to use (default: all).
        ray: instead of `workers`, the address of a Ray cluster.
        out: a new CSV file for `Review.calls`. Until it is written, the folder OUT.unfinished beside it
            keeps the matches that are done.
        resume: go on with the unfinished review for `out`, which must have had the same arguments.
    """
    file = None if out is None else new_path(out)
    folder = file and file.with_name(f"{file.name}.unfinished")
    matches, source = matches_of(records, player)
    tasks = call_tasks(matches, source, player)
    with weights_as_in(plan_text(folder)):
        reviewer = CallReviewer(
            (matches[number - 1].game for number in tasks), policy, samples, seed, "margin"
        )
    with Runner(workers, ray) as runner, reviewer.holding(folder, matches, player, resume):
        found, _ = reviewer.run(tasks, runner, folder, progress)
        calls = pd.concat(map(pd.DataFrame, found.values()), ignore_index=True)
        if file:
            write_new(file, for_spreadsheets(calls))
    if folder:
        shutil.rmtree(folder)
    return Review(calls, reviewer.name, reviewer.seed, player)
