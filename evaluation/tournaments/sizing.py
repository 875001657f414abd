"""How many deals a tournament plays: as asked, or as a pilot says that a precision needs."""

import logging
from math import comb

import numpy as np

from sunwise.configs.errors import InputError
from sunwise.configs.io.schema import whole_number
from sunwise.envs import Game
from sunwise.evaluation.statistics import Estimate, groups_needed
from sunwise.evaluation.tournaments.measures import standing
from sunwise.evaluation.tournaments.tally import Tally

DEFAULT_MATCHES = 2000
MAX_MATCHES = 10**10  # in all
MANY_LINEUPS = 50_000  # more than 32 agents make at four seats
MAX_IN_MANY = 10**7  # matches in all, for a tournament with more line-ups than that
LARGE = 100_000  # matches; a tournament of more, in several line-ups, says its size before it begins
PILOT_DEALS = 200

log = logging.getLogger(__name__)


def deals_asked(game: Game, agents: int, matches: int | None, precision: float | None) -> int | None:
    """For each line-up. None leaves it to a pilot."""
    if precision is None:
        matches = whole_number("matches", DEFAULT_MATCHES if matches is None else matches, 1, MAX_MATCHES)
        deals = -(-matches // game.players)
        check_size(game, agents, deals)
        return deals
    if matches is not None:
        raise InputError("give either a number of matches or a precision, not both")
    if not 0 < precision < np.inf:
        raise InputError(f"precision should be a number above 0, not {precision}")
    check_size(game, agents, PILOT_DEALS, "pilot")
    return None


def check_size(game: Game, agents: int, deals: int, stage: str = "tournament") -> None:
    """Line-ups multiply the matches that were asked for, by millions at a large table."""
    seats = game.players
    tables = comb(agents, seats) if agents >= seats else agents * (agents - 1)
    total, most = tables * deals * seats, MAX_IN_MANY if tables > MANY_LINEUPS else MAX_MATCHES
    size = f"{agents} agents at {seats} seats make {tables:,} line-ups, and so {total:,} matches"
    if total > most:
        raise InputError(
            f"{size}; the limit for such a {stage} is {most:,}. Name fewer agents, ask for fewer matches or "
            "use a smaller table. To rank many agents, play each against one baseline"
        )
    if tables > 1 and total > LARGE:
        log.warning("In this %s, %s.", stage, size)


def widest_margin(tally: Tally, mirror: bool) -> Estimate:
    rows = (standing(tally, agent, mirror) for agent in range(tally.margin.shape[1]))
    stem = "adjusted_margin" if tally.is_adjusted else "margin"
    margins = (Estimate(*(row[f"{stem}_{end}"] for end in ("per_round", "low", "high"))) for row in rows)
    return max(margins, key=lambda estimate: estimate.half_width)


def deals_for(precision: float, pilot: Tally, game: Game, mirror: bool) -> int:
    widest = widest_margin(pilot, mirror)
    if not widest.half_width <= precision * (MAX_MATCHES / game.players / PILOT_DEALS) ** 0.5:
        raise InputError(f"a precision of {precision} would take over {MAX_MATCHES:,} matches")
    return max(groups_needed(widest, pilot.groups, precision), PILOT_DEALS // 2)
