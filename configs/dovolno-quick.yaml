# A strong two-player «Довольно!» opponent in under a minute.
format: 1
game: dovolno
seed: 0
players: 2
steps: 3_750_000
keep_share: 0.35
overlap: true
threads: auto
opponents:
  current: 0.85
  heuristic: 0.05
  greedy: 0.1
network:
  critic_width: 32
  critic_sees_hidden: true
  centring: 0.1
ppo:
  rollout: 16_384
  learning_rate: [1e-2, 0]
  entropy: [0.45, 0.005]
  gae_lambda: 0.7
  clip_range: 0.4
evaluation:
  curve_points: 5
  curve_matches: 300
