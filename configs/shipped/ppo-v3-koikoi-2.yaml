# The shipped `ppo` for Koi-Koi. Search teaches version 2, with more inputs and units.
format: 1
game: koikoi
seed: 0
algorithm: expert-iteration
steps: 32_000_000
start_from: ppo,version=2
opponents: {current: 0.55, "ppo,version=2": 0.45}
random_rules: 48
random_rules_share: 0.15
network: {width: 160, head: 64, gated: true, inputs: [months, rules, stakes, prospects], precision: auto}
ppo: {games: 6144, rollout: 65536, batch_size: 2048}
expert_iteration: {value_function: 2, learning_rate: [1.6e-3, 0]}
evaluation: {baselines: ["ppo,version=2"], curve_points: 4, curve_matches: 3000, matches: 10000, seed: 500}
