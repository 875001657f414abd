"""A tournament's output folder: matches.csv, summary.json and a self-contained report.html."""

import base64
import io
import json
from pathlib import Path

import jinja2
from matplotlib.figure import Figure

from sunwise.configs.files import write_atomically
from sunwise.evaluation import formatting, plots
from sunwise.evaluation.results import Results


def _inline(figure: Figure) -> str:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=130)
    return "data:image/png;base64," + base64.b64encode(image.getvalue()).decode()


def write_report(folder: Path, results: Results) -> None:
    summary = results.summary()
    write_atomically(folder / "summary.json", json.dumps(summary, indent=2, ensure_ascii=False))
    figures = {
        "Results": plots.standings,
        "Head to head": plots.head_to_head,
        "Combinations": plots.combinations,
    }
    template = jinja2.Template(
        Path(__file__).with_name("report.html.jinja").read_text("utf-8"), autoescape=True
    )
    page = template.render(
        results=results,
        summary=summary,
        tables=formatting.all_tables(results),
        images={title: _inline(draw(results)) for title, draw in figures.items()},
    )
    write_atomically(folder / "report.html", page)
