# The shipped `hard` for Koi-Koi with two players. It goes on from `ppo-koikoi-start`.
format: 1
game: koikoi
seed: 0
players: 2
reward: equity
steps: 20_000_000
keep_share: 0.5
start_from: stages/ppo-koikoi-start.safetensors
other_rules:
  - {style: nintendo}
  - {penalty: 2, rounds: 3}
other_rules_share: 0.16
opponents: {current: 0.95, heuristic: 0.04, greedy: 0.01}
network: {critic_sees_hidden: true, width: 96, head: 64, critic_width: 128, inputs: [months, rules, equity], precision: auto}
ppo: {games: 4096, learning_rate: [7e-4, 0], entropy: [0.015, 0.002], gae_lambda: 0.6, reward_scale: 10}
evaluation: {baselines: ["ppo,version=1"], curve_points: 1, curve_matches: 100, matches: 8000, seed: 500}
