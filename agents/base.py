"""What every agent can do."""

from abc import ABC, abstractmethod
from copy import copy
from typing import Self

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.envs import Game, View, Views
from sunwise.envs.compile.streams import derive, seed_key


def is_legal(views: Views) -> np.ndarray:
    """Which of `views.options` are in use."""
    return np.arange(views.options.shape[1]) < views.counts[:, None]


class Agent(ABC):
    """A player, which chooses actions from views alone. Get one from `load_agent`."""

    name = "agent"
    threadsafe = True  # whether copies from `reseeded` may act at the same time
    lanes = 2048  # how many matches a tournament should play at once; fewer for slow agents
    concurrency: int | None = (
        None  # for one that waits on others for its moves: how many deals to play side by side
    )
    label = ""  # what results call it, if not by its name

    def __init__(self, game: Game, seed: int | None = None) -> None:
        self.game = game
        self._key = seed_key(seed, "agent")

    def act(self, view: View) -> int:
        """A legal action for a view whose seat is to move."""
        if not isinstance(view, View):
            raise InputError(f"act takes a view, such as env.view(name), not {type(view).__name__}")
        return int(self.act_batch(view.batch)[0])

    def act_batch(self, views: Views) -> np.ndarray:
        """A legal action for each view."""
        self.check(views)
        return self.decide(views)

    def check(self, views: Views) -> None:
        """Refuses views that compiled code could not safely be given."""
        if not isinstance(views, Views):
            raise InputError(f"act_batch takes views, such as batch.views(), not {type(views).__name__}")
        self.check_game(views.game)
        if not views.counts.all():
            raise InputError(f"{self.name} was given the view of a seat that is not to move")

    def check_game(self, game: Game) -> None:
        if (game.name, game.deck_id) != (self.game.name, self.game.deck_id):
            raise InputError(f"{self.name} was loaded for another game or deck than this {game.name}")

    @abstractmethod
    def decide(self, views: Views) -> np.ndarray:
        """Like `act_batch`, but it does not check the views. Returns int64s."""

    def move_chances(self, views: Views, soft: bool = False) -> np.ndarray:
        """Its chance of each legal action of each view in turn. With `soft`, a network's are as in training.

        An agent that knows no better gives the one move that it has just chosen, which is right on average.
        """
        return 1.0 * (views.options == self.decide(views)[:, None])[is_legal(views)]

    def log_probs(self, views: Views) -> np.ndarray:
        """Log-probabilities in that order, for a search to start from. They rule out no move."""
        return np.log(self.move_chances(views, soft=True) + 0.05)

    def code(self) -> list[object]:
        """The user's own objects that decide its moves."""
        return []

    def close(self) -> None:
        """Ends any program that plays for it. Asked again, it starts a new one."""
        for part in vars(self).values():
            if isinstance(part, Agent):
                part.close()

    def next_key(self) -> int:
        self._key = derive(self._key, -1)
        return self._key

    def reseeded(self, key: int) -> Self:
        """The same agent with a random stream of its own."""
        other = copy(self)
        other._key = key
        return other
