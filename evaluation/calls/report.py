"""A study's output folder: calls.csv, summary.json, a self-contained report.html, and its figures."""

import json
from pathlib import Path

from sunwise.configs.io.writing import write_atomically
from sunwise.envs.labels import rules_in_words
from sunwise.evaluation.calls.conclusions import conclusion
from sunwise.evaluation.calls.figures import FIGURES
from sunwise.evaluation.calls.findings import OF_BEST, OF_OWN, findings, summary
from sunwise.evaluation.calls.results import CHOOSING_SAMPLES, SAMPLES, Study
from sunwise.evaluation.calls.settings import MAIN, setting_label
from sunwise.evaluation.calls.tabulate import FEWEST
from sunwise.evaluation.plots import as_png
from sunwise.evaluation.reports.formatting import TextTable
from sunwise.evaluation.reports.glossary import TERMS
from sunwise.evaluation.reports.page import write_page

STUDY_TERMS = TERMS | {
    "call policy": "A way to answer every call. Those named stop and continue always give that answer.",
    "cards away": "How many more cards a rival must capture to make or grow a combination.",
    "doubling": "The house rule by which a large score counts twice.",
    "high combination": "One of High Time, Summer, Year and Sunwise. By default only the best counts.",
    "lead": "The caller's points in the match, less those of the best rival.",
    "less the best": "A call policy's gain, less that of the one that gained most here.",
    "main setting": "The rules and the agent that the study was asked about. Every other setting differs "
    "from it in one thing.",
    "own": "As a call policy: the answers that the studied agent gives by itself.",
    "readings": "Other ways to settle what a game's published rules leave open, such as which cards make a "
    "combination.",
    "regret": "The margin that an answer gives up, against the better answer.",
    "Revels takes Thaw": "The reading in which the combination Revels needs the card Thaw, not Maslenitsa.",
    "take other pairs": "The reading in which the combination Harvest needs Bee, and Revels needs Solstice, "
    "in place of Birch Sap.",
    "rule": "As a call policy: the rule that comes with Sunwise for this game, which counts eight things. "
    "The rule fitted here has weights from this study.",
    "sample": "One guess at the hidden cards, from which the round is played to its end. A guess leans on "
    "how the rivals have played, unless it is dealt uniformly.",
    "score from the table": "To make or grow a combination by capturing a card that lies on the table now. "
    "A rival can if any card that you cannot see would do it.",
    "table": "As a call policy: the lookup table that comes with Sunwise for this game. The table fitted "
    "here is this study's own. In play, the table is the cards that lie face up between the players.",
    OF_BEST: "What a call policy gains over always stopping, as a part of what the best one here gains.",
    OF_OWN: "What a call policy gains over always stopping, as a part of what the agent's own answers gain. "
    "At 100% it is as good as the agent.",
}


def seating(study: Study) -> TextTable:
    rows = []
    for name, (_, game, (agents, *_), _) in study.settings.items():
        rivals = " · ".join([agents[-1].name] * (game.players - 1))
        counts = len(study.calls[name]), int(study.testing[name].rounds.sum())
        rows.append([setting_label(name), agents[0].name, rivals, *(f"{count:,}" for count in counts)])
    note = (
        f"{rules_in_words(study.settings[MAIN].game)} Calls were taken from whole matches, and the same "
        f"agents played on from each. In the main setting a call was valued on {SAMPLES} samples, and its "
        f"better answer was chosen on {CHOOSING_SAMPLES} more. In the tables below, a dash marks a cell with "
        f"fewer than {FEWEST} calls."
    )
    header = ["setting", "caller", "rivals", "calls valued", "rounds for measuring call policies"]
    return TextTable("Who sat with whom", note, header, rows)


def write_study(folder: Path, study: Study) -> None:
    write_atomically(folder / "calls.csv", study.calls[MAIN].round(4).to_csv(index=False))
    write_atomically(folder / "summary.json", json.dumps(summary(study), indent=2, ensure_ascii=False))
    found, images = findings(study), {}
    for key, draw in FIGURES.items():
        images[key] = [image := as_png(draw(found), dpi=100)]
        write_atomically(folder / f"calls-{draw.__name__}.png", image)
    sections = [finding.text()._replace(images=images.get(key, [])) for key, finding in found.items()]
    game, calls = study.settings[MAIN].game, len(study.calls[MAIN])
    heading = f"When to stop in {game.title}: {game.players} players, {calls:,} calls, seed {study.seed}"
    sections.insert(1, seating(study))
    write_page(folder / "report.html", "call study", heading, conclusion(study, found), sections, STUDY_TERMS)
