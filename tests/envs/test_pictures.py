"""Card drawings, and the `rgb_array` and `human` render modes."""

import subprocess
import sys
from xml.etree import ElementTree

import nbclient
import nbformat
import numpy as np
import pytest

from playing import every_game, every_table, started, transcript
from sunwise.configs import DECKS
from sunwise.envs import make_batch, make_game
from sunwise.envs.art.decks import DeckArt, deck_svgs
from sunwise.envs.art.raster import rasterise


def is_picture(frame):
    paper = (frame.min(axis=2) > 180).mean()  # the faces of cards
    return frame.dtype == np.uint8 and frame.shape[2] == 3 and 0.02 < paper < 0.6


@pytest.mark.slow
@every_table
def test_frames_show_cards_follow_the_game_and_keep_their_size(game, players):
    env = started(game, players=players, render_mode="rgb_array")
    first = env.render("player_0")
    transcript(env, limit=2)
    second = env.render("player_0")
    transcript(env)
    assert is_picture(first)
    assert first.shape == second.shape == env.render(reveal=True).shape
    assert (first != second).any()


@every_game
@pytest.mark.parametrize("steps", [0, 11])
def test_frames_hide_what_the_seat_cannot_see(game, steps):
    env = started(game, render_mode="rgb_array")
    transcript(env, limit=steps)
    for agent in env.agents:
        other = env.resampled(agent, seed=1)
        np.testing.assert_array_equal(env.render(agent), other.render(agent))
        assert (env.render(reveal=True) != other.render(reveal=True)).any()


@every_game
def test_every_card_differs_from_the_others_without_colour_or_names(game):
    art = DeckArt(make_game(game))
    outlines = [[getattr(part, "steps", None) for part in art.face(card)] for card in art.cards]
    plain = (
        {card for card in art.cards if card % 54 < 48}
        if game == "seasons"
        else art.game.deck.of_kind("plain")
    )
    twins = [card for card, own in zip(art.cards, outlines, strict=True) if outlines.count(own) > 1]
    assert set(twins) <= set(plain)  # which differ in their printed number or name
    assert len({art.name(card) for card in art.cards}) == len(art.cards)


def test_a_deck_with_other_names_and_kinds_is_drawn(tmp_path):
    text = (DECKS / "colours-of-the-year.yaml").read_text(encoding="utf-8")
    text = text.replace("Titmouse", "'<b>Tit & Co</b>'").replace(
        "Ель 1, kinds: [plain]", "Ель 1, kinds: [creature]"
    )
    (tmp_path / "deck.yaml").write_text(text, encoding="utf-8")
    own, shipped = DeckArt(make_game("dovolno", deck=tmp_path / "deck.yaml")), DeckArt(make_game("dovolno"))
    assert "<b>Tit & Co</b>" in ElementTree.fromstring(deck_svgs(own)["card-0"]).itertext()
    changed = [
        card for card in range(8) if rasterise(own.face(card), 60) != rasterise(shipped.face(card), 60)
    ]
    assert changed == [0, 6]


def test_batches_and_single_agent_environments_draw():
    from sunwise.training import make_gym_env, make_vec_env

    single = make_gym_env("dovolno", seed=0, render_mode="rgb_array")
    many = make_vec_env("dovolno", 9, seed=0, render_mode="rgb_array")
    batch = make_batch("dovolno", 2, seed=0)
    for env in single, many, batch:
        env.reset()
    height, width, _ = single.render().shape
    assert all(map(is_picture, [single.render(), many.render(), batch.render(1), *many.get_images()]))
    assert many.render().shape == (2 * height, 2 * width, 3)
    assert (batch.render(0) != batch.render(1)).any()


def test_environments_start_without_the_renderer():
    code = (
        "import sys, sunwise.envs; sys.exit(any(m in sys.modules for m in ('PIL', 'sunwise.envs.art.svg')))"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.slow
def test_the_human_mode_keeps_one_picture_in_a_notebook_cell():
    code = "from sunwise.envs import make; env = make('dovolno', render_mode='human'); env.reset(seed=0)"
    cells = [f"{code}; env.render()", "for _ in range(3): env.step(env.view().legal_actions[0])"]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    nbclient.NotebookClient(notebook).execute()
    (first,), (last,) = (
        [out["data"]["image/png"] for out in c.outputs if "data" in out] for c in notebook.cells
    )
    assert first != last
