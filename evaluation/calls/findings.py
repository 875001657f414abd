"""The study's answers, as tables. Every interval is 95%, with whole matches as its groups."""

from typing import Any

import numpy as np
import pandas as pd

from sunwise.agents.calls.rule import shipped_rule
from sunwise.agents.calls.table import shipped_table
from sunwise.evaluation.calls.attitudes import ATTITUDES, NEUTRAL, SEEKING, column_of
from sunwise.evaluation.calls.fitting import below, fit_threshold
from sunwise.evaluation.calls.results import Study
from sunwise.evaluation.calls.sampling import Trials
from sunwise.evaluation.calls.settings import DOUBLING, MAIN, THREE, setting_label
from sunwise.evaluation.calls.tabulate import Finding, bands, grid, mean_over
from sunwise.evaluation.reports.formatting import plain
from sunwise.evaluation.statistics import Estimate
from sunwise.evaluation.statistics import share as share_of

POINTS = [1, 2, 3, 5, 6, 8, 11]
CLOSE = 1.0  # points; a call is close if the choosing samples put its two answers this near
GAINED, OF_BEST, OF_OWN = "gain over always stopping", "share of the best gain", "share of own's gain"
CONTINUES, POINTS_LOST, MATCHES_LOST = "continues", "points lost a match", "matches lost in 100"
_GAIN = "The margin after continuing, less the margin for stopping, in points."


def _calls(study: Study, name: str = MAIN, turns: int = 0) -> pd.DataFrame:
    """The calls with at least this many turns left, without the questions about Reaping."""
    calls = study.calls[name]
    return calls[(calls["reaping"] == 0) & (calls["turns"] >= turns)]


def _counted(cells: dict[str, dict[str, Any]], thing: str, when: str) -> dict[str, str]:
    """Labels for columns that are bands of a count, as in "2 turns left"."""
    columns = next(iter(cells.values()))
    return {band: f"{band} {thing}{'' if band == '1' else 's'} {when}" for band in columns}


def _setting_labels(study: Study) -> dict[str, str]:
    return {name: setting_label(name) for name in study.settings}


def by_turns(study: Study) -> Finding:
    calls = _calls(study, turns=1)
    cells = grid(calls, calls["gain"], bands(calls["points"], POINTS), bands(calls["turns"], [1, 2, 3, 4, 5]))
    note = f"{_GAIN} A player has a turn for each card in hand; with none, continuing can only lose."
    title, labels = "Gain from continuing, by points and turns left", _counted(cells, "turn", "left")
    return Finding(title, note, "points", cells, column_labels=labels)


def by_rival(study: Study) -> Finding:
    calls = _calls(study, turns=2)
    need, outs = calls["rival_need"], calls["rival_outs"] > 0
    columns = {
        "can score from the table": outs,
        "1 card away": ~outs & (need == 1),
        "2 cards away": ~outs & (need == 2),
        "3+ cards away": ~outs & (need >= 3),
    }
    cells = grid(calls, calls["gain"], bands(calls["points"], POINTS), columns)
    note = f"{_GAIN} With two or more turns left. In the last three columns no unseen card scores at once."
    return Finding("Gain from continuing, by how near the rival is", note, "points", cells)


def by_threat(study: Study) -> tuple[Estimate, Estimate]:
    """The gain from continuing when a rival has an out, and when none has."""
    calls = _calls(study, turns=2)
    outs = calls["rival_outs"] > 0
    return mean_over(calls[outs], calls["gain"]), mean_over(calls[~outs], calls["gain"])


def _by_standing(calls: pd.DataFrame, values: pd.Series) -> dict[str, dict[str, Any]]:
    lead = calls["lead"]
    rows = {
        "behind by 16+": lead <= -16,
        "behind by 6–15": lead.between(-15, -6),
        "within 5": lead.between(-5, 5),
        "ahead by 6–15": lead.between(6, 15),
        "ahead by 16+": lead >= 16,
    }
    return grid(calls, values, rows, bands(calls["rounds_left"], [0, 1, 3, 6]))


def by_lead(study: Study) -> Finding:
    calls = _calls(study, turns=1)
    calls = calls[calls["choosing_gain"].abs() <= CLOSE]
    cells = _by_standing(calls, 100 * (calls["match_if_continue"] - calls["match_if_stop"]))
    note = (
        "The chance of winning the match after continuing, less that after stopping, in percentage points. "
        f"A call is close if separate samples put the margins of its two answers within {CLOSE:g} point."
    )
    title, labels = "Close calls, by lead and rounds left", _counted(cells, "round", "to come")
    return Finding(title, note, "before the call", cells, "+.1f", column_labels=labels)


def match_player(study: Study) -> Finding | None:
    calls = _calls(study, turns=1)
    if "match_player_continues" not in calls:
        return None
    cells = _by_standing(calls, calls["match_player_continues"].astype(float) - calls["agent_continues"])
    note = "Its rate of continuing less the studied agent's, at the same calls."
    title, labels = (
        "How much more often hard, which plays to win, continues",
        _counted(cells, "round", "to come"),
    )
    return Finding(title, note, "before the call", cells, "+.0%", column_labels=labels)


def _asked(study: Study) -> pd.DataFrame:
    """The calls that were put to the attitudes. A study that an earlier release began may have none."""
    calls = study.calls[MAIN]
    return calls.dropna(subset=column_of(NEUTRAL)) if column_of(NEUTRAL) in calls else calls[:0]


def attitudes(study: Study) -> Finding | None:
    calls, everyone = _asked(study), study.calls[MAIN]
    if not len(calls):
        return None
    calls_a_match = len(everyone) / (everyone["match"].max() + 1) / study.settings[MAIN].game.players
    gains = {"points": calls["gain"], "matches": 100 * (calls["match_if_continue"] - calls["match_if_stop"])}
    cells: dict[str, dict[str, Any]] = {}
    for name, attitude in ATTITUDES.items():
        less = calls_a_match * (calls[column_of(NEUTRAL)] - calls[column_of(name)])
        costs = [mean_over(calls, less * gain) if name != NEUTRAL else "0" for gain in gains.values()]
        cells[name] = {"calls=": attitude.policy_name, CONTINUES: mean_over(calls, calls[column_of(name)])}
        cells[name] |= dict(zip((POINTS_LOST, MATCHES_LOST), costs, strict=True))
    note = (
        f"Each attitude answered the same {len(calls):,} calls, and other samples valued its answers. A cost "
        "is against the neutral caller's answer. It is summed over a player's calls in a match, each taken "
        "by itself."
    )
    return Finding("What each attitude to risk costs", note, "attitude", cells, "+.2f", (CONTINUES,))


def seeking_risk(study: Study) -> Finding | None:
    if not len(calls := _asked(study)):
        return None
    more = calls[column_of(SEEKING)] - calls[column_of(NEUTRAL)]
    cells = _by_standing(calls, 100 * more * (calls["match_if_continue"] - calls["match_if_stop"]))
    note = (
        f"What the answers of calls={ATTITUDES[SEEKING].policy_name} add to the chance of winning the match, "
        "over a neutral caller's, in percentage points a call. Seeking risk is right where this is positive."
    )
    title, labels = "Where seeking risk is right", _counted(cells, "round", "to come")
    return Finding(title, note, "before the call", cells, "+.1f", column_labels=labels)


def by_rules(study: Study) -> Finding:
    cells: dict[str, dict[str, Any]] = {}
    for name in (name for name in (MAIN, DOUBLING, THREE) if name in study.calls):
        calls = _calls(study, name, turns=2)
        for row, inside in bands(calls["held"], [1, 2, 3, 5, 6, 7, 8, 10]).items():
            cells.setdefault(row, {})[name] = mean_over(calls[inside], calls["gain"])
    note = f"{_GAIN} With two or more turns left. Rows are the points before doubling."
    others = {DOUBLING: "with doubling", THREE: "with a third player"}
    compared = " and ".join(words for name, words in others.items() if name in study.calls)
    title = f"Gain from continuing {compared or 'in the main setting'}"
    return Finding(title, note, "points", cells, column_labels=_setting_labels(study))


def reaping(study: Study) -> Finding | None:
    cells = {}
    for name in (name for name in (MAIN, THREE) if name in study.calls):
        if len(calls := study.calls[name].query("reaping == 1")):
            gain = mean_over(calls, calls["gain"])
            cells[name] = {"questions": len(calls), "gain from declining": gain}
    note = "The margin after declining a Reaping, less the margin for declaring it, in points."
    return Finding("Reaping", note, "setting", cells, row_labels=_setting_labels(study)) if cells else None


def fitted_row(kind: str) -> str:
    """The row of the study's own "table" or "rule" among the policies, unless it is the shipped one."""
    return f"the {kind} fitted here"


def _policies(study: Study, name: str) -> dict[str, np.ndarray]:
    """Each policy's totals on the test deals."""
    trials, fitting = study.testing[name], study.fitting[name]
    threshold, careful = fit_threshold(fitting), fit_threshold(fitting, last_turn_stops=True)
    game = study.settings[name].game
    answers = {
        "stop": np.zeros(len(trials.calls), bool),
        "continue": np.ones(len(trials.calls), bool),
        f"threshold-{threshold}": below(trials, threshold),
        f"threshold-{careful}, but stop on the last turn": below(trials, careful, last_turn_stops=True),
    }
    for kind, shipped, fitted in (
        ("table", shipped_table(game), study.tables[name]),
        ("rule", shipped_rule(game), study.rules[name]),
    ):
        answers[kind] = shipped.continues(trials.calls)
        if fitted != shipped:
            answers[fitted_row(kind)] = fitted.continues(trials.calls)
    answers["own"] = trials.calls["own"].to_numpy()
    return {row: trials.totals(each) for row, each in answers.items()} | {"rollout": trials.rollout_totals()}


def policies(study: Study, name: str = MAIN) -> Finding:
    trials, totals = study.testing[name], _policies(study, name)
    best = max(totals, key=lambda row: totals[row].sum())
    shares = {OF_BEST: best, OF_OWN: "own"}
    short = [row for kind in ("table", "rule") for row in (kind, fitted_row(kind))]
    cells = {
        row: {
            GAINED: trials.gain(each) if row != "stop" else "0",
            "less the best": trials.lead(each, totals[best]) if row != best else "best",
            **{share: share_of(each, totals[of]) if row in short else "" for share, of in shares.items()},
        }
        for row, each in totals.items()
    }
    note = (
        f"Points a round over {trials.rounds.sum():,} rounds, with the same cards and card play. Rivals make "
        "their own calls. Each row is a call policy; those that were fitted were chosen on other deals."
    )
    title = "Call policies" + ("" if name == MAIN else f", {name}")
    return Finding(title, note, "calls=", cells, "+.3f", tuple(shares))


OUTS = (
    "An out is an unseen card with which a rival would score from the table. It is a fresh out unless the "
    "rival has already left its month lying there."
)


def table(study: Study, name: str = MAIN) -> Finding:
    declare = ", and always declare a Reaping" if "Reaping" in study.settings[name].game.lines else ""
    note = (
        "A scoring card would make or grow a combination if it joined your captures, or can do so now by "
        f"capturing from the table. Always stop if your hand is empty{declare}. What to look at, and the "
        f"answers, were chosen on {study.fitting[name].rounds.sum():,} rounds."
    )
    title = "The table fitted here" + ("" if name == MAIN else f", {name}")
    return Finding(title, note, "if", study.tables[name].in_words())


def rule(study: Study, name: str = MAIN) -> Finding:
    fitted = study.rules[name]
    cells = {str(number): {"rule": words} for number, words in enumerate(fitted.in_words(), 1)}
    note = f"Keep a count, from 0. Fitted on {study.fitting[name].rounds.sum():,} rounds. {OUTS}"
    return Finding("The rule fitted here" + ("" if name == MAIN else f", {name}"), note, "line", cells)


def _robustness_row(study: Study, name: str, trials: Trials) -> dict[str, Any]:
    calls = _calls(study, name, turns=3)
    few, threatened = calls["held"] <= 2, calls["rival_outs"] > 0
    kinds = {
        "1–2 points, rival cannot score": few & ~threatened,
        "1–2 points, rival can": few & threatened,
        "8+ points": calls["held"] >= 8,
    }
    row = {kind: mean_over(calls[inside], calls["gain"]) for kind, inside in kinds.items()}
    fitted_for = name if name in study.rules else MAIN
    for column, fitted in ("the table", study.tables[fitted_for]), ("the rule", study.rules[fitted_for]):
        row[column] = trials.gain(trials.totals(fitted.continues(trials.calls)))
    return row | {"own calls": trials.gain(trials.totals(trials.calls["own"].to_numpy()))}


def robustness(study: Study) -> Finding:
    cells = {name: _robustness_row(study, name, trials) for name, trials in study.testing.items()}
    note = (
        "First the gain from continuing with three or more turns left, by whether any card lets a rival "
        "score from the table. Then the points a round that the fitted table, the fitted rule and the "
        "agent's own calls gain over always stopping. Nothing was fitted again, except for three players."
    )
    return Finding("Other readings and opponents", note, "setting", cells, row_labels=_setting_labels(study))


def checks(study: Study) -> Finding:
    calls = study.calls[MAIN]
    gain, own = calls["gain"], calls["agent_continues"].astype(float)
    measures = {
        "the agent continues": calls["agent_continues"],
        "its regret, choosing and valuing by separate samples": ((calls["choosing_gain"] > 0) - own) * gain,
        "the same, overstated by using one sample for both": ((gain > 0) - own) * gain,
        "margin with the real hidden cards, less the estimate": calls["actual_margin"]
        - calls["continue_margin"],
        "the same, if the hidden cards are dealt uniformly": calls["actual_margin"] - calls["uniform_margin"],
    }
    cells = {row: {"a call": mean_over(calls, values)} for row, values in measures.items()}
    note = (
        "Means over all calls, in points. A regret below zero means that the agent's calls beat those chosen "
        "from so few samples. If the estimates had no bias, the real hidden cards would give the same margin."
    )
    return Finding("Checks on the estimates", note, "measure", cells, "+.3f", ("the agent continues",))


def findings(study: Study) -> dict[str, Finding]:
    """The study's tables by name, in the order of the report. Each has `frame()`, for a DataFrame."""
    found = {
        "table": table(study),
        "turns": by_turns(study),
        "rival": by_rival(study),
        "lead": by_lead(study),
        "match_player": match_player(study),
        "attitudes": attitudes(study),
        "seeking_risk": seeking_risk(study),
        "rules": by_rules(study),
        "reaping": reaping(study),
        "policies": policies(study),
        "rule": rule(study),
        "policies_for_three": policies(study, THREE) if THREE in study.rules else None,
        "table_for_three": table(study, THREE) if THREE in study.rules else None,
        "rule_for_three": rule(study, THREE) if THREE in study.rules else None,
        "robustness": robustness(study),
        "checks": checks(study),
    }
    return {key: finding for key, finding in found.items() if finding is not None}


def heading(study: Study) -> str:
    """The study's game, agent, size and seed, in a line."""
    _, game, (agents, *_), _ = study.settings[MAIN]
    count = len(study.calls[MAIN])
    rules = "".join(f", {name}={value}" for name, value in game.changed_rules().items())
    return (
        f"{game.title}, {game.players} players{rules}: {count:,} calls of {agents[0].name}, seed {study.seed}"
    )


def summary(study: Study) -> dict[str, Any]:
    """What summary.json and --json hold."""
    _, game, (agents, *_), _ = study.settings[MAIN]
    return {
        "format": 1,
        "game": game.name,
        "rules": game.options.model_dump(mode="json"),
        "agent": agents[0].name,
        "agents": {
            name: [each.name for each in setting.model.agents] for name, setting in study.settings.items()
        },
        "seed": study.seed,
        "calls": len(study.calls[MAIN]),
        "fitted_tables": {name: fitted.as_data() for name, fitted in study.tables.items()},
        "fitted_rules": {name: fitted._asdict() for name, fitted in study.rules.items()},
        "findings": {key: plain(finding.cells) for key, finding in findings(study).items()},
    }
