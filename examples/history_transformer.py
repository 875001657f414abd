"""Trains a small transformer over the `history` encoder by self-play, and enters it in a tournament.

python examples/history_transformer.py [--small]

It sees nothing but the round's events as tokens, so it must learn from them even which cards it holds.
"""

import argparse

import torch
from torch import nn

from sunwise import tournament, train


class Transformer(nn.Module):
    """Each token reads the others, and then votes on the logits and the value."""

    def __init__(self, observation_size: int, num_actions: int, vocabulary: int, width: int = 32) -> None:
        super().__init__()  # `vocabulary` comes from the encoder, and `width` from the config
        self.tokens = nn.Embedding(vocabulary, width, padding_idx=0)
        self.places = nn.Parameter(torch.zeros(observation_size, width))
        self.layer = nn.TransformerEncoderLayer(width, 2, 2 * width, dropout=0.0, batch_first=True)
        self.votes = nn.Linear(width, num_actions + 1)

    def forward(self, observation: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        longest = int(observation.count_nonzero(dim=1).max())
        tokens = observation[:, :longest].long()
        padding = tokens == 0
        hidden = self.layer(self.tokens(tokens) + self.places[:longest], src_key_padding_mask=padding)
        votes = self.votes(hidden.masked_fill(padding[..., None], 0).sum(dim=1) / 16)
        return votes[:, :-1], votes[:, -1]


def show(stage: str, done: int, total: int) -> None:
    print(f"{stage:12}{done / total:5.0%}", end="\r")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--small", action="store_true", help="a few seconds, to see that it runs")
    small = parser.parse_args().small

    rollout, matches = (256, 4) if small else (8192, 200)
    config = {
        "game": "dovolno",
        "rules": {"rounds": 3},
        "encoder": "history",
        "network": {"model": Transformer, "width": 32},
        "steps": rollout * (1 if small else 50),
        "ppo": {"games": rollout // 16, "rollout": rollout, "batch_size": 256, "entropy": [0.05, 0.005]},
        "evaluation": {
            "baselines": ["random"],
            "matches": matches,
            "curve_matches": matches,
            "curve_points": 1 if small else 5,
        },
    }
    run = train(config, name="transformer", progress=show)

    results = tournament("dovolno", [run.agent(), "greedy", "random"], matches, seed=0, rounds=3, workers=1)
    print(f"\n{results.heading}")
    print(
        results.table[["agent", "margin_per_round", "margin_low", "margin_high"]]
        .round(2)
        .to_string(index=False)
    )
    print("From the folder of this script, commands take it as")
    print(f"  {run.folder.resolve()},model=history_transformer:Transformer")


if __name__ == "__main__":
    main()
