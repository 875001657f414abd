"""A study's output folder: calls.csv, summary.json, a self-contained report.html, and its figures."""

import json
from pathlib import Path

from sunwise.configs.files import write_atomically
from sunwise.evaluation.calls.figures import FIGURES
from sunwise.evaluation.calls.findings import findings, heading, summary
from sunwise.evaluation.calls.results import CHOOSING_SAMPLES, SAMPLES, Study
from sunwise.evaluation.calls.settings import MAIN
from sunwise.evaluation.report import as_png, write_page


def write_study(folder: Path, study: Study) -> None:
    write_atomically(folder / "calls.csv", study.calls[MAIN].round(4).to_csv(index=False))
    data, found, images = summary(study), findings(study), {}
    write_atomically(folder / "summary.json", json.dumps(data, indent=2, ensure_ascii=False))
    for key, draw in FIGURES.items():
        images[found[key].title] = image = as_png(draw(found), dpi=100)
        write_atomically(folder / f"calls-{draw.__name__}.png", image)
    options = ", ".join(f"{name}={value}" for name, value in data["rules"].items() if value is not None)
    notes = [
        "Brackets hold 95% intervals over whole matches. A dash marks a cell with too few calls.",
        f"Calls were valued on {SAMPLES} deals of the hidden cards, and chosen on {CHOOSING_SAMPLES} more.",
    ]
    tables = [finding.text() for finding in found.values()]
    write_page(folder / "report.html", "call study", heading(study), f"{options}.", notes, tables, images)
