# `ppo,version=1` for three-player «Довольно!».
format: 1
game: dovolno
seed: 0
players: 3
steps: 7_000_000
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
  entropy: [0.07, 0.005]
evaluation:
  baselines: [greedy, heuristic]
  curve_points: 5
