"""Seeded properties of the parsers: any input gives a value or an InputError, and no position is misread."""

import json
import random

import pytest
import yaml

from places import FIXTURES
from playing import random_steps, started
from sunwise.agents import load_agent
from sunwise.configs import DECKS
from sunwise.configs.errors import InputError
from sunwise.envs import make_game
from sunwise.envs.compile.bits import members
from sunwise.envs.positions import typed_view
from sunwise.envs.records import read_records
from sunwise.envs.seasons.cards import card_names, listed, parse_cards
from sunwise.envs.seasons.view import read_meld, read_pile
from sunwise.training import load_config

SCRAPS = [
    *" \t\n,;:-–@#[]{}\"'“”*&!|>%=.\\/\x00\ufeff\u00a0²",
    *[
        "C7",
        "W",
        "С5",
        "@winter",
        "none",
        "null",
        "...",
        "Hive",
        "1e999",
        "-1",
        "0",
        "9" * 5000,
        "nan",
        "true",
    ],
    *[
        "\\ud800",
        '"\\ud800"',
        '"\\U99999999"',
        "[[1]]",
        "{a: 1}",
        "!!set",
        "&a",
        "*a",
        "---\n",
        "? ",
        "rival3: ",
    ],
]
VALUES = [
    None,
    True,
    -1,
    0,
    7,
    10**30,
    1.5,
    "",
    " ",
    "x",
    "C7",
    ";",
    [],
    [None],
    [[]],
    [1, 2],
    ["C7", 3],
    {},
    {"a": 1},
]


def mangled(text, chance):
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(text) + 1)
        text = text[:at] + chance.choice(["", *SCRAPS]) + text[at + chance.choice([0, 0, 1, 5]) :]
    return text


def replaced(data, chance):
    """With one value, at any depth, of another kind."""
    if not isinstance(data, dict | list) or not data or chance.random() < 0.1:
        return chance.choice(VALUES)
    key = chance.choice(list(data) if isinstance(data, dict) else range(len(data)))
    return (
        (data | {key: replaced(data[key], chance)})
        if isinstance(data, dict)
        else [*data[:key], replaced(data[key], chance), *data[key + 1 :]]
    )


def outcomes(read, inputs):
    """Which of the two allowed ends came about. Any other exception fails the test."""
    ends = set()
    for each in inputs:
        try:
            read(each)
            ends.add("value")
        except InputError as error:
            assert str(error).encode()  # it can be printed
            ends.add("error")
    return ends


def files(text, path, count, load, dump):
    chance = random.Random(0)
    for number in range(count):
        changed = mangled(text, chance) if number % 2 else dump(replaced(load(text), chance))
        path.write_text(changed, "utf-8")
        yield path


POSITIONS = {
    "dovolno": (FIXTURES / "position-1.yaml").read_text("utf-8"),
    "prigorok": (FIXTURES / "position-2.yaml").read_text("utf-8"),
    "seasons": (FIXTURES / "position-2-seasons.yaml").read_text("utf-8"),
}


@pytest.mark.slow
@pytest.mark.parametrize("game", POSITIONS)
def test_any_position_gives_a_view_or_an_input_error(game, tmp_path):
    inputs = files(POSITIONS[game], tmp_path / "p.yaml", 600, yaml.safe_load, yaml.safe_dump)
    assert outcomes(lambda path: typed_view(game, path), inputs) == {"value", "error"}


def test_any_list_of_cards_gives_cards_or_an_input_error():
    chance = random.Random(0)
    inputs = [*VALUES, *(mangled("C7 M12@winter, W HB", chance) for _ in range(1000))]
    assert outcomes(lambda cards: parse_cards(cards, 0), inputs) == {"value", "error"}


def test_any_agents_name_gives_an_agent_or_an_input_error(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    chance, game = random.Random(0), make_game("dovolno")
    names = (
        "search,samples=4,policy=greedy",
        "ppo,version=1,temperature=0.5,calls=threshold-3",
        "exec:sh x,timeout=2",
    )
    inputs = (mangled(chance.choice(names), chance) for _ in range(1000))
    assert outcomes(lambda name: load_agent(name, game), inputs) == {"value", "error"}


@pytest.mark.slow
@pytest.mark.parametrize("line", range(len((FIXTURES / "records-1.jsonl").read_text("utf-8").splitlines())))
def test_any_record_gives_a_match_or_an_input_error(line, tmp_path):
    text = (FIXTURES / "records-1.jsonl").read_text("utf-8").splitlines()[line]
    inputs = files(text, tmp_path / "r.jsonl", 300, json.loads, json.dumps)
    assert outcomes(lambda path: list(read_records(path)), inputs) == {"value", "error"}


@pytest.mark.slow
def test_any_config_gives_a_config_or_an_input_error(tmp_path):
    text = load_config("dovolno-ppo", {"evaluation.baselines": "random"}).to_yaml()
    inputs = files(text, tmp_path / "c.yaml", 200, yaml.safe_load, yaml.safe_dump)
    assert outcomes(load_config, inputs) == {"value", "error"}


@pytest.mark.slow
@pytest.mark.parametrize(("game", "deck"), [("koikoi", "hanafuda"), ("seasons", "seasons")])
def test_any_deck_gives_a_game_or_an_input_error(game, deck, tmp_path):
    text = (DECKS / f"{deck}.yaml").read_text("utf-8")
    inputs = files(text, tmp_path / "d.yaml", 40, yaml.safe_load, yaml.safe_dump)
    assert outcomes(lambda path: make_game(game, deck=path), inputs) == {"value", "error"}


def in_turn(view):
    return [(view.seat + place) % view.players for place in range(view.players)]


def fishing_position(view):
    """The keys of a position file, which are all that must survive printing and reading."""
    record, seats = view.record, in_turn(view)

    def names(cards):
        return [view.game.deck.cards[card].name for card in members(cards)]

    whose = ["captures", "rival", *(f"rival{number}" for number in range(2, 7))]
    position = {"hand": names(record["hands"][view.seat]), "table": names(record["table"])}
    position |= {key: names(record["captures"][seat]) for key, seat in zip(whose, seats, strict=False)}
    position |= {"round": view.round, "totals": [view.scores[seat] for seat in seats]}
    position["phase"] = "call" if view.phase == "reaping" else view.phase
    position["dealer"] = ["you", *whose[1:]][seats.index(view.dealer)]
    if view.phase == "take":
        position["pending"] = names(1 << int(record["pending"]))
    if view.game.rules["has_calls"][0]:
        position["continued"] = [view.continued[seat] for seat in seats]
    return position


def seasons_position(view):
    record, rules, seats = view.record, view.game.rules[0], in_turn(view)
    backs = [view.game.backs[seat] for seat in seats]
    melds = [read_meld(record, rules, index) for index in range(record["melds"])]
    position = {
        "rules": {"seasons": [("spring", "summer", "autumn", "winter")[back] for back in backs]},
        "phase": "draw" if view.phase == "drawing" else "play",
        "hand": card_names(listed(record["hands"][view.seat]), backs[0]).split(),
        "piles": "; ".join(card_names(read_pile(record, back), back) or "none" for back in backs),
        "holds": [int(record["held"][seat].sum()) for seat in seats[1:]],
        "known": "; ".join(card_names(listed(record["known"][seat])) or "none" for seat in seats[1:]),
    }
    for key, seat in zip(("melds", "rival", "rival2", "rival3"), seats, strict=False):
        own = (meld for meld, owner in zip(melds, record["meld_owner"], strict=False) if owner == seat)
        position[key] = "; ".join(("run " if meld.suit else "set ") + card_names(meld.cards) for meld in own)
    return position


def as_typed(position, chance):
    """The file's bytes, in one of the ways that people write and save it."""
    lines = []
    for key, value in position.items():
        if isinstance(value, list) and value:
            words = list(map(str, value))
            styles = [
                " " + ", ".join(words),
                " " + "; ".join(words) + ";",
                f" [{', '.join(words)}]",
                f" “{', '.join(words)}”",
            ]
            styles += [lead + lead.join(words) for lead in ("\n  ", "\n- ")]
            lines.append(f"{key}:{chance.choice(styles)}")
        else:
            closing = ";" * (key == "piles" and chance.random() < 0.5)
            lines.append(f"{key.title()}:\t{'none' if value in ([], '') else value}{closing}")
    chance.shuffle(lines)
    text = chance.choice(["{}", "```yaml\n{}\n```", "# Моя партия\n\n{}  \n"]).format("\n".join(lines))
    return text.replace("\n", chance.choice(["\n", "\r\n"])).encode(
        chance.choice(["utf-8", "utf-8-sig", "utf-16"])
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "players"),
    [
        ("dovolno", 2),
        ("dovolno", 3),
        ("prigorok", 2),
        ("prigorok", 7),
        ("koikoi", 2),
        ("seasons", 2),
        ("seasons", 4),
    ],
)
def test_a_position_that_is_printed_and_read_back_is_the_same(game, players, tmp_path):
    chance, checked = random.Random(players), 0
    printed = seasons_position if game == "seasons" else fishing_position
    for seed in range(2):
        env = started(game, seed, players=players, rounds=12)
        for _ in random_steps(env, seed, 90):
            view = env.view()
            if game == "seasons" and (view.round > 1 or view.phase not in ("drawing", "acting")):
                continue
            (path := tmp_path / "typed.yaml").write_bytes(as_typed(position := printed(view), chance))
            assert printed(typed_view(game, path)) == position
            checked += 1
    assert checked > 40


HAND = {"phase": "play", "hand": "C4 C5 C6 C7 M7 P7 W S1 S2 M11", "piles": "S8 C2; P9"}


@pytest.mark.parametrize(
    "change",
    [
        {"piles": "S8 C2; P9;"},
        {"piles": "S8 C2;\nP9;\n"},
        {"piles": ["S8", "C2; P9"]},
        {"piles": [["S8", "C2"], ["P9"]]},
        {"hand": "“C4 C5 C6 C7; M7 P7 W; S1 S2 M11”"},
    ],
)
def test_stray_marks_change_no_position_of_seasons(change):
    assert typed_view("seasons", HAND | change) == typed_view("seasons", HAND)


def test_a_list_of_single_cards_is_one_meld_and_a_line_is_a_meld(tmp_path):
    one = typed_view("seasons", HAND | {"melds": "P3 P4 W P6"})
    assert typed_view("seasons", HAND | {"melds": ["P3", "P4", "W", "P6"]}) == one
    (path := tmp_path / "p.yaml").write_text("phase: draw\nhand: C1\nmelds:\n  P1 P2 P3 P4\n  P5 P6 P7 P8\n")
    assert typed_view("seasons", path).record["melds"] == 2


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"hand": "C4 - C7 M7"}, "a range is not read"),
        ({"hand": "C4–C7 M7"}, "a range is not read"),
        ({"hand": "C4 none C7"}, "unknown card 'none'"),
        ({"hand": "С5 C6"}, "Cyrillic"),
        ({"piles": ["S8", "C2", "P9"]}, "each of the 2 seats"),
        ({"piles": "S8 C2;; P9"}, "each of the 2 seats"),
        ({"piles": "S8\nC2; P9"}, "each of the 2 seats"),
        ({"round": 2, "totals": "1,000"}, "has a comma"),
    ],
)
def test_what_could_be_read_in_two_ways_is_refused(change, cause):
    with pytest.raises(InputError, match=cause):
        typed_view("seasons", HAND | change)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "My game on Friday\nhand: Bee\ntable: Hive",
            "line 1: 'My game on Friday' is not a `key: value` line",
        ),
        ("round:1\nhand: Bee", "line 1: write `round: `"),
        ("hand: Bee\nround:1\ntable: Hive", "line 2: write `round: `"),
        ("hand: Bee\nround = 1", "line 2: write `round: `"),
        ("rules:\n\tpenalty: 2", "line 2: it is indented with a tab"),
        ("hand: Bee Hive\ntable: Fox", "is a comma missing after Bee"),
        ('hand: "Bee\ntable: Fox', "a quote or a bracket is not closed"),
    ],
)
def test_a_slip_of_typing_is_named(text, cause, tmp_path):
    (path := tmp_path / "p.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        typed_view("dovolno", path)


@pytest.mark.parametrize(("name", "encoding"), [("José", "cp1252"), ("Борис", "cp866"), ("Аня", "cp1251")])
def test_a_record_in_an_old_code_page_is_refused_with_its_line(name, encoding, tmp_path):
    line = json.loads((FIXTURES / "records-1.jsonl").read_text("utf-8").splitlines()[0])
    line["names"] = [name] * len(line["names"])
    (path := tmp_path / "r.jsonl").write_text(json.dumps(line, ensure_ascii=False), encoding)
    with pytest.raises(InputError, match="line 1 is not text in UTF-8; save the file as UTF-8"):
        next(read_records(path))


@pytest.mark.parametrize("encoding", ["cp1251", "cp866"])
def test_a_deck_keeps_its_russian_names_in_an_old_code_page(encoding, tmp_path):
    text = (DECKS / "colours-of-the-year.yaml").read_text("utf-8")
    (path := tmp_path / "deck.yaml").write_bytes(text.encode(encoding, "ignore"))
    assert make_game("dovolno", deck=path).deck.cards == make_game("dovolno").deck.cards
