# The shipped `ppo` for «Пригорок» with three to seven players. It goes on from the two-player `ppo`.
format: 1
game: prigorok
seed: 0
players: [3, 4, 5, 6, 7]
algorithm: expert-iteration
steps: 5_000_000
start_from: ppo,version=3,players=2
opponents: {current: 0.6, "ppo,version=2": 0.4}
network: {width: 160, head: 64, gated: true, inputs: [months, prospects], precision: auto}
ppo: {games: 5120, rollout: 65536, batch_size: 2048}
expert_iteration: {value_function: 3, learning_rate: [1e-3, 0]}
evaluation: {baselines: ["ppo,version=2"], curve_points: 1, curve_matches: 100, matches: 1000, seed: 500}
