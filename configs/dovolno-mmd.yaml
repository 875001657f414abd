# `dovolno-ppo`, by magnetic mirror descent.
format: 1
game: dovolno
seed: 0
players: 2
algorithm: mmd
steps: 4_000_000
opponents:
  current: 0.9
  snapshots: 0.05
  heuristic: 0.05
league:
  size: 4
