"""What views, text and pictures need of a fishing game, which is itself built on them."""

from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np

from sunwise.envs.core.game import Game
from sunwise.envs.fishing.deck import Combination


class Fishing(Game):
    calls: ClassVar[tuple[str, str]] = ("«Довольно!»", "«Продолжаем»")  # the words for STOP and CONTINUE
    deck: Any
    combinations: list[Combination]

    @abstractmethod
    def standing(self, record: np.void, seat: int) -> tuple[int, dict[str, int]]:
        """A seat's points and combinations in a state or view, before any doubling or bonus for its calls."""
