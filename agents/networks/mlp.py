"""The built-in torch model, for an encoder that comes without a network."""

from itertools import pairwise

import torch
from torch import nn

from sunwise.configs.io.schema import whole_number

EMBEDDING = 4  # numbers for each token


class Mlp(nn.Module):
    """`depth` layers of `width` ReLUs, which the logits and the value share. Tokens are embedded first."""

    def __init__(
        self, observation_size: int, num_actions: int, width: int = 64, depth: int = 2, vocabulary: int = 0
    ) -> None:
        super().__init__()
        widths = [whole_number("width", width, 4, 1024)] * whole_number("depth", depth, 1, 16)
        vocabulary = whole_number("vocabulary", vocabulary, 0, 10**7)  # a file may give any of these
        self.embedding = nn.Embedding(vocabulary, EMBEDDING, padding_idx=0) if vocabulary else None
        sizes = observation_size * (EMBEDDING if vocabulary else 1), *widths
        self.body = nn.Sequential(
            *(part for pair in pairwise(sizes) for part in (nn.Linear(*pair), nn.ReLU()))
        )
        self.logits, self.value = nn.Linear(width, num_actions), nn.Linear(width, 1)
        nn.init.normal_(self.logits.weight, std=0.01)  # so that play starts close to uniform
        nn.init.zeros_(self.logits.bias)

    def forward(self, observation: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        inputs = observation if self.embedding is None else self.embedding(observation.long()).flatten(1)
        hidden = self.body(inputs)
        return self.logits(hidden), self.value(hidden)[:, 0]
