"""Advice, the form and the replay in a real browser, on a phone held either way too."""

import re
import time

import pytest

from serving import a_win_thrown_away, before_a_call, before_a_dig, played, served
from sunwise.app.table import reviews
from sunwise.app.table.lobby import Lobby
from sunwise.app.table.replays import Shelf
from sunwise.envs import make_game
from sunwise.envs.seasons.positions import env_at
from table_pages import (
    LAPTOP,
    PHONE,
    expect,
    fits_the_screen,
    is_uncovered,
    key,
    move,
    play_out,
    seated,
    turn_of,
)

pytestmark = pytest.mark.slow
NARROW = PHONE | {"viewport": {"width": 360, "height": 640}}
SIDEWAYS = PHONE | {"viewport": {"width": 740, "height": 360}}
phones = pytest.mark.parametrize("screen", [NARROW, SIDEWAYS], ids=["upright", "sideways"])


def clipped(page, selector):
    """The texts of those elements that their boxes, or their seats', cut short."""
    return page.eval_on_selector_all(
        selector,
        """(all) => all.filter((each) => {
          const [own, room] = [each, each.closest(".seat") ?? each].map((box) => box.getBoundingClientRect());
          const overflows = each.scrollHeight > each.clientHeight + 2
            || each.scrollWidth > each.clientWidth + 1;
          return overflows || own.right > room.right + 1 || own.bottom > room.bottom + 1;
        }).map((each) => each.textContent)""",
    )


@phones
@pytest.mark.parametrize("game", ["dovolno", "seasons"])
def test_the_advice_the_hand_and_the_buttons_are_in_view_together(visit, screen, game):
    env = played(game, moves=0) if game == "dovolno" else before_a_dig(make_game(game))
    with seated(env) as url:
        page = visit(url, locale="ru", **screen)
        turn_of(page)
        key(page, "hint").tap()
        best = page.locator(".advice.best")
        best.wait_for()
        in_view = [
            best,
            page.locator("#held .card").first,
            page.locator("#held .card").last,
            key(page, "hint"),
        ]
        assert all(map(is_uncovered, in_view)) and fits_the_screen(page)
        assert page.locator(".advice").count() <= 4 and not page.is_visible(".figured")
        key(page, "figures").tap()
        expect(page.locator(".figured .figure").first).to_be_visible()


def test_a_call_shows_its_spread_and_each_answer_has_its_own_words(visit):
    with seated(before_a_call(make_game("dovolno", rounds=1))) as url:
        page = visit(url, **LAPTOP)
        for card in "card-28", "card-12":
            move(page, key(page, card))
        key(page, "hint").click()
        expect(page.locator(".advice .reason")).to_have_text(
            [
                "bestThis move wins the match at once.",
                ("This move plays on, although the match could be won at once."),
            ]
        )
        assert page.locator(".hint svg.outcomes rect").count() > 3


@phones
def test_nothing_is_cut_off_in_russian(visit, screen):
    with seated(played("prigorok", 7, 14)) as url:
        page = visit(url, locale="ru", **screen)
        turn_of(page)
        assert "сдаёт" in page.inner_text("#board") and clipped(page, ".heading .note") == []
    env = before_a_call(make_game("dovolno", doubling_from=5, penalty=2))
    with seated(env, "search,samples=1,policy=greedy,caution=0,threads=1", played=[28]) as url:
        page = visit(url, locale="ru", **screen)
        key(page, "card-12").tap()
        key(page, "confirm").tap()
        key(page, "stop").wait_for()
        assert clipped(page, ".heading .note, .told, .place .action") == [] and fits_the_screen(page)


def test_a_replay_held_sideways_shows_its_steps_tells_the_last_move_and_plays_again(visit):
    with served(
        Shelf([a_win_thrown_away(), played("koikoi").record(["A" * 60, "B"])], lambda _: None, 0, None)
    ) as url:
        page = visit(f"{url}#move=999", **SIDEWAYS)
        expect(page.locator(".told")).to_contain_text("Round 1")
        assert page.inner_text(".told").count(". ") > 1
        assert is_uncovered(key(page, "back")) and fits_the_screen(page)
        key(page, "run").tap()
        expect(page.locator("#match")).to_have_attribute("data-step", "1")
        for name in "menu", "match":
            key(page, name).tap()
        expect(key(page, "match-1")).to_contain_text(re.compile("Koi-Koi — .*A{60}: "))
        assert clipped(page, ".chooser .action") == []


def test_a_tab_that_is_behind_catches_up_before_its_hint(visit):
    with seated(before_a_call(make_game("dovolno", rounds=1))) as url:
        behind, ahead = visit(url, failures=True, **LAPTOP), visit(url, **LAPTOP)
        turn_of(behind)
        move(ahead, key(ahead, "card-28"))
        key(behind, "hint").click()
        behind.locator(".advice.best").wait_for()
        assert turn_of(behind) == 1 and "Hive" not in behind.inner_text(".hint .move >> nth=0")


def test_a_retry_is_saved_once_marked_and_reviewed_from_its_own_first_move(visit, tmp_path):
    lobby = Lobby(folder=tmp_path / "matches", start=before_a_call)
    with served(lobby) as url:
        match = lobby.new_match("dovolno", ["greedy"], 0, {"rounds": 1})
        page = visit(f"{url}#{(original := lobby.matches.add(match))}", **LAPTOP)
        for name in "card-28", "card-12", "continue":
            move(page, key(page, name))
        play_out(page)
        for name in "close", "review":
            key(page, name).click()
        page.locator(".decision .primary").first.dblclick()
        move(page, key(page, "stop"))
        retry, first = lobby.matches.listing()
        assert (retry["retry"]["original"], first["retry"]) == (original, None)
        for name in "close", "review":
            key(page, name).click()
        expect(page.locator(".costliest tbody td, .costliest table > tr td")).to_have_text(
            ["1", "0", "0", "0"]
        )
        page.goto(url)
        expect(page.locator(".saved li").first).to_contain_text(f"retry from move {retry['retry']['move']}")
        page.close()  # it goes on asking whether its game is compiled


def test_a_review_that_was_left_gives_way_and_one_that_waits_says_so(visit, monkeypatch):
    seats, real = [], reviews.review_match

    def endless_at_first(record, chosen, progress, **more):
        seats.append(chosen)
        while len(seats) == 1:
            progress(1, 2)
            time.sleep(0.05)
        return real(record, chosen, progress=progress, **more)

    monkeypatch.setattr(reviews, "review_match", endless_at_first)
    with served(Shelf([a_win_thrown_away()], lambda _: None, 0, None)) as url:
        first = visit(f"{url}#review&seat=all", **LAPTOP)
        expect(first.locator(".review progress")).to_have_attribute("value", "1")
        second = visit(f"{url}#review&seat=1", **LAPTOP)
        expect(second.locator(".review .wait")).to_contain_text("Waiting for another review")
        first.close()
        second.locator(".costliest").wait_for()
    assert seats == [[0, 1], [1]]


def test_the_form_shows_a_folded_fault_names_a_clash_and_keeps_typed_rounds(visit):
    with served(Lobby()) as url:
        page = visit(url, failures=True, viewport={"width": 1280, "height": 800})
        assert is_uncovered(key(page, "start"))
        page.click(".house summary")
        for month in page.locator(".months button").all():
            month.evaluate("(own) => own.scrollIntoView(false)")
            assert is_uncovered(month)
        key(page, "koikoi").click()
        page.fill("[name=rounds]", "5")
        key(page, "style").select_option(index=1)
        assert page.input_value("[name=rounds]") == "5"
        key(page, "dovolno").click()
        page.locator(".house").evaluate("(own) => (own.open = true)")
        page.fill("[name=penalty]", "-3")
        page.click(".house summary")
        key(page, "start").click()
        expect(page.locator("[name=penalty]")).to_be_focused()
        key(page, "seasons").click()
        page.check("[name=leap_year]")
        page.fill("[name=target_score]", "100")
        key(page, "start").click()
        expect(page.locator("#problem")).to_contain_text("A leap year is played to 366")


def test_the_rules_scroll_by_keyboard_and_explain_holding_back_and_an_empty_stock_is_not_offered(visit):
    env = env_at(
        make_game("seasons"),
        hands=["C8 M8", "S1 S2"],
        piles=["P3", "C12"],
        stocks=["", "..."],
        areas=[[], []],
    )
    with seated(env) as url:
        page = visit(url, **LAPTOP)
        expect(page.locator(".told")).to_contain_text("There is no stock to draw from")
        page.keyboard.press("r")
        page.keyboard.press("End")
        expect(page.locator("[data-key=again]")).to_be_in_viewport()
        assert "keeps a finished meld in hand" in page.inner_text("[data-topic=holding]")
