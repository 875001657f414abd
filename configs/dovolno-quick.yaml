# A strong two-player «Довольно!» opponent in under a minute.
format: 1
game: dovolno
seed: 0
players: 2
steps: 3_400_000
keep_share: 0.35
shards: 2
threads: auto
opponents:
  current: 0.8
  heuristic: 0.05
  greedy: 0.15
network:
  critic_sees_hidden: true
ppo:
  batch_size: 1024
  learning_rate: [8e-3, 0]
  entropy: [0.12, 0.005]
  log_barrier: 0.03
  gae_lambda: 0.6
evaluation:
  curve_points: 6
