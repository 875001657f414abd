"""A participant takes the call task in a real browser, from a static host and from a mock of JATOS."""

import csv
import io
import json
import shutil

import pytest

from exports import hosted
from sunwise.app.experiment.writing import write_task
from sunwise.evaluation.risk import fit_attitudes
from table_pages import PHONE, expect

pytestmark = pytest.mark.slow
TRIALS = 6
JATOS = """window.jatos = {
  urlQueryParameters: { participant: "007" },
  onLoad: (run) => run(),
  submitResultData: async (data) => (window.sent = data),
  endStudy: () => (document.title = "ended"),
};"""


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    return write_task(
        tmp_path_factory.mktemp("task") / "task", trials=TRIALS, show_odds=True, agent=("heuristic")
    )


def to_the_first_call(page):
    """Always by the first button, so the check is failed as often as it may be."""
    while f"1 / {TRIALS}" not in page.inner_text("body").replace(" of ", " / ").replace(" из ", " / "):
        page.locator("button.jspsych-btn:enabled").first.click()


def answer(page, count, word):
    for _ in range(count):
        page.locator(f"[data-answer={word}]:enabled").click()


def test_a_participant_answers_through_a_reload_and_the_download_is_fitted(task, visit, tmp_path):
    with hosted(task) as address:
        page = visit(f"{address}?participant=%3D1%2B1&lang=ru", **PHONE)
        to_the_first_call(page)
        assert page.locator("svg.outcomes rect").count() > 3
        assert page.locator("html").evaluate("(all) => all.scrollWidth <= innerWidth")
        assert "web server" not in page.inner_text("body")
        answer(page, 2, "stop")
        page.reload()
        answer(page, TRIALS - 2, "continue")
        with page.expect_download() as download:
            page.locator("a[download]").click()
        download.value.save_as(file := tmp_path / "responses.csv")
    rows = list(csv.DictReader(io.StringIO(file.read_text("utf-8-sig"))))
    asked = [str(trial["id"]) for trial in json.loads((task / "trials.json").read_text())["trials"]]
    assert [row["answer"] for row in rows] == ["stop"] * 2 + ["continue"] * (TRIALS - 2)
    assert sorted(row[("trial")] for row in rows) == sorted(asked) and all(
        int(row["rt_ms"]) >= 250 for row in rows
    )
    assert {row["participant"] for row in rows} == {"'=1+1"}  # so that a spreadsheet does not run it
    assert fit_attitudes(file, task).players[["name", "calls"]].values.tolist() == [["=1+1", TRIALS]]


def test_jatos_gets_the_data_and_the_end_of_the_study(task, visit, tmp_path):
    (shutil.copytree(task, tmp_path / "study") / "jatos.js").write_text(JATOS)
    with hosted(tmp_path / "study") as address:
        page = visit(address)
        to_the_first_call(page)
        answer(page, TRIALS, "stop")
        expect(page).to_have_title("ended")
        rows = list(csv.DictReader(io.StringIO(page.evaluate("sent"))))
    assert [(row["participant"], row["answer"]) for row in rows] == [("007", "stop")] * TRIALS
