# `ppo,version=1` for «Пригорок»: one network for every table size.
format: 1
game: prigorok
seed: 0
players: [2, 3, 4, 5, 6, 7]
steps: 14_000_000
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
  games: 6144
  entropy: [0.05, 0.005]
  reward_scale: 100
evaluation:
  baselines: [greedy, heuristic]
  curve_points: 5
