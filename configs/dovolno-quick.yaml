# A strong two-player «Довольно!» opponent in under a minute.
format: 1
game: dovolno
seed: 0
players: 2
steps: 4_000_000
keep_share: 0.35
shards: 2
threads: auto
opponents:
  current: 0.85
  snapshots: 0.05
  heuristic: 0.05
  greedy: 0.05
league:
  size: 4
network:
  critic_sees_hidden: true
ppo:
  batch_size: 1024
  entropy: [0.15, 0.005]
  gae_lambda: 0.6
