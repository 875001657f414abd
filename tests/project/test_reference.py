"""The manual's reference lists every command, option, config key and public name, and no others."""

import ast
import re
import runpy
import tomllib
from pkgutil import resolve_name

import pytest
import typer
import yaml

import sunwise
from places import ROOT
from sunwise.app.cli import app
from sunwise.configs.io.schema import Schema
from sunwise.training.schema import Config, ModelConfig
from sunwise.training.sweeps.grid import SweepFile


def sections(page, level):
    text = (ROOT / f"docs/reference/{page}.md").read_text("utf-8")
    parts = re.split(rf"^#{{2,{level}}} (.*)\n", text, flags=re.MULTILINE)
    return {title.strip("`"): body for title, body in zip(parts[1::2], parts[2::2], strict=True)}


def first_cells(text):
    return re.findall(r"`([^`]+)`", "".join(re.findall(r"^\| `[^|]*", text, re.MULTILINE)))


@pytest.fixture(scope="module")
def generated():
    return runpy.run_path(ROOT / "docs/generate.py")["pages"]()


@pytest.mark.parametrize("name", ["commands.md", "config.md"])
def test_a_generated_page_is_up_to_date(name, generated):
    path = ROOT / "docs/reference" / name
    assert path.read_text("utf-8") == generated[path], "run `python docs/generate.py`"


def without_help(command):
    for parameter in command.params:
        if not parameter.help:
            yield f"{command.name} {parameter.name}"
    for each in getattr(command, "commands", {}).values():
        yield from without_help(each)


def test_every_option_has_help():
    assert list(without_help(typer.main.get_command(app))) == []


def keys(schema, prefix=""):
    for key, field in schema.model_fields.items():
        if isinstance(field.default, Schema):
            yield from keys(type(field.default), f"{key}.")
        else:
            yield prefix + key


def test_every_config_key_is_listed():
    listed = first_cells((ROOT / "docs/reference/config.md").read_text("utf-8"))
    assert set(listed) == {*keys(Config), *keys(ModelConfig, "network.")}


def test_the_guide_shows_every_key_of_a_sweep_file():
    page = (ROOT / "docs/guides/long-experiments.md").read_text("utf-8")
    example = re.search(r"^```yaml\n(.*?)^```", page, re.MULTILINE | re.DOTALL)[1]
    assert yaml.safe_load(example).keys() == SweepFile.model_fields.keys()


def exports():
    """The `__all__` of each package and of `authoring`. They are only read, since one needs OpenSpiel."""
    yield "sunwise", set(sunwise.__all__)
    folders = "configs", "envs", "agents", "evaluation", "training", "app"
    packages = [path for folder in folders for path in (ROOT / folder).rglob("__init__.py")]
    for path in *packages, ROOT / "envs/authoring.py":
        if found := re.search(r"^__all__ = (\[.*?\])", path.read_text("utf-8"), re.MULTILINE | re.DOTALL):
            module = ".".join(("sunwise", *path.relative_to(ROOT).with_suffix("").parts))
            yield module.removesuffix(".__init__"), set(ast.literal_eval(found[1]))


def test_every_exported_name_is_listed():
    listed = {title: body for title, body in sections("api", 2).items() if title.startswith("sunwise")}
    assert {title: set(first_cells(body)) for title, body in listed.items()} == dict(exports())


def test_every_other_listed_name_imports():
    for name in first_cells(sections("api", 2)["Other names"]):
        resolve_name(f"sunwise.{name}")


@pytest.mark.parametrize("key", ["version", "license"])
def test_the_citation_agrees_with_the_package(key):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))[key] == project[key]
