"""The text that a language model is given, and how its answer is read."""

import hashlib

import numpy as np
import pytest

from places import FIXTURES
from playing import every_game
from sunwise import load_agent, make, make_batch
from sunwise.agents.external.answers import chosen_move
from sunwise.app.table.words import page_words
from sunwise.envs.fishing.positions import read_position

MOVES = {
    3: "Play Hive (August)",
    12: "Play Birch 1 (April)",
    13: "Play Birch 2 (April)",
    48: "«Довольно!» Stop",
}
# By the prompt's version. A new text needs a new version, since scores depend on it.
PINNED = {
    1: {
        "dovolno": "01f58d0da7eb",
        "prigorok": "38b9042239b9",
        "seasons": "9087051ecbba",
        "koikoi": "9f1f0ddd4c1a",
    }
}


@pytest.mark.parametrize(
    ("answer", "move"),
    [
        ("12", 12),
        (" 12.\n", 12),
        ("12: Play Birch 1 (April)", 12),
        ("Move: 3 is tempting.\nBut no.\n**Move:** `13`", 13),
        ("Move:\n13", 13),
        ('{"move": 48}', 48),
        ("<think>Move: 3</think>Ход: 12", 12),
        ("I hold 3 barks, so I choose 13.", 13),
        ("I will play Hive.", 3),
        ("Move: play birch 2", 13),
        ("Move: 7", None),
        ("Move: -3", None),
        ("Move: 3.5", None),
        ("I have 3 cards.", None),
        ("Either play Hive or play Birch 1.", None),
        ("3: Play Hive (August)\n12: Play Birch 1 (April)", None),
        ("<think>Move: 3", None),
        ("", None),
    ],
)
def test_an_answer_gives_one_legal_move_or_none(answer, move):
    assert chosen_move(answer, MOVES) == move


@pytest.mark.parametrize("language", ["en", "ru"])
def test_a_prompt_has_the_pages_own_words_for_the_rules_in_force(language):
    penalty = page_words(f"rules-{language}")["learn.penalty"].format(factor=3)
    for rules, is_there in ({}, False), ({"penalty": 3}, True):
        env = make("dovolno", **rules)
        env.reset(seed=0)
        assert (penalty in env.view().prompt(language)) == is_there


def test_a_typed_call_is_told_what_stopping_pays():
    view = read_position(FIXTURES / "position-1.yaml")  # it has made Harvest
    assert "Stopping now scores 5." in view.prompt()


@pytest.mark.slow
@every_game
def test_prompts_list_every_legal_move_apart_hide_the_hidden_and_keep_their_version(game):
    batch, digest = make_batch(game, 2, 0), hashlib.sha256()
    batch.reset()
    player = load_agent("heuristic", batch.game, 0)
    for step in range(330):
        views = batch.views()
        for view, language in zip(views, ("en", "ru"), strict=True) if step % 7 == 0 else ():
            prompter = view.game.hook("prompter")(view.game, language)
            text, moves = view.prompt(language), prompter.moves(view)
            assert list(moves) == view.legal_actions
            assert all(chosen_move(f"{action}: {words}", moves) == action for action, words in moves.items())
            assert len(set(moves.values())) == len(moves) or game == "koikoi"  # whose plain cards look alike
            assert text == view.resampled(step).view().prompt(language)
            digest.update(text.encode())
        batch.step(np.where(step % 5, player.act_batch(views), batch.sample_actions()))
    assert digest.hexdigest()[:12] == PINNED[prompter.version][game]
