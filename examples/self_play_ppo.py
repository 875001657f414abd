"""Self-play PPO in one file, to copy and change. It needs only the batch environment and torch.

python examples/self_play_ppo.py [--small] [--game dovolno] [--updates 300]

One network plays every seat. The one thing that differs from single-agent PPO is in `advantages`: a decision
leads to the same seat's next one, not to the next step.
"""

import argparse

import numpy as np
import torch
from torch import nn
from torch.distributions import Categorical

from sunwise import make_batch, tournament
from sunwise.envs import View, Views

SEED, HORIZON, MINIBATCHES = 0, 64, 32
LEARNING_RATE, GAE_LAMBDA, CLIP, ENTROPY, VALUE_WEIGHT, REWARD_SCALE = 2e-3, 0.8, 0.2, 0.03, 0.5, 5.0


class Player(nn.Module):
    name = "self-play"

    def __init__(self, observation_size: int, num_actions: int) -> None:
        super().__init__()
        self.body = nn.Sequential(nn.Linear(observation_size, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU())
        self.logits, self.value = nn.Linear(128, num_actions), nn.Linear(128, 1)

    def forward(self, observation: torch.Tensor, mask: torch.Tensor) -> tuple[Categorical, torch.Tensor]:
        hidden = self.body(observation)
        logits = self.logits(hidden).masked_fill(mask == 0, -1e9)
        return Categorical(logits=logits, validate_args=False), self.value(hidden)[:, 0]

    # These two make it a bot that a tournament takes.
    def act_batch(self, views: Views) -> np.ndarray:
        policy, _ = self(torch.tensor(views.observation()), torch.tensor(views.action_mask))
        return policy.mode.numpy()

    def act(self, view: View) -> int:
        return int(self.act_batch(view.batch)[0])


def advantages(
    seats: torch.Tensor, values: torch.Tensor, rewards: torch.Tensor, ended: torch.Tensor
) -> torch.Tensor:
    """GAE along each seat's own decisions, as far as the round's end. All are steps × lanes."""
    lanes, found = torch.arange(seats.shape[1]), torch.zeros_like(values)
    ahead = torch.full_like(rewards[0], torch.nan)  # lanes × seats: the return from here on, if it is known
    for t in reversed(range(len(seats))):
        ahead[ended[t]] = 0
        ahead += rewards[t]
        found[t] = (ahead[lanes, seats[t]] - values[t]).nan_to_num(0)
        ahead[lanes, seats[t]] = values[t] + GAE_LAMBDA * found[t]
    return found


def train(game: str, lanes: int, updates: int) -> Player:
    torch.manual_seed(SEED)
    batch = make_batch(game, lanes, seed=SEED)
    step = batch.reset()
    player = Player(step.observation.shape[1], step.action_mask.shape[1])
    optimizer = torch.optim.Adam(player.parameters(), fused=True)
    for update in range(updates):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - update / updates)
        rows = []
        with torch.no_grad():
            for _ in range(HORIZON):
                seen, mask, seat = map(torch.tensor, (step.observation, step.action_mask, step.player))
                policy, value = player(seen, mask)
                action = policy.sample()
                step = batch.step(action.numpy())
                paid, ended = (
                    torch.tensor(step.rewards).float() / REWARD_SCALE,
                    torch.tensor(step.round_ended),
                )
                rows.append((seen, mask, action, policy.log_prob(action), seat.long(), value, paid, ended))
        *decisions, seats, values, rewards, ended = map(torch.stack, zip(*rows, strict=True))
        gains = advantages(seats, values, rewards, ended)
        columns = [column.flatten(0, 1) for column in (*decisions, gains, gains + values)]

        for chosen in torch.randperm(HORIZON * lanes).chunk(MINIBATCHES):
            seen, mask, action, old_log_prob, gain, target = (column[chosen] for column in columns)
            policy, value = player(seen, mask)
            ratio = (policy.log_prob(action) - old_log_prob).exp()
            gain = (gain - gain.mean()) / (gain.std() + 1e-8)
            surrogate = torch.min(ratio * gain, ratio.clamp(1 - CLIP, 1 + CLIP) * gain)
            loss = VALUE_WEIGHT * (value - target).square() - surrogate - ENTROPY * policy.entropy()
            optimizer.zero_grad()
            loss.mean().backward()
            nn.utils.clip_grad_norm_(player.parameters(), 0.5)
            optimizer.step()
        print(f"update {update + 1} of {updates}: entropy {policy.entropy().mean():.3f}", end="\r")
    return player


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--small", action="store_true", help="a few seconds, to see that it runs")
    parser.add_argument("--game", default="dovolno")
    parser.add_argument("--updates", type=int, default=300)
    args = parser.parse_args()
    torch.set_num_threads(1)

    player = train(args.game, 32, 2) if args.small else train(args.game, 512, args.updates)
    results = tournament(args.game, [player, "greedy", "random"], 8 if args.small else 1000, SEED)
    print(f"\n{results.heading}")
    print(
        results.table[["agent", "margin_per_round", "margin_low", "margin_high"]]
        .round(2)
        .to_string(index=False)
    )


if __name__ == "__main__":
    main()
