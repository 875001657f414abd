# The shipped `hard` for «Довольно!» with two players. It goes on from the two-player `ppo`.
format: 1
game: dovolno
seed: 0
players: 2
reward: equity
steps: 36_000_000
keep_share: 0.4
start_from: ppo,version=2,players=2
other_rules:
  - {penalty: 2, doubling_from: 7}
  - {rounds: 3}
other_rules_share: 0.16
opponents: {current: 0.95, heuristic: 0.04, greedy: 0.01}
network: {critic_sees_hidden: true, width: 96, head: 64, critic_width: 128, inputs: [months, rules, equity], precision: auto}
ppo: {games: 8192, rollout: 65536, batch_size: 4096, learning_rate: [7e-4, 0], entropy: [0.015, 0.002], gae_lambda: 0.5, reward_scale: 5}
evaluation: {baselines: ["ppo,version=1"], curve_points: 1, curve_matches: 100, matches: 16000, seed: 500}
