# The shipped `hard` for Seasons with three or four players. It goes on from the `ppo` of that table.
format: 1
game: seasons
seed: 0
players: [3, 4]
algorithm: expert-iteration
reward: equity
steps: 800_000
start_from: ppo,version=3
opponents: {current: 0.6, "hard,version=2": 0.4}
network: {width: 160, head: 64, gated: true, inputs: [prospects, equity], precision: auto}
ppo: {games: 4096, rollout: 32768, batch_size: 1024}
expert_iteration: {value_function: 3, breadth: 3, learning_rate: [5e-4, 0]}
evaluation: {baselines: ["hard,version=2"], curve_points: 1, curve_matches: 100, matches: 240, seed: 500}
