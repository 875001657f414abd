"""Networks, encoders, rewards and algorithms as users write them, and as they get them wrong."""

import copy
import random
import sys
from collections import deque

import numpy as np
import torch
from torch import nn

from sunwise.training import Algorithm


def encode(views):
    return np.column_stack([views.action_mask, views.round / 12]).astype(np.float32)


def cautious(ended):
    margin = ended.points - ended.points[:, ::-1]
    return np.where(margin < 0, 3.0 * margin, margin)


def dealt_one_each(ended):
    return np.ones_like(ended.points) * [1, 2]


class Net(nn.Module):
    def __init__(self, observation_size, num_actions, hidden=8):
        super().__init__()
        self.body, self.out = nn.Linear(observation_size, hidden), nn.Linear(hidden, num_actions + 1)

    def forward(self, observation):
        out = self.out(self.body(observation).relu())
        return out[:, :-1], out[:, -1]


class Restless(nn.Module):
    """Dropout, batch norm, tied weights, a lazy layer, buffers, and chance from every kind of generator."""

    def __init__(self, observation_size, num_actions):
        super().__init__()
        self.mix = torch.randn(observation_size, 8)  # neither a parameter nor a buffer
        self.register_buffer("passes", torch.zeros(()), persistent=False)
        self.first, self.second, self.out = nn.Linear(8, 8), nn.Linear(8, 8), nn.LazyLinear(num_actions)
        self.second.weight = self.first.weight
        self.norm, self.drop, self.value = nn.BatchNorm1d(8), nn.Dropout(0.5), nn.Linear(8, 1)
        self.generator, self.numpy = torch.Generator(), np.random.default_rng()

    def forward(self, observation):
        self.passes += self.training
        noise = (
            torch.randn(8, generator=self.generator) + torch.randn(8) + self.numpy.random() + random.random()
        )
        hidden = self.first(observation.mul_(0.5) @ self.mix) + noise + self.passes / 100
        self.latest = hidden = self.second(self.drop(self.norm(hidden)))  # which deepcopy would refuse
        return self.out(hidden), self.value(hidden)


class ShortOfLogits(Net):
    def forward(self, observation):
        logits, value = super().forward(observation)
        return logits[:, :7], value


class WideValue(Net):
    def forward(self, observation):
        logits, _ = super().forward(observation)
        return logits, logits


class NoValue(Net):
    def forward(self, observation):
        return super().forward(observation)[0]


class NoForward(nn.Module):
    def __init__(self, observation_size, num_actions):
        super().__init__()


class Exits(Net):
    def forward(self, observation):
        sys.exit()


class NaNAtOnce(Net):
    def forward(self, observation):
        logits, value = super().forward(observation)
        return logits * torch.nan, value


class NaNWhenLearning(Net):
    def forward(self, observation):
        logits, value = super().forward(observation)
        return logits, value * (torch.nan if self.training else 1)


class Reinforce(Algorithm):
    monte_carlo = True

    def __init__(self, entropy=0.0):
        self.entropy = entropy

    def loss(self, batch):
        _, log_prob, entropy = self.policy.evaluate_actions(batch.observations, batch.actions)
        return -(log_prob * batch.returns + self.entropy * entropy).mean()


class Remembering(Algorithm):
    """A target network, an optimiser and a replay buffer of its own."""

    epsilon = 0.2

    def start(self):
        self.target, self.updates = copy.deepcopy(self.policy), 0
        self.sgd = torch.optim.SGD(self.policy.parameters(), 0.01, momentum=0.9)
        self.replay = deque(maxlen=3)

    def update(self, rollout):
        self.replay.extend(copy.deepcopy(batch) for batch in rollout.get(100))
        batch = self.replay[self.random.integers(len(self.replay))]
        with torch.no_grad():
            _, anchor = self.target(batch.observations)
        logits, values = self.policy(batch.observations)
        taken = logits.gather(1, batch.actions[:, None])[:, 0]
        self.sgd.zero_grad()
        (taken + values - batch.returns - anchor + torch.rand(())).square().mean().backward()
        self.sgd.step()
        self.updates += 1
        if self.updates % 2 == 0:
            self.target.load_state_dict(self.policy.state_dict())
        return {"updates": self.updates}


class Idle(Algorithm):
    pass


class LossForEachRow(Algorithm):
    def loss(self, batch):
        return self.policy(batch.observations)[1]


class Misspelt(Algorithm):
    def loss(self, batch):
        return batch.advantage.mean()
