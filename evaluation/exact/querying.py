"""Finds an agent's policy by putting it in every information state that its own moves can lead to."""

from collections.abc import Iterator

import numpy as np

from sunwise.agents.base import Agent
from sunwise.envs import Views
from sunwise.envs.compile.bits import members
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.tables import Tables
from sunwise.envs.fishing.game import FishingGame
from sunwise.evaluation.exact.chances import Reader, is_stateful
from sunwise.evaluation.exact.tree import SequenceForm
from sunwise.evaluation.jobs.runner import stop_if_abandoned

_LANES = 2048
_CHECKED = 512  # how many states of each depth are put to the agent a second time
_MOST_REPLAYS = 1000  # for a stateful bot to make the moves that lead to a state


class AgentQueries:
    """One agent's answers, in games whose first dealer is the seat `dealer`.

    With `draws`, an answer is the mean of at least that many readings. With none it is a single reading,
    which is checked against moves that the agent makes under other seeds.
    """

    def __init__(
        self, game: FishingGame, alike: np.ndarray, agent: Agent, read: Reader, dealer: int, draws: int = 0
    ) -> None:
        self.game, self.agent, self.read, self.dealer, self.draws = game, agent, read, dealer, draws
        # A form names a move by the lowest of the cards that are alike.
        self.renamed = [(a, first) for a in range(game.num_actions) if (first := members(alike[a])[0]) != a]
        # By action, and then for the likeliest: the moves made less those expected, and the variance of that.
        self.surprise = np.zeros((2, game.num_actions + 1))
        self.impossible = False  # whether it made a move that was read to have no chance

    def policy(self, form: SequenceForm, asked: np.ndarray) -> np.ndarray:
        """Its chances at the decisions marked `asked`; zero elsewhere, and where it would never arrive."""
        decisions, policy = form.decisions, np.zeros(len(form.actions))
        arrives = np.arange(len(policy)) < 2
        depths = np.where(asked, decisions["depth"], -1)
        counts, step = np.bincount(depths[asked]), self.agent.lanes if is_stateful(self.agent) else _LANES
        for depth in np.flatnonzero(counts).tolist():
            level = np.flatnonzero(depths == depth)
            level = level[arrives[decisions["parent"][level]]]
            # Early states are few and weigh much, so each is drawn more often.
            draws = round(self.draws * (counts.max() / counts[depth]) ** 0.5) or 1
            for start in range(0, len(level), step):
                part = level[start : start + step]
                chances = self._chances(form, part, depth)
                for _ in range(draws - 1):
                    chances += self._chances(form, part, depth)
                if not self.draws and not start:
                    self._check(form, part, depth, chances)
                for action, first in self.renamed:
                    chances[:, first] += chances[:, action]
                own = decisions.take(part)
                lanes = np.arange(len(part)).repeat(own["width"])
                moves = (own["first"] - (own["width"].cumsum() - own["width"]))[lanes] + np.arange(len(lanes))
                policy[moves] = chances[lanes, form.actions[moves]] / draws
                arrives[moves] = policy[moves] > 0
        return policy

    def _chances(self, form: SequenceForm, which: np.ndarray, depth: int) -> np.ndarray:
        stop_if_abandoned()
        self._reseed()
        found = [(lanes, self.read(self.agent, views)) for lanes, views in self._visits(form, which, depth)]
        if len(found) == 1:
            return found[0][1]
        lanes, chances = map(np.concatenate, zip(*found, strict=True))
        return chances[lanes.argsort()]

    def _reseed(self) -> None:
        """Under one seed, a search always makes the same move in a view."""
        self.agent = self.agent.reseeded(self.agent.next_key())

    def _check(self, form: SequenceForm, which: np.ndarray, depth: int, chances: np.ndarray) -> None:
        self._reseed()
        for lanes, views in self._visits(form, which[:_CHECKED], depth):
            self._compare(chances[lanes], self.agent.decide(views))

    def _compare(self, chances: np.ndarray, actions: np.ndarray) -> None:
        made = np.arange(chances.shape[1]) == actions[:, None]
        self.impossible |= not chances[made].all()
        likeliest = np.arange(len(chances)), chances.argmax(axis=1)
        made, chances = (np.column_stack([each, each[likeliest]]) for each in (made, chances))
        self.surprise += (made - chances).sum(axis=0), (chances * (1 - chances)).sum(axis=0)

    def _visits(
        self, form: SequenceForm, which: np.ndarray, depth: int
    ) -> Iterator[tuple[np.ndarray, Views]]:
        """The mover's view of each of these decisions, with its history, and their places in `which`.

        A stateful bot plays its own moves on the way, and starts afresh where it takes another path.
        """
        waiting, stateful = np.arange(len(which)), is_stateful(self.agent)
        for replay in range(_MOST_REPLAYS, 0, -1):
            part = which[waiting]
            tables, arrived = self._dealt(form.decks.take(part, axis=0)), np.ones(len(part), bool)
            seats = form.decisions["player"][part] ^ self.dealer
            for actions in np.array(form.moves.take(part, axis=0)[:, :depth].T, np.int64, order="C"):
                if stateful and len(own := np.flatnonzero(arrived & (tables.player == seats))):
                    arrived[own] = (self.agent.decide(tables.views(own)) == actions[own]) | (replay == 1)
                tables.play(np.where(arrived, actions, WAIT) if stateful else actions)
            if arrived.any():
                yield waiting[arrived], tables.views(np.flatnonzero(arrived))
            if arrived.all():
                return
            waiting = waiting[~arrived]

    def _dealt(self, decks: np.ndarray) -> Tables:
        """Seat 0 deals in a form, so the hands change places if seat 1 is to."""
        size, setups = int(self.game.rules["hand_size"][0]), np.zeros(len(decks), self.game.setup_dtype)
        if self.dealer:
            decks[:, : 2 * size] = np.roll(decks[:, : 2 * size], size, axis=1)
        setups["has_dealer"], setups["dealer"], setups["deal_count"] = True, self.dealer, 1
        setups["deals"][:, 0, : decks.shape[1]] = decks
        tables, lanes = Tables(self.game, len(decks)), np.arange(len(decks))
        tables.begin(lanes, lanes, setups)
        return tables
