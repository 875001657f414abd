"""One match as a PettingZoo AEC environment."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from pettingzoo import AECEnv

from sunwise.configs.errors import InputError, unknown
from sunwise.configs.schema import whole_number
from sunwise.envs.compile.streams import derive_keys, seed_key
from sunwise.envs.core.encoders import make_encoder
from sunwise.envs.core.game import Deal, Game
from sunwise.envs.core.history import History
from sunwise.envs.core.rendering import RENDER_FPS, RENDER_MODES, check_render_mode, render_view
from sunwise.envs.core.rewards import check_reward, pay
from sunwise.envs.core.tables import IllegalActionError, Tables
from sunwise.envs.core.verbs import ROUND_OVER, TERMINATED
from sunwise.envs.core.view import View

if TYPE_CHECKING:
    from sunwise.envs.records import Record

_LANE = np.zeros(1, np.int64)


class CardEnv(AECEnv):
    """A whole match. Build one with `sunwise.envs.make`."""

    def __init__(
        self, game: Game, encoder: str = "cards", reward: str = "margin", render_mode: str | None = None
    ) -> None:
        super().__init__()
        self.game = game
        self.encoder = make_encoder(encoder, game)
        self.layout = self.encoder.layout
        self.reward = check_reward(reward)
        self.render_mode = check_render_mode(render_mode)
        self.metadata = {
            "name": f"{game.name}_v{game.version}",
            "render_modes": RENDER_MODES,
            "render_fps": RENDER_FPS,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        mask = (0, 1, (game.num_actions,), np.int8)
        self.observation_spaces = {
            name: Dict(observation=self.layout.space(), action_mask=Box(*mask))
            for name in self.possible_agents
        }
        self.action_spaces = {name: Discrete(game.num_actions) for name in self.possible_agents}
        self.state_space = game.state_layout.space()
        self.agents: list[str] = []
        self._seats = {name: np.array([seat]) for seat, name in enumerate(self.possible_agents)}
        self._tables = Tables(game, 1)
        self._action = np.zeros(1, np.int64)
        self._key: np.ndarray | None = None  # of the seed; None until the first reset
        self._matches = 0
        self._legal: list[int] = []
        self._paid = False  # whether `rewards` holds anything but zeros
        self._last_round: tuple[Tables, list[int]] | None = None
        self._history = History()
        self._deals: Sequence[Deal] = ()  # by round, if `follow` began this match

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
        self._history, self._deals = History(), deals
        self._history.note_deal(self._tables, 0)

    def _take_seats(self) -> None:
        """Plays on from whatever the tables hold, knowing nothing of its past."""
        self._history, self._deals = History(whole=False), ()
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._last_round = None
        self._update_infos()
        self._select_mover()

    def step(self, action: Any) -> None:
        if not self._legal:
            if not self.agents:
                raise RuntimeError("no match is in progress; call reset()")
            self._was_dead_step(action)
            return
        if type(action) is not int:
            action = self._as_integer(action)
        if action not in self._legal:
            raise IllegalActionError(self.game, action, self._legal)
        self._action[0] = action
        self._history.actions.append(action)
        outcome = self._tables.play(self._action)
        self._cumulative_rewards[self.agent_selection] = 0.0
        if outcome.ended:
            self._end_round(outcome.points, int(outcome.status[0]))
        elif self._paid:
            self.rewards, self._paid = dict.fromkeys(self.agents, 0.0), False
        self._select_mover()
        if self.render_mode == "human":
            self.render()

    def _as_integer(self, action: Any) -> int:
        if not isinstance(action, np.integer):
            given = np.asarray(action)
            if given.shape != () or given.dtype.kind not in "iu":
                raise IllegalActionError(self.game, action, self._legal)
        return int(action)

    def _end_round(self, points: np.ndarray, status: int) -> None:
        paid = pay(self.reward, points, self._tables.states["winners"])
        self.rewards, self._paid = dict(zip(self.agents, paid[0].tolist(), strict=True)), True
        self._accumulate_rewards()
        self._last_round = self._tables.take(_LANE), points[0].tolist()
        self._history.note_end(self._tables, 0, points)
        if status == ROUND_OVER:
            self._deal()
        else:
            self.terminations = dict.fromkeys(self.agents, status == TERMINATED)
            self.truncations = dict.fromkeys(self.agents, status != TERMINATED)
        self._update_infos()

    def _deal(self) -> None:
        state = self._tables.states[0]
        if state["round"] < len(self._deals):
            with suppress(InputError):
                self._tables.setups[:] = self.game.setup_for(state, self._deals[state["round"]])
        self._tables.deal()
        self._history.note_deal(self._tables, 0)

    def _update_infos(self) -> None:
        scores, number = self._tables.scores[0].tolist(), int(self._tables.states["round"][0])
        self.infos = {name: {"scores": list(scores), "round": number} for name in self.agents}

    def _select_mover(self) -> None:
        tables = self._tables
        self.agent_selection = self.possible_agents[tables.states["player"].item()]
        self._legal = tables.options[0, : tables.counts.item()].tolist()

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        observation = np.empty((1, self.layout.size), np.float32)
        self.encoder.observe(self._tables, self._seat(agent), observation)
        mask = bytearray(self.game.num_actions)
        if agent == self.agent_selection:
            for action in self._legal:
                mask[action] = 1
        return {"observation": observation[0], "action_mask": np.frombuffer(mask, np.int8)}

    def view(self, agent: str | None = None) -> View:
        """What a seat knows (default: the one to move). Later steps do not change it."""
        return self.game.view_class(self._tables.views(_LANE, self._seat(agent)))

    def _seat(self, agent: str | None) -> np.ndarray:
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
        view = self.view(agent)
        if view.over:
            raise RuntimeError("the match is over, so there is nothing to resample")
        other = type(self)(self.game, self.encoder.name, self.reward, self.render_mode)
        other._key = derive_keys(seed_key(seed, "resample"), _LANE)
        other._tables = Tables.resampled(view.batch, other._key)
        other._take_seats()
        return other

    def record(self, names: Sequence[str] | None = None) -> "Record":
        """The match so far, hidden cards included. `names` are the players', by seat."""
        from sunwise.envs.records import Record  # records are replayed in environments

        self._seat(None)
        return Record.from_history(self.game, self._history, self.possible_agents if names is None else names)

    def action_name(self, action: int) -> str:
        return self.game.action_name(whole_number("action", action, 0, self.game.num_actions - 1))

    def snapshot(self) -> Tables:
        """A copy of the match as one lane, hidden cards included."""
        self._seat(None)
        return self._tables.take(_LANE)

    @property
    def last_round(self) -> tuple[Tables, list[int]] | None:
        """The lane as the latest round ended, before the next deal, and that round's points."""
        return self._last_round

    def render(self, agent: str | None = None, reveal: bool = False) -> Any:
        """The table as `agent` sees it (default: the one to move), or with `reveal` every hand.

        Returns text, or pixels in the `rgb_array` mode. The `human` mode shows the table instead.
        """
        view, postscript = self.view(agent), ""
        if self._last_round is not None:
            tables, points = self._last_round
            postscript = "\n" + self.game.render_round(tables.states[0], points)
        return render_view(self.render_mode, self._tables.revealed()[0] if reveal else view, self, postscript)

    def close(self) -> None:
        """There is nothing to release."""
