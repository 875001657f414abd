# The shipped `hard` for «Пригорок» with three to seven players. It goes on from the `ppo` of those tables.
format: 1
game: prigorok
seed: 0
players: [3, 4, 5, 6, 7]
reward: equity
steps: 16_000_000
keep_share: 0.5
start_from: ppo,version=2
opponents: {current: 0.95, heuristic: 0.04, greedy: 0.01}
network: {critic_sees_hidden: true, width: 96, head: 64, critic_width: 128, inputs: [months, equity], precision: auto}
ppo: {games: 5120, learning_rate: [5e-4, 0], entropy: [0.01, 0.002], gae_lambda: 0.5, reward_scale: 30}
evaluation: {baselines: ["ppo,version=1"], curve_points: 1, curve_matches: 100, matches: 3000, seed: 500}
