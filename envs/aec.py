"""One match as a PettingZoo AEC environment."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, Self

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from pettingzoo import AECEnv

from sunwise.configs.errors import InputError, unknown
from sunwise.configs.io.schema import whole_number
from sunwise.envs.art.rendering import RENDER_FPS, RENDER_MODES, Rendered, check_render_mode, render_view
from sunwise.envs.compile.streams import derive_keys, seed_key
from sunwise.envs.core.encoders import Encoder, EncoderSpec, make_encoder
from sunwise.envs.core.game import Deal, Game
from sunwise.envs.core.history import read_history
from sunwise.envs.core.rewards import RewardSpec, make_reward
from sunwise.envs.core.tables import MaskIgnoredError, Outcome, Tables
from sunwise.envs.core.verbs import NOBODY, ROUND_OVER, TERMINATED
from sunwise.envs.core.view import View
from sunwise.envs.records.record import Record

_LANE = np.zeros(1, np.int64)
_FLOAT, _BYTE = np.dtype(np.float32), np.dtype(np.int8)  # quicker to pass than their types
_MADE_ANEW = "_cells", "observation_spaces", "action_spaces", "state_space"  # spaces hold generators
_MUTABLE = (
    "agents",
    "possible_agents",
    "metadata",
    "rewards",
    "_cumulative_rewards",
    "terminations",
    "truncations",
)


class _Cells:
    """Quick ways to one lane. A memoryview reads a number in a fraction of the time that NumPy takes."""

    def __init__(self, tables: Tables, encoder: Encoder) -> None:
        self.tables, self._encoder, states = tables, encoder, tables.states
        self.player, self.round = states["player"].data, states["round"].data
        self.scores = states["scores"][0, : tables.game.players].data
        self.options, self.count = tables.options[0].data, tables.counts.data

    @cached_property
    def move(self) -> Callable[[int], Outcome | None]:
        return self.tables.mover()

    @cached_property
    def observe(self) -> Callable[[int, int, np.ndarray, np.ndarray], None]:
        return self._encoder.observer(self.tables)


class _RoundEnd:
    """A lane as its round ended. Few ask for it, so it is kept as bytes until they do."""

    def __init__(self, tables: Tables, points: list[int]) -> None:
        self._kept = tables.game, tables.states.tobytes(), tables.past(_LANE), points

    @cached_property
    def opened(self) -> tuple[Tables, list[int]]:
        game, state, past, points = self._kept
        return Tables.ended(game, np.frombuffer(bytearray(state), game.state_dtype), past), points


class CardEnv(AECEnv):
    """One match as a PettingZoo AEC environment. Make one with `make`."""

    agent_selection: str

    def __init__(
        self,
        game: Game,
        encoder: EncoderSpec = "cards",
        reward: RewardSpec = "margin",
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self.game = game
        self.encoder = make_encoder(encoder, game)
        self.layout = self.encoder.layout
        self._reward = make_reward(reward, game)
        self.reward = self._reward.name
        self.render_mode = check_render_mode(render_mode)
        self.metadata = {
            "name": f"{game.name}_v{game.version}",
            "render_modes": RENDER_MODES,
            "render_fps": RENDER_FPS,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self.agents: list[str] = []
        self._seats = {name: seat for seat, name in enumerate(self.possible_agents)}
        self._tables = Tables(game, 1)
        self._key: np.ndarray | None = None  # of the seed; None until the first reset
        self._matches = 0
        self._legal: list[int] = []
        self._paid = False  # whether `rewards` holds anything but zeros
        self._last_round: _RoundEnd | None = None
        self._deals: Sequence[Deal] = ()  # by round, if `follow` began this match

    @cached_property
    def _cells(self) -> _Cells:
        return _Cells(self._tables, self.encoder)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_cells"}

    # Spaces cost more to make than all the rest, and a search never asks for them.
    @cached_property
    def observation_spaces(self) -> dict[str, Dict]:
        mask = (0, 1, (self.game.num_actions,), np.int8)
        return {
            name: Dict(observation=self.layout.space(), action_mask=Box(*mask))
            for name in self.possible_agents
        }

    @cached_property
    def action_spaces(self) -> dict[str, Discrete]:
        return {name: Discrete(self.game.num_actions) for name in self.possible_agents}

    @cached_property
    def state_space(self) -> Box:
        return self.game.state_layout.space()

    def observation_space(self, agent: str) -> Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Discrete:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Starts a match: the seed's first, or with no seed its next. `options` can fix deals."""
        if options is not None and not isinstance(options, Mapping):
            raise InputError(f"options should be a mapping, not {type(options).__name__}")
        self._begin(seed, self.game.parse_setup(options or {}), ())

    def follow(self, deals: Sequence[Deal], seed: int | None = None) -> None:
        """Starts a match with a record's deals.

        Rounds past those are shuffled. So is a Seasons round whose decks no longer fit how play went.
        """
        if not deals:
            raise InputError("there should be at least one deal to follow")
        self._begin(seed, self.game.setup_for(np.zeros(1, self.game.state_dtype)[0], deals[0]), deals)

    def _begin(self, seed: int | None, setup: np.ndarray, deals: Sequence[Deal]) -> None:
        if seed is not None or self._key is None:
            self._key, self._matches = derive_keys(seed_key(seed, "deals"), _LANE), 0
        self._tables.begin(_LANE, derive_keys(self._key, self._matches), setup)
        self._matches += 1
        self._take_seats()
        self._deals = deals

    def _take_seats(self) -> None:
        """Plays on from whatever the tables hold."""
        if self._cells.tables is not self._tables:
            del self._cells
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._last_round = None
        self._update_infos()
        self._select_mover()

    def step(self, action: int | np.integer | None) -> None:
        """Takes the mover's action, or None for a finished seat. An illegal one raises ValueError."""
        if not self.agents:
            raise RuntimeError("no match is in progress; call reset()")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:  # a wrapper may have set them
            self._was_dead_step(action)
            self._end_for_everyone()
            return
        if type(action) is not int:
            action = self._as_integer(action)
        if action not in self._legal:
            raise MaskIgnoredError.of(self.game, action, self._legal)
        self._cumulative_rewards[agent] = 0.0
        if outcome := self._cells.move(action):
            self._end_round(outcome.points, outcome.status.item())
        elif self._paid:
            self.rewards, self._paid = dict.fromkeys(self.agents, 0.0), False
        self._select_mover()
        if self.render_mode == "human":
            self.render()

    def _end_for_everyone(self) -> None:
        """A match cannot go on without one of its seats."""
        self._legal = []
        for name in self.agents:
            self.truncations[name] = self.truncations[name] or not self.terminations[name]
        if self.agents and self.agent_selection not in self.agents:
            self.agent_selection = self.agents[0]

    def _as_integer(self, action: Any) -> int:
        if not isinstance(action, np.integer):
            given = np.asarray(action)
            if given.shape != () or given.dtype.kind not in "iu":
                raise MaskIgnoredError.of(self.game, action, self._legal)
        return int(action)

    def _end_round(self, points: np.ndarray, status: int) -> None:
        paid = self._reward.pay(self._tables, _LANE, points)
        self.rewards, self._paid = dict(zip(self.agents, paid.tolist()[0], strict=True)), True
        self._accumulate_rewards()
        self._last_round = _RoundEnd(self._tables, points.tolist()[0])
        if status == ROUND_OVER:
            self._deal()
        else:
            self.terminations = dict.fromkeys(self.agents, status == TERMINATED)
            self.truncations = dict.fromkeys(self.agents, status != TERMINATED)
        self._update_infos()

    def _deal(self) -> None:
        number, setup = self._cells.round[0], None
        if number < len(self._deals):
            with suppress(InputError):
                setup = self.game.setup_for(self._tables.states[0], self._deals[number])
        self._tables.deal(setup)

    def _update_infos(self) -> None:
        scores, number = self._cells.scores.tolist(), self._cells.round[0]
        self.infos = {name: {"scores": list(scores), "round": number} for name in self.agents}

    def _select_mover(self) -> None:
        cells = self._cells
        self.agent_selection = self.possible_agents[cells.player[0]]
        self._legal = cells.options[: cells.count[0]].tolist()

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        """A seat's `observation` and `action_mask`. The mask is zero when it is not to move."""
        seat = self._seat(agent)
        observation, mask = np.zeros(self.layout.size, _FLOAT), np.zeros(self.game.num_actions, _BYTE)
        self._cells.observe(seat, len(self._legal) if agent == self.agent_selection else 0, observation, mask)
        return {"observation": observation, "action_mask": mask}

    def view(self, agent: str | None = None) -> View:
        """What a seat knows (default: the one to move). Later steps do not change it."""
        return (self.game.view_class or View)(self._tables.views(_LANE, np.array([self._seat(agent)])))

    def _seat(self, agent: str | None) -> int:
        if self._key is None:
            raise RuntimeError("no match is in progress; call reset()")
        try:
            return self._seats[self.agent_selection if agent is None else agent]
        except KeyError:
            raise InputError(unknown("agent", agent, self.possible_agents)) from None

    def state(self) -> np.ndarray:
        """The whole state, hidden cards included, laid out as `game.state_layout`."""
        self._seat(None)
        return self._tables.encoded_states()[0]

    def resampled(self, agent: str | None = None, seed: int | None = None) -> Self:
        """A new environment that `agent` cannot tell from this one. It depends on view and seed alone."""
        return type(self)(self.game, self.encoder, self._reward, self.render_mode).imagine(
            self.view(agent), seed
        )

    def imagine(self, view: View, seed: int | None = None) -> Self:
        """Turns this environment into one that would give this view, and returns it."""
        if view.over:
            raise RuntimeError("the match is over, so there is nothing to resample")
        if view.seat == NOBODY or not view.game.same_as(self.game):
            raise InputError("only a seat's view of this game, with these rules, can be resampled")
        self._key, self._matches = derive_keys(seed_key(seed, "resample"), _LANE), 0
        self._tables, self._deals = Tables.resampled(view.batch, self._key), ()
        self._take_seats()
        return self

    def clone(self) -> Self:
        """An independent copy with the same future, made far more quickly than by `deepcopy`."""
        other = object.__new__(type(self))
        own: Any = vars(other)
        own.update(vars(self), _tables=self._tables.take(_LANE))
        for name in _MADE_ANEW:
            own.pop(name, None)
        for name in _MUTABLE:
            if name in own:
                own[name] = own[name].copy()
        if "infos" in own:
            own["infos"] = {
                name: info | {"scores": list(info["scores"])} for name, info in own["infos"].items()
            }
        return other

    def record(self, names: Sequence[str] | None = None) -> Record:
        """The match so far, hidden cards included. `names` are the players', by seat."""
        self._seat(None)
        history = read_history(self._tables, 0)
        return Record.from_history(self.game, history, self.possible_agents if names is None else names)

    def action_name(self, action: int) -> str:
        """An action in words. One that is legal is named for what it would do now."""
        if action in self._legal:
            return self.view().action_name(action)
        return self.game.action_name(whole_number("action", action, 0, self.game.num_actions - 1))

    def snapshot(self) -> Tables:
        """A copy of the match as one lane, hidden cards included."""
        self._seat(None)
        return self._tables.take(_LANE)

    @property
    def last_round(self) -> tuple[Tables, list[int]] | None:
        """The lane as the latest round ended, before the next deal, and that round's points."""
        return self._last_round.opened if self._last_round else None

    def render(self, agent: str | None = None, reveal: bool = False) -> Rendered:
        """The table as `agent` sees it (default: the one to move), or with `reveal` every hand.

        Returns text, or pixels in the `rgb_array` mode. The `human` mode shows the table instead.
        """
        view, postscript = self.view(agent), ""
        if self._last_round is not None:
            tables, points = self._last_round.opened
            postscript = "\n" + self.game.render_round(tables.states[0], points)
        return render_view(self.render_mode, self._tables.revealed()[0] if reveal else view, self, postscript)

    def close(self) -> None:
        """There is nothing to release."""


Game.environment = CardEnv
