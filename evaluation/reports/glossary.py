"""What the terms of the reports mean. A page shows only those that it uses."""

_MEASURES = {
    "agent": "A program that plays the game.",
    "deal": "The shuffles of one match. The same deal can be played again with the players in other seats.",
    "dealer": "The player who moves first in a round.",
    "head to head": "Two agents compared over the matches in which they sat at the same table.",
    "interval": "The two numbers in brackets, or a bar or band in a chart. Chance moves every figure, and 95 "
    "in 100 such ranges hold the true one. A figure without one rests on too few matches to judge.",
    "line-up": "The agents at one table.",
    "luck": "How much better or worse the deals and the drawn cards were than the average of those that "
    "might have come. It is zero on average, so taking it out leaves a result true, and mostly "
    "narrows its interval.",
    "margin": "A player's points less the mean of the other players' points. If you score 5 and your one "
    "rival scores 2, your margin is +3 and the rival's is −3.",
    "match": "A whole game of one or more rounds, whose points are added up.",
    "noise": "Chance. A difference is within noise if its interval includes zero. It may still be real, but "
    "these matches do not show it.",
    "percentage point": "The unit of a difference between two chances: from 50% to 53% is 3.",
    "rating": "Strength on the Elo scale of chess, fitted by the Bradley–Terry model. An agent that is rated "
    "100 higher finishes above the other in 64% of matches, and one that is 400 higher in 91%.",
    "rotation": "A deal is played once for each seat, and the agents move one seat on each time. So every "
    "agent gets every hand, and much of the luck cancels.",
    "round": "The play from one shuffle to its scoring.",
    "seed": "The number that decides every shuffle. The same command with the same seed gives the same "
    "result.",
    "truncated": "Cut short by the game's limit on rounds or moves. Nobody wins such a match.",
    "win rate": "The share of its matches that a player won. A win that two share counts as half for each, "
    "and so on.",
}

_AGENTS = {
    "easy": "An agent that plays like a beginner.",
    "expert": "The agent hard, with a search of the likely hidden cards before each move.",
    "hard": "The neural network that learnt to play for the match, and not for points.",
    "medium": "An agent that plays like a casual player.",
    "greedy": "A simple agent that takes what is worth most at once. It always stops when it may.",
    "heuristic": "An agent that plays by rules of thumb.",
    "ismcts": "An agent that searches a tree of moves over guesses at the hidden cards.",
    "ppo": "The neural network that comes with Sunwise. It learnt to play for points against itself.",
    "random": "An agent that picks any legal move by chance.",
    "reward=win": "After ppo: the network that learnt to play for the match, and not for points.",
    "version=": "After an agent's name: which release's weights it plays by.",
    "search": "An agent that guesses the hidden cards many times, and plays out each legal move.",
}

_CALLS = {
    "call": "The choice of a player who has just made or grown a combination: to stop, which ends the round "
    "and scores it, or to continue for more, at the risk that a rival stops first.",
    "calls=": "After an agent's name, it sets the call policy: who answers the calls. The agent still plays "
    "its cards.",
    "combination": "A set of cards that scores under the game's rules.",
    "curvature": "How a margin's worth grows with its size. At 1 it grows in step. Below 1, ten points "
    "feel like less than twice five.",
    "loss aversion": (
        "How many times more a loss weighs than a gain of the same size. At 1 they weigh the same."
    ),
    "prospect-": "The call policy of a caller with an attitude to risk. Its three numbers are the "
    "curvature, the loss aversion and how noisy its choices are.",
    "Reaping": "Four cards of one month in a dealt hand. The player may declare it, which scores and ends "
    "the round at once, or decline it and play.",
    "rollout": "Guessing the hidden cards, and playing the round out from there. As a call policy, it does "
    "so many times, and gives the answer with the better mean margin.",
    "threshold-N": "The call policy that stops if that pays N points or more, and otherwise continues. "
    "So threshold-2 continues only with 1 point.",
}

_CARDS = {
    "First Snow": "The card that switches off the combinations Harvest and Revels. By default it does so "
    "while it is in the player's hand.",
    "full season": "In Seasons, a run that holds all four months of a season.",
    "full year": "In Seasons, a run of all twelve months.",
    "Happy Birthday": "In Seasons, a card that goes in a set, and makes that month the birthday month.",
    "Holiday": "In Seasons, a card that fits into a run between two months.",
    "tabled": "In Seasons, laid face up in a run or a set.",
    "trump": "The month of the round, whose four cards make a combination.",
    "Wild": "In Seasons, a card that stands for any month.",
}

_REVIEWS = {
    "blunder": "A large mistake: one that loses a fifth of a usual round's swing in points or, playing to "
    "win, 4 percentage points of the chance of winning.",
    "decision": "A turn with more than one legal move. Its kind is a card to play, a capture to choose or a "
    "call; in Seasons a draw, a play of cards to the table, or a discard.",
    "loss": "How much better the reviewer's choice is than the move that was made, on average over the ways "
    "in which the cards that the player could not see may have lain. Noise can put a small one below zero.",
    "mistake": "A move whose loss is beyond noise, and large enough to matter.",
    "reviewer": "The agent that plays on from each position, in every seat, to see what a move is worth.",
}

# Names that a headline may use, and that a page explains right under it.
NAMES = _AGENTS | {name: _CALLS[name] for name in ("calls=", "prospect-", "threshold-N")}
TERMS = _REVIEWS | _MEASURES | _AGENTS | _CALLS | _CARDS
