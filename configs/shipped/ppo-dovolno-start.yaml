# The first stage of the shipped «Довольно!» agents. It goes on from version 1, with more inputs and house rules.
# Its weights are in stages/.
format: 1
game: dovolno
seed: 0
players: 2
steps: 90_000_000
keep_share: 0.5
start_from: ppo,version=1
other_rules:
  - {penalty: 2, doubling_from: 7}
  - {penalty: 3, continue_bonus: 1, max_continues: 2}
other_rules_share: 0.14
opponents: {current: 0.87, snapshots: 0.1, heuristic: 0.02, greedy: 0.01}
league: {snapshot_every: 5_000_000, size: 2}
network: {critic_sees_hidden: true, width: 96, head: 64, critic_width: 128, inputs: [months, rules], precision: auto}
ppo: {games: 4096, learning_rate: [1.5e-3, 0], entropy: [0.06, 0.003], gae_lambda: 0.6}
evaluation: {baselines: ["ppo,version=1"], curve_points: 8, curve_matches: 3000, matches: 16000, seed: 500}
