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
