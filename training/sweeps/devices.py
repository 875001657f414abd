"""Gives each run of a sweep a GPU of its own, or none."""

from pathlib import Path

from sunwise.evaluation.jobs.runner import Runner


class Devices:
    """Ray reserves its GPUs itself. On this machine, a run waits until one is free."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._taken: dict[Path, str] = {}  # by run folder

    def _free(self, wanted: str) -> list[str]:
        if wanted == "cpu" or self._runner.is_single:
            return [wanted]
        if wanted == "auto":  # every core has a run, and they would all choose the first GPU
            return ["cpu"]
        if self._runner.cluster:
            return ["cuda"]  # the only one that its task can see

        import torch

        # With no GPU at all, the run itself says so.
        every = [f"cuda:{number}" for number in range(torch.cuda.device_count())] or [wanted]
        return [
            each for each in (every if wanted == "cuda" else [wanted]) if each not in self._taken.values()
        ]

    def has_room(self, wanted: str) -> bool:
        return bool(self._free(wanted))

    def take(self, run: Path, wanted: str) -> str:
        self._taken[run] = self._free(wanted)[0]
        return self._taken[run]

    def give_back(self, run: Path) -> None:
        del self._taken[run]
