# A strong Koi-Koi opponent in a few minutes.
format: 1
game: koikoi
seed: 0
players: 2
steps: 10_000_000
opponents:
  current: 0.9
  snapshots: 0.05
  heuristic: 0.05
