# The shipped `ppo` for two-player Seasons. It goes on from `ppo-seasons-start`. Fixed opponents keep its rounds short.
format: 1
game: seasons
seed: 0
players: 2
steps: 18_000_000
start_from: stages/ppo-seasons-start.safetensors
opponents: {current: 0.2, "ppo,version=1": 0.65, heuristic: 0.15}
network: {critic_sees_hidden: true, width: 96, head: 48, critic_width: 96, precision: auto}
ppo: {learning_rate: [1.5e-3, 0], entropy: [0.03, 0.01], gae_lambda: 0.7, reward_scale: 30}
evaluation: {baselines: ["ppo,version=1"], curve_points: 6, curve_matches: 500, matches: 2000, seed: 500}
