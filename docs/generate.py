"""Writes the reference of commands and of config keys from the code: `python docs/generate.py`."""

import re
import textwrap
from pathlib import Path
from typing import Any

import jinja2
import typer
from typer.cli import get_docs_for_click

from sunwise.app.cli import app
from sunwise.training.schema import Config

DOCS = Path(__file__).parent
BOUNDS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}


def commands() -> str:
    """Typer's own Markdown, with the examples as code and each command's name as a link."""
    command = typer.main.get_command(app)
    text = get_docs_for_click(obj=command, ctx=typer.Context(command), name="sunwise")
    text = re.sub(r"Examples:\n\n\x08\n((?:  .*\n)+)", _examples, text)
    text = re.sub(r"^\* `--help`.*\n", "", text, flags=re.MULTILINE)
    text = re.sub(r"\*\*Options\*\*:\n\n\n", "", text)  # of a group, which has no other
    sections = re.split(r"^(?=#+ `)", text, flags=re.MULTILINE)[1:]
    return "".join(map(_linked, sections)).partition("\n\n")[2].strip()


def _examples(found: re.Match[str]) -> str:
    lines = textwrap.indent(textwrap.dedent(found[1]), "$ ")
    return f"**Examples**:\n\n```console\n{lines}```\n"


def _linked(section: str) -> str:
    """Typer cuts the summaries in a list of commands short, so the list keeps only the names."""
    own, heading, listed = section.partition("**Commands**:")
    if not heading:
        return section
    group = own.split("`")[1].replace(" ", "-")
    links = [f"[`{name}`](#{group}-{name})" for name in re.findall(r"^\* `(.*?)`", listed, re.MULTILINE)]
    return f"{own}{heading} {', '.join(links)}\n\n"


def sections() -> list[dict[str, Any]]:
    """The config's top level, and then each of its sections, from pydantic's JSON schema."""
    schema = Config.model_json_schema()
    top: dict[str, Any] = {}
    found = [{"name": "", "rows": top}]
    for name, field in schema["properties"].items():
        models = [each["$ref"].rpartition("/")[2] for each in _choices(field) if "$ref" in each]
        if models:
            rows = {
                f"{name}.{key}": inner
                for model in models
                for key, inner in schema["$defs"][model]["properties"].items()
            }
            found.append({"name": name, "description": field["description"], "rows": rows})
        else:
            top[name] = field | {"required": name in schema["required"]}
    return found


def _choices(field: dict[str, Any]) -> list[dict[str, Any]]:
    return field.get("anyOf", [field])


def _written(value: Any) -> str:
    """A value as one would type it in a config."""
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_written(each)}" for key, each in value.items()) + "}"
    if isinstance(value, bool | str):
        return str(value).lower()
    return f"{value:_}" if value >= 10_000 else f"{value:g}"


def _default(field: dict[str, Any]) -> str:
    if field.get("required"):
        return "required"
    return "none" if field.get("default") in (None, []) else f"`{_written(field['default'])}`"


def _range(field: dict[str, Any]) -> str:
    """Leaves out a limit that is only that of a 64-bit number."""
    first = _choices(field)[0]
    limits = {word: first[word] for word in BOUNDS if first.get(word, 2**63) < 2**63}
    if limits.keys() == {"ge", "le"}:
        return "{ge:,}–{le:,}".format_map(limits)
    return ", ".join(f"{BOUNDS[word]}{limit:,}" for word, limit in limits.items())


def pages() -> dict[Path, str]:
    """The text that each generated page should have."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(DOCS / "reference"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"default_value": _default, "range": _range}
    values = {"commands": commands(), "sections": sections()}
    return {
        DOCS / "reference" / name: templates.get_template(f"{name}.jinja").render(values)
        for name in ("commands.md", "config.md")
    }


if __name__ == "__main__":
    for path, page in pages().items():
        path.write_text(page, "utf-8", newline="\n")
