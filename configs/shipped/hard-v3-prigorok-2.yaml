# The shipped `hard` for «Пригорок» with two players. It goes on from the `ppo` of that table.
format: 1
game: prigorok
seed: 0
players: 2
algorithm: expert-iteration
reward: equity
steps: 44_000_000
start_from: ppo,version=3
opponents: {current: 0.6, "hard,version=2": 0.4}
random_rules: 12
random_rules_share: 0.1
network: {width: 160, head: 64, gated: true, inputs: [months, prospects, equity], precision: auto}
ppo: {games: 6144, rollout: 65536, batch_size: 2048}
expert_iteration: {value_function: 3, learning_rate: [1.1e-3, 0]}
evaluation: {baselines: ["hard,version=2"], curve_points: 1, curve_matches: 100, matches: 3000, seed: 500}
