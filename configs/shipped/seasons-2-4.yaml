# `ppo,version=1` for Seasons: one network for every table size.
format: 1
game: seasons
seed: 0
players: [2, 3, 4]
steps: 14_000_000
opponents:
  current: 0.7
  snapshots: 0.1
  heuristic: 0.15
  greedy: 0.05
league:
  snapshot_every: 1_000_000
  size: 3
imitation:
  agent: heuristic
  steps: 30_000
network:
  critic_sees_hidden: true
ppo:
  games: 1536
  learning_rate: [3e-3, 0]
  entropy: [0.05, 0.005]
  gae_lambda: 0.6
  reward_scale: 30
evaluation:
  baselines: [heuristic]
  curve_points: 5
  curve_matches: 240
  matches: 1200
