"""Configs as people type and save them."""

import random
import subprocess
import sys
from pathlib import Path

import pytest

from sunwise.configs import DECKS, presets
from sunwise.configs.errors import InputError, unknown
from sunwise.configs.io.yaml_files import parse_assignments, read_yaml
from sunwise.envs import make_game
from sunwise.envs.fishing.positions import Position
from sunwise.training import load_config

CLEAN = "game: dovolno\nsteps: 1000000\nrules:\n  doubling: true\nppo:\n  learning_rate: 0.0003\n"


def loaded(tmp_path, content):
    path = tmp_path / "моя папка" / "опыт 1.yaml"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return load_config(path)


@pytest.mark.parametrize("preset", presets())
def test_a_resolved_preset_reads_back_the_same(preset, tmp_path):
    config = load_config(preset)
    assert loaded(tmp_path, config.to_yaml()) == config


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("dovolno", "«Довольно!»").encode("cp1251"),
        "\n\n" + CLEAN.replace("\n", " \t\n\n"),
        CLEAN.replace("1000000", "1_000_000").replace("0.0003", "3e-4"),
        CLEAN.replace("1000000", "'1e6'").replace("0.0003", '" 0.0003"').replace("true", "Yes"),
        CLEAN.replace("1000000", "01000000"),
        CLEAN.upper(),
        CLEAN.replace("ppo:\n  ", "ppo.").replace("rules:\n  ", "Rules."),
        CLEAN + "league:\nopponents:\nFormat: 1.0",
    ],
)
def test_other_ways_of_saving_read_the_same(tmp_path, content):
    config = loaded(tmp_path, content)
    assert config == loaded(tmp_path, CLEAN)
    assert (config.steps, config.ppo.learning_rate, config.rules["doubling"]) == (10**6, [0.0003], True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "sead: 1", "unknown key 'sead'; did you mean 'seed'"),
        (CLEAN + "  gama: 1", "ppo: unknown key 'gama'; did you mean 'gamma'"),
        (CLEAN + "steps: 5", "line 7: the key 'steps' is repeated"),
        (CLEAN + "Steps: 5", "'steps' is repeated"),
        (CLEAN + "  gamma: 1.5", "ppo.gamma: should be less than or equal to 1"),
        (CLEAN + "  gamma: 0,5", "ppo.gamma: '0,5' has a comma"),
        (CLEAN.replace("0.0003", "[0,001]"), "ppo.learning_rate.#1: '0,001' has a comma"),
        (CLEAN.replace("0.0003", "[1,5e-3]"), "write 1.5e-3 for one, or 1.0,5e-3 for two"),
        (CLEAN.replace("0.0003", "1,5e-3"), "'1,5e-3' has a comma"),
        (CLEAN.replace("0.0003", "4e-3, 0"), "in brackets: [4e-3, 0]"),
        (CLEAN + "players: 2,3", "players: write a list in brackets: [2,3]"),
        (CLEAN + "evaluation:\n  baselines: greedy, random", "in brackets: [greedy, random]"),
        (CLEAN + "ppo.learning_rate: 1", "'ppo.learning_rate' is repeated"),
        (CLEAN + "ppo.gama: 1", "did you mean 'gamma'"),
        (CLEAN + "steps.most: 1", "steps is a single value"),
        (CLEAN + "Format: 2", "format 2"),
        (CLEAN + "format: 2.0", "format 2.0"),
        (CLEAN + "opponents: {current: 0,5}", "line 7: current: '0,5' has a comma"),
        (CLEAN + "  gamma: nan", "ppo.gamma"),
        (CLEAN + "seed: 1.5", "seed"),
        (CLEAN + "players: 5", "players: should be 2 to 3"),
        (CLEAN + "reward: win", "ppo.horizon: match"),
        (CLEAN + "opponents: {curent: 1}", "did you mean 'current'"),
        (CLEAN + "opponents: {greedy: 0}", "share above 0"),
        (CLEAN + "start_from: greedy", "trained agent"),
        (CLEAN + "format: 2\nnovelty: 1", "format 2"),
        (CLEAN.replace("doubling", "dubling"), "did you mean 'doubling'"),
        (CLEAN.replace("  doubling", "\tdoubling"), "line 4"),
        ("steps: 5", "game: this key is required"),
        ("", "key: value"),
        (b"\x00\x98\xff", "not text"),
    ],
)
def test_mistakes_name_the_file_and_the_cause(tmp_path, content, message):
    with pytest.raises(InputError) as caught:
        loaded(tmp_path, content)
    assert "опыт 1.yaml" in str(caught.value)
    assert message in str(caught.value)


def test_a_deck_is_found_beside_its_config(tmp_path):
    (tmp_path / "моя папка").mkdir()
    deck = tmp_path / "моя папка" / "колода.yaml"
    deck.write_bytes((DECKS / "colours-of-the-year.yaml").read_bytes())
    assert Path(loaded(tmp_path, "game: prigorok\nrules: {deck: колода.yaml}").rules["deck"]).samefile(deck)


def test_an_empty_section_counts_as_left_out(tmp_path):
    assert loaded(tmp_path, "game: koikoi\nrules:\nppo:\n") == loaded(tmp_path, "game: koikoi")


@pytest.mark.parametrize(
    ("typed", "read"),
    [("[1, 5e-3]", [1, 0.005]), ("[1.0,5e-3]", [1, 0.005]), ("[1e-3,0]", [0.001, 0]), ("[0,0.5]", [0, 0.5])],
)
def test_commas_that_cannot_be_decimal_part_a_list(typed, read):
    words = [f"ppo.entropy={typed}", "players=[2,3]", "evaluation.baselines=search,samples=4"]
    config = load_config("dovolno-quick", parse_assignments(words, "--set"))
    assert (config.ppo.entropy, config.players) == (read, [2, 3])
    assert config.evaluation.baselines == ["search,samples=4"]


def test_whole_numbers_in_a_position_need_no_spaces(tmp_path):
    (tmp_path / "call.yaml").write_text("hand: []\ntable: []\ntotals: [0,9]")
    assert Position.parse(read_yaml(tmp_path / "call.yaml"), "call").totals == [0, 9]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("points: 5, group", "points: 7,5, group", r"line \d+: points: '7,5' has a comma"),
        ("format: 2", "Format: 3", "has format 3"),
        ("format: 2", "format: 3.0", "has format 3"),
    ],
)
def test_mistakes_in_a_deck(tmp_path, old, new, message):
    text = (DECKS / "hanafuda.yaml").read_text("utf-8")
    (tmp_path / "deck.yaml").write_text(text.replace(old, new), "utf-8")
    with pytest.raises(InputError, match=message):
        make_game("koikoi", deck=tmp_path / "deck.yaml")


def test_a_newer_format_cannot_be_set():
    with pytest.raises(InputError, match="has format 2"):
        load_config("dovolno-quick", {"format": 2})


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (deck := tmp_path / "hanafuda.yaml").write_bytes((DECKS / "hanafuda.yaml").read_bytes())
    assert Path(loaded(tmp_path, "game: koikoi\nrules: {deck: ~/hanafuda.yaml}").rules["deck"]).samefile(deck)
    with pytest.raises(InputError, match="no config file at ~nobodyx/a"):
        load_config("~nobodyx/a")


def test_a_long_list_of_choices_is_cut_short():
    assert unknown("card", "x", map(str, range(96))).endswith("18, 19 and 76 more")
    assert unknown("card", "x", "ab").endswith("choose from a, b")


def test_overrides_reach_nested_keys_and_leave_the_rest():
    preset, changed = (
        load_config("dovolno-quick"),
        load_config("dovolno-quick", {"PPO.games": "8", "rules.rounds": 3}),
    )
    assert changed.ppo == preset.ppo.model_copy(update={"games": 8})
    assert changed.rules == preset.rules | {"rounds": 3}


@pytest.mark.slow
def test_mangled_configs_load_or_raise_an_input_error(tmp_path):
    chance, text, refused = random.Random(0), load_config("dovolno-quick").to_yaml(), 0
    for _ in range(300):
        at = chance.randrange(len(text))
        junk = "".join(chance.choices(" \n:,-[]{}&*!|>?'\"#0e.ё", k=chance.randrange(4)))
        try:
            loaded(tmp_path, text[:at] + junk + text[at + chance.randrange(6) :])
        except InputError:
            refused += 1
    assert 150 < refused < 300


ALIASES = "a0: &a0 [x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(15)
)
CAPPED = """
import resource, sys
from pathlib import Path
from sunwise.configs.errors import InputError
from sunwise.configs.io.yaml_files import read_yaml
resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))
try:
    read_yaml(Path(sys.argv[1]))
except InputError as error:
    print(error)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with RLIMIT_AS")
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ALIASES, "values"),
        ("a: &a [*a]", "levels"),
        ("a: " + "[" * 50_000, "levels"),
        ("a: [" + "1, " * 30_000 + "1]", "values"),
        ("#" * 200_000, "larger than"),
    ],
    ids=["aliases", "cycle", "nesting", "values", "size"],
)
def test_files_past_the_limits_are_refused_under_a_memory_cap(tmp_path, content, message):
    (tmp_path / "big.yaml").write_text(content)
    command = [sys.executable, "-c", CAPPED, tmp_path / "big.yaml"]
    assert message in subprocess.run(command, capture_output=True, text=True, timeout=60, check=True).stdout


def test_an_opponent_with_settings_is_given_its_share():
    changes = parse_assignments(["opponents.ppo,temperature=1=0.5"], "--set")
    assert load_config("dovolno-quick", changes).opponents["ppo,temperature=1"] == 0.5
