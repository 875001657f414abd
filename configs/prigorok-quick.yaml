# A two-player «Пригорок» opponent in a few minutes. Try --set players=4 for another table.
format: 1
game: prigorok
seed: 0
players: 2
steps: 5_000_000
opponents:
  current: 0.9
  snapshots: 0.05
  heuristic: 0.05
ppo:
  reward_scale: 100
