"""Every output about a call names the agent behind its figures, and the rule's words mean what it does."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest

from places import ROOT
from sunwise.agents import load_agent
from sunwise.agents.calls.rule import TERMS, shipped_rule
from sunwise.app.table.advice import advise as hint
from sunwise.configs import DECKS
from sunwise.configs.io.yaml_files import read_yaml
from sunwise.envs import make_game
from sunwise.envs.fishing.positions import parse_position
from sunwise.evaluation import tournament
from sunwise.evaluation.calls import advise, review, value_call, value_calls

POSITION = read_yaml(ROOT / "tests/fixtures/position-1.yaml")


def test_values_and_advice_name_both_agents():
    view = parse_position(POSITION)
    basis = {"agent": "heuristic", "rivals": "greedy", "samples": 20, "seed": 3}
    assert value_calls(view.batch, *basis.values()).attrs == basis
    value = pickle.loads(pickle.dumps(value_call(view, *basis.values())))
    assert value.basis._asdict() == basis
    advice = advise(view, *basis.values())
    assert basis.items() <= advice.summary().items()
    assert "heuristic plays on for you, and greedy for your rivals" in str(advice)
    assert hint(load_agent("greedy", view.game), view)["call"]["agent"] == "greedy"


def test_on_a_deck_that_ppo_cannot_read_the_stand_in_is_named(tmp_path, caplog):
    text = (DECKS / "colours-of-the-year.yaml").read_text("utf-8")
    shorter, count = re.subn(r"(?m)^ *- \{name: Revels.*\n", "", text, count=1)
    assert count == 1
    (deck := tmp_path / "deck.yaml").write_text(shorter, "utf-8")
    advice = advise(parse_position({**POSITION, "rules": {"deck": str(deck)}}), samples=20)
    assert advice.summary()["agent"] == "heuristic"
    assert "heuristic plays on in every seat" in str(advice)
    assert "heuristic stands in for ppo" in caplog.text


def test_a_reviews_file_names_its_reviewer(tmp_path):
    tournament("dovolno", ["greedy", "heuristic"], matches=2, workers=1, records=tmp_path / "m.jsonl")
    review(tmp_path / "m.jsonl", "greedy", 2, out=tmp_path / "calls.csv")
    assert set(pd.read_csv(tmp_path / "calls.csv")["reviewer"]) == {"greedy"}


@pytest.mark.parametrize(("name", "players"), [("dovolno", 2), ("dovolno", 3), ("koikoi", 2)])
def test_up_to_limits_what_a_term_adds_to_the_count(name, players):
    rule = shipped_rule(make_game(name, players=players))
    limited = [term for term in TERMS if 1 < term.most < np.inf and rule.weights.get(term.feature)]
    reached = [
        abs(rule.tally({other.feature: np.array([99 * (other == term)]) for other in TERMS})[0])
        for term in limited
    ]
    said = re.findall(r"up to (\d+) in all", " ".join(rule.in_words()))
    assert list(map(int, said)) == reached
    if (name, players) == ("dovolno", 2):
        page = (ROOT / "docs/calls.md").read_text("utf-8")
        assert re.findall(r"up to (\d+) in all", page) == said == ["18", "30", "27"]
