# A strong two-player «Довольно!» opponent in about twenty seconds.
format: 1
game: dovolno
seed: 0
players: 2
steps: 1_800_000
keep_share: 0.55
overlap: true
threads: auto
opponents:
  current: 0.85
  heuristic: 0.05
  greedy: 0.1
network:
  critic_width: 32
  centring: 0.1
ppo:
  rollout: 8192
  batch_size: 1024
  learning_rate: [7e-3, 0]
  entropy: [0.45, 0.005]
  gae_lambda: 0.5
  clip_range: 0.4
evaluation:
  curve_points: 4
  curve_matches: 300
