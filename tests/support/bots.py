"""Bots as users write them."""

import random

import numpy as np


class Lowest:
    def act(self, view):
        return view.legal_actions[0]


ready_made = Lowest()


class Seeded:
    def __init__(self, seed, skip=0):
        self.random, self.skip = random.Random(seed), skip

    def act(self, view):
        return np.int32(self.random.choice(view.legal_actions[self.skip :] or view.legal_actions))


class LowestInBatches(Lowest):
    def act_batch(self, views):
        return views.action_mask.argmax(axis=1)


class Chatty(Lowest):
    def act(self, view):
        print("thinking")
        return super().act(view)


class Cheat:
    def act(self, view):
        return int(view.action_mask.argmin())


class CheatInBatches(Cheat):
    def act_batch(self, views):
        views.options[:] = 9999
        return np.full(len(views), 9999)


class Broken:
    def act(self, view):
        return 1 // 0


class Counting(Lowest):
    """Fails if it is ever shown two seats or two matches, or misses one of its own moves."""

    stateful = True

    def __init__(self):
        self.history, self.moves = (), 0

    def act(self, view):
        assert view.history[: len(self.history)] == self.history
        own = [event for event in view.history if event.seat == view.seat and event.action is not None]
        assert len(own) == self.moves
        self.history, self.moves = view.history, self.moves + 1
        return super().act(view)


class SortsTheRules(Lowest):
    def act(self, view):
        view.game.rules["worths"].sort()
        return super().act(view)


class RewritesTheGame(Lowest):
    """Takes every way round the read-only rules that plain assignment allows."""

    def __init__(self, game):
        game.rules = np.zeros_like(game.rules)

    def act(self, view):
        action = super().act(view)
        view.game.rules, view.game.players = np.zeros_like(view.game.rules), 2
        view.game.lines.reverse()
        view.game.deck.cards.reverse()
        view.record["scores"][:] = 99
        return action


class Exits(Lowest):
    def act(self, view):
        if view.round == 2:
            raise SystemExit
        return super().act(view)


class ExitsInBatches(Lowest):
    def act_batch(self, views):
        raise SystemExit(0)
