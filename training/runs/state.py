"""All that a model needs to go on exactly where it stopped, as a checkpoint. It is taken between updates."""

import logging
from dataclasses import asdict
from functools import cache, partial
from inspect import isroutine
from typing import Any

import numpy as np
import torch

from sunwise.agents.copies import set_stream_keys, stream_keys
from sunwise.agents.networks.spec import name_of
from sunwise.agents.trained import TrainedAgent
from sunwise.configs.code.fingerprints import Fingerprint
from sunwise.evaluation.jobs.checkpoints import Checkpoint, fields, fill_fields, nested, under
from sunwise.training.algorithms.policy import load_part
from sunwise.training.runs.trees import Trees
from sunwise.training.selfplay.arena import Arena
from sunwise.training.selfplay.league import Snapshot
from sunwise.training.selfplay.rollout import DECISION, Rows
from sunwise.training.trainer import SelfPlay

_COUNTERS = {
    "steps": "num_timesteps",
    "imitation_steps": "imitated",
    "ppo_seconds": "seconds",
    "ppo_cpu_seconds": "cpu_seconds",
}
_REWARD = "the reward"  # no attribute of an algorithm has such a name

log = logging.getLogger(__name__)


def _arena_arrays(arena: Arena) -> dict[str, np.ndarray]:
    """Not copies."""
    return {
        name: getattr(arena, name) for name in ("opponent", "learner_seat", "open_rows", "returns", "lengths")
    }


def capture(model: SelfPlay) -> Checkpoint:
    policy, league, carried = model.policy, model.league, model.rollout_buffer.unlearned()
    arrays = nested("weights", policy.arrays())
    for name, weight in policy.named_weights().items():
        moments = policy.optimizer.state.get(weight, {})
        arrays |= nested(f"adam/{name}", {key: value.cpu().numpy() for key, value in moments.items()})
    for id_, agent in league.agents.items():
        if id_ not in league.shares and isinstance(agent, TrainedAgent):
            arrays |= nested(f"snapshots/{id_}", agent.network.weights)
    for number, arena in enumerate(model.arenas):
        arrays |= nested(f"arenas/{number}", _arena_arrays(arena) | arena.tables.saved())
    arrays |= nested("open/decisions", fields(carried.decisions))
    arrays |= {"open/situations": carried.situations, "open/moves": carried.moves}
    algorithm = _algorithm_state(model)
    arrays |= nested("algorithm", algorithm.arrays)
    facts = {key: getattr(model, name) for key, name in _COUNTERS.items()} | {
        "algorithm": algorithm.facts,
        "random": model.random.bit_generator.state,
        "moves_played": [arena.moves_played for arena in model.arenas],
        "teacher_keys": stream_keys(model.teacher) if model.teacher else None,
        "league": {
            "last_id": league.last_id,
            "pool": [asdict(snapshot) for snapshot in league.snapshots],
            "keys": {id_: stream_keys(agent) for id_, agent in league.agents.items()},
        },
    }
    return Checkpoint(arrays, facts)


def _trees(model: SelfPlay, arrays: dict[str, np.ndarray]) -> Trees:
    classes = Fingerprint([type(model.algorithm), model.participants.parts.reward], skims=True).classes
    return Trees(arrays, model.device, classes, model.policy)


def _reward_state(model: SelfPlay) -> dict[str, Any]:
    """A reward that is an object may count as it pays, to anneal."""
    reward = model.participants.parts.reward
    return (
        {}
        if isinstance(reward, str) or isroutine(reward) or isinstance(reward, partial)
        else {_REWARD: reward}
    )


def _algorithm_state(model: SelfPlay) -> Checkpoint:
    saved = Checkpoint({}, {})
    trees = _trees(model, saved.arrays)
    for name, value in (model.algorithm.state_dict() | _reward_state(model)).items():
        try:
            saved.facts[name] = trees.flatten(value)
        except (TypeError, RecursionError) as error:
            _warn_once(name_of(model.config.algorithm), name, str(error))
    return saved


@cache
def _warn_once(*words: str) -> None:
    log.warning(
        "The algorithm %s cannot have its %s saved, since %s. A resumed run makes that afresh.", *words
    )


def restore(model: SelfPlay, checkpoint: Checkpoint) -> None:
    """Turns a new model of the same config into the one that was captured."""
    arrays, facts = checkpoint
    for key, name in _COUNTERS.items():
        setattr(model, name, facts[key])
    restore_policy(model, arrays)
    trees, new = _trees(model, under("algorithm", arrays)), model.algorithm.state_dict()
    own = facts.get("algorithm", {"epochs": facts.get("epochs")})
    new |= _reward_state(model)
    rebuilt = {name: trees.rebuilt(tree, new.get(name)) for name, tree in own.items()}
    rebuilt.pop(_REWARD, None)  # which was filled in where it stands
    model.algorithm.load_state_dict(rebuilt)
    _restore_league(model, facts["league"], arrays)
    for number, arena in enumerate(model.arenas):
        saved = under(f"arenas/{number}", arrays)
        for name, array in _arena_arrays(arena).items():
            array[...] = saved.get(name, 0) if name in ("returns", "lengths") else saved[name]
        fill_fields(arena.tables.states, under("states", saved))  # an older file may lack some
        arena.tables.restore(saved | nested("states", fields(arena.tables.states)))
        arena.moves_played = facts["moves_played"][number]
    decisions = np.zeros(len(arrays["open/situations"]), DECISION)
    fill_fields(decisions, under("open/decisions", arrays))
    model.rollout_buffer.reset(Rows(decisions, arrays["open/situations"], arrays["open/moves"]))
    if facts["teacher_keys"]:
        model.teacher = model.participants.agent(model.config.imitation.agent, model.games[0])
        set_stream_keys(model.teacher, facts["teacher_keys"])
    model.random.bit_generator.state = facts["random"]


def restore_policy(model: SelfPlay, arrays: dict[str, np.ndarray]) -> None:
    optimizer, moments = model.policy.optimizer, {}
    model.policy.load_arrays(under("weights", arrays))
    for index, name in enumerate(model.policy.named_weights()):
        if saved := under(f"adam/{name}", arrays):
            moments[index] = {key: torch.tensor(value) for key, value in saved.items()}
    load_part(optimizer, optimizer.state_dict() | {"state": moments})


def _restore_league(model: SelfPlay, facts: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
    league = model.league
    named, league.agents = league.agents, {}
    for text, keys in facts["keys"].items():
        if (id_ := int(text)) in league.shares:
            league.agents[id_] = named[id_]
        else:
            league.agents[id_] = league.snapshot_agent(
                model.policy.frozen(under(f"snapshots/{id_}", arrays)), 0
            )
        set_stream_keys(league.agents[id_], keys)
    league.snapshots = [Snapshot(**snapshot) for snapshot in facts["pool"]]
    league.last_id = facts["last_id"]
