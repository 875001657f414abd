"""All that a model needs to go on exactly where it stopped, as a checkpoint. It is taken between updates."""

from dataclasses import asdict
from typing import Any

import numpy as np
import torch

from sunwise.agents.copies import set_stream_keys, stream_keys
from sunwise.agents.network import Network
from sunwise.agents.trained import TrainedAgent
from sunwise.evaluation.jobs.checkpoints import Checkpoint, fields, fill_fields, nested, under
from sunwise.training.algorithms.ppo import SelfPlayPPO
from sunwise.training.selfplay.arena import Arena
from sunwise.training.selfplay.league import League, Snapshot
from sunwise.training.selfplay.rollout import DECISION, Rows

_COUNTERS = {
    "steps": "num_timesteps",
    "imitation_steps": "imitated",
    "epochs": "_n_updates",
    "ppo_seconds": "seconds",
    "ppo_cpu_seconds": "cpu_seconds",
}


def _arena_arrays(arena: Arena) -> dict[str, np.ndarray]:
    """Not copies. Training fixes no deals, so the tables' setups are all zeros."""
    own = {name: getattr(arena, name) for name in ("opponent", "learner_seat", "open_rows")}
    return own | {"options": arena.tables.options, "counts": arena.tables.counts}


def capture(model: SelfPlayPPO) -> Checkpoint:
    policy, league, carried = model.policy, model.league, model.rollout_buffer.carried
    arrays = nested("weights", policy.frozen().weights)
    for name, weight in policy.weights.items():
        moments = policy.optimizer.state.get(weight, {})
        arrays |= nested(f"adam/{name}", {key: value.cpu().numpy() for key, value in moments.items()})
    for id_, agent in league.agents.items():
        if id_ not in league.shares and isinstance(agent, TrainedAgent):
            arrays |= nested(f"snapshots/{id_}", agent.network.weights)
    for number, arena in enumerate(model.arenas):
        states = nested("states", fields(arena.tables.states))
        arrays |= nested(f"arenas/{number}", _arena_arrays(arena) | states)
    arrays |= nested("open/decisions", fields(carried.decisions))
    arrays |= {"open/situations": carried.situations, "open/moves": carried.moves}
    facts = {key: getattr(model, name) for key, name in _COUNTERS.items()} | {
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


def restore(model: SelfPlayPPO, checkpoint: Checkpoint) -> None:
    """Turns a new model of the same config into the one that was captured."""
    arrays, facts = checkpoint
    for key, name in _COUNTERS.items():
        setattr(model, name, facts[key])
    _restore_policy(model, arrays)
    _restore_league(model.league, facts["league"], arrays)
    for number, arena in enumerate(model.arenas):
        saved = under(f"arenas/{number}", arrays)
        for name, array in _arena_arrays(arena).items():
            array[...] = saved[name]
        fill_fields(arena.tables.states, under("states", saved))
        arena.moves_played = facts["moves_played"][number]
    decisions = np.zeros(len(arrays["open/situations"]), DECISION)
    fill_fields(decisions, under("open/decisions", arrays))
    model.rollout_buffer.carried = Rows(decisions, arrays["open/situations"], arrays["open/moves"])
    if facts["teacher_keys"]:
        model.teacher = model.cast.agent(model.config.imitation.agent, model.games[0])
        set_stream_keys(model.teacher, facts["teacher_keys"])
    model.random.bit_generator.state = facts["random"]


def _restore_policy(model: SelfPlayPPO, arrays: dict[str, np.ndarray]) -> None:
    optimizer, moments = model.policy.optimizer, {}
    for index, (name, weight) in enumerate(model.policy.weights.items()):
        weight.data.copy_(torch.tensor(arrays[f"weights/{name}"]))
        if saved := under(f"adam/{name}", arrays):
            moments[index] = {key: torch.tensor(value) for key, value in saved.items()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})


def _restore_league(league: League, facts: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
    named, league.agents = league.agents, {}
    for text, keys in facts["keys"].items():
        if (id_ := int(text)) in league.shares:
            league.agents[id_] = named[id_]
        else:
            league.agents[id_] = league.snapshot_agent(Network(under(f"snapshots/{id_}", arrays)), 0)
        set_stream_keys(league.agents[id_], keys)
    league.snapshots = [Snapshot(**snapshot) for snapshot in facts["pool"]]
    league.last_id = facts["last_id"]
