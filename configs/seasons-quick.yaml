# A two-player Seasons opponent in a few minutes. It briefly imitates the heuristic, then improves by PPO.
format: 1
game: seasons
seed: 0
players: 2
steps: 5_000_000
overlap: true
threads: auto
imitation:
  agent: heuristic
  steps: 30_000
network:
  critic_sees_hidden: true
ppo:
  games: 1024
  learning_rate: [3e-3, 0]
  entropy: [0.05, 0.005]
  gae_lambda: 0.6
  reward_scale: 30
evaluation:
  curve_points: 8
  curve_matches: 200
  matches: 2000
