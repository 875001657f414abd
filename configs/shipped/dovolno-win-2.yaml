# `ppo,reward=win,version=1`: it goes on from `ppo,version=1`, and learns to play to the match score.
format: 1
game: dovolno
seed: 0
players: 2
steps: 9_000_000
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
  width: 96
  head: 48
start_from: ppo,version=1
reward: win
ppo:
  horizon: match
  reward_scale: 0.25
  learning_rate: [1e-3, 0]
  entropy: [0.02, 0.005]
  gae_lambda: 0.7
evaluation:
  baselines: [greedy, heuristic]
  curve_points: 5
