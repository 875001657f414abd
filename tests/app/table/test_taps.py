"""Nothing moves under a finger, and a tap meant for one thing never makes a move that cannot be undone."""

import pytest

from serving import before_a_call, played
from sunwise.envs import make_game
from sunwise.envs.seasons.positions import env_at
from table_pages import (
    LAPTOP,
    PHONE,
    both_screens,
    expect,
    key,
    move,
    places,
    play_card,
    press,
    seated,
    select,
    turn_of,
)

pytestmark = pytest.mark.slow

SEASONS = make_game("seasons")


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def a_card_before_a_call(visit, url, **settings):
    page = visit(url, **settings)
    play_card(page, key(page, "card-28"))
    page.evaluate("localStorage.pace = 'slow'")
    return page


def test_a_finger_only_selects_a_card_and_the_others_keep_their_places(visit):
    with seated(before_a_call(make_game("dovolno"))) as url:
        page = visit(url, **PHONE)
        turn_of(page)
        fixed = '#bar .place, #held [data-card]:not([data-card="28"]), .table [data-card="3"]'
        before = places(page, fixed)
        for pressed in "true", "false", "true":
            key(page, "card-28").tap()
            expect(key(page, "card-28")).to_have_attribute("aria-pressed", pressed)
        expect(page.locator("#loupe")).to_have_text("Hive")
        expect(page.locator("#bar")).to_contain_text("It takes Buckwheat 1")
        assert (turn_of(page), places(page, fixed)) == (0, before)
        move(page, key(page, "confirm"))
        assert places(page, fixed) == before


def test_tapping_to_hurry_never_answers_a_call(visit):
    with seated(before_a_call(make_game("dovolno"))) as url:
        page = a_card_before_a_call(visit, url, **PHONE)
        key(page, "card-12").tap()
        key(page, "confirm").tap()
        hurry = middle(key(page, "skip"))
        while not page.is_visible("#bar .call"):
            page.touchscreen.tap(*hurry)
        page.locator("body:not(.settling)").wait_for()
        for _ in range(3):
            page.touchscreen.tap(*hurry)
        assert turn_of(page) == 2 and page.locator("#match").get_attribute("aria-busy") == "false"
        expect(page.locator("#bar .call")).to_have_count(2)


def test_a_double_tap_on_play_does_not_land_on_the_call_that_takes_its_place(visit):
    with seated(before_a_call(make_game("dovolno"))) as url:
        page = visit(url, **PHONE)
        play_card(page, key(page, "card-28"))
        page.locator("body:not(.settling)").wait_for()  # or a real timer would outlive the clock's change
        page.clock.install()
        key(page, "card-12").tap()
        page.clock.pause_at(page.evaluate("Date.now() / 1000") + 60)
        move(page, key(page, "confirm"))
        for answer in "stop", "continue", "stop":  # longer in all than the guard's wait, which each renews
            page.clock.run_for(250)
            page.touchscreen.tap(*middle(key(page, answer)))
        assert turn_of(page) == 2 and page.locator("#match").get_attribute("aria-busy") == "false"
        page.clock.resume()
        move(page, key(page, "stop"))
        expect(page.locator("dialog")).to_contain_text("Harvest+5")


def test_an_arrow_that_skips_the_wait_leaves_the_focus_off_the_call(visit):
    with seated(before_a_call(make_game("dovolno"))) as url:
        page = a_card_before_a_call(visit, url, **LAPTOP)
        key(page, "card-12").click()
        key(page, "skip").wait_for()
        while not page.is_visible("#bar .call"):
            page.keyboard.press("ArrowRight")
        page.locator("body:not(.settling)").wait_for()
        assert not page.locator(".call:focus").count()
        page.keyboard.press("Enter")
        page.keyboard.press("ArrowRight")
        expect(key(page, "stop")).to_be_focused()
        assert turn_of(page) == 2


@both_screens
def test_a_card_with_several_plays_moves_nothing_and_each_play_is_named_apart(visit, screen):
    rivals = ["M3 M4 W M6", "C5 P5 S5 W", "M5 C5@spring P5@spring S5@spring"]
    with seated(env_at(SEASONS, ["M5 P1 P9", "S1 S2"], areas=[[], rivals], drawn=True)) as url:
        page = visit(url, **screen)
        turn_of(page)
        before = places(page, "#match button")
        select(page, "M5")
        expect(key(page, "play")).to_have_text("4 ways to play…")  # two steals, and a lay-off on each set
        assert places(page, "#match button") == before
        press(key(page, "play"))
        labels = page.locator(".way .action").all_text_contents()
        assert len(set(labels)) == len(labels) == 4
        press(key(page, "close"))
        press(key(page, "meld-1"))
        expect(page.locator(".way")).to_have_count(2)
        move(page, page.locator(".way .action", has_text="Steal"))
        select(page, "P9")
        press(key(page, "meld-0"))
        expect(page.locator("dialog .why")).to_contain_text("neither extends that meld")


@both_screens
def test_a_slip_onto_a_buried_card_digs_nothing(visit, screen):
    with seated(env_at(SEASONS, ["C8 M8 P8 W P2 P3", "S1 S2"], piles=["S8 C2 P1 M10", ""])) as url:
        page = visit(url, **screen)
        select(page, "C8 M8 P8")
        buried = page.locator(".near .pile .card").nth(2)
        (buried.tap if screen is PHONE else buried.click)(position={"x": 8, "y": 30})
        expect(page.locator("dialog figure")).to_have_count(4)
        assert turn_of(page) == 0 and page.locator("dialog figure .card").first.bounding_box()["width"] > 90


def test_a_long_hand_keeps_its_scroll_and_a_wild_shows_its_month(visit):
    hand = " ".join(f"{suit}{month}" for suit in "CMPS" for month in (1, 2, 4, 5, 7, 8, 10))
    with seated(env_at(SEASONS, [hand, "S1 S2"], areas=[[], ["C10 C11 W C1"]], drawn=True)) as url:
        page = visit(url, **PHONE)
        last = page.locator("#held .card").last
        last.scroll_into_view_if_needed()
        before = places(page, "#held .card")
        last.tap()
        expect(page.locator("#bar")).to_contain_text("fits no meld")
        assert page.locator("#held").evaluate("(held) => held.scrollTop") > 0
        assert places(page, "#held .card") == before
        label, following = (
            page.locator(".stands").bounding_box(),
            page.locator(".meld .card").last.bounding_box(),
        )
        assert page.inner_text(".stands") == "=12" and label["x"] + label["width"] <= following["x"]


def test_a_hinted_move_is_selected_and_never_made(visit):
    with seated(played("koikoi", moves=0)) as url:
        page = visit(url, **PHONE)
        key(page, "hint").tap()
        best = page.locator(".advice.best .move").inner_text().partition(",")[0]
        assert page.locator("button.figured").count() == page.locator("#held .card").count() == 8
        key(page, "advice-0").tap()
        expect(key(page, "confirm")).to_have_text(best)
        expect(page.locator('#held [aria-pressed="true"] .badge')).to_have_text("★")
        assert turn_of(page) == 0
