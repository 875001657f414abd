"""The exported agent: which ones can be, and the kernel that plays as one."""

import hashlib
import json
from typing import NamedTuple

import numpy as np

from sunwise.agents import Agent
from sunwise.agents.casual import CasualAgent, Habits, by_habit
from sunwise.agents.copies import parts_of, weights_id
from sunwise.agents.hard import HardAgent
from sunwise.agents.networks.scorer import Network, choose_slots
from sunwise.agents.search import scoring
from sunwise.agents.search.expert import ExpertAgent
from sunwise.agents.search.pimc import SearchAgent
from sunwise.agents.search.scoring import Policy, Work, score_views
from sunwise.agents.trained import TrainedAgent
from sunwise.app.export.matches import AGENT_KEY, Match, seat_to_move
from sunwise.configs.errors import InputError
from sunwise.envs.compile.memory import copy_record, scratch
from sunwise.envs.compile.streams import derive
from sunwise.envs.core.events import digest
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.verbs import Array, conceal, legal

_ALWAYS_CAREFUL = Habits(1.0, 0.0)


class Opponent(NamedTuple):
    thinker: TrainedAgent
    habits: Habits

    @property
    def export_id(self) -> int:
        """Equal for exports that play alike, in whichever release and format they were made."""
        game, thinker = self.thinker.game, self.thinker
        rules = game.name, game.version, game.players, game.deck_id, game.changed_rules() | {"deck": None}
        facts = rules, weights_id(thinker), isinstance(thinker, HardAgent), thinker.temperature, self.habits
        digest = hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).digest()
        return int.from_bytes(digest[:8], "little", signed=True)


def opponent_of(agent: Agent) -> Opponent:
    thinker, habits = (
        (agent.thinker, agent.habits) if isinstance(agent, CasualAgent) else (agent, _ALWAYS_CAREFUL)
    )
    if isinstance(thinker, TrainedAgent) and type(thinker) in (TrainedAgent, HardAgent):
        if isinstance(thinker.network, Network):
            return Opponent(thinker, habits)
        reason = "its network is a torch module. Have the built-in network copy it, with imitation.agent"
    elif isinstance(agent, ExpertAgent | SearchAgent):
        reason = "its search is led from Python, and only its rollouts are one kernel. Try hard"
    elif any(isinstance(part, TrainedAgent) for part in parts_of(agent)):
        reason = "its calls are made by a policy in Python. Leave calls= out"
    else:
        reason = "it has no built-in network. Export easy, medium, hard, ppo, a run folder or an agent file"
    raise InputError(f"{agent.name} cannot be exported: {reason}")


def choose(
    match: Match,
    rules: Array,
    policy: Policy,
    odds: scoring.Match,
    work: Work,
    habits: Habits,
    temperature: float,
) -> int:
    """The opponent's action for the seat to move, from that seat's view and the match's seed alone."""
    seat, view, options, key = seat_to_move(match), work.views[0], work.options[0], match.notes[AGENT_KEY]
    if seat < 0:
        return seat
    copy_record(view, match.states[0])
    conceal(view, rules[0], seat)
    count = work.counts[0] = work.starts[1] = legal(view, rules[0], options)
    action = (
        by_habit(view, rules[0], options[:count], key, habits, match.options) if count > 1 else options[0] + 0
    )
    if action != WAIT:
        return action
    score_views(len(work.views), rules, policy, odds, work)
    slots = scratch(1, np.int64)
    choose_slots(
        work.scores, work.starts, temperature, 0.0, derive(~key, digest(view)), slots, scratch(1, np.float32)
    )
    return options[slots[0]] + 0
