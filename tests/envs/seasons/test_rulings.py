"""A test for each ruling and option, from the set-up to the scorepad."""

import pytest

from seasons_moves import allowed, at, deck, do, names
from sunwise.envs import make, make_game
from sunwise.envs.seasons.scorepad import scorepad

pytestmark = pytest.mark.rules

DEALT = [f"S{number}" for number in range(1, 13)]


def dealt(spring, summer, seed=0, **options):
    """Each seat holds its twelve suns, and has the given cards on top of its stock."""
    tops = {
        season: [name if "@" in name else f"{name}@{season}" for name in [*DEALT, *cards.split()]]
        for season, cards in (("spring", spring), ("summer", summer))
    }
    named = tops["spring"] + tops["summer"]
    decks = [[*top, *deck(season)] for season, top in tops.items()]
    for card in named:
        rest = decks[card.endswith("summer")]
        del rest[len(rest) - 1 - rest[::-1].index(card)]
    env = make("seasons")
    env.reset(seed, {"decks": decks, **options})
    return env.view()


def test_each_seat_draws_twelve_and_turns_one_up():
    view = dealt("C7", "M3")
    assert names(view.hand) == sorted(f"{name}@summer" for name in DEALT)
    assert (view.hand_sizes, view.stock_sizes) == ([12, 12], [42, 42])
    assert list(map(names, view.piles)) == [["C7@spring"], ["M3@summer"]]


def test_foreign_cards_go_to_the_bottom_before_one_is_turned_up():
    view = dealt("C1@summer C2@summer C7", "M3")
    assert (names(view.piles[0]), view.stock_sizes) == (["C7@spring"], [44, 40])
    assert (view.stock_backs[0][0], view.stock_backs[0][-2:]) == ("spring", ["summer", "summer"])


@pytest.mark.parametrize(
    ("spring", "summer", "starters"),
    [
        ("P2", "C3", {0}),
        ("C12", "P1", {1}),
        *((special, "C12", {1}) for special in ("NY", "SB", "HB", "W")),
        ("C5", "M5", {0, 1}),
        ("NY", "W", {0, 1}),
    ],
)
def test_the_lowest_month_starts_special_cards_rank_last_and_ties_go_by_lot(spring, summer, starters):
    assert {dealt(spring, summer, seed).player for seed in range(12)} == starters


def test_the_starter_can_be_fixed():
    assert dealt("C1", "C2", first=1).player == 1


def test_the_seasons_option_gives_out_the_decks():
    env = make("seasons", seasons=["winter", "spring"])
    env.reset(seed=0)
    backs = [{name.partition("@")[2] for name in names(env.view(agent).hand)} for agent in env.agents]
    assert backs == [{"winter"}, {"spring"}]


def test_backs_of_hands_and_of_stock_tops_are_public():
    view = at("C1", "C1 C2 C3@spring", stocks=["...", "C4@spring C5 ..."]).view()
    assert (view.hand_backs[1], view.stock_backs[1][:2]) == ({"spring": 1, "summer": 2}, ["spring", None])


def test_a_card_taken_face_up_stays_known():
    env = at("C1 C2", "C1", piles=["", "M9"], drawn=False)
    assert names(do(env, "take M9@summer; discard C1").known[0]) == ["M9@summer"]
    assert all("M9@summer" in names(env.resampled("player_1", n).view("player_0").hand) for n in range(10))


def test_the_card_just_taken_may_be_discarded_and_goes_by_its_back():
    view = do(at("C1", "C1", piles=["", "M9"], drawn=False), "take M9@summer; discard M9@summer")
    assert (view.player, list(map(names, view.piles))) == (1, [[], ["M9@summer"]])


def test_a_dig_takes_all_above_and_the_first_play_holds_that_very_card():
    hand, pile = "C8 M8 P8 S8 C1 C2 C3 C4", "M1 S8 P11 P12"
    env = at(hand, "C1", piles=["", pile], drawn=False)
    assert not allowed(env, "take P11@summer")
    view = do(env, "take S8@summer")
    assert (view.hand_sizes[0], names(view.piles[1])) == (11, ["M1@summer"])
    for move in ("discard C1", "run C1 C2 C3 C4", "set C8 M8 P8 S8"):
        assert not allowed(env, move)
    do(env, "set C8 M8 P8 S8@summer")
    assert allowed(env, "run C1 C2 C3 C4")


@pytest.mark.parametrize(("dug", "move"), [("M7", "on 0 M7@summer"), ("M5", "steal W@summer M5@summer")])
def test_a_dug_card_may_be_laid_off_or_pay_for_a_steal(dug, move):
    env = at("C1", "C1", piles=["", f"{dug} S12"], areas=[[], ["M3 M4 W M6"]], drawn=False)
    assert f"{dug}@summer" in names(do(env, f"take {dug}@summer; {move}").melds[0].cards)


def test_either_of_two_wilds_can_be_dug():
    for how, left in (("", 2), ("deeper", 0)):
        env = at("C8 M8 P8", "C1", piles=["W S1 W S2", ""], drawn=False)
        assert len(do(env, f"take W@spring {how}").piles[0]) == left


@pytest.mark.parametrize(
    ("move", "legal"),
    [
        ("run C1 C2 C3", False),
        ("run C11 C12 C1 C2", True),
        ("run C1 C2@summer C3 C4@summer", True),
        ("run C1 C2 M3 C4", False),
        ("run C1 C2 C4 C5", False),
        ("run C1 C2 C3 C4 C5 C6 C7 C8 C9 C10 C11 C12 C1@summer", False),
        ("run C1 C2 C3 C4 C5 C6 C7 C8 C9 C10 C11 C12 W", False),
        ("set C2 M2 P2", False),
        ("set C2 C2@summer M2 M2@summer", True),
        ("set C2 M2 P2 S3", False),
        pytest.param("set C2 W W W@summer", True, id="one natural is enough for a set"),
        pytest.param("run W W C2 W@summer", True, id="and for a run"),
        pytest.param("run C3 C4 C5 C6 W C8", True, id="a Wild past the fourth card of one's own run"),
        pytest.param("run C11 C12 W C1", False, id="a Wild is never a Holiday"),
        pytest.param("run NY C1 C2 C3", True, id="a Holiday starts a run"),
        pytest.param("run P4 P5 P6 SV", True, id="a Holiday ends a run"),
        pytest.param("run W HM W C11", True, id="a Holiday beside Wilds"),
        pytest.param("run C3 SB C4 C5 C6 C7", True, id="one Holiday built past and one skipped"),
        pytest.param("run C1 C2 SB C3", False, id="a Holiday outside its gap"),
        pytest.param("run C12 NY NY@summer C1", False, id="a Holiday twice in its gap"),
        pytest.param("run NY C1 C2 C3 C4 C5 C6 C7 C8 C9 C10 C11 C12 NY@summer", False, id="or at both ends"),
        pytest.param("set C1 M1 P1 NY", False, id="a Holiday in a set"),
        pytest.param("run C1 C2 C3 C4 HB", False, id="Happy Birthday in a run"),
        pytest.param("set C2 W W HB", True, id="Wilds count toward Happy Birthday's three"),
        pytest.param("set C2 M2 P2 S2 W HB HB@summer", False, id="five month cards for two"),
        pytest.param("set C2 M2 P2 S2 W W HB HB@summer", True, id="six month cards for two"),
    ],
)
def test_new_melds(move, legal):
    assert allowed(at(move[4:] + " S10", "S10"), move) == legal


def test_wilds_and_special_cards_alone_make_no_meld():
    env = at("W W W@summer W@summer HB HB@summer NY", "S10")
    assert {env.action_name(action).split()[0] for action in env.view().legal_actions} == {"discard"}


def test_the_last_card_must_be_a_discard():
    assert not allowed(at("C1 C2 C3 C4", "S10"), "run C1 C2 C3 C4")
    assert not allowed(at("C5", "S10", areas=[["C1 C2 C3 C4"], []]), "on 0 C5")


@pytest.mark.parametrize(
    ("area", "cards", "legal"),
    [
        (["C4 C5 C6 C7"], "<C3 C8", True),
        (["C4 C5 C6 C7"], "W W C10", True),
        (["C4 C5 C6 C7"], "W <W", False),
        (["C2 M2 P2 S2"], "W", False),
        (["C2 M2 P2 S2"], "W HB", True),
        (["C4 C5 C6 C7"], "<SB", True),
        (["C4 C5 C6 C7"], "<SB <W", True),
        (["C4 C5 C6 C7"], "SV", False),
        (["C3 C4 C5 C6 SV"], "C7", True),
        (["C3 C4 C5 C6 SV"], "SV", False),
        pytest.param(["C4 C5 C6 W"], "C7", False, id="a Wild keeps its month"),
        pytest.param(["C4 C5 C6 W"], "C8", True, id="and is built past"),
        pytest.param(["C2 M2 P2 S2"], "HB", True, id="Happy Birthday on a rival's set"),
        pytest.param(["C2 M2 P2 S2", "C3 M3 P3 HB"], "HB", False, id="on a second set of one area"),
        pytest.param(["C2 M2 P2 S2 HB"], "HB C2", False, id="past the ratio"),
        pytest.param(["C2 M2 P2 S2 HB"], "HB C2 M2", True, id="with the cards that keep the ratio"),
    ],
)
def test_lay_offs_on_a_rival(area, cards, legal):
    assert allowed(at(cards.replace("<", "") + " S10", "S10", areas=[[], area]), f"on 0 {cards}") == legal


def test_each_area_may_have_one_birthday_set():
    hand, meld = "C2 M2 P2 HB S10", "C3 M3 P3 HB@summer"
    assert allowed(at(hand, "S10", areas=[[], [meld]]), "set C2 M2 P2 HB")
    assert not allowed(at(hand, "S10", areas=[[meld], []]), "set C2 M2 P2 HB")


def test_the_owner_scores_what_others_lay_off_and_going_out_earns_nothing():
    view = do(at("P2 S10", "HB", areas=[[], ["C2 M2 P2 S2"]]), "on 0 P2; discard S10")
    assert view.scores == [0, 5 * 5 + 1]


@pytest.mark.parametrize(("rules", "legal"), [({}, False), ({"wild_on_own_melds": True}, True)])
def test_wild_on_own_melds(rules, legal):
    env = at("W C9 S10", "S10", areas=[["C4 C5 C6 C7"], []], rules=rules)
    assert allowed(env, "on 0 W C9") == legal
    assert not allowed(env, "on 0 W")


@pytest.mark.parametrize(("rules", "legal"), [({}, True), ({"steal_own_wild": False}, False)])
def test_steal_own_wild(rules, legal):
    env = at("M5 S10", "S10", areas=[["M3 M4 W M6"], ["C5 P5 S5 W"]], rules=rules)
    assert allowed(env, "steal W@spring M5") == legal
    assert allowed(env, "steal W@summer M5")


def test_any_suit_pays_for_a_wild_in_a_set_but_no_special_card_does():
    env = at("C5 C6 HB W", "S10", areas=[[], ["C5 P5 S5 W"]])
    assert [card for card in ("C5", "C6", "HB", "W") if allowed(env, f"steal W@summer {card}")] == ["C5"]


def test_a_stolen_wild_waits_a_turn_but_its_twin_does_not():
    env = at("M5 C1 C2 C3 W@summer P8 P9 P10 S10 S11", "S10", areas=[[], ["M3 M4 W M6"]])
    do(env, "steal W@summer M5; run C1 C2 C3 W@summer")
    assert not allowed(env, "run P8 P9 P10 W@summer")
    do(env, "discard S10; stock summer; discard S10; stock spring")
    assert allowed(env, "run P8 P9 P10 W@summer")


def test_a_stolen_wild_may_be_discarded_to_go_out():
    view = do(at("M5", "HB", areas=[[], ["M3 M4 W M6"]]), "steal W@summer M5; discard W@summer")
    assert (view.round, view.scores) == (2, [0, 20 + 10 + 2 + 1])


def total(season, runs=(), sets=(), hand="", **rules):
    return sum(scorepad(make_game("seasons", **rules), season, runs, sets, hand).values())


@pytest.mark.parametrize(
    ("run", "points"),
    [
        pytest.param("C6 C7 C8 C9", 20 + 10, id="any season scores"),
        pytest.param("C12 C1 C2 C3", 20 + 10 + 8, id="winter wraps"),
        pytest.param("C7 C8 C9 C10", 20, id="four months across two seasons"),
        pytest.param("C6 SV C7 C8", 15 + 10, id="a Holiday does not count toward a season"),
        pytest.param("C6 SV C7 C8 C9", 20 + 10 + 10, id="nor break one"),
        pytest.param("C3 C4 C5 C6 C7 C8 C9", 35 + 20 + 2, id="seasons share a month"),
        pytest.param("W C1 C2 W", 10 + 10 + 4, id="Wilds count toward a season but are not of it"),
        pytest.param("NY@spring C1@spring C2 C3", 15 + 10 + 8 + 2, id="own season whatever the back"),
        pytest.param("C1 C2 C3 C4 C5 C6 C7 C8 C9 C10 C11", 55 + 20 + 6, id="a month short of a year"),
    ],
)
def test_runs_in_winters_area(run, points):
    assert total("winter", [run]) == points


@pytest.mark.parametrize("low", range(12))
def test_seasons_in_year_wherever_the_year_starts(low):
    year = [" ".join(f"C{(low + step) % 12 + 1}" for step in range(12))]
    assert total("winter", year) == 60 + 8 + 30 + 30
    assert [total("winter", year, seasons_in_year=count) for count in (0, 4)] == [98, 138]


def test_seasons_in_year_leaves_shorter_runs_alone():
    assert total("winter", ["C6 C7 C8 C9"], seasons_in_year=0) == 30


def test_birthday_months_score_in_any_meld_but_not_in_hand():
    # Eleven naturals, of which eight are 8s; a 5 lost for the card in hand.
    sets = ["C8 M8 P8 HB", "C8@spring M8@spring P8@spring S8@spring"]
    assert total("winter", ["S7 S8 S9 S10"], sets, "C8@summer") == 55 + 2 * 8 + 4 - 5 + 1
