"""The page, in Chromium. Any console error, or request to another address, fails a test."""

import pytest

from playing import started, transcript
from sunwise.agents import load_agent
from sunwise.app.table.lobby import Lobby
from sunwise.app.table.replays import Shelf
from sunwise.envs.records import read_records
from sunwise.envs.seasons.cards import parse_card
from sunwise.envs.seasons.positions import env_at
from sunwise.evaluation.calls.values import default_policy
from table.serving import CHROMIUM, before_a_call, before_a_dig, chromium, served

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs `chromium` on the PATH")
expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)

PHONE = {"viewport": {"width": 375, "height": 720}, "locale": "ru"}
LAPTOP = {"viewport": {"width": 1280, "height": 720}}
STARTS = {"dovolno": before_a_call, "seasons": before_a_dig}


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="module")
def address():
    def start(game):
        return (
            STARTS[game.name](game)
            if game.name in STARTS
            else started(game.name, players=game.players, rounds=1)
        )

    lobby = Lobby(seed=0, start=start)
    lobby.warm_up()  # or on a cold cache a click would wait for the compiler
    with served(lobby) as url:
        yield url


@pytest.fixture
def visit(browser):
    faults, contexts = [], []

    def is_fault(message, refusals):
        return message.type == "error" and not (refusals and "status of 422" in message.text)

    def open_page(url, pace="instant", refusals=False, **settings):
        contexts.append(browser.new_context(**{"locale": "en", "reduced_motion": "reduce"} | settings))
        contexts[-1].add_init_script(f"if (location.port) localStorage.pace = '{pace}'")
        contexts[-1].on(
            "console", lambda message: is_fault(message, refusals) and faults.append(message.text)
        )
        contexts[-1].on("weberror", lambda error: faults.append(error.error))
        contexts[-1].on(
            "request", lambda sent: sent.url.removeprefix("blob:").startswith(url) or faults.append(sent.url)
        )
        page = contexts[-1].new_page()
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


def key(page, name):
    return page.locator(f'[data-key="{name}"]')


def deal(page, game, players=2):
    key(page, game).click()
    key(page, "players").select_option(str(players))
    for rival in range(players - 1):
        key(page, f"opponent-{rival}").select_option(
            key(page, "opponent-0").get_by_text("heuristic").inner_text()
        )
    page.fill("[name=rounds]", "1")
    key(page, "start").click()
    key(page, "hint").wait_for()


def move(page, act):
    """Makes a move, and waits for the next or for the scorepad."""
    turn = int(page.get_attribute("#match", "data-turn"))
    act()
    page.locator(f'#match[data-turn="{turn + 1}"], dialog[open]').first.wait_for()


def play_out(page):
    while not page.is_visible("dialog"):
        move(page, page.locator("#board .legal, [data-key=stop]").first.click)


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def is_uncovered(locator):
    """Whether the element's top and bottom are on the screen, with nothing over them."""
    return locator.evaluate(
        """(element) => {
          const { left, top, bottom } = element.getBoundingClientRect();
          return [top + 5, bottom - 5].every((y) => element.contains(document.elementFromPoint(left + 5, y)));
        }"""
    )


def played(game, players, moves):
    env = started(game, players=players, rounds=1)
    bot = load_agent("heuristic", env)
    for _ in range(moves):
        env.step(bot.act(env.view()))
    return env


def test_dovolno_through_a_call_to_a_saved_record(visit, address, tmp_path):
    page = visit(address)
    deal(page, "dovolno")
    expect(page.locator(".trump-month")).to_contain_text("January")
    move(page, key(page, "card-28").click)
    expect(page.locator(".near .chips")).to_contain_text("Harvest 1/2")
    expect(page.locator(".near h2")).to_contain_text("combinations worth 0")
    move(page, key(page, "card-12").click)
    expect(page.locator("#bar")).to_contain_text("Stop and score 5")
    key(page, "hint").click()
    expect(page.locator(".values")).to_contain_text("+5.0")
    move(page, key(page, "continue").click)
    expect(page.locator(".log")).to_contain_text("You played on: «Продолжаем»")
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


@pytest.mark.parametrize(("game", "players"), [("prigorok", 7), ("koikoi", 2)])
def test_a_round_on_a_phone_in_russian(visit, address, game, players):
    page = visit(address, **PHONE)
    deal(page, game, players)
    assert fits_the_screen(page)
    play_out(page)
    expect(page.locator("dialog")).to_contain_text("За раунд")
    assert fits_the_screen(page)


def test_seasons_with_a_dig_a_steal_and_a_lay_off(visit, address):
    def select(*names):
        for name in names:
            key(page, f"hand-{parse_card(name, 0)}-0").click()

    page = visit(address)
    deal(page, "seasons")
    page.get_by_label("Planet 3 (spring)").click(position={"x": 8, "y": 20})
    expect(page.locator("#problem")).to_contain_text("dig only for a card that you play at once")
    move(page, lambda: key(page, "pile-0-1").click(position={"x": 8, "y": 20}))
    expect(page.locator("#bar")).to_contain_text("must use Sun 8")
    key(page, "hint").click()
    expect(page.locator(".hint")).to_contain_text("Meld")
    select("C8", "M8", "P8")
    move(page, page.locator("#bar .meld").click)
    select("M5")
    move(page, page.locator("button.meld.target").click)
    expect(page.locator(".log")).to_contain_text("You stole Wild (summer)")
    select("M7", "W@summer")
    expect(page.locator("#bar")).to_contain_text("Keep a card to discard")
    select("W@summer")
    move(page, page.locator("#bar .lay").click)
    select("W@summer")
    move(page, page.locator("#bar .discard").click)
    expect(page.locator("dialog")).to_contain_text("Months tabled+20+25")


def test_the_keyboard_a_reload_and_a_second_tab(visit, address):
    page = visit(address)
    deal(page, "dovolno")
    page.keyboard.press("ArrowRight")
    move(page, lambda: page.keyboard.press("Enter"))
    expect(page.locator(".table .legal:focus")).to_have_count(1)  # that card has two matches
    move(page, lambda: page.keyboard.press("Enter"))
    before = page.inner_text("#side")
    other = page.context.new_page()
    other.goto(address)
    deal(other, "prigorok")
    page.reload()
    key(page, "hint").wait_for()
    assert page.inner_text("#side") == before
    key(page, "language").select_option("Русский")
    expect(page.locator(".log")).to_contain_text("Вы: с руки Клюква 1")


def test_a_rivals_move_waits_to_be_seen(visit, address):
    page = visit(address, pace="slow")
    deal(page, "dovolno")
    key(page, "card-28").click()
    page.locator("#bar", has_text="played").filter(has_not_text="You").wait_for()
    expect(page.locator(".spot [data-card]")).to_have_count(1)
    assert not page.locator("#board .legal").count()


def test_a_replay_steps_and_keeps_names_as_text(visit):
    env, name = started("dovolno"), "<img src=x>"
    transcript(env)
    with served(Shelf([env.record([name, "rival"])], default_policy, 0, None)) as url:
        page = visit(url)
        expect(page.locator(".near .name")).to_contain_text(name)
        key(page, "forward").click()
        expect(page.locator("#match")).to_have_attribute("data-step", "1")
        expect(page.locator(".hint")).to_contain_text("prefers")
        assert not page.locator(".hand.closed").count()
        key(page, "seat").select_option(index=1)
        expect(page.locator(".hand.closed")).to_have_count(1)
        key(page, "seat").press("ArrowRight")
        expect(page.locator("#match")).to_have_attribute("data-step", "2")
        assert "seat=0" in page.url
        key(page, "next_round").click()
        expect(page.locator("h1")).to_contain_text("round 2 of 2")
        page.keyboard.press("End")
        expect(page.locator("#bar")).to_contain_text("Won by")
        assert not page.locator("img[src=x]").count()
        page.close()


@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_replay_opens_at_a_move_with_no_card_hidden(visit, screen):
    env = played("prigorok", 2, 16)
    with served(Shelf([env.record()], default_policy, 0, None, 16)) as url:
        page = visit(url, **screen)
        expect(page.locator("#match")).to_have_attribute("data-step", "15")
        cards = page.locator(".captures .card, .near .hand .card").all()
        assert len(cards) > 20 and all(map(is_uncovered, cards))
        assert page.locator("#bar").evaluate("(bar) => bar.scrollWidth <= bar.clientWidth")
        page.close()


def test_four_seats_of_seasons_fit_a_laptop_and_a_phone_keeps_the_hand_in_view(visit):
    with served(Lobby(seed=0, start=lambda game: played("seasons", 4, 60))) as url:
        page = visit(url, **LAPTOP)
        deal(page, "seasons", 4)
        assert page.locator(".meld").count() > 3
        assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
        page.set_viewport_size(PHONE["viewport"])
        page.evaluate("scrollTo(0, 0); new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        assert is_uncovered(page.locator(".pile").first)
        assert all(map(is_uncovered, page.locator("[data-key^=hand-]").all()))
        page.close()


def test_seasons_names_a_rivals_own_stock_and_writes_true_minus_signs(visit):
    def start(game):  # summer can only draw, and spring's two cards cost it 5 each
        return env_at(game, hands=["C1 M7 P11", "S1 S5"], drawn=True)

    with served(Lobby(seed=0, start=start)) as url:
        page = visit(url)
        deal(page, "seasons")
        key(page, f"hand-{parse_card('P11', 0)}-0").click()
        move(page, page.locator("#bar .discard").click)
        expect(page.locator(".log")).to_contain_text("heuristic drew from their own stock")
        expect(page.locator(".near h2")).to_contain_text("this round −10")
        page.close()


def test_the_form_on_a_phone_in_russian(visit, address):
    page = visit(address, refusals=True, **PHONE)
    key(page, "seasons").click()
    assert page.evaluate(
        "[...document.querySelectorAll('fieldset')].every((f) => f.scrollWidth <= f.clientWidth)"
    )
    assert key(page, "seasons_in_year").locator("option").all_inner_texts() == ["0", "3", "4"]
    page.check("[name=leap_year]")
    page.fill("[name=target_score]", "100")
    key(page, "start").click()
    expect(page.locator("#problem")).to_contain_text("В високосный год")
    key(page, "koikoi").click()
    expect(page.locator("#problem")).to_be_hidden()


def test_a_call_on_a_phone_takes_two_rows(visit, address):
    page = visit(address, **PHONE)
    deal(page, "dovolno")
    for card in "card-28", "card-12":
        move(page, key(page, card).click)
    hint, stop, more = (key(page, name).bounding_box()["y"] for name in ("hint", "stop", "continue"))
    assert hint < stop == more


def test_house_rules_are_chosen_in_the_form_and_shown_in_the_match(visit):
    with served(Lobby(seed=0)) as url:
        page = visit(url, refusals=True)
        key(page, "koikoi").click()
        key(page, "style").select_option("Nintendo")
        page.click(".house summary")
        expect(page.locator("[name=penalty]")).to_have_value("2")
        page.fill("[name=doubling_from]", "")
        for month in range(1, 8):
            key(page, f"month-{month}").click()
        key(page, "start").click()
        expect(page.locator("#problem")).to_contain_text("cannot be dealt from these months")
        page.fill("[name=hand_size]", "3")
        key(page, "start").click()
        shown = page.locator(".house-rules")
        expect(shown).to_contain_text("8, 9, 10, 11, 12")
        expect(shown).to_contain_text("Multiplier if a rival played on2")
        expect(shown).not_to_contain_text("Double")
        expect(page.locator(".near .hand .card")).to_have_count(3)
