"""The form and whole matches, in Chromium."""

import pytest

from serving import before_a_call, before_a_dig, played, served
from sunwise.app.table.lobby import Lobby
from sunwise.envs import make_game
from sunwise.envs.records import read_records
from sunwise.envs.seasons.positions import env_at
from table_pages import (
    LAPTOP,
    PHONE,
    both_screens,
    expect,
    fits_the_screen,
    is_uncovered,
    key,
    move,
    play_card,
    play_out,
    press,
    seated,
    select,
    turn_of,
)

pytestmark = pytest.mark.slow


def deal(page, rounds=1):
    page.fill("[name=rounds]", str(rounds))
    press(key(page, "start"))
    turn_of(page)


def test_dovolno_through_a_call_and_its_hint_to_a_record_and_a_review(visit, tmp_path):
    with served(Lobby(seed=0, start=before_a_call)) as url:
        page = visit(url, **LAPTOP)
        expect(key(page, "opponent-0")).to_have_value("Medium")
        key(page, "opponent-0").select_option("greedy (simple)")
        deal(page)
        expect(page.locator(".trump-month")).to_contain_text("January")
        play_card(page, key(page, "card-28"))
        expect(page.locator(".near .chips")).to_contain_text("Harvest 1/2")
        play_card(page, key(page, "card-12"))
        expect(page.locator("#bar")).to_contain_text("Stop and score 5")
        key(page, "hint").click()
        expect(page.locator(".figured.best")).to_contain_text("Stopwon+5.0")  # Harvest, in the only round
        expect(page.locator(".hint .basis")).to_contain_text("play by hard")
        key(page, "goal").select_option("For this round's points")
        expect(page.locator(".hint .basis")).to_contain_text("play by ppo")
        key(page, "goal").select_option("To win the match")
        move(page, key(page, "continue"))
        play_out(page)
        key(page, "close").click()
        key(page, "new").click()
        key(page, "start").wait_for()
        page.go_back()
        with page.expect_download() as download:
            key(page, "save").click()
        download.value.save_as(tmp_path / "saved.jsonl")
        (record,) = read_records(tmp_path / "saved.jsonl")
        assert record.finished and 49 in record.actions
        key(page, "review").click()
        expect(page.locator(".decision", has_text="Play on")).to_contain_text("could be won at once")
        expect(page.locator(".luck thead")).to_contain_text("You")


def test_a_round_for_seven_on_a_phone_in_russian(visit):
    with served(Lobby(seed=0)) as url:
        page = visit(url, locale="ru", **PHONE)
        press(key(page, "prigorok"))
        key(page, "players").select_option("7")
        deal(page)
        assert fits_the_screen(page) and all(map(is_uncovered, page.locator(".seat").all()))
        assert page.locator(".seat").count() == 7
        play_out(page)
        expect(page.locator("dialog")).to_contain_text("За раунд")
        assert page.locator("dialog .scroll").evaluate("(table) => table.scrollWidth <= table.clientWidth")


@both_screens
def test_seasons_with_a_dig_that_is_taken_back_a_steal_and_a_lay_off(visit, screen):
    with seated(before_a_dig(make_game("seasons"))) as url:
        page = visit(url, **screen)
        key(page, "pile-0").click(position={"x": 8, "y": 30})
        expect(page.locator("dialog figure")).to_have_text(
            ["Moon 7 (spring)Take", "Sun 8 (spring)Dig, with 1 more", "Planet 3 (spring)"]
        )
        move(page, key(page, "pile-0-1"))
        expect(page.locator("#bar")).to_contain_text("must use Sun 8")
        move(page, key(page, "undo"))
        expect(page.locator(".near .pile .card")).to_have_count(3)
        expect(key(page, "undo")).to_be_disabled()
        select(page, "C8 M8 P8")
        expect(key(page, "play")).to_have_text("Dig for Sun 8 (spring) and play")
        move(page, key(page, "play"))
        select(page, "M5")
        move(page, key(page, "meld-0"))
        select(page, "M7 W@summer")
        expect(page.locator("#bar")).to_contain_text("Keep a card to discard")
        select(page, "W@summer")
        expect(key(page, "play")).to_have_text("Lay off on meld 1")
        move(page, key(page, "play"))
        select(page, "W@summer")
        move(page, key(page, "discard"))
        expect(page.locator("dialog")).to_contain_text("Months tabled+20+25")
        expect(page.locator("dialog")).to_contain_text("You went out")


def test_the_keyboard_a_reload_and_another_language(visit):
    with seated(before_a_call(make_game("dovolno"))) as url:
        page = visit(url)
        for turn in 0, 1:  # the first card has two matches to choose from
            page.locator(f'body:not(.settling) #match[data-turn="{turn}"]').wait_for()
            if not turn:
                page.keyboard.press("ArrowRight")
            expect(page.locator(".table .legal:focus" if turn else "#held .legal:focus")).to_have_count(1)
            page.keyboard.press("Enter")
        page.locator('#match[data-turn="2"]').wait_for()
        before = page.inner_text("#side")
        page.reload()
        assert (turn_of(page), page.inner_text("#side")) == (2, before)
        key(page, "language").select_option("Русский")
        expect(page.locator(".log")).to_contain_text("Вы: с руки Клюква 1")


def test_four_seats_of_seasons_fit_a_laptop_and_a_phone_keeps_the_hand_in_view(visit):
    with seated(played("seasons", 4, 60)) as url:
        page = visit(url, **LAPTOP)
        turn_of(page)
        assert page.locator(".meld").count() > 3 and all(map(is_uncovered, page.locator(".seat").all()))
        page.set_viewport_size(PHONE["viewport"])
        assert fits_the_screen(page) and all(map(is_uncovered, page.locator("#held .card").all()))


def test_seasons_names_a_rivals_own_stock_and_writes_true_minus_signs(visit):
    env = env_at(make_game("seasons"), hands=["C1 M7 P11", "S1 S5"], drawn=True)
    with seated(env, "heuristic") as url:  # summer can only draw, and spring's two cards cost it 5 each
        page = visit(url)
        select(page, "P11")
        move(page, key(page, "discard"))
        expect(page.locator(".log")).to_contain_text("heuristic drew from their own stock")
        expect(page.locator(".near .heading")).to_contain_text("this round −10")
        expect(key(page, "draw")).to_have_text("Draw from your stock")


def test_the_form_on_a_phone_in_russian_remembers_its_choices(visit):
    with served(Lobby()) as url:
        page = visit(url, failures=True, locale="ru", **PHONE)
        press(key(page, "seasons"))
        assert page.evaluate(
            "[...document.querySelectorAll('fieldset')].every((f) => f.scrollWidth <= f.clientWidth)"
        )
        assert key(page, "seasons_in_year").locator("option").all_inner_texts() == ["0", "3", "4"]
        expect(page.locator("label", has=page.locator("[name=leap_year]"))).to_contain_text(
            "366 очков вместо 365"
        )
        key(page, "players").select_option("3")
        key(page, "seat").select_option("3")
        key(page, "opponent-1").select_option("Эксперт")
        page.check("[name=leap_year]")
        page.fill("[name=target_score]", "100")
        page.reload()
        assert [key(page, name).input_value() for name in ("players", "seat", "opponent-1")] == [
            "3",
            "3",
            "Эксперт",
        ]
        press(key(page, "start"))
        expect(page.locator("#problem")).to_contain_text("В високосный год")
        press(key(page, "reset"))
        expect(page.locator("#problem")).to_be_hidden()
        expect(page.locator("[name=target_score]")).to_have_value("")


def test_house_rules_are_chosen_in_the_form_and_shown_in_the_match(visit):
    with served(Lobby(seed=0)) as url:
        page = visit(url, failures=True)
        key(page, "koikoi").click()
        key(page, "style").select_option("Nintendo")
        page.click(".house summary")
        expect(page.locator("[name=penalty]")).to_have_value("2")
        expect(page.locator(".house")).to_contain_text("multiplied by this if a rival played on")
        page.fill("[name=doubling_from]", "")
        for month in range(1, 8):
            key(page, f"month-{month}").click()
        key(page, "start").click()
        expect(page.locator("#problem")).to_contain_text("cannot be dealt from these months")
        page.fill("[name=hand_size]", "3")
        key(page, "start").click()
        shown = page.locator(".house-rules")
        expect(shown).to_contain_text("8, 9, 10, 11, 12")
        expect(shown).to_contain_text("Multiplier if a rival continued2")
        expect(shown).not_to_contain_text("Double")
        expect(page.locator("#held .card")).to_have_count(3)


def test_a_match_outlasts_a_failed_request_and_a_new_match_and_is_listed(visit, tmp_path):
    with served(Lobby(seed=0, start=before_a_call, folder=tmp_path)) as url:
        page = visit(url, failures=True)
        deal(page)
        play_card(page, key(page, "card-28"))
        address = page.url
        page.route("**/api/matches/*", lambda route: route.abort(), times=1)
        page.reload()
        expect(page.locator(".notice")).to_contain_text("The server does not answer")
        assert page.url == address
        key(page, "retry").click()
        key(page, "new").click()
        expect(page.locator(".saved li")).to_contain_text(["You: 0 · Medium: 0"])
        page.get_by_role("link", name="Go on").click()
        expect(page.locator(".near .chips")).to_contain_text("Harvest 1/2")
        key(page, "new").click()
        page.on("dialog", lambda question: question.accept())
        page.get_by_role("button", name="Delete").click()
        expect(page.locator(".saved")).to_contain_text("None yet")
        assert not list(tmp_path.glob("*.match"))


def test_a_record_that_cannot_be_fetched_says_so(visit):
    with seated(played("prigorok")) as url:
        page = visit(url, failures=True)
        page.route("**/record", lambda route: route.abort())
        key(page, "save").click()
        expect(page.locator("#problem")).to_contain_text("The server does not answer")


@pytest.mark.parametrize(
    ("control", "route", "words"),
    [("hint", "hint?*", "Playing every move out"), ("card-28", "moves", "thinking")],
)
def test_a_wait_is_shown(visit, control, route, words):
    with seated(before_a_call(make_game("dovolno"))) as url:
        page, held = visit(url), []
        page.route(f"**/{route}", lambda asked: held.append(asked))
        key(page, control).click()
        expect(page.locator("#match .wait")).to_contain_text(words)
        expect(page.locator("#waiting")).to_be_visible()
        assert bool(page.locator(".legal, .seat.moving").count()) == (control == "hint")
        held[0].continue_()
        expect(page.locator("#match .wait")).to_have_count(0)


def test_a_hint_of_seasons_shows_first_figures_and_then_refines_them(visit):
    with seated(played("seasons", moves=0)) as url:
        page, held = visit(url), []
        page.route("**/hint?*draft=1&*", lambda asked: held.append(asked))
        key(page, "hint").click()
        expect(page.locator("section.hint")).to_contain_text("First figures")
        expect(page.locator(".hint .valued .reason").first).to_be_visible()
        rough = page.locator(".hint .basis").text_content()
        held[0].continue_()
        expect(page.locator(".advice .tag.best")).to_be_visible()
        expect(page.locator("section.hint")).not_to_contain_text("First figures")
        assert page.locator(".hint .basis").text_content() != rough
