"""Runs the notebooks at a small size, and every example in the README and the docs."""

import re
import shlex
import shutil
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pytest
from nbclient import NotebookClient

from places import ROOT
from sunwise.app.cli import main

PAGES = [*sorted(ROOT.glob("*.md")), ROOT / "examples/README.md", *sorted(ROOT.glob("docs/**/*.md"))]
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
every_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def page_id(page):
    return page.relative_to(ROOT).as_posix().removeprefix("docs/")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def commands(page):
    return re.findall(r"^sunwise (.*)", page.read_text("utf-8").replace("\\\n", ""), re.MULTILINE)


def shown_output(page, block):
    """The `text` block that follows a Python block at once, which claims to be what that prints."""
    found = re.search(rf"{re.escape(block)}```\n\n```text\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    return found and found[1]


def outputs_of(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


@every_notebook
def test_notebooks_are_stored_with_their_figures(path):
    notebook, text = nbformat.read(path, as_version=4), path.read_text("utf-8")
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    assert any("image/png" in output.get("data", {}) for output in outputs_of(notebook))
    assert len(text) < 400_000
    assert not re.search(r"(?<![\w/+.])/(home|Users|root|tmp|work)/", text)


@pytest.mark.slow
@every_notebook
def test_notebooks_run_and_draw(path, tmp_path, monkeypatch):
    monkeypatch.setenv("SUNWISE_SMALL", "1")
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    assert any("image/png" in output.get("data", {}) for output in outputs_of(notebook))


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=page_id)
def test_python_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for block in blocks(page, "python"):  # a later example may build on an earlier one
        if "pyspiel" in block:
            pytest.importorskip("pyspiel")
        exec(compile(block, page.name, "exec"), names)
        printed = capsys.readouterr().out
        if re.search(r"^print\(", block, re.MULTILINE):
            assert printed.strip(), block
            assert " object at 0x" not in printed, block
        if shown := shown_output(page, block):
            assert printed == shown, block


@pytest.mark.parametrize("page", [ROOT / "README.md", ROOT / "docs/concepts.md"], ids=page_id)
def test_the_first_examples_show_their_output(page):
    assert {bool(shown_output(page, block)) for block in blocks(page, "python")} == {True}


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub makes them. A repeated heading gets none, since GitHub and MkDocs number repeats unlike."""
    headings = re.findall(r"^#+ +(.*?) *$", prose(page), re.MULTILINE)
    texts = (re.sub(r"\]\([^)]*\)", "", heading) for heading in headings)
    return {re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-") for text in texts}


def broken_links(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        name, _, anchor = unquote(link).partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    return broken


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_links_lead_somewhere(page):
    assert broken_links(page) == []


def test_a_broken_link_would_be_noticed(tmp_path):
    page = tmp_path / "page.md"
    links = "[a](#the-call-довольно) [b](page.md#the-call-довольно) [c](#comment) [d](gone.md)"
    page.write_text(f"## The `call`, «Довольно!»\n```sh\n# comment\n```\n{links}", "utf-8")
    assert broken_links(page) == ["#comment", "gone.md"]


SMALL_RUN = [
    *("--set=ppo.games=32", "--set=ppo.rollout=1024", "--set=ppo.batch_size=512", "--set=imitation.steps=0"),
    *(
        "--set=evaluation.curve_points=1",
        "--set=evaluation.curve_matches=4",
        "--set=evaluation.baselines=greedy",
    ),
]
SHORT_RUN = [*SMALL_RUN, "--set=steps=1024", "--set=evaluation.matches=4"]


def shrunk(words):
    """The same command at a size that takes a moment. One that serves, or needs more, is only parsed."""
    command, text = words[0], " ".join(words)
    if (
        command in ("play", "export")
        or "--ray" in words
        or "PATH" in words
        or (command == "replay" and "--gif" not in words)
    ):
        return [*words, "--help"]
    if command == "sweep":
        return [*re.sub(r" --set steps=\S+", "", text).split(), *SHORT_RUN, "--seeds=1", "--workers=1"]
    if command == "train" and not words[1].startswith("runs/"):
        return [*words, *SHORT_RUN]
    if command == "exploit" and "search" in words:
        return [*words, "--matches=2", "--budget=8", "--rule=rounds=1"]
    if command == "review":
        return [*words, "--samples=2", "--agent=greedy"]
    if command == "exploit" and "exact" not in words:
        return [*words, *SMALL_RUN, "--steps=1024", "--matches=4"]
    if command == "tournament":
        return [*words, "--precision=2" if "--precision" in words else "--matches=2"]
    if command == "evaluate":
        return [*words, "--positions=4" if "--positions" in words else "--matches=4"]
    if words[:2] == ["calls", "task"]:
        return [*words, "--trials=4", "--agent=greedy"]
    if command == "bench":
        return [*words, "--seconds=0.001", "--repeats=2"]
    if words[:2] in (["calls", "study"], ["calls", "stakes"]):
        return [*words, "--help"]  # the notebook runs a small study, and tests/calls small stakes
    return words


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=page_id)
def test_commands_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "tests/fixtures", "tests/fixtures")
    text = "\n".join(commands(page))
    for name in set(re.findall(r"\S+\.jsonl", text)) - set(re.findall(r"--records (\S+)", text)):
        shutil.copy("tests/fixtures/records-1.jsonl", name)
    if page == ROOT / "README.md":  # its install command ends by training this
        shutil.copytree(ROOT / "tests/fixtures/run-1-finished", "runs/dovolno-quick")
    for line in commands(page):
        if "ismcts" in line:
            pytest.importorskip("pyspiel")
        command, _, target = line.partition(" > ")
        with pytest.raises(SystemExit) as ended:
            main(shrunk(shlex.split(command, comments=True)))
        printed = capsys.readouterr()
        assert ended.value.code == 0, f"{line}\n{printed.err}"
        if target:
            Path(target).write_text(printed.out, "utf-8")
