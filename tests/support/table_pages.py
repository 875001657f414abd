"""Screens, and what a player does on them."""

from contextlib import contextmanager

import pytest

from serving import served
from sunwise.agents import load_agent
from sunwise.app.table.lobby import Lobby
from sunwise.app.table.match import Match
from sunwise.envs.seasons.cards import parse_card

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=240_000)

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 720}}
both_screens = pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])


@contextmanager
def seated(env, rival="greedy", played=()):
    """The address of a match at this position, with the player in seat 0."""
    lobby, rivals = Lobby(), [load_agent(rival, env, 0)] * (env.game.players - 1)
    with served(lobby) as url:
        yield f"{url}#{lobby.matches.add(Match(env, 0, rivals, None, played))}"


def key(page, name):
    return page.locator(f'[data-key="{name}"]:visible').last


def is_phone(page):
    return page.viewport_size == PHONE["viewport"]


def press(locator):
    """With a finger on a phone, and otherwise with the mouse."""
    (locator.tap if is_phone(locator.page) else locator.click)()


def select(page, typed):
    for name in typed.split():
        press(key(page, f"hand-{parse_card(name, 0)}-0"))


def turn_of(page):
    return int(page.locator("#match[data-turn]").get_attribute("data-turn"))


def move(page, control):
    """Presses a control that makes a move, and waits for the next move or a dialog of the page's own."""
    turn = turn_of(page)
    press(control)
    page.locator(f'#match[data-turn="{turn + 1}"], dialog.pad, dialog.lesson').first.wait_for()


def play_card(page, card):
    """A finger selects it first."""
    if is_phone(page):
        card.tap()
    move(page, key(page, "confirm") if is_phone(page) else card)


def play_out(page):
    """To the scorepad, stopping at any call."""
    while not page.is_visible("dialog.pad"):
        if page.is_visible("#bar .call"):
            move(page, key(page, "stop"))
        else:
            play_card(page, page.locator("button.legal").first)


def places(page, selector):
    return page.eval_on_selector_all(
        selector, "(all) => all.map((each) => JSON.stringify(each.getBoundingClientRect()))"
    )


def fits_the_screen(page):
    return page.locator("html").evaluate(
        "(all) => all.scrollWidth <= innerWidth && all.scrollHeight <= innerHeight"
    )


def is_uncovered(locator):
    """Whether the element's top and bottom are on the screen, with nothing over them."""
    return locator.evaluate(
        """(element) => {
          const { left, top, bottom } = element.getBoundingClientRect();
          return [top + 5, bottom - 5].every((y) => element.contains(document.elementFromPoint(left + 8, y)));
        }"""
    )
