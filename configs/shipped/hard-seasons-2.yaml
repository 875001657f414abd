# The shipped `hard` for Seasons with two players. It goes on from the two-player `ppo`.
format: 1
game: seasons
seed: 0
players: 2
reward: equity
steps: 8_000_000
start_from: ppo,version=2,players=2
opponents: {current: 0.3, "ppo,version=1": 0.6, heuristic: 0.1}
network: {critic_sees_hidden: true, width: 96, head: 48, critic_width: 96, inputs: [equity], precision: auto}
ppo: {games: 2048, learning_rate: [7e-4, 0], entropy: [0.015, 0.01], gae_lambda: 0.7, reward_scale: 30}
evaluation: {baselines: ["ppo,version=1"], curve_points: 1, curve_matches: 100, matches: 2000, seed: 500}
