"""One learner's match as a Gymnasium environment."""

from copy import deepcopy
from typing import Any

import gymnasium
import numpy as np

from sunwise.configs.io.schema import whole_number
from sunwise.envs import BatchEnv, View, make_batch
from sunwise.envs.art.rendering import RENDER_FPS, RENDER_MODES, check_render_mode, render_view
from sunwise.envs.core.tables import IllegalActionError
from sunwise.training.envs.single_agent import SoloBatch, SoloStep
from sunwise.training.envs.vector_seeds import seed_of_lane

_LANE = np.zeros(1, np.int64)
_ASSIGNED = -1  # Gymnasium's `np_random_seed` once a generator has been assigned to `np_random`
METADATA = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}


class Discrete(gymnasium.spaces.Discrete):
    """Samples under `action_masks()` too, which is `bool` where Gymnasium's own space wants `int8`."""

    def sample(self, mask: np.ndarray | None = None, probability: np.ndarray | None = None) -> Any:
        if isinstance(mask, np.ndarray) and mask.dtype == bool:
            mask = mask.view(np.int8)
        return super().sample(mask, probability)


class UnmaskedActionError(IllegalActionError):
    """A learner's illegal action, which mostly means that its algorithm knows nothing of masks."""

    advice = (
        ". Choose among env.action_masks(), as sb3_contrib's MaskablePPO does; plain PPO and check_env do not"
    )


def step_learner(solo: SoloBatch, actions: np.ndarray) -> SoloStep:
    try:
        return solo.step(actions)
    except IllegalActionError as error:
        lane = error.lane if len(solo.tables) > 1 else None
        raise UnmaskedActionError.of(solo.game, error.action, error.legal, lane) from None


class GymEnv(gymnasium.Env[np.ndarray, Any]):
    """An episode is a match. Build one with `make_gym_env`."""

    def __init__(
        self, batch: BatchEnv, opponent: Any, seed: int | None, seat: int | None, render_mode: str | None
    ) -> None:
        self.metadata = deepcopy(METADATA)
        self.render_mode = check_render_mode(render_mode)
        self.game = batch.game
        self.layout = batch.layout
        self.observation_space = batch.single_observation_space
        self.action_space = Discrete(self.game.num_actions)
        self._solo = SoloBatch(batch, opponent, seed, seat)
        self._seed(self.np_random_seed if seed is None else seed)

    def _seed(self, seed: int) -> None:
        """One number stands behind `np_random`, the deals and the opponents, so it repeats them all."""
        super().reset(seed=whole_number("seed", seed, 0))
        self._solo.seed(seed)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        if seed is not None:
            self._seed(seed)
        elif self.np_random_seed == _ASSIGNED:
            self._solo.seed(int(self.np_random.integers(2**63)))
        self._solo.restart(_LANE, [options] if options else None)
        if self.render_mode == "human":
            self.render()
        return self._solo.observations()[0], self._solo.infos()[0]

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        """Raises ValueError for an illegal action, and changes nothing."""
        if not self._solo.tables.counts[0]:
            raise RuntimeError("no match is in progress; call reset()")
        rewards, terminated, truncated = step_learner(self._solo, np.reshape(action, -1))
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
    """Makes a Gymnasium environment with `action_masks()`, in which the opponents move by themselves.

    Args:
        game: the game's name, as for `make`.
        opponent: anything that `load_agent` takes. From a list, one is drawn for each match.
        seed: decides the deals and the opponents' random choices.
        seat: the learner's seat. By default it moves up a seat with each match.
        render_mode: as for `make`.
        **options: `encoder`, `reward` and the game's rule options, as for `make`.
    """
    seed = seed_of_lane(seed)
    return GymEnv(make_batch(game, 1, seed, **options), opponent, seed, seat, render_mode)


vars(make_gym_env)["metadata"] = METADATA  # from which `gymnasium.make` offers lists of frames
