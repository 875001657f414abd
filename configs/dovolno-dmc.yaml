# `dovolno-ppo`, by Deep Monte Carlo.
format: 1
game: dovolno
seed: 0
players: 2
algorithm: dmc
steps: 4_000_000
opponents:
  current: 0.9
  snapshots: 0.05
  heuristic: 0.05
league:
  size: 4
ppo:
  batch_size: 512
  learning_rate: [2e-3, 0]
