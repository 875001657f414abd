"""Runs each script of examples/ at a small size."""

import ast
import subprocess
import sys
from importlib import import_module

import pytest

from places import ROOT

EXAMPLES = ROOT / "examples"
API = (EXAMPLES.parent / "docs/reference/api.md").read_text("utf-8")
every_example = pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.stem)


@pytest.mark.slow
@every_example
def test_an_example_runs_and_reports(path, tmp_path):
    done = subprocess.run([sys.executable, path, "--small"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert any(character.isdigit() for character in done.stdout)


@every_example
def test_an_example_is_listed_and_uses_public_names_alone(path):
    assert f"({path.name})" in (EXAMPLES / "README.md").read_text("utf-8")
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("sunwise"):
            exported = getattr(import_module(node.module), "__all__", ())
            for name in (alias.name for alias in node.names):
                assert name in exported or f"`{node.module.removeprefix('sunwise.')}.{name}`" in API, name
