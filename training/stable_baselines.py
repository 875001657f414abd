"""Self-play PPO behind Stable-Baselines3's interface: callbacks, `predict`, `save` and `load`."""

import io
import tempfile
import zipfile
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import numpy as np
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.save_util import open_path
from stable_baselines3.common.type_aliases import MaybeCallback
from stable_baselines3.common.utils import get_system_info
from stable_baselines3.common.vec_env import VecEnv

from sunwise.agents.networks.spec import name_of
from sunwise.configs.errors import InputError
from sunwise.configs.io.writing import write_atomically, writing
from sunwise.evaluation.jobs.checkpoints import LATEST, Checkpoint, encode, read_checkpoint, under
from sunwise.training.algorithms.policy import load_part
from sunwise.training.algorithms.ppo import PPO, stock_arguments
from sunwise.training.config import Source, check_agents, load_config, read_config
from sunwise.training.envs.vec_env import make_vec_env
from sunwise.training.runs import state
from sunwise.training.runs.run_folder import CONFIG, DECK, RECORD
from sunwise.training.schema import Config
from sunwise.training.selfplay.participants import Participants
from sunwise.training.trainer import SelfPlay
from sunwise.training.trust import TRUSTED

File = str | Path | io.BufferedIOBase


@contextmanager
def _unpacked(path: File) -> Iterator[tuple[str, Checkpoint]]:
    """A saved model as a run folder, with its checkpoint."""
    with tempfile.TemporaryDirectory(prefix="sunwise-") as folder:
        try:
            file: Any = open_path(path, "r", suffix="zip")
            with zipfile.ZipFile(file) as archive:
                archive.extractall(folder, {CONFIG, RECORD, LATEST, DECK} & set(archive.namelist()))
        except (OSError, zipfile.BadZipFile) as error:
            raise InputError(f"cannot read the model {path}: {error}") from None
        if file is not path:
            file.close()
        if not (checkpoint := read_checkpoint(Path(folder, LATEST))):
            raise InputError(f"{path} is damaged, or was not saved by SelfPlayPPO")
        yield folder, checkpoint


class SelfPlayPPO(SelfPlay, MaskablePPO):
    """The PPO trainer as a `MaskablePPO`, whose own loss and update it uses.

    Make one as `SelfPlayPPO(config)`, from a preset's name, a file, a dictionary or a `Config`.
    """

    def __init__(self, config: Config | Source, participants: Participants | None = None) -> None:
        config = config if isinstance(config, Config) else load_config(config)
        if config.algorithm != "ppo":
            raise InputError(f"SelfPlayPPO trains by ppo; for {name_of(config.algorithm)}, use SelfPlay")
        MaskablePPO.__init__(self, **stock_arguments(config))
        SelfPlay.__init__(self, config, participants, PPO(self))
        self.observation_space = self.policy.encoder.layout.space()
        self.n_envs = config.ppo.games
        self._callback: BaseCallback = self._init_callback(None)
        self._is_stopped = False
        self.ep_info_buffer = deque(maxlen=self._stats_window_size)
        self.ep_success_buffer = deque(maxlen=self._stats_window_size)

    def get_env(self) -> VecEnv:
        """One match against `random`, for callbacks that ask. Self-play has tables of its own."""
        if self.env is None:
            config, spec = self.config, self.participants.parts.spec
            encoder = spec.encoder if spec else "rich"
            options: dict[str, Any] = config.rules | {"players": config.players[0]}
            self.env = make_vec_env(config.game, 1, opponent="random", encoder=encoder, **options)
        return self.env

    def collect_rollouts(self, *_args: Any, **_kwargs: Any) -> bool:
        self._callback.on_rollout_start()
        self._is_stopped = not self._collect(self._on_step)
        if not self._is_stopped:
            self._callback.on_rollout_end()
        return not self._is_stopped

    def _on_step(self) -> bool:
        """Tells callbacks what a VecEnv would: an episode is a match, from the seat that the learner drew."""
        infos: list[dict[str, Any]] = []
        for arena in self.arenas:
            first = len(infos)
            infos += [{} for _ in range(len(arena.rewards))]
            for lane, episode in arena.episodes.items():
                infos[first + lane]["episode"] = episode | {"t": self.seconds}
        rewards, dones = (
            np.concatenate([arena.rewards for arena in self.arenas]),
            np.array([*map(bool, infos)]),
        )
        self._update_info_buffer([infos[lane] for lane in np.flatnonzero(dones)], dones[dones])
        self._callback.update_locals({"infos": infos, "rewards": rewards, "dones": dones})
        return self._callback.on_step()

    def set_parameters(self, load_path_or_dict: Any, exact_match: bool = True, device: Any = "auto") -> None:
        """Takes the weights and the optimiser's state from `get_parameters`, or from a file of `save`."""
        if isinstance(load_path_or_dict, Mapping):
            super().set_parameters(dict(load_path_or_dict), exact_match, device)
            load_part(self.policy.optimizer, self.policy.optimizer.state_dict())
            return
        with _unpacked(load_path_or_dict) as (_, checkpoint):
            shapes = {name: array.shape for name, array in under("weights", checkpoint.arrays).items()}
            if shapes != {name: array.shape for name, array in self.policy.arrays().items()}:
                raise InputError(f"{load_path_or_dict} holds a network of another shape than this one")
            state.restore_policy(self, checkpoint.arrays)

    def updates(self) -> Iterator[None]:
        for _ in super().updates():
            yield
            if self._is_stopped:
                return

    def learn(  # type: ignore[override]
        self,
        total_timesteps: int | None = None,
        callback: MaybeCallback = None,
        log_interval: int = 1,
        tb_log_name: str = "PPO",
        reset_num_timesteps: bool = False,
        use_masking: bool = True,
        progress_bar: bool = False,
    ) -> Self:
        """Trains for that many more steps, or to the end of the config's run.

        A callback's `on_step` follows each move of all the matches, and stops training by returning False.
        Every update is logged, to the logger given by `set_logger`, whatever the two log arguments say.
        """
        if not use_masking:
            raise InputError("self-play scores legal actions only, so use_masking cannot be False")
        if reset_num_timesteps:
            raise InputError("the schedules follow the steps, which cannot be reset; make a new SelfPlayPPO")
        total = self.config.steps if total_timesteps is None else self.num_timesteps + total_timesteps
        self._callback = self._init_callback(callback, progress_bar=progress_bar)
        try:
            self._callback.on_training_start({"self": self, "total_timesteps": total}, globals())
            super().learn(total_timesteps)
            self._callback.on_training_end()
        finally:
            self._callback = self._init_callback(None)
        return self

    def save(self, path: File, exclude: object = None, include: object = None) -> None:
        """Writes a zip of the config and a checkpoint, with no pickle. `load` goes on exactly."""
        files = {CONFIG: self.config.to_yaml().encode(), RECORD: b"{}", LATEST: encode(state.capture(self))}
        files |= {DECK: self.participants.deck} if self.participants.deck else {}
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        if not isinstance(path, str | Path):
            path.write(packed.getvalue())
            return
        path = Path(path) if Path(path).suffix else Path(f"{path}.zip")
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, packed.getvalue())

    @classmethod
    def load(  # type: ignore[override]
        cls,
        path: File,
        env: object = None,
        device: object = None,
        custom_objects: Mapping[str, Any] | None = None,
        print_system_info: bool = False,
        force_reset: bool = True,
        *,
        trust: bool = False,
    ) -> Self:
        """The model that `save` wrote. Self-play needs no `env`, and so no `force_reset`.

        Args:
            custom_objects: overrides for its config, such as `{"steps": 10**7, "network.model": Net}`.
            trust: lets it import the modules that its config names.
        """
        if print_system_info:
            get_system_info()
        overrides = dict(custom_objects or {}) | ({"device": str(device)} if device else {})
        with _unpacked(path) as (folder, checkpoint):
            try:
                config = read_config(folder + TRUSTED * trust, overrides).config
                check_agents(config, folder)
                model = cls(config)
            except InputError as error:
                said = str(error).replace(f"name it as {folder}{TRUSTED}", "pass trust=True")
                raise InputError(said.replace(folder, str(path))) from error
        state.restore(model, checkpoint)
        return model
