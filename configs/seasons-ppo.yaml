# Plain PPO on two-player Seasons, after a brief imitation of the heuristic. `exploit` starts from this too.
format: 1
game: seasons
seed: 0
players: 2
steps: 5_000_000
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
