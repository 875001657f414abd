"""Many matches stepped at once, each restarting as it ends."""

import os
from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike, DTypeLike

from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.envs.art.rendering import Rendered, check_render_mode, render_view
from sunwise.envs.compile.jit import kernel
from sunwise.envs.compile.streams import derive, derive_keys, seed_key
from sunwise.envs.core import lanes
from sunwise.envs.core.buffer_pool import Recycler
from sunwise.envs.core.encoders import ByteEncoder, Encoder, EncoderSpec, make_encoder
from sunwise.envs.core.game import Game
from sunwise.envs.core.log import Past
from sunwise.envs.core.rewards import RewardSpec, make_reward, pay_lane
from sunwise.envs.core.tables import MaskIgnoredError, Tables, checked_actions
from sunwise.envs.core.verbs import TERMINATED, TRUNCATED, Array
from sunwise.envs.core.view import Views, take_records

MAX_BYTES = 8 * 2**30  # for the states and one step's arrays
PART = 2048  # lanes that are stepped and observed together, while they are in a core's cache


@dataclass
class Step:
    """What a batch's `reset` or `step` returns, with a row for each lane. No later call changes it."""

    observation: np.ndarray  # for the seat to move, in the new match if one has just begun
    action_mask: np.ndarray
    player: np.ndarray
    rewards: np.ndarray  # games × seats
    terminated: np.ndarray
    truncated: np.ndarray
    _encoder: Encoder = field(repr=False)
    _finished: list[tuple[np.ndarray, np.ndarray, Past]] = field(default_factory=list, repr=False)
    round_ended: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))  # a match's last round too

    @cached_property
    def final_scores(self) -> np.ndarray:
        """Games × seats: the totals of matches that ended in this step; zeros in other lanes."""
        scores = np.zeros(self.rewards.shape, np.int32)
        for which, states, _ in self._finished:
            scores[which] = states["scores"][:, : self._encoder.game.players]
        return scores

    @cached_property
    def final_observation(self) -> np.ndarray:
        """The last observation of each ended match, for the seat that moved last; zeros in other lanes."""
        return self.final_observation_for(None)

    def final_observation_for(self, seats: np.ndarray | None) -> np.ndarray:
        """`final_observation` for a chosen seat in each lane."""
        observation = np.zeros_like(self.observation)
        for which, states, past in self._finished:
            tables = Tables.ended(self._encoder.game, states, past)
            chosen = tables.player if seats is None else checked_seats(seats, self.rewards.shape)[which]
            observation[which] = self._encoder.encode(tables.views(seats=chosen))
        return observation


def checked_seats(seats: ArrayLike, shape: tuple[int, ...]) -> np.ndarray:
    """One seat, or one for each lane, as int64s that compiled code can trust."""
    games, players = shape
    given = np.asarray(seats)
    if given.shape not in ((), (games,)) or given.dtype.kind not in "iu":
        raise InputError(f"expected one seat or {games}, got {given.dtype} of shape {given.shape}")
    if given.min() < 0 or given.max() >= players:
        raise InputError(f"seats run from 0 to {players - 1}")
    return np.full(games, given, np.int64)


def _of_dtype(encoder: Encoder, dtype: DTypeLike) -> Encoder:
    if dtype in ("float32", np.float32):
        return encoder
    if dtype not in ("int8", np.int8):
        raise InputError(f"dtype should be float32 or int8, not {dtype!r}")
    if encoder.name != "cards":
        raise InputError(f"dtype int8 is for the encoder cards, not {encoder.name}")
    return ByteEncoder(encoder.game)


@kernel
def _settle(
    states: Array,
    points: Array,
    status: Array,
    by_win: bool,
    rewards: Array,
    round_ended: Array,
    terminated: Array,
    truncated: Array,
    lane_keys: Array,
    matches: Array,
    over: Array,
    keys: Array,
) -> int:
    """Pays for the rounds that ended. Lists and counts the lanes whose match did, with `next_keys`."""
    count = 0
    for lane in range(len(status)):
        if status[lane]:
            round_ended[lane] = True
            pay_lane(by_win, points[lane], states[lane].winners + 0, rewards[lane])
            if status[lane] >= TERMINATED:
                terminated[lane], truncated[lane] = status[lane] == TERMINATED, status[lane] == TRUNCATED
                over[count], keys[count] = lane, derive(lane_keys[lane], matches[lane])
                matches[lane] += 1
                count += 1
    return count


class BatchEnv:
    """Many matches that step together, one in each lane. Make one with `make_batch`."""

    def __init__(
        self,
        game: Game,
        size: int,
        seed: int | None = None,
        encoder: EncoderSpec = "cards",
        reward: RewardSpec = "margin",
        threads: int = 1,
        dtype: DTypeLike = "float32",
    ) -> None:
        self.game = game
        self.size = whole_number("the batch size", size, 1)
        self.threads = min(whole_number("threads", threads, 1, 1024), self.size)
        self.encoder = _of_dtype(make_encoder(encoder, game), dtype)
        self.layout = self.encoder.layout
        self.payer = make_reward(reward, game)
        self.reward = self.payer.name
        self.metadata: dict[str, Any] = {"autoreset_mode": AutoresetMode.SAME_STEP}
        self.single_observation_space = self.encoder.space()
        self.single_action_space = Discrete(game.num_actions)
        lane_bytes = game.state_dtype.itemsize + game.setup_dtype.itemsize + 4 * self.layout.size
        if self.size * lane_bytes > MAX_BYTES:
            raise InputError(
                f"a batch of {self.size:,} would pass {MAX_BYTES >> 30} GiB; "
                f"the most for this game and encoder is {MAX_BYTES // lane_bytes:,}"
            )
        self.tables = Tables(game, self.size)
        self._started = False
        self.seed(seed)

    def seed(self, seed: int | None) -> None:
        """Seeds the deals. Seed, lane and match are hashed together, so nearby seeds share no deal."""
        self._lane_keys = derive_keys(seed_key(seed, "deals"), np.arange(self.size))
        self._matches = np.zeros(self.size, np.int64)
        self._action_key = seed_key(seed, "actions")

    def seed_lane(self, lane: int, seed: int) -> None:
        """Deals one lane the matches that a single environment with this seed would get."""
        self._lane_keys[lane], self._matches[lane] = derive(seed_key(seed, "deals"), 0), 0

    def __len__(self) -> int:
        return self.size

    def __getstate__(self) -> dict[str, Any]:
        made = "_parts", "_pools", "_observations"
        return {name: value for name, value in vars(self).items() if name not in made}

    @cached_property
    def _parts(self) -> list[tuple[slice, Tables]]:
        count = max(self.threads, self.size // PART)
        edges = [self.size * part // count for part in range(count + 1)]
        return [(slice(*pair), self.tables.part(slice(*pair))) for pair in pairwise(edges)]

    @cached_property
    def _pools(self) -> dict[int, ThreadPoolExecutor]:
        """By process, since threads do not survive a fork."""
        return defaultdict(partial(ThreadPoolExecutor, self.threads - 1))

    @cached_property
    def _observations(self) -> Recycler:
        return Recycler(self.size, self.layout.size, self.single_observation_space.dtype)

    def _on_each_part(self, work: Callable[[slice, Tables], None]) -> None:
        """Threads take parts from both ends, so each mostly keeps its own, and none waits for a slow one."""
        waiting = deque(self._parts)

        def work_through(take: Callable[[], tuple[slice, Tables]]) -> None:
            while True:
                try:
                    part = take()
                except IndexError:
                    return
                work(*part)

        others = [self._pools[os.getpid()].submit(work_through, waiting.pop) for _ in range(self.threads - 1)]
        work_through(waiting.popleft)
        for future in others:
            future.result()

    def reset(
        self,
        seed: int | None = None,
        options: Mapping[str, Any] | Sequence[Mapping[str, Any] | None] | None = None,
    ) -> Step:
        """Starts a match in every lane. `options` fixes deals: one mapping for all lanes, or one each."""
        if options is None or isinstance(options, Mapping):
            setups = self.game.parse_setup(options or {})
        elif len(options) == self.size and all(each is None or isinstance(each, Mapping) for each in options):
            setups = np.concatenate([self.game.parse_setup(each or {}) for each in options])
        else:
            raise InputError(f"options should be one mapping, or a list of {self.size} mappings")
        if seed is not None:
            self.seed(seed)
        everyone = np.arange(self.size)
        self.tables.begin(everyone, self.next_keys(everyone), setups)
        self._started = True
        step = self._blank_step()
        self._on_each_part(lambda span, tables: self._observe(span, tables, step))
        return step

    def step(self, actions: ArrayLike) -> Step:
        """Takes one action in every lane. If any is illegal it raises ValueError, and no lane moves."""
        checked = checked_actions(actions, self._begun(), MaskIgnoredError)
        step = self._blank_step()
        if self.threads > 1:
            self.tables.log.keep_room()

        def advance(span: slice, tables: Tables) -> None:
            outcome = tables.play(checked[span])
            if outcome.ended:
                paid = step.rewards[span], step.round_ended[span], step.terminated[span], step.truncated[span]
                over, keys = np.empty((2, outcome.ended), np.int64)
                streams = self._lane_keys[span], self._matches[span]
                count = _settle(
                    tables.states, *outcome[:2], self.reward == "win", *paid, *streams, over, keys
                )
                if not self.payer.is_compiled:
                    ended = np.flatnonzero(outcome.status)
                    step.rewards[span][ended] = self.payer.pay(tables, ended, outcome.points[ended])
                if count:
                    over = over[:count]
                    step._finished.append(
                        (over + span.start, take_records(tables.states, over), tables.past(over))
                    )
                    tables.begin(over, keys[:count])
                else:
                    tables.deal()
            self._observe(span, tables, step)

        self._on_each_part(advance)
        return step

    def next_keys(self, which: np.ndarray) -> np.ndarray:
        """The random keys of these lanes' next matches."""
        keys = derive_keys(self._lane_keys[which], self._matches[which])
        self._matches[which] += 1
        return keys

    def _blank_step(self) -> Step:
        return Step(
            observation=self._observations.empty(),
            action_mask=np.empty((self.size, self.game.num_actions), np.int8),
            player=np.empty(self.size, np.int64),
            rewards=np.zeros((self.size, self.game.players), np.float32),
            terminated=np.zeros(self.size, bool),
            truncated=np.zeros(self.size, bool),
            _encoder=self.encoder,
            round_ended=np.zeros(self.size, bool),
        )

    def _observe(self, span: slice, tables: Tables, step: Step) -> None:
        step.player[span] = tables.states["player"]
        self.encoder.observe(tables, step.player[span], step.observation[span])
        lanes.fill_masks(tables.options, tables.counts, step.action_mask[span])

    def _begun(self) -> Tables:
        if not self._started:
            raise RuntimeError("no match is in progress; call reset()")
        return self.tables

    def sample_actions(self) -> np.ndarray:
        """A uniformly random legal action for each lane, from a stream that the deals do not use."""
        tables, actions = self._begun(), np.empty(self.size, np.int64)
        self._action_key = derive(self._action_key, -1)
        lanes.pick_uniformly(tables.options, tables.counts, self._action_key, actions)
        return actions

    def views(self, seats: int | np.ndarray | None = None) -> Views:
        """Each lane's view for the seat to move, or for the given seat or seats."""
        chosen = None if seats is None else checked_seats(seats, (self.size, self.game.players))
        return self._begun().views(seats=chosen)

    def state(self) -> np.ndarray:
        """Each lane's whole state, laid out as `game.state_layout`."""
        return self._begun().encoded_states()

    @property
    def scores(self) -> np.ndarray:
        """Running totals, games × seats."""
        return self._begun().scores

    def action_name(self, action: int) -> str:
        """An action in words."""
        return self.game.action_name(whole_number("action", action, 0, self.game.num_actions - 1))

    def render(self, lane: int = 0, mode: str = "rgb_array") -> Rendered:
        """One lane as its mover sees it, in any render mode."""
        view = self.views()[whole_number("lane", lane, 0, len(self) - 1)]
        return render_view(check_render_mode(mode), view, self)

    def close(self) -> None:
        if pool := self._pools.pop(os.getpid(), None):
            pool.shutdown()
