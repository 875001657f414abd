"""The suite's matches: an agent alone against each of the panel, on fixed duplicate deals."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from sunwise.agents import Agent, load_agent
from sunwise.configs.errors import InputError
from sunwise.envs import make_game
from sunwise.envs.compile.streams import seed_key
from sunwise.envs.core.lanes import WAIT
from sunwise.envs.core.rewards import margins, win_shares
from sunwise.envs.core.tables import Tables
from sunwise.envs.core.verbs import TRUNCATED
from sunwise.evaluation.benchmark.suite import PANEL, SCALES, mean_score, replaying
from sunwise.evaluation.statistics import proportion, ratio, unseen_variance
from sunwise.evaluation.tournaments.lineups import Chunk, Lineup, deal_keys, seat_agents
from sunwise.evaluation.tournaments.matches import play_chunk
from sunwise.evaluation.tournaments.monitor import Monitor

NEXT_MATCH = -1  # ends each match's actions
ROUNDING = 1e-3  # of a network's log-probabilities, within which another processor may prefer another move


class Meeting(NamedTuple):
    """The agent against one of the panel at one table."""

    suite: str
    game: str
    players: int
    rival: str

    @property
    def name(self) -> str:
        return f"{self.game}-{self.players}-{self.rival.partition(',')[0]}"

    def count(self, size: int) -> int:
        """The deals of about `size` matches. An interval needs two."""
        return max(-(-size // self.players), 2)

    def step(self, lanes: int) -> int:
        """The deals of a task, for an agent that plays so many matches at once."""
        return int(np.clip(lanes // self.players, 1, 100))

    def _chunk(self, deals: range) -> Chunk:
        key = seed_key(0, f"{self.suite} matches {self.game} {self.players}")
        return Chunk(key, PANEL.index(self.rival), Lineup((0, *[1] * (self.players - 1)), 1), deals)

    def play(self, agent: Agent, deals: range, monitor: Monitor, copied: bool) -> np.ndarray:
        """Every seat's actions, match after match."""
        players = [agent, load_agent(self.rival, agent.game, 0)]
        played = play_chunk(
            make_game(self.game, players=self.players), players, self._chunk(deals), True, copied, monitor
        )
        return np.concatenate([[*history.actions, NEXT_MATCH] for history in played.history or ()])

    def replayed(self, actions: np.ndarray, size: int, checking_rival: bool) -> dict[str, np.ndarray]:
        """The agent's results, each as deals × rotations."""
        game, chunk = make_game(self.game, players=self.players), self._chunk(range(self.count(size)))
        member, ends = seat_agents(chunk), np.flatnonzero(actions == NEXT_MATCH)
        if len(ends) != len(member):
            raise InputError(f"{len(ends):,} matches are recorded, not {len(member):,}")
        tables, seats = Tables.dealt(game, deal_keys(chunk, member)), member.argmin(axis=1)
        rival, decisions = load_agent(self.rival, game, 0), np.zeros(len(seats), np.int64)
        for step in replaying(tables, [each[:-1] for each in np.split(actions, ends[:-1] + 1)]):
            is_own = tables.player == seats
            decisions += is_own & (tables.counts > 1)
            if checking_rival:
                _check_rival(rival, tables, np.where(is_own, WAIT, step))
        if tables.counts.any():
            raise InputError("a recorded match stops before its end")
        states, own = tables.states, (np.arange(len(seats)), seats)
        found = {
            "wins": win_shares(states["winners"], game.players)[own],
            "margins": margins(tables.scores.astype(float))[own],
            "decisions": decisions,
            "rounds": states["rounds_scored"],
            "truncated": states["status"] == TRUNCATED,
        }
        return {name: values.reshape(-1, game.players) for name, values in found.items()}


def _check_rival(rival: Agent, tables: Tables, actions: np.ndarray) -> None:
    if len(lanes := np.flatnonzero((actions != WAIT) & (tables.counts > 1))):
        for lane in lanes[rival.decide(tables.views(lanes)) != actions[lanes]].tolist():
            view = tables.views(np.array([lane]))
            log_probs = rival.log_probs(view)
            if log_probs[view[0].legal_actions.index(actions[lane])] < log_probs.max() - ROUNDING:
                raise InputError(f"a recorded move of {rival.name} is not the one that it makes")


def meetings(suite: str, game: str, two_players: bool) -> list[Meeting]:
    sizes = [2] if two_players else SCALES[game]
    return [Meeting(suite, game, players, rival) for players in sizes for rival in PANEL]


def _figures(found: Mapping[str, np.ndarray]) -> dict[str, Any]:
    """All the matches of one deal count as one sample."""
    wins, points, rounds = (found[name].sum(axis=1) for name in ("wins", "margins", "rounds"))
    matches = np.full(len(wins), found["wins"].shape[1])
    return {
        "matches": int(matches.sum()),
        "decisions": int(found["decisions"].sum()),
        "win_rate": proportion(wins, matches, unseen_variance(wins != np.median(wins), 1, matches)),
        "margin": ratio(points, rounds),
        "truncated": int(found["truncated"].sum()),
    }


def scored_matches(results: Mapping[Meeting, Mapping[str, np.ndarray]]) -> dict[str, Any]:
    """One game's part of a result, from what each of its meetings `replayed`."""
    tables: list[dict[str, Any]] = []
    for game, players in dict.fromkeys((each.game, each.players) for each in results):
        parts = [found for each, found in results.items() if each.players == players]
        figures = _figures({name: np.hstack([part[name] for part in parts]) for name in parts[0]})
        tables.append(
            {"players": players, "score": SCALES[game][players].score(figures["win_rate"])} | figures
        )
    rivals = [
        {"players": each.players, "rival": each.rival} | _figures(found) for each, found in results.items()
    ]
    return {"score": mean_score([table["score"] for table in tables]), "tables": tables, "rivals": rivals}
