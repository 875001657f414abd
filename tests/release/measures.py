"""What a release promises, measured through its own interface.

The files in `fixtures/release-0.1.0` are what these functions gave on that release. They are never edited.
"""

import hashlib
import inspect
import json
from dataclasses import fields, is_dataclass
from importlib import import_module
from pathlib import Path
from types import FunctionType, MethodType

import numpy as np
import typer

from sunwise.envs import make_batch
from sunwise.evaluation import tournament

PINS = Path(__file__).parents[1] / "fixtures" / "release-0.1.0"
PLAIN = (type(None), bool, int, float, str)
CALLED = (FunctionType, MethodType)


def pinned(name):
    return json.loads((PINS / f"{name}.json").read_text(encoding="utf-8"))


def parameters(function):
    """Each parameter's name, kind and default. A default that is no plain value is just "optional"."""
    rows = []
    for name, each in inspect.signature(function).parameters.items():
        default = repr(each.default) if isinstance(each.default, PLAIN) else "optional"
        rows.append(f"{name} {each.kind.name} {'required' if each.default is each.empty else default}")
    return rows


def shape_of(thing):
    """The parameters of a function, or of a class and each of its own public members."""
    if inspect.isfunction(thing):
        return {"()": parameters(thing)}
    if not inspect.isclass(thing):
        return {}
    ours = [kind for kind in thing.__mro__ if kind.__module__.startswith("sunwise.")]
    names = {name for kind in ours for name in vars(kind) if not name.startswith(("_", "model_"))}
    names |= {each.name for each in fields(thing) if each.name[0] != "_"} if is_dataclass(thing) else set()
    names |= set(getattr(thing, "model_fields", ()))
    members = {name: getattr(thing, name, None) for name in sorted(names)}
    shape = {name: parameters(it) if isinstance(it, CALLED) else [] for name, it in members.items()}
    return shape | ({"()": parameters(thing)} if any("__init__" in vars(kind) for kind in ours) else {})


def named(path):
    module, _, name = path.partition(":")
    return getattr(import_module(module), name)


def flags(command=None, words=("sunwise",)):
    """For each command: its positional arguments in order, and its options' spellings."""
    command = command or typer.main.get_command(import_module("sunwise.app.cli").app)
    own = {kind: [] for kind in ("argument", "option")}
    for each in command.params:
        own[each.param_type_name] += [*each.opts, *each.secondary_opts]
    found = {" ".join(words): own}
    for name, inner in getattr(command, "commands", {}).items():
        found |= flags(inner, (*words, name))
    return found


def routes():
    """Those of the table, and of replays."""
    server, found = import_module("sunwise.app.table.server"), set()
    for kind in server.Lobby, server.Shelf:
        paths = server.make_app(object.__new__(kind)).openapi()["paths"]
        found |= {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    return sorted(found)


def feature_values(game, players):
    """For each part of the `rich` observation: its length, and a weighted sum over seeded random play."""
    batch = make_batch(game, 16, seed=0, players=players, encoder="rich")
    step, chance = batch.reset(), np.random.default_rng(0)
    sums = np.zeros(batch.layout.size)
    for _ in range(250):
        sums += (1 + chance.random(16)) @ step.observation
        step = batch.step(batch.sample_actions())
    sums *= 1 + chance.random(len(sums))
    return {name: [at.stop - at.start, float(sums[at].sum())] for name, at in batch.layout.items()}


def seeded_result(game, players, agent):
    """The totals of a few seeded matches against `greedy`, and a digest of the rows that hold them."""
    rounds = 1 if game == "seasons" or agent.startswith("search") else 3
    rows = tournament(
        game, [agent, "greedy"], 4 * players, 7, workers=1, keep_matches=True, players=players, rounds=rounds
    ).matches
    scores = rows.filter(like="score").to_numpy(np.int64)
    return [int(scores.sum()), hashlib.sha256(np.ascontiguousarray(scores).tobytes()).hexdigest()[:12]]
