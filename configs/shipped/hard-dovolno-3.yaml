# The shipped `hard` for «Довольно!» with three players. It goes on from `ppo-dovolno-start`.
format: 1
game: dovolno
seed: 0
players: 3
reward: equity
steps: 15_000_000
keep_share: 0.5
start_from: stages/ppo-dovolno-start.safetensors
other_rules:
  - {penalty: 2, doubling_from: 7}
  - {rounds: 3}
other_rules_share: 0.16
opponents: {current: 0.95, heuristic: 0.04, greedy: 0.01}
network: {critic_sees_hidden: true, width: 96, head: 64, critic_width: 128, inputs: [months, rules, equity], precision: auto}
ppo: {games: 4096, learning_rate: [1.5e-3, 0], entropy: [0.03, 0.002], gae_lambda: 0.6, reward_scale: 4}
evaluation: {baselines: ["ppo,version=1"], curve_points: 1, curve_matches: 100, matches: 8000, seed: 500}
