"""The manual's reference lists every command, option, config key and public name, and no others."""

import ast
import json
import re
import tomllib
from pkgutil import resolve_name

import pytest
import yaml

from places import ROOT
from release_pins import flags, named, pinned
from sunwise.configs.io.schema import Schema
from sunwise.training.schema import Config, ModelConfig
from sunwise.training.sweeps.grid import SweepFile


def sections(page, level):
    text = (ROOT / f"docs/reference/{page}.md").read_text("utf-8")
    parts = re.split(rf"^#{{2,{level}}} (.*)\n", text, flags=re.MULTILINE)
    return {title.strip("`"): body for title, body in zip(parts[1::2], parts[2::2], strict=True)}


def first_cells(text):
    return re.findall(r"`([^`]+)`", "".join(re.findall(r"^\| `[^|]*", text, re.MULTILINE)))


def test_every_command_is_listed_with_its_options():
    listed, commands = sections("commands", 3), flags()
    groups = {name.rpartition(" ")[0] for name in commands} - {"sunwise"}
    assert {title for title in listed if title.startswith("sunwise")} == commands.keys() - groups
    common = {cell.split()[0] for cell in first_cells(listed["Common options"])}
    for name in commands.keys() - groups:
        assert set(re.findall(r"--[a-z][\w-]*", listed[name])) == set(commands[name]["option"]), name
        for line in re.findall(r"^Common options.*", listed[name], re.MULTILINE):
            assert set(re.findall(r"--[\w-]+", line)) <= common, name


def defaults(schema, prefix=""):
    found = {}
    for key, field in schema.model_fields.items():
        if isinstance(field.default, Schema):
            found |= defaults(type(field.default), f"{key}.")
        else:
            found[prefix + key] = field.default
    return found


def test_every_config_key_is_listed_with_its_default():
    listed = sections("config", 3)
    sweep, _, _ = (listed.pop(title) for title in ("Sweep files", "Presets", "Further inputs"))
    assert set(first_cells(sweep)) == set(SweepFile.model_fields)
    rows = dict(re.findall(r"^\| `([\w.]+)` \| (.*?) \|", "".join(listed.values()), re.MULTILINE))
    keys = defaults(Config) | defaults(ModelConfig, "network.")
    assert rows.keys() == keys.keys()
    for key, default in keys.items():
        if isinstance(default, str):
            assert rows[key] == f"`{default}`", key
        elif isinstance(default, int | float | list) and default != [] and key != "evaluation.baselines":
            written = json.loads(re.sub(r",(?=\d)", "", rows[key]))
            assert default in (written, [written]), key


def exports():
    """The `__all__` of each package and of `authoring`. They are only read, since one needs OpenSpiel."""
    folders = "configs", "envs", "agents", "evaluation", "training", "app"
    packages = [path for folder in folders for path in (ROOT / folder).rglob("__init__.py")]
    for path in *packages, ROOT / "envs/authoring.py":
        if found := re.search(r"^__all__ = (\[.*?\])", path.read_text("utf-8"), re.MULTILINE | re.DOTALL):
            module = ".".join(("sunwise", *path.relative_to(ROOT).with_suffix("").parts))
            yield module.removesuffix(".__init__"), set(ast.literal_eval(found[1]))


def test_every_exported_name_is_listed():
    listed = {title: body for title, body in sections("api", 2).items() if title.startswith("sunwise")}
    assert {title: set(first_cells(body)) for title, body in listed.items()} == dict(exports())


def test_every_released_name_is_still_listed_as_public():
    others = [resolve_name(f"sunwise.{name}") for name in first_cells(sections("api", 2)["Other names"])]
    exported = {name for _, names in exports() for name in names}
    for path in pinned("exports"):
        assert path.partition(":")[2] in exported or named(path) in others, path


@pytest.mark.parametrize("key", ["version", "license"])
def test_the_citation_agrees_with_the_package(key):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))[key] == project[key]
