"""The `insight` hook of the fishing games."""

from sunwise.agents.fishing import endgame
from sunwise.agents.fishing.inputs import INPUTS
from sunwise.agents.insight import Insight

INSIGHT = Insight(standing=endgame.standing, foresee=endgame.foresee, inputs=INPUTS)
