"""Replays and reviews, in Chromium."""

from contextlib import contextmanager
from dataclasses import replace

import pytest

from fishing_deals import play, start
from serving import a_win_thrown_away, played, served
from sunwise.app.table.replays import Shelf
from table_pages import (
    LAPTOP,
    PHONE,
    both_screens,
    expect,
    fits_the_screen,
    is_uncovered,
    key,
    move,
    places,
    press,
)

pytestmark = pytest.mark.slow


@contextmanager
def shelved(*records, seat=None, move=None):
    with served(Shelf(records, lambda _: None, 0, seat, move)) as url:
        yield url


def at_step(page, step):
    page.locator(f'#match[data-step="{step}"]').wait_for()


def test_a_replay_steps_marks_what_was_played_and_keeps_names_as_text(visit):
    name, env = "<img src=x>", played("dovolno", rounds=2, agent="random")
    record = env.record([name, "rival"])
    with shelved(record, replace(record, names=["Anna", "Boris"])) as url:
        page = visit(url, failures=True, **LAPTOP)
        expect(page.locator(".near .name")).to_contain_text(name)
        expect(page.locator(".advice:has(.played)")).to_contain_text(env.view().card_name(record.actions[0]))
        assert not page.locator(".hand.closed").count() and "✓" not in page.inner_text(".hint")
        key(page, "tab-score").click()
        for step, (at, _) in zip(range(4), record.replay(), strict=False):
            at_step(page, step)
            expect(page.locator(".progress h2")).to_have_text(f"Combinations{record.names[at.view().seat]}")
            page.keyboard.press("ArrowRight")
        key(page, "seat").select_option(index=2)
        expect(page.locator(".hand.closed")).to_have_count(1)
        page.route("**/api/replays/0?*", lambda route: route.abort(), times=1)
        key(page, "forward").click()
        expect(page.locator("#problem")).to_contain_text("does not answer")
        key(page, "next_round").click()
        expect(page.locator("h1")).to_contain_text("round 2 of 2")
        expect(page.locator("#problem")).to_be_hidden()
        key(page, "match").click()
        key(page, "match-1").click()
        at_step(page, 0)
        assert "seat=1" in page.url
        winners = [
            own
            for own, total in zip(["Anna", "Boris"], record.totals, strict=True)
            if total == max(record.totals)
        ]
        key(page, "match").click()
        assert [
            own for own in ("Anna", "Boris") if f"★ {own}" in key(page, "match-1").inner_text()
        ] == winners
        page.keyboard.press("Escape")
        assert not page.locator("img[src=x]").count()


@pytest.mark.parametrize(("game", "players", "opening"), [("seasons", 4, 10), ("prigorok", 7, 1)])
def test_on_a_phone_the_mover_is_in_view_and_the_buttons_keep_their_places(visit, game, players, opening):
    with shelved(played(game, players, 80).record(), move=opening) as url:
        page = visit(url, locale="ru", **PHONE)
        first, movers = int(page.locator("#match[data-step]").get_attribute("data-step")), set()
        before = places(page, "#bar button, #bar input, header button")
        for step in range(first + 1, first + 13):
            key(page, "forward").tap()
            at_step(page, step)
            movers.add(page.locator(".seat.moving").get_attribute("data-seat"))
            assert is_uncovered(page.locator(".seat.moving .heading")) and is_uncovered(
                page.locator("#held .card").first
            )
            assert places(page, "#bar button, #bar input, header button") == before
        assert len(movers) == players and fits_the_screen(page)


def test_changing_seat_after_a_declined_reaping_keeps_the_position(visit):
    hands = ["Hive Sap 1a 2a 3a 5a 6a 7a", "letter1 9a 9b 6b initial12 12a 12b Bullfinch"]
    env = start("dovolno", hands, "8a 4a 1b 4b 2b 3b 5b Hare", "Thaw Bee Solstice")
    play(env, "continue Hive")
    with shelved(env.record(), move=2) as url:
        page = visit(url)
        for seat in "As seen by player_0", "All cards":
            key(page, "seat").select_option(seat)
            at_step(page, int(seat == "All cards"))
            expect(page.locator("#bar")).to_contain_text("Next, player_0: Play Hive")


def test_a_drag_of_the_slider_pauses_the_replay_and_is_kept(visit):
    with shelved(record := played("prigorok").record()) as url:
        page = visit(url)
        key(page, "run").click()
        expect(key(page, "run")).to_have_accessible_name("Pause")
        box = key(page, "slider").bounding_box()
        page.mouse.move(box["x"] + 8, box["y"] + box["height"] / 2)
        page.mouse.down()
        expect(key(page, "run")).to_have_accessible_name("Play")
        page.mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2)
        page.mouse.up()
        at_step(page, len(record.actions))


@both_screens
def test_a_review_graphs_the_match_links_to_a_blunder_and_lets_it_be_tried_again(visit, screen):
    record = a_win_thrown_away()
    number = record.actions.index(49) + 1
    with shelved(record) as url:
        page = visit(url, **screen)
        press(key(page, "tab-review"))
        blunder = page.locator(".decision", has_text=f"move {number}: Anna")
        expect(blunder.locator(".pair")).to_have_text("Played«Продолжаем» Play onBetter«Довольно!» Stop")
        assert (
            len(page.locator(".graph polyline").first.get_attribute("points").split())
            == len(record.actions) + 1
        )
        cells = page.locator(".luck td:nth-child(2)").all_inner_texts()
        margin, luck, rest = (float(cell.replace("−", "-")) for cell in cells)
        assert margin == record.totals[0] - record.totals[1] and rest == pytest.approx(
            margin - luck, abs=0.11
        )
        linked = visit(url + blunder.locator("a").get_attribute("href"), **screen)
        expect(linked.locator("#bar")).to_contain_text("Next, Anna: «Продолжаем»")
        press(key(page, f"try-{number}"))
        expect(page.locator("#bar")).to_contain_text("Stop and score 5")
        move(page, key(page, "stop"))
        expect(page.locator(".pad")).to_contain_text("You won the match!")
