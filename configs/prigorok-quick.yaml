# A two-player «Пригорок» opponent in about a minute. Try --set players=4 for another table.
format: 1
game: prigorok
seed: 0
players: 2
steps: 3_000_000
opponents:
  current: 0.9
  snapshots: 0.05
  heuristic: 0.05
league:
  size: 4
ppo:
  entropy: [0.05, 0.005]
  reward_scale: 100
