"""The page teaches the game: its rules, any card, and each event as it first happens."""

import re

import pytest

from fishing_deals import play, start
from serving import before_a_call, played
from sunwise.envs import make_game
from sunwise.envs.seasons.positions import env_at
from table_pages import LAPTOP, PHONE, expect, key, move, play_card, press, seated, select, turn_of

pytestmark = pytest.mark.slow

RULES = [
    (
        "dovolno",
        {"doubling": True},
        "en",
        LAPTOP,
        ["nobody scores", "at once with 6", "of 8 or more is doubled", "Only the best of High Time"],
    ),
    ("prigorok", {"players": 7}, "ru", PHONE, ["по 3, на стол кладут 6", "Раздолье 50"]),
    ("koikoi", {"style": "nintendo"}, "ru", LAPTOP, ["Выигрыш от 7", "умножается на 2", "сразу приносят 6"]),
    ("seasons", {"stalemate_laps": 4}, "en", PHONE, ["in a row reach 4", "fewer than 13 cards", "−25"]),
]


@pytest.mark.parametrize(("game", "rules", "locale", "screen", "facts"), RULES, ids=[row[0] for row in RULES])
def test_the_rules_in_force_the_scoring_the_marks_and_the_keys_are_a_tap_away(
    visit, game, rules, locale, screen, facts
):
    with seated(played(game, moves=0, **rules)) as url:
        page, text = visit(url, locale=locale, **screen), ""
        turn_of(page)
        press(key(page, "rules"))
        for tab in "rules", "scoring", "cards", "controls":
            press(key(page, f"help-{tab}"))
            text += page.inner_text("dialog .content")
            assert page.locator("dialog .content").evaluate("(own) => own.scrollWidth <= own.clientWidth")
        assert [fact for fact in [*facts, "Esc"] if fact not in text] == []
        assert not re.findall(
            r"\b[a-z]+\.[a-z_]+\b|undefined|[{}]", text
        )  # a phrase's key, or an unfilled field


def test_a_tap_enlarges_and_names_a_rivals_captures_and_then_any_card(visit):
    env = played("prigorok", 7, 14)
    seat, captures = max(list(enumerate(env.view().captures))[1:], key=lambda pair: len(pair[1]))
    with seated(env) as url:
        page = visit(url, **PHONE)
        key(page, f"seat-{seat}").tap()
        names = page.locator("dialog figcaption").all_inner_texts()
        assert {env.view().card_name(card) for card in captures} <= set(names) and captures
        page.locator("dialog figure .card").first.tap()
        expect(page.locator("dialog h2").last).to_have_text(names[0])
        assert page.locator(".huge .card").bounding_box()["width"] > 130


def test_a_call_and_a_doubling_are_explained_once_and_the_stake_adds_up(visit):
    with seated(before_a_call(make_game("dovolno", doubling_from=5))) as url:
        page = visit(url, lessons="on", **PHONE)
        expect(page.locator(".lesson h3")).to_have_text(["The aim", "A turn", "The trump month"])
        press(key(page, "close"))
        for card in "card-28", "card-12":
            play_card(page, key(page, card))
        expect(page.locator(".lesson h3")).to_have_text(["Doubling", "Stop, or play on", "If nobody stops"])
        press(key(page, "close"))
        page.reload()
        expect(page.locator("#bar")).to_contain_text("Stop and score 10 (combinations 5, doubling +5)")
        expect(page.locator(".near .heading")).to_contain_text("stopping pays 10")
        move(page, key(page, "stop"))
        expect(page.locator(".pad")).to_contain_text("5 or more is doubled")


def test_first_snow_is_explained_when_it_spoils_a_combination(visit):
    hands = ["Maslenitsa Sap Snow 1a 3a 5a 6a 7a", "9a 9b 10a 10b 12a 12b 6b 7b"]
    env = start("dovolno", hands, "8a 4a 1b Titmouse 2b 3b 5b 11a", "Boar Fox Bullfinch")
    play(env, "Maslenitsa 9a Sap")
    with seated(env) as url:
        page = visit(url, lessons="on")
        expect(page.locator('.lesson [data-topic="snow_hand"]')).to_contain_text("worth nothing")
        expect(page.locator(".near .chip.spoiled")).to_have_text("✕ Revels: spoiled by First Snow")


def test_a_stalemate_an_elimination_and_a_tie_are_stated(visit):
    hands = ["C1 M7 P11", "S1 S5", "S2 S6"]
    game = make_game("seasons", players=3, stalemate_laps=1)
    with seated(env_at(game, hands, stocks=["...", "...", ""], drawn=True, quiet_turns=2)) as url:
        page = visit(url, lessons="on")
        press(key(page, "close"))
        select(page, "P11")
        move(page, key(page, "discard"))
        expect(page.locator(".pad .ending")).to_contain_text(
            ["A stalemate", "greedy 2 can no longer be dealt a hand"]
        )
        expect(page.locator(".pad h3")).to_have_text(["A stalemate", "Elimination"])
    game = make_game("seasons", rounds=1, stalemate_laps=1)
    with seated(env_at(game, hands[:2], drawn=True, quiet_turns=1)) as url:  # each is left with two cards
        page = visit(url)
        select(page, "P11")
        move(page, key(page, "discard"))
        expect(page.locator(".pad .verdict")).to_have_text("A tie: You and greedy share the win.")


def test_the_sheet_of_koikoi_adds_up_from_its_start(visit):
    env = played("koikoi", rounds=3)
    with seated(env.record().start(), played=env.record().actions) as url:
        page = visit(url)
        turn_of(page)
        cells = page.locator(".sheet td:nth-child(2)").all_inner_texts()
        start, *rounds, total = (int(cell.replace("−", "-")) for cell in cells)
        assert (start, len(rounds), start + sum(rounds)) == (30, 3, total)
