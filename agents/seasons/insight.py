"""The `insight` hook of Seasons."""

from sunwise.agents.insight import Insight
from sunwise.agents.seasons import belief, chance, endgame, prospects

INSIGHT = Insight(
    standing=endgame.standing,
    foresee=endgame.foresee,
    outcomes=chance.outcomes,
    rig=chance.rig,
    reshuffle=chance.reshuffle,
    settle=chance.settle,
    describe_seats=chance.describe_seats,
    recall=belief.recall,
    seat_sizes=chance.seat_sizes,
    inputs={"prospects": prospects.PROSPECTS},
    seat_input=prospects.SEAT_PROSPECTS,
    luck_weight=0.8,
    horizon=2,
)
