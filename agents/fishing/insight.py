"""The `insight` hook of the fishing games."""

from sunwise.agents.fishing import belief, chance, endgame
from sunwise.agents.fishing.heuristic import quick_move
from sunwise.agents.fishing.inputs import INPUTS
from sunwise.agents.fishing.prospects import SEAT_PROSPECTS
from sunwise.agents.fishing.reading import guessed, learn_reading, log_odds
from sunwise.agents.insight import Insight
from sunwise.envs.fishing.stock import shuffle_stock

INSIGHT = Insight(
    standing=endgame.standing,
    foresee=endgame.foresee,
    outcomes=chance.outcomes,
    rig=chance.rig,
    reshuffle=shuffle_stock,
    settle=chance.settle,
    describe_seats=chance.describe_seats,
    recall=belief.recall,
    seat_sizes=chance.seat_sizes,
    inputs=INPUTS,
    every_deal=belief.every_deal,
    learn_reading=learn_reading,
    guessed=guessed,
    log_odds=log_odds,
    seat_input=SEAT_PROSPECTS,
    quick_move=quick_move,
)
