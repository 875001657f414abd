# The shipped `hard` for «Пригорок» with two players. It goes on from the two-player `ppo`.
format: 1
game: prigorok
seed: 0
players: 2
reward: equity
steps: 12_000_000
keep_share: 0.5
start_from: ppo,version=2,players=2
opponents: {current: 0.95, heuristic: 0.04, greedy: 0.01}
network: {critic_sees_hidden: true, width: 96, head: 64, critic_width: 128, inputs: [months, equity], precision: auto}
ppo: {games: 4096, learning_rate: [7e-4, 0], entropy: [0.015, 0.002], gae_lambda: 0.6, reward_scale: 100}
evaluation: {baselines: ["ppo,version=1"], curve_points: 1, curve_matches: 100, matches: 8000, seed: 500}
