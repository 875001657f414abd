"""One learner's match as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np

from sunwise.envs import BatchEnv, View, make_batch
from sunwise.envs.core.rendering import RENDER_FPS, RENDER_MODES, check_render_mode, render_view
from sunwise.training.envs.single_agent import SoloBatch

_LANE = np.zeros(1, np.int64)


class GymEnv(gymnasium.Env[np.ndarray, Any]):
    """An episode is a match. Build one with `make_gym_env`."""

    def __init__(
        self, batch: BatchEnv, opponent: Any, seed: int | None, seat: int | None, render_mode: str | None
    ) -> None:
        self.metadata = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}
        self.render_mode = check_render_mode(render_mode)
        self.game = batch.game
        self.layout = batch.layout
        self.observation_space = batch.single_observation_space
        self.action_space = batch.single_action_space
        self._solo = SoloBatch(batch, opponent, seed, seat)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None:
            self._solo.seed(seed)
        self._solo.restart(_LANE, [options] if options else None)
        if self.render_mode == "human":
            self.render()
        return self._solo.observations()[0], self._solo.infos()[0]

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        """Raises ValueError for an illegal action, and changes nothing."""
        if not self._solo.tables.counts[0]:
            raise RuntimeError("no match is in progress; call reset()")
        rewards, terminated, truncated = self._solo.step(np.reshape(action, -1))
        observation, info = self._solo.observations()[0], self._solo.infos()[0]
        if self.render_mode == "human":
            self.render()
        return observation, float(rewards[0]), bool(terminated[0]), bool(truncated[0]), info

    def action_masks(self) -> np.ndarray:
        return self._solo.masks()[0]

    def view(self) -> View:
        """The learner's view."""
        return self._solo.views()[0]

    def render(self) -> Any:
        """The learner's view, in the environment's render mode."""
        return render_view(self.render_mode, self.view(), self)


def make_gym_env(
    game: str,
    opponent: Any = "greedy",
    *,
    seed: int | None = None,
    seat: int | None = None,
    render_mode: str | None = None,
    **options: Any,
) -> GymEnv:
    """A Gymnasium environment with `action_masks()`.

    `opponent` is anything that `load_agent` takes, or a list of such. Other keywords are those of `make`.
    """
    return GymEnv(make_batch(game, 1, seed, **options), opponent, seed, seat, render_mode)
