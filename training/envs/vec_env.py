"""Many of one learner's matches as a Stable-Baselines3 VecEnv, stepped as one batch."""

import secrets
import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn, tile_images

from sunwise.configs.errors import InputError
from sunwise.envs import BatchEnv, View, Views, make_batch
from sunwise.envs.art.rendering import RENDER_FPS, RENDER_MODES, check_render_mode, render_view
from sunwise.training.envs.gym_env import Discrete, step_learner
from sunwise.training.envs.single_agent import SoloBatch

SHOWN_LANES = 4  # by `render`; a thousand tiled frames would take gigabytes
_FOR_ALL_LANES = ("action_masks", "views", "get_images", "seed")  # methods that give a row for each


class Lane:
    """What `env_method`, `get_attr` and `set_attr` address. An attribute that it lacks is the batch's."""

    def __init__(self, env: "BatchVecEnv", index: int) -> None:
        self._env, self._index = env, index

    def __getattr__(self, name: str) -> Any:
        if "_env" not in vars(self):  # while it is being copied
            raise AttributeError(name)
        return getattr(self._env, name)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        """Begins a match in this lane alone. A seed gives the deals of `make_gym_env` with that seed."""
        if seed is not None:
            self._solo.seed_lane(self._index, seed)
        observations = self._env.restart(np.array([self._index]), [options] if options else None)
        return observations[self._index].copy(), self.reset_infos[self._index]

    def step(self, action: int) -> None:
        raise InputError("the lanes step together; call step() with an action for each")

    def action_masks(self) -> np.ndarray:
        return self._env.action_masks()[self._index]

    def view(self) -> View:
        return self._solo.tables.views(np.array([self._index]), self._solo.seats[[self._index]])[0]

    def render(self) -> Any:
        return render_view(self.render_mode, self.view(), self)


class BatchVecEnv(VecEnv):
    """A finished match restarts in the same step. Build one with `make_vec_env`."""

    def __init__(
        self,
        batch: BatchEnv,
        opponent: Any,
        seed: int | None,
        seat: int | None,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = check_render_mode(render_mode)
        self.game = batch.game
        self.layout = batch.layout
        self._solo = SoloBatch(batch, opponent, seed, seat)
        self._returns = np.zeros(len(batch))
        self._lengths = np.zeros(len(batch), np.int64)
        self._created = time.time()
        self._lanes = [Lane(self, index) for index in range(len(batch))]
        super().__init__(len(batch), batch.single_observation_space, Discrete(self.game.num_actions))
        rendering: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}
        self.metadata = {**self.metadata, **batch.metadata, **rendering}

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Takes effect at the next reset. Lanes hash the seed with their index, instead of adding it."""
        self._seeds = [secrets.randbits(32) if seed is None else seed] * self.num_envs
        return self._seeds

    def reset(self) -> np.ndarray:
        if self._seeds[0] is not None:
            self._solo.seed(self._seeds[0])
        self.reset_infos = list(self.reset_infos)  # a caller may have kept the old list
        observations = self.restart(np.arange(self.num_envs), self._options if any(self._options) else None)
        self._reset_seeds()
        self._reset_options()
        return observations

    def restart(self, lanes: np.ndarray, options: list[dict[str, Any]] | None = None) -> np.ndarray:
        """Begins new matches in these lanes, and gives every lane's observation."""
        self._solo.restart(lanes, options)
        self._returns[lanes] = self._lengths[lanes] = 0
        infos = self._solo.infos()
        for lane in lanes:
            self.reset_infos[lane] = infos[lane]
        return self._solo.observations()

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        rewards, terminated, truncated = step_learner(self._solo, self._actions)
        observations, infos, done = self._solo.observations(), self._solo.infos(), terminated | truncated
        self._returns += rewards
        self._lengths += 1
        if len(lanes := np.flatnonzero(done)):
            for lane in lanes:
                episode = {
                    "r": self._returns[lane],
                    "l": self._lengths[lane],
                    "t": time.time() - self._created,
                }
                infos[lane] |= {
                    "terminal_observation": observations[lane].copy(),
                    "TimeLimit.truncated": bool(truncated[lane]),
                    "episode": episode,
                }
            observations = self.restart(lanes)
        return observations, rewards.astype(np.float32), done, infos

    def action_masks(self) -> np.ndarray:
        return self._solo.masks()

    def views(self) -> Views:
        """The learner's view in each lane."""
        return self._solo.views()

    def get_images(self) -> list[np.ndarray | None]:
        """A frame of the learner's view in each lane."""
        return [render_view("rgb_array", view, self) for view in self.views()]

    def render(self, mode: str | None = None) -> Any:
        """The first few lanes, tiled, for `rgb_array`; the first lane in the other modes."""
        mode, views = check_render_mode(mode) or self.render_mode, self.views()
        if mode != "rgb_array":
            return render_view(mode, views[0], self)
        return tile_images(
            [render_view("rgb_array", views[lane], self) for lane in range(len(views))[:SHOWN_LANES]]
        )

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """One call for each chosen lane, as if it were a Gymnasium environment."""
        if method_name in _FOR_ALL_LANES:  # MaskablePPO asks for the masks at every step
            answers = getattr(self, method_name)(*args, **kwargs)
            return [answers[lane] for lane in self._get_indices(indices)]
        return [method(*args, **kwargs) for method in self.get_attr(method_name, indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self._lanes[lane], attr_name) for lane in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if indices is None:
            setattr(self, attr_name, value)
            for lane in self._lanes:
                vars(lane).pop(attr_name, None)
        else:
            for index in self._get_indices(indices):
                setattr(self._lanes[index], attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        """Only Monitor's work is done here: `info["episode"]` comes with each match's end."""
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]

    def close(self) -> None:
        self._solo.batch.close()


def make_vec_env(
    game: str,
    size: int,
    opponent: Any = "greedy",
    *,
    seed: int | None = None,
    seat: int | None = None,
    render_mode: str | None = None,
    **options: Any,
) -> BatchVecEnv:
    """Makes a Stable-Baselines3 VecEnv of `size` matches. See `make_gym_env` for the other arguments."""
    return BatchVecEnv(make_batch(game, size, seed, **options), opponent, seed, seat, render_mode)
