"""The call alone, for single-agent libraries. Keywords are those of `make_call_env`."""

from typing import TYPE_CHECKING, Any

from sunwise.evaluation.calls import make_call_batch
from sunwise.training.envs.gym_env import METADATA, GymEnv
from sunwise.training.envs.vector_seeds import seed_of_lane

if TYPE_CHECKING:
    from sunwise.training.envs.vec_env import BatchVecEnv

_UNUSED = "random"  # the batch plays the other seats itself, so no opponent is ever asked


def make_call_gym_env(
    game: str = "dovolno", *, seed: int | None = None, render_mode: str | None = None, **options: Any
) -> GymEnv:
    """A Gymnasium environment for the call alone. Other keywords are those of `make_call_env`."""
    seed = seed_of_lane(seed)
    return GymEnv(make_call_batch(game, 1, seed, **options), _UNUSED, seed, 0, render_mode)


vars(make_call_gym_env)["metadata"] = METADATA


def make_call_vec_env(
    game: str, size: int, *, seed: int | None = None, render_mode: str | None = None, **options: Any
) -> "BatchVecEnv":
    """A VecEnv of `size` episodes of the call alone. Other keywords are those of `make_call_env`."""
    from sunwise.training.envs.vec_env import BatchVecEnv  # it loads torch

    return BatchVecEnv(make_call_batch(game, size, seed, **options), _UNUSED, seed, 0, render_mode)
