"""Many of one learner's matches as a Stable-Baselines3 VecEnv, stepped as one batch."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn, tile_images

from sunwise.envs import BatchEnv, Views, make_batch
from sunwise.envs.core.rendering import RENDER_FPS, RENDER_MODES, check_render_mode, render_view
from sunwise.training.envs.single_agent import SoloBatch

SHOWN_LANES = 4  # by `render`; a thousand tiled frames would take gigabytes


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
        super().__init__(len(batch), batch.single_observation_space, batch.single_action_space)
        rendering: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}
        self.metadata = {**self.metadata, **batch.metadata, **rendering}

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Takes effect at the next reset. Lanes hash the seed with their index, instead of adding it."""
        self._seeds = [seed] * self.num_envs
        return self._seeds

    def reset(self) -> np.ndarray:
        if self._seeds[0] is not None:
            self._solo.seed(self._seeds[0])
        self._solo.restart(np.arange(self.num_envs), self._options if any(self._options) else None)
        self._reset_seeds()
        self._reset_options()
        self._returns[:] = self._lengths[:] = 0
        self.reset_infos = self._solo.infos()
        return self._solo.observations()

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        rewards, terminated, truncated = self._solo.step(self._actions)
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
            self._returns[lanes] = self._lengths[lanes] = 0
            self._solo.restart(lanes)
            observations, fresh = self._solo.observations(), self._solo.infos()
            for lane in lanes:
                self.reset_infos[lane] = fresh[lane]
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
        return tile_images([render_view(mode, views[lane], self) for lane in range(len(views))[:SHOWN_LANES]])

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """Calls a method that answers for every lane, such as `action_masks`."""
        answers = getattr(self, method_name)(*args, **kwargs)
        return [answers[lane] for lane in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if indices is not None:
            raise ValueError("the lanes share their attributes, so one cannot be set for only some")
        setattr(self, attr_name, value)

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
    """A VecEnv of `size` matches, with the arguments of `make_gym_env`."""
    return BatchVecEnv(make_batch(game, size, seed, **options), opponent, seed, seat, render_mode)
