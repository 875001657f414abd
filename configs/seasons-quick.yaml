# A two-player Seasons opponent in minutes. It imitates the heuristic first, then improves by PPO.
format: 1
game: seasons
seed: 0
players: 2
steps: 8_000_000
opponents:
  current: 0.5
  snapshots: 0.1
  heuristic: 0.3
  greedy: 0.1
imitation:
  agent: heuristic
  steps: 500_000
ppo:
  games: 1024
  learning_rate: [1e-3, 0]
  entropy: [0.01, 0.002]
  gae_lambda: 0.9
  reward_scale: 50
evaluation:
  curve_points: 8
  curve_matches: 200
  matches: 1000
