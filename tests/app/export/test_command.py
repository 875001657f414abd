"""`sunwise export`: what it refuses, and the C library."""

import ctypes
import platform
import shutil
import subprocess
import sys

import pytest

from places import FIXTURES
from sunwise import load_agent, make
from sunwise.app.cli import main
from sunwise.app.export import engine, linking
from sunwise.app.export.exporting import export
from sunwise.configs.errors import InputError

needs_cc = pytest.mark.skipif(not shutil.which("cc") or sys.platform != "linux", reason="needs `cc` on Linux")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("expert --game dovolno", "search is led from Python"),
        ("heuristic --game dovolno", "no built-in network"),
        ("ppo,calls=stop --game dovolno", "Leave calls= out"),
        (f"{FIXTURES / 'agent-2.safetensors'}", "torch module"),
        ("hard", "with --game"),
        ("hard --game dovolno --format rust", "unknown format"),
        ("hard --game dovolno --target aarch64-linux-gnu", "is for --format c"),
        ("hard --game dovolno --format c --target riscv64-linux-gnu", "should name x86_64 or aarch64"),
        ("hard --game dovolno --players 9", "should be 2 to 3"),
    ],
)
@pytest.mark.slow
def test_what_cannot_be_exported_is_refused_with_the_reason(words, cause, tmp_path, capsys):
    with pytest.raises(SystemExit) as ended:
        main(["export", *words.split(), "--out", str(tmp_path / "out")])
    assert ended.value.code == 2 and cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_folder_with_files_is_left_alone(tmp_path):
    (tmp_path / "index.js").write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        export("hard", tmp_path, "dovolno")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("find", [linking.wasm_linker, lambda: linking.native_linker("aarch64-macos")])
def test_a_missing_linker_is_named_with_its_command(find, monkeypatch):
    monkeypatch.setattr(linking, "find_spec", lambda _: None)
    monkeypatch.setattr(shutil, "which", lambda _: None)
    with pytest.raises(InputError, match=r'pip install ".\[export\]"'):
        find()


@pytest.mark.slow
def test_a_run_brings_its_own_deck_and_rules_but_not_its_path(exported, node, tmp_path):
    deck = (
        (FIXTURES / "decks-1/colours-of-the-year.yaml")
        .read_text("utf-8")
        .replace("Titmouse", '"</script>Tit"')
    )
    (tmp_path / "deck.yaml").write_text(deck.replace("points: 4}", "points: 9}"), "utf-8")
    run = FIXTURES / "run-1-finished"
    folder = export(str(run), tmp_path / "out", rules={"deck": str(tmp_path / "deck.yaml"), "rounds": 2})
    body = "return [game.cardName(0), game.opponent, game.newMatch().record()]"
    card, opponent, record = node(folder, body)
    assert (card, opponent, record["rules"]["rounds"]) == ("</script>Tit", "run-1-finished", 2)
    assert record["deck"]["dovolno"]["combinations"][-1]["points"] == 9
    paths = str(tmp_path).encode(), str(FIXTURES).encode()
    assert not any(path in file.read_bytes() for path in paths for file in folder.glob("*.*"))


def scores_in_python():
    env = make("koikoi")
    env.reset(seed=7)
    agent = load_agent("hard", env, 7)
    while not env.view().over:
        env.step(agent.act(env.view()))
    return "".join(f"seat {seat}: {total}\n" for seat, total in enumerate(env.view().scores))


@needs_cc
@pytest.mark.slow
def test_the_c_example_plays_pythons_match(exported, tmp_path):
    folder, program = exported("hard", "koikoi", format="c"), tmp_path / "example"
    flags = "-std=c99", "-Wall", "-Werror", "-lm"
    subprocess.run(["cc", "example.c", "sunwise.o", *flags, "-o", program], cwd=folder, check=True)
    assert subprocess.check_output([program], text=True) == scores_in_python()


@needs_cc
@pytest.mark.slow
def test_the_shared_library_checks_its_callers(exported):
    library = ctypes.CDLL(str(exported("hard", "koikoi", format="c") / "libsunwise.so"))
    library.sunwise_new.restype = ctypes.c_void_p
    match, out, seed = (
        ctypes.c_void_p(library.sunwise_new()),
        (ctypes.c_int32 * 3)(-7, -7, -7),
        ctypes.c_uint64(1),
    )
    assert library.sunwise_choose(match) == library.sunwise_play(None, 0) == engine.NOT_STARTED
    assert library.sunwise_start(match, seed, -1, None, 5) == 0
    assert library.sunwise_legal_actions(match, out, 2) == library.sunwise_legal_actions(match, out, -1) == 8
    assert out[0] < out[1] and out[2] == -7
    assert library.sunwise_view(match, 0, 99, 0, out, 3) == engine.OUT_OF_RANGE
    before, after = (ctypes.create_string_buffer(64) for _ in range(2))
    size = library.sunwise_save(match, before, 64)
    assert library.sunwise_start(match, seed, -1, out, 3) == engine.WRONG_CARDS
    assert library.sunwise_restore(match, before, size - 1) == engine.DAMAGED
    assert library.sunwise_save(match, after, 64) == size and after.raw == before.raw
    library.sunwise_free(match)


@pytest.mark.slow
@pytest.mark.skipif(
    not shutil.which("qemu-aarch64") or platform.machine() != "x86_64", reason="needs qemu-user"
)
def test_the_c_example_plays_the_same_on_aarch64(tmp_path):
    pytest.importorskip("ziglang")
    folder = export("hard", tmp_path, "koikoi", format="c", target="aarch64-linux-gnu")
    assert (folder / "libsunwise.so").read_bytes()[18] == 183  # the ELF header's number for AArch64
    compiler = [sys.executable, "-m", "ziglang", "cc", "-target", "aarch64-linux-musl"]  # static, for qemu
    subprocess.run([*compiler, "example.c", "sunwise.o", "-o", "example"], cwd=folder, check=True)
    assert subprocess.check_output(["qemu-aarch64", folder / "example"], text=True) == scores_in_python()
