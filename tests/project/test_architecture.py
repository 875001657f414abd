"""Which module may know of which. Imports inside functions and for type checkers count too."""

import ast
import graphlib
import re
from collections import defaultdict
from pkgutil import resolve_name

import pytest

import sunwise
from places import ROOT
from sunwise.envs import GAMES

LAYERS = ["configs", "envs", "agents", "evaluation", "training", "app"]
ENGINES = {"fishing", "seasons"}
TREES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_bytes()
    )
    for layer in LAYERS
    for path in (ROOT / layer).rglob("*.py")
}
# The code outside an engine's own folders that knows which game it has, and why it may.
FOR_ONE_ENGINE = {
    "envs": "registers the games",
    "envs.openspiel.dealing": "deals each engine's cards as OpenSpiel's chance events",
    "envs.records.koikoi_ai": "imports matches of Koi-Koi",
    "agents.calls.*": "only the fishing games have calls",
    "evaluation.calls.*": "only the fishing games have calls",
    "evaluation.risk.*": "only the fishing games have calls",
    "training.sweeps.stakes": "only the fishing games have calls",
    "app.commands.calls": "only the fishing games have calls",
    "agents.solved.*": "only fishing games are solved",
    "evaluation.exact.*": "only fishing games are solved",
    "app.commands.score": "has a command for each game",
}


def imports_of(module):
    found = set()
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.ImportFrom):
            whole = (f"{node.module}.{alias.name}" for alias in node.names)
            found |= {each if each.removeprefix("sunwise.") in TREES else node.module for each in whole}
        elif isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
    return {name.removeprefix("sunwise.") for name in found if name.startswith("sunwise.")}


def texts_of(module):
    constants = (node.value for node in ast.walk(TREES[module]) if isinstance(node, ast.Constant))
    return {value for value in constants if isinstance(value, str)}


def hooks_of(module):
    """The code that it names by strings, as `module:attribute`."""
    return {text for text in texts_of(module) if re.fullmatch(r"sunwise[\w.]+:\w+", text)}


def layer_of(module):
    return LAYERS.index(module.partition(".")[0])


def engines_in(module):
    return ENGINES & set(module.split("."))


def test_imports_run_one_way():
    assert "envs.core.tables" in imports_of("envs.aec")
    assert not [(one, other) for one in TREES for other in imports_of(one) if layer_of(other) > layer_of(one)]


def test_no_modules_import_each_other_in_a_circle():
    graphlib.TopologicalSorter({module: imports_of(module) for module in TREES}).prepare()


def test_no_folder_imports_another_that_imports_it():
    """A folder counts as one beside the other folders and files of its parent."""
    neighbours = defaultdict(set)
    for module in TREES:
        for other in imports_of(module):
            one, two = module.split("."), other.split(".")
            depth = next(
                (at for at, pair in enumerate(zip(one, two, strict=False), 1) if len(set(pair)) > 1), 0
            )
            if depth:
                neighbours[".".join(one[:depth])].add(".".join(two[:depth]))
    assert "agents.networks" in neighbours["agents.search"]
    graphlib.TopologicalSorter(neighbours).prepare()  # raises CycleError, with the circle


def test_only_an_engine_names_code_above_it_and_only_its_own():
    hooks = [(module, hook) for module in TREES for hook in hooks_of(module)]
    assert ("envs.seasons.game", "sunwise.agents.seasons.insight:INSIGHT") in hooks
    for module, hook in hooks:
        target = hook.removeprefix("sunwise.").partition(":")[0]
        assert target in TREES, hook
        if layer_of(target) > layer_of(module):
            assert engines_in(target) == engines_in(module) != set(), hook
            assert resolve_name(hook)


def asks_which_game(module):
    """Whether it imports an engine that is not its own, or compares something with a game's name."""
    tests = (node for node in ast.walk(TREES[module]) if isinstance(node, ast.Compare))
    compared = {each.value for test in tests for each in ast.walk(test) if isinstance(each, ast.Constant)}
    others = {engine for other in imports_of(module) for engine in engines_in(other)} - engines_in(module)
    return bool(others or (compared & {*GAMES, *ENGINES} and not engines_in(module)))


def test_only_the_listed_code_asks_which_game_it_has():
    asking = {module for module in TREES if asks_which_game(module)}
    entries = {
        module if module in FOR_ONE_ENGINE else f"{module.rpartition('.')[0]}.*": module for module in asking
    }
    assert not [module for entry, module in entries.items() if entry not in FOR_ONE_ENGINE]
    assert set(entries) == set(FOR_ONE_ENGINE)


@pytest.mark.parametrize("name", sunwise.__all__)
def test_the_front_door_opens_on_the_real_thing(name):
    assert getattr(sunwise, name).__name__ == name and name in dir(sunwise)
