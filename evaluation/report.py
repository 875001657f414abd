"""A tournament's output folder: matches.csv, summary.json and a self-contained report.html."""

import base64
import io
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import jinja2
from matplotlib.figure import Figure

from sunwise.configs.files import write_atomically
from sunwise.evaluation import formatting, plots
from sunwise.evaluation.results import Results


def as_png(figure: Figure, dpi: int = 130) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=dpi)
    return image.getvalue()


def write_page(
    path: Path,
    kind: str,
    heading: str,
    note: str,
    remarks: Sequence[str],
    tables: Sequence[formatting.TextTable],
    images: Mapping[str, bytes],
) -> None:
    """A page that needs no other file. `images` are PNGs, by the title of the table that each follows."""
    template = jinja2.Template(
        Path(__file__).with_name("report.html.jinja").read_text("utf-8"), autoescape=True
    )
    inline = {title: base64.b64encode(image).decode() for title, image in images.items()}
    page = template.render(
        kind=kind, heading=heading, note=note, remarks=remarks, tables=tables, images=inline
    )
    write_atomically(path, page)


def write_report(folder: Path, results: Results) -> None:
    summary = results.summary()
    write_atomically(folder / "summary.json", json.dumps(summary, indent=2, ensure_ascii=False))
    figures = {
        "Results": plots.standings,
        "Head to head": plots.head_to_head,
        "Combinations": plots.combinations,
    }
    tables = formatting.all_tables(results)
    images = {
        table.title: as_png(figures[table.title](results)) for table in tables if table.title in figures
    }
    options = [f"{option}={value}" for option, value in summary["rules"].items() if value is not None]
    note = ", ".join([summary["environment"], *options])
    note += ". Every deal was played in each rotation of the seats."
    write_page(
        folder / "report.html",
        "tournament",
        results.heading,
        note,
        results.verdicts() + results.remarks,
        tables,
        images,
    )
