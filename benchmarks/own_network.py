"""Times self-play with a user's 2 × 128 MLP on `cards`, beside stock MaskablePPO with the same network.

python benchmarks/own_network.py
"""

import argparse
from functools import partial

import numpy as np
import torch
from torch import nn

from sunwise.evaluation.speed import repeat
from sunwise.evaluation.statistics import mean
from sunwise.training.speed import self_play_rate, stock_rate

WIDTH = 128


def layers(size: int, outputs: int) -> nn.Module:
    hidden = nn.Linear(size, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU()
    return nn.Sequential(*hidden, nn.Linear(WIDTH, outputs))


class Net(nn.Module):
    """Separate layers for the logits and the value, as MaskablePPO builds them."""

    def __init__(self, observation_size: int, num_actions: int) -> None:
        super().__init__()
        self.actor, self.critic = layers(observation_size, num_actions), layers(observation_size, 1)

    def forward(self, observation: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        return self.actor(observation), self.critic(observation)[:, 0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--game", default="dovolno")
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()

    # It learns from every step, as stock does.
    own = {"network": Net, "keep_share": 1, "ppo.batch_size": 2048}
    network = {"net_arch": [WIDTH, WIDTH], "activation_fn": nn.ReLU}
    stock = partial(stock_rate, args.game, args.seconds, policy_kwargs=network)
    measures = {
        "Self-play": partial(self_play_rate, args.game, args.seconds, overrides=own),
        "Stock MaskablePPO": stock,
        "Stock MaskablePPO, one epoch in minibatches of 2,048": partial(stock, n_epochs=1, batch_size=2048),
    }
    rates = {name: np.array(found) for name, found in repeat(measures, args.repeats, lambda *_: None).items()}
    print(f"{args.game}, seed 0, with 95% intervals over {args.repeats} repeats taken in turn.\n")
    print("| Trainer | Steps a CPU-second | Self-play is this many times as fast |\n|---|--:|--:|")
    for name, found in rates.items():
        speed, ratio = mean(found), mean(rates["Self-play"] / found)
        times = "" if name == "Self-play" else f"{ratio.value:.1f} ± {ratio.half_width:.1f}"
        print(f"| {name} | {speed.value:,.0f} ± {speed.half_width:,.0f} | {times} |")


if __name__ == "__main__":
    main()
