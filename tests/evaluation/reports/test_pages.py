"""A report opens with its conclusion, explains its terms, shows no raw key, and is never clipped."""

import html
import re

import pytest

from report_pages import clipped, needs_chromium
from sunwise.envs import GAMES, make_game
from sunwise.envs.labels import label, rules_in_words
from sunwise.evaluation import tournament
from sunwise.evaluation.calls import study
from sunwise.evaluation.reports.formatting import TextTable
from sunwise.evaluation.reports.page import terms_in, write_page
from sunwise.evaluation.tournaments.report import conclusion, seating


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    out = tmp_path_factory.mktemp("reports")
    agents = ["random", "heuristic,calls=threshold-5", "greedy"]
    tournament("dovolno", agents, 40, workers=1, out=out / "dovolno", first_snow="captures", rounds=3)
    tournament("seasons", ["greedy", "random"], 3, workers=1, out=out / "seasons", players=3, rounds=1)
    study("dovolno", "heuristic", 300, workers=1, out=out / "study")
    return {name: out / name / "report.html" for name in ("dovolno", "seasons", "study")}


def words(path):
    body = path.read_text("utf-8").partition("<body>")[2]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


def explained(path):
    return set(map(html.unescape, re.findall("<dt>(.*?)</dt>", path.read_text("utf-8"))))


@pytest.mark.slow
def test_a_report_opens_with_its_conclusion_and_shows_no_raw_key(pages):
    for path in pages.values():
        titles = re.findall("<h2>(.*?)</h2>", path.read_text("utf-8"))
        assert (titles[0], titles[-1]) == ("Conclusion", "Terms") and "Who sat with whom" in titles
        assert not re.findall(r"\w+_\w+", words(path))
    assert "Wilds in hand" in words(pages["seasons"])
    assert "First Snow spoils: once captured" in words(pages["dovolno"])


@pytest.mark.slow
def test_a_report_explains_its_own_terms_and_no_others(pages):
    assert {"margin", "rating", "rotation", "line-up", "calls=", "threshold-N"} <= explained(pages["dovolno"])
    assert not {"Wild", "ppo", "rollout"} & explained(pages["dovolno"])
    assert "Wild" in explained(pages["seasons"]) and "call" not in explained(pages["seasons"])
    asked = {"call", "margin", "calls=", "own", "rollout", "threshold-N", "share of own's gain"}
    assert asked <= explained(pages["study"]) and "rating" not in explained(pages["study"])


@pytest.mark.slow
def test_a_study_shows_its_lookup_table_first(pages):
    titles = re.findall("<h2>(.*?)</h2>", pages["study"].read_text("utf-8"))
    assert titles[1] == "The table fitted here" and "The rule fitted here" in titles
    assert "the answer up in a table" in words(pages["study"]).partition("The table fitted here")[0]


def test_a_term_is_found_as_a_word_and_brings_the_terms_of_its_meaning():
    terms = {"match": "Some rounds.", "round": "One deal.", "out": "A card.", "top-N": "The best N."}
    assert list(terms_in("Matches, without top-12", terms)) == ["match", "round", "top-N"]
    assert not terms_in("around the outside, top-hat", terms)


def test_the_conclusion_goes_down_the_order_of_merit():
    first, figures, rest = conclusion(
        tournament("dovolno", ["random", "heuristic", "greedy"], 400, workers=1)
    )
    assert first == "heuristic is ahead of greedy on points and on matches won."
    assert figures.startswith("heuristic did best: it scored +") and "of its 800 matches" in figures
    assert rest == "greedy is ahead of random on points and on matches won."


def test_a_report_says_who_sat_alone():
    section = seating(tournament("dovolno", ["greedy", "random"], 5, workers=1, players=3, rounds=1))
    assert section.rows == [["greedy · random · random", "6"], ["random · greedy · greedy", "6"]]
    assert "sat alone against 2 copies" in section.note and "Each of 2 deals" in section.note


def test_every_option_and_line_has_words():
    for name, kind in GAMES.items():
        assert not [
            key for key in (*kind.options_schema.model_fields, *make_game(name).lines) if "_" in label(key)
        ]
    changed = rules_in_words(
        make_game("dovolno", doubling=True, months=[2, 4, 8, 9, 10, 11, 12], hand_size=4)
    )
    assert changed.endswith(
        "Cards in each hand: 4; months in play: 2, 4, 8, 9, 10, 11, 12; large scores are doubled: yes."
    )


def awkward_page(path):
    names = [f"<b>{'W' * 9 * count}</b>" for count in range(1, 9)]
    sections = [
        TextTable(
            "Wide",
            "",
            ["agent", *names],
            [[name, *["-10.250 [-11.125, -9.375] (noise)"] * 8] for name in names],
        ),
        TextTable(
            "Wordy",
            "x" * 300,
            ["move", "loss", "why"],
            [["1", "+0.5 [+0.1, +0.9]", "It leaves a card. " * 20]],
        ),
        TextTable("A note alone", "<script>"),
    ]
    write_page(path, "test", "/a/long/path" * 20, ["<i>" * 90], sections, {"agent": "<u>"})
    return path


def test_text_stays_text_and_only_figures_align_right(tmp_path):
    page = awkward_page(tmp_path / "page.html").read_text("utf-8")
    assert not re.search("<(b|i|u|script)>", page)
    aligned = re.findall(r'<td( class="figures")? data-column="(move|loss|why)"', page)
    assert [(name, bool(right)) for right, name in aligned] == [
        ("move", False),
        ("loss", True),
        ("why", False),
    ]


@pytest.mark.slow
@needs_chromium
def test_nothing_is_clipped_on_a_desktop_or_a_phone(pages, tmp_path):
    assert clipped(*pages.values(), awkward_page(tmp_path / "page.html")) == []


@pytest.mark.slow
@needs_chromium
def test_a_clipped_table_would_be_noticed(tmp_path):
    table = f'<table style="white-space: nowrap"><tr><td>{"word " * 30}</td></tr></table>'
    narrow = '<p style="width: 5vw; overflow-wrap: anywhere">continue</p>'
    (path := tmp_path / "cut.html").write_text(
        f'<!doctype html><div style="overflow-x: auto">{table}</div>{narrow}'
    )
    faults = " ".join(clipped(path, widths=(3000, 390)))
    assert '390 px, "continue" is broken' in faults
    assert (
        "390 px, cut or scrolling" in faults and "390 px, off the page" in faults and "3000 px" not in faults
    )
