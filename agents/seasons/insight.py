"""The `insight` hook of Seasons."""

from sunwise.agents.insight import Insight
from sunwise.agents.seasons import endgame

INSIGHT = Insight(standing=endgame.standing, foresee=endgame.foresee, inputs={})
