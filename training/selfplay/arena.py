"""Plays the training matches of one table size, and records the learner's decisions."""

from collections.abc import Callable

import numpy as np

from sunwise.agents.seating import UNSEATED, ask_agents
from sunwise.envs import Game, Views
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.odds import odds_of
from sunwise.envs.core.rewards import Equity, RewardSpec, make_reward, margins
from sunwise.envs.core.tables import Outcome, Tables
from sunwise.envs.core.verbs import TERMINATED, TRUNCATED
from sunwise.envs.core.view import Features, take_records
from sunwise.training.schema import Config
from sunwise.training.selfplay.league import LEARNER, League
from sunwise.training.selfplay.rollout import CUT_OFF, ENDED, Rollout

# The learner's inputs for some views, which legal action it takes in each, and their log-probabilities.
Choices = tuple[Features, np.ndarray, np.ndarray]
Chooser = Callable[[Views], Choices]
Decider = Callable[["Arena", np.ndarray], np.ndarray]  # gives the learner's actions in some lanes
NO_ROW = -1
# Lanes begin up to this many random moves apart, so that a minibatch mixes all stages of a round.
STAGGER = 64
POINTS_SHARE = 0.05


class Arena:
    """Each match seats the learner at random, and one opponent in all other seats until it ends.

    When that opponent is the current policy, every seat learns. Forced moves are not decisions.
    """

    def __init__(
        self,
        game: Game,
        size: int,
        config: Config,
        reward: RewardSpec,
        league: League,
        random: np.random.Generator,
    ) -> None:
        self.config = config
        self.reward = make_reward(reward, game)
        self.league = league
        self.random = random
        self.tables = Tables(game, size)
        self.opponent = np.zeros(size, np.int64)
        self.learner_seat = np.zeros(size, np.int64)
        self.open_rows = np.full((size, game.players), NO_ROW)  # each seat's latest decision
        self.moves_played = 0
        # Of the learner's own seat: its return and its moves in each match, and what the last step brought.
        self.returns, self.lengths = np.zeros(size), np.zeros(size, np.int64)
        self.rewards = np.zeros(size, np.float32)
        self.episodes: dict[int, dict[str, float]] = {}  # by lane: the `r` and `l` of a match that ended
        self._begin(np.arange(size))
        head_start = random.integers(STAGGER, size=size)
        for move in range(STAGGER):
            tables, lanes = self.tables, np.arange(size)
            actions = tables.options[lanes, random.integers(tables.counts)].astype(np.int64)
            outcome = tables.play(np.where(move < head_start, actions, WAIT))
            self._begin(np.flatnonzero(outcome.status >= TERMINATED))

    def _begin(self, lanes: np.ndarray) -> None:
        """Starts matches in these lanes, and deals wherever a round has ended."""
        self.tables.begin(lanes, self.random.integers(-(2**63), 2**63, len(lanes)))
        self.returns[lanes] = self.lengths[lanes] = 0
        self.opponent[lanes] = self.league.draw(len(lanes))
        self.learner_seat[lanes] = self.random.integers(self.tables.game.players, size=len(lanes))

    def step(self, choose: Chooser, rollout: Rollout) -> int:
        """Makes a move in every lane, and returns how many were the learner's decisions."""
        return self.move(lambda _, lanes: self._decide(lanes, choose, rollout), rollout)

    def move(self, decide: Decider, rollout: Rollout) -> int:
        """The same, where `decide` keeps what it needs of those decisions."""
        tables, player = self.tables, self.tables.player
        movers = np.where(player == self.learner_seat, LEARNER, self.opponent)
        movers[tables.counts == 1] = UNSEATED
        learning = np.flatnonzero(movers == LEARNER)
        actions = tables.options[:, 0].astype(np.int64)
        if len(learning):
            actions[learning] = decide(self, learning)
        ask_agents(tables, movers, self.league.agents.items(), actions)

        self.lengths += player == self.learner_seat
        self.rewards, self.episodes = np.zeros(len(tables), np.float32), {}
        outcome = tables.play(actions)
        self.moves_played += len(tables)
        if outcome.ended:
            self._settle(outcome, rollout)
        return len(learning)

    def _decide(self, lanes: np.ndarray, choose: Chooser, rollout: Rollout) -> np.ndarray:
        """The learner's actions in these lanes. Each is stored, and linked to its seat's last one."""
        tables, seats = self.tables, self.tables.player[lanes]
        features, slots, log_probs = choose(tables.views(lanes))
        hidden = tables.hidden_features(lanes) if rollout.hidden_size else None
        rows = rollout.add(features, hidden, slots, log_probs)
        earlier = self.open_rows[lanes, seats]
        rollout.decisions["following"][earlier[earlier != NO_ROW]] = rows[earlier != NO_ROW]
        self.open_rows[lanes, seats] = rows
        return tables.options[lanes, slots]

    def _settle(self, outcome: Outcome, rollout: Rollout) -> None:
        """Pays each seat's latest decision for the rounds that have ended, whoever ended them."""
        ppo, lanes = self.config.ppo, np.flatnonzero(outcome.status)
        status, rows = outcome.status[lanes, None], self.open_rows[lanes]
        rewards = self.reward.pay(self.tables, lanes, outcome.points[lanes])
        self.rewards[lanes] = rewards[np.arange(len(lanes)), self.learner_seat[lanes]]
        self.returns[lanes] += self.rewards[lanes]
        if isinstance(self.reward, Equity) and ppo.horizon == "round":
            rewards = self._in_points(rewards, lanes, outcome.points[lanes])
        rollout.decisions["reward"][rows[rows != NO_ROW]] += rewards[rows != NO_ROW] / ppo.reward_scale

        closing = (rows != NO_ROW) & ((status >= TERMINATED) | (ppo.horizon == "round"))
        scored = outcome.points[lanes].any(axis=1, keepdims=True) & (ppo.horizon == "round")
        links = np.broadcast_to(np.where((status == TRUNCATED) & ~scored, CUT_OFF, ENDED), rows.shape)
        rollout.decisions["following"][rows[closing]] = links[closing]
        self.open_rows[lanes] = np.where(closing, NO_ROW, rows)

        over = lanes[status[:, 0] >= TERMINATED]
        if len(over):
            scores = self.tables.scores[over]
            own = scores[np.arange(len(over)), self.learner_seat[over], None]
            above = 0.5 + np.sign(own - scores).sum(axis=1) / (2 * (scores.shape[1] - 1))
            self.league.record(self.opponent[over], above)
            self.episodes = {
                int(lane): {"r": float(self.returns[lane]), "l": int(self.lengths[lane])} for lane in over
            }
            self._begin(over)
        else:
            self.tables.deal()

    def _in_points(self, equity: np.ndarray, lanes: np.ndarray, points: np.ndarray) -> np.ndarray:
        """Equity over what its round could usually change, so that all rounds teach alike.

        That scale is known as the round begins, so the best play stays the same. A little of the margin
        keeps the play sensible once the match is decided.
        """
        game, odds = self.tables.game, odds_of(self.tables.game)
        totals, left = Equity.at_start(game, take_records(self.tables.states, lanes), points)
        shares = equity * (game.players - 1) / game.players
        return shares / odds.swings(totals, left - 1) * odds.table.spread + POINTS_SHARE * margins(points)

    def renumber(self, carried: np.ndarray) -> None:
        """Follows the open decisions to the start of the next rollout."""
        is_open = self.open_rows != NO_ROW
        self.open_rows[is_open] = np.searchsorted(carried, self.open_rows[is_open])
