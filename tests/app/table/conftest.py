"""Shared fixtures. In a browser, any console error or request to another address fails a test."""

import io
import sys

import pytest

from serving import CHROMIUM, chromium
from sunwise.app.cli import main


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """In place of the user's own."""
    monkeypatch.setenv("SUNWISE_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(autouse=True)
def quick_hints(monkeypatch):
    monkeypatch.setattr("sunwise.evaluation.moves.values.ROLLOUTS", 800)
    monkeypatch.setattr("sunwise.evaluation.moves.values.DRAFTS", [(60, 2)])
    monkeypatch.setattr("sunwise.evaluation.moves.values.SAMPLES", (8, 2000))


@pytest.fixture
def sunwise(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder, checks its status, and gives its output or its error."""
    monkeypatch.chdir(tmp_path)

    def run(command, keys="", status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO(keys))
        with pytest.raises(SystemExit) as ended:
            main(command.split())
        assert ended.value.code == status
        return capsys.readouterr()[bool(status)]

    return run


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("needs `chromium` on the PATH")
    with chromium() as opened:
        yield opened


@pytest.fixture
def visit(browser):
    faults, contexts = [], []

    def open_page(url, pace="instant", lessons="off", failures=False, **settings):
        """With `failures`, requests may be refused or go unanswered."""

        def hear(message):
            if message.type == "error" and not (failures and "Failed to load resource" in message.text):
                faults.append(message.text)

        context = browser.new_context(**{"locale": "en", "reduced_motion": "reduce"} | settings)
        contexts.append(context)
        context.set_default_timeout(240_000)  # a cold cache compiles
        context.add_init_script(
            f"if (location.port) Object.assign(localStorage, { {'pace': pace, 'lessons': lessons} })"
        )
        context.on("console", hear)
        context.on("weberror", lambda error: faults.append(error.error))
        own = url.partition("#")[0]
        context.on(
            "request", lambda sent: sent.url.removeprefix("blob:").startswith(own) or faults.append(sent.url)
        )
        page = context.new_page()
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
