# `ppo,version=1` for two-player «Довольно!».
format: 1
game: dovolno
seed: 0
players: 2
steps: 28_000_000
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
  width: 96
  head: 48
ppo:
  learning_rate: [3e-3, 0]
evaluation:
  baselines: [greedy, heuristic]
  curve_points: 5
