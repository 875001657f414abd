"""An export in Node plays as Python does, and refuses what Python would."""

import json
import re

import numpy as np
import pytest

from exports import compared
from places import FIXTURES
from sunwise import load_agent, make
from sunwise.app.export.seeds import AGENT, DEALS, key_of
from sunwise.envs.compile.streams import seed_key
from sunwise.envs.records import as_line, read_records
from sunwise.envs.seasons.art.artist import wild_months

pytestmark = pytest.mark.slow
TABLES = [("medium", "dovolno", 3, {"penalty": 2}), ("hard", "koikoi", 2, {}), ("hard", "seasons", 2, {})]
every_table = pytest.mark.parametrize(("agent", "name", "players", "rules"), TABLES)
PINNED = "ppo,version=2", "dovolno"


@pytest.mark.parametrize("seed", [0, 7, 2**32 - 1, 2**32, 2**63 - 1, 2**64 - 1])
def test_a_seed_has_the_key_that_numpy_gives_it(seed):
    signed = np.uint64(seed).view(np.int64)
    assert (key_of(signed, DEALS), key_of(signed, AGENT)) == (
        seed_key(seed, "deals"),
        seed_key(seed, "agent"),
    )


@pytest.mark.parametrize("name", ["koikoi", "seasons"])
def test_every_state_and_decision_is_pythons(exported, name):
    found = compared(
        exported("hard", name), load_agent("hard", make(name), 0), 8, at_random=0.3, churn=20_000
    )
    assert found.equal_matches == 8 and found.free_decisions > 300
    assert len(found.gaps) <= 2 and all(gap < 0.01 for gap in found.gaps)
    assert found.memory[1] - found.memory[0] < 1_000_000  # 20,000 kept matches would take over 100 MB


def test_another_game_would_be_noticed(exported):
    other = load_agent("hard", make("koikoi", starting_points=31), 0)
    assert compared(exported("hard", "koikoi"), other, 1, at_random=0.0).equal_matches == 0


def fields_of(view):
    """Python's view, under the export's names."""
    names = "seat player round over scores legal_actions phase hand hand_sizes"
    if view.game.name == "seasons":
        names += " starter active dug open_meld stock_sizes points known piles"
        own = {
            "meldCards": [meld.cards for meld in view.melds],
            "meldOwners": [meld.owner for meld in view.melds],
        }
        own["meldMonths"] = [[month or 0 for month in wild_months(meld)] for meld in view.melds]
    else:
        names += " dealer trump_month table pending stock_size continued stakes captures"
        own = {
            "linePoints": [
                [made.get(each.name, 0) for each in view.game.combinations] for made in view.combinations
            ]
        }
    return own | {
        re.sub("_(.)", lambda found: found[1].upper(), name): getattr(view, name) for name in names.split()
    }


@every_table
def test_choices_views_histories_and_records_are_pythons(
    exported, node, tmp_path, agent, name, players, rules
):
    env = make(name, players=players, **rules)
    env.reset(seed=7)
    bot, views = load_agent(agent, env, 7), []
    while not env.view().over:
        views.append(fields_of(env.view(env.possible_agents[len(views) % players])))
        env.step(bot.act(env.view()))
    body = """
        const [match, views] = [game.newMatch({ seed: 7 }), []];
        for (; !match.over; match.play(match.choose())) views.push(match.view(views.length % game.players));
        return { views, history: match.history(1), record: match.record(), news: match.news(1) };"""
    found = node(exported(agent, name, players, **rules), body)
    assert found["record"] == json.loads(as_line(env.record()))
    assert [{key: view[key] for key in views[0]} for view in found["views"]] == views
    history = [
        event._asdict() | {"cards": list(event.cards)} for event in env.view(env.possible_agents[1]).history
    ]
    assert found["history"] == history
    assert found["news"] == history[-len(found["news"]) :]
    assert [event["seat"] == 1 for event in found["news"] if event["action"] is not None].count(True) == 1
    (tmp_path / "match.jsonl").write_text(json.dumps(found["record"]))
    assert next(read_records(tmp_path / "match.jsonl")).finished


@every_table
def test_own_cards_are_dealt_and_survive_a_save(exported, node, agent, name, players, rules):
    env = make(name, players=players, **rules)
    env.reset(seed=3)
    deal = env.record().rounds[0].deal
    options = (
        {"decks": deal.cards, "first": 1} if name == "seasons" else {"deals": [deal.cards] * 2, "dealer": 1}
    )
    env.reset(seed=5, options=options)
    body = """
        const match = game.newMatch({ seed: 5, ...given });
        for (let moves = 0; moves < 40 && !match.over; moves++) match.play(match.legalActions().at(-1));
        const copy = game.restore(match.save()), half = copy.record();
        while (!match.over) [match, copy].forEach((each) => each.play(each.choose()));
        return [half, match.record(), copy.record()];"""
    half, whole, copy = node(exported(agent, name, players, **rules), body, options)
    for _ in range(40):
        env.step(env.view().legal_actions[-1])
    assert half == json.loads(as_line(env.record())) and whole == copy and whole["finished"]


def test_a_refusal_names_its_cause_and_changes_nothing(exported, node):
    other = node(exported("hard", "koikoi"), "return [...game.newMatch().save()]")
    body = """
        const [match, cards] = [game.newMatch({ seed: 1 }), [...Array(48).keys()]];
        const [saved, legal] = [match.save(), match.legalActions()];
        const wrong = cards.find((card) => !legal.includes(card));
        const actions = [wrong, -1, 50, 2 ** 32 + legal[0], legal[0] + 0.5, `${legal[0]}`, NaN, undefined,
          null];
        const deals = [[cards.slice(1)], [[...cards, 0]], [cards.with(1, 0)], [cards.with(0, 48)], cards,
          "x", [[]]];
        const flipped = [...saved.keys()].map((at) => saved.with(at, saved[at] ^ 1));
        const saves = [...flipped, saved.slice(0, -1), saved.slice(0, 3), new Uint8Array(), "text", null];
        const found = {
          actions: actions.map((action) => refusal(() => match.play(action))),
          seats: [2, -1, 0.5, "0"].flatMap((seat) => [match.view, match.history].map((read) =>
            refusal(() => read.call(match, seat)))),
          deals: deals.map((deals) => refusal(() => game.newMatch({ deals }))),
          misdeal: [refusal(() => game.newMatch({ deals: [cards] }))],
          options: [{ seed: -1 }, { seed: "7" }, { dealer: 2 }, { decks: [] }, 7].map((options) =>
            refusal(() => game.newMatch(options))),
          saves: saves.map((bytes) => refusal(() => game.restore(bytes))),
          other: [refusal(() => game.restore(Uint8Array.from(given)))],
          same: [match.save().join() === saved.join()],
        };
        while (!match.over) match.play(match.choose());
        found.over = [refusal(() => match.play(0)), refusal(() => match.choose())];
        match.free();
        return { ...found, freed: [refusal(() => match.seat), refusal(() => match.save())] };"""
    assert {what: set(codes) for what, codes in node(exported(*PINNED), body, other).items()} == {
        "actions": {"ILLEGAL_ACTION"},
        "seats": {"OUT_OF_RANGE"},
        "deals": {"WRONG_CARDS"},
        "misdeal": {"MISDEAL"},  # in that order, the table has whole months
        "options": {"OUT_OF_RANGE"},
        "saves": {"DAMAGED"},
        "other": {"OTHER_EXPORT"},
        "same": {True},
        "over": {"OVER"},
        "freed": {"FREED"},
    }


def test_wrong_decks_of_seasons_are_refused(exported, node):
    body = """
        const [spring, summer] = game.newMatch({ seed: 1 }).record().rounds[0].deal.map((deck) =>
          deck.split(" "));
        const foreign = (deck, season) => deck.map((card) => `${card}@${season}`);
        const swapped = [[...spring.slice(0, 12), ...foreign(summer.slice(12), "summer")],
          [...summer.slice(0, 12), ...foreign(spring.slice(12), "spring")]];
        const wrong = [[spring], [spring, summer, []], [spring.slice(1), summer], [[...spring, "W"],
          summer], [spring.with(0, "C1@winter"), summer], [spring.with(0, "X9"), summer], swapped];
        return wrong.map((decks) => refusal(() => game.newMatch({ decks })));"""
    assert node(exported("hard", "seasons"), body) == ["WRONG_CARDS"] * 6 + ["MISDEAL"]


def test_a_save_of_format_1_opens(exported, node):
    """It is the match of seed 11, after each seat has taken its lowest legal action 25 times in all."""
    env = make("dovolno")
    env.reset(seed=11)
    for _ in range(25):
        env.step(env.view().legal_actions[0])
    saved = list((FIXTURES / "export-save-1.bin").read_bytes())
    found = node(exported(*PINNED), "return game.restore(Uint8Array.from(given)).record()", saved)
    assert found == json.loads(as_line(env.record()))


@every_table
def test_cards_and_actions_have_names_and_pictures(exported, node, agent, name, players, rules):
    folder, game = exported(agent, name, players, **rules), make(name, players=players, **rules).game
    body = """
        const names = (language) => Array.from({ length: given }, (_, action) => game.actionName(action,
          language));
        return [names("en"), names("ru"), refusal(() => game.actionName(given)), game.cardPicture(5, "ru"),
          game.backPicture()];"""
    english, russian, refused, *pictures = node(folder, body, game.num_actions)
    assert len(set(english)) == game.num_actions and refused == "OUT_OF_RANGE"
    assert all(re.search("[а-я]", text) for text in russian)
    assert all(
        (folder / "cards" / picture.rpartition("/")[2]).read_text().startswith("<svg") for picture in pictures
    )
