# The shipped `ppo` for two-player «Довольно!». It goes on from `ppo-dovolno-start`, in larger batches.
format: 1
game: dovolno
seed: 0
players: 2
steps: 60_000_000
keep_share: 0.4
start_from: stages/ppo-dovolno-start.safetensors
other_rules:
  - {penalty: 2, doubling_from: 7}
  - {penalty: 3, continue_bonus: 1, max_continues: 2}
other_rules_share: 0.14
opponents: {current: 0.98, heuristic: 0.02}
network: {critic_sees_hidden: true, width: 96, head: 64, critic_width: 128, inputs: [months, rules], precision: auto}
ppo: {games: 8192, rollout: 65536, batch_size: 4096, learning_rate: [1e-3, 0], entropy: [0.03, 0.003], gae_lambda: 0.5}
evaluation: {baselines: ["ppo,version=1"], curve_points: 1, curve_matches: 100, matches: 20000, seed: 500}
