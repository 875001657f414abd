# `ppo,version=1` for Koi-Koi.
format: 1
game: koikoi
seed: 0
players: 2
steps: 6_000_000
opponents:
  current: 0.7
  snapshots: 0.2
  heuristic: 0.05
  greedy: 0.05
league:
  snapshot_every: 1_000_000
  size: 4
network:
  critic_sees_hidden: true
ppo:
  reward_scale: 10
evaluation:
  baselines: [greedy, heuristic]
  curve_points: 5
