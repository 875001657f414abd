# Plain PPO on two-player «Довольно!». `exploit` starts from this too.
format: 1
game: dovolno
seed: 0
players: 2
steps: 4_000_000
opponents:
  current: 0.9
  snapshots: 0.05
  heuristic: 0.05
league:
  size: 4
