# The shipped `ppo` for two-player Seasons. Search teaches version 2, with more inputs and units.
format: 1
game: seasons
seed: 0
algorithm: expert-iteration
steps: 8_280_000
start_from: ppo,version=2
opponents: {current: 0.55, "ppo,version=2": 0.45}
other_rules: [{wild_on_own_melds: true}]
other_rules_share: 0.05
network: {width: 160, head: 64, gated: true, inputs: [prospects], precision: auto}
ppo: {games: 4096, rollout: 32768, batch_size: 1024}
expert_iteration: {value_function: 2, breadth: 3, learning_rate: [1.4e-3, 6.75e-4]}
evaluation: {baselines: ["ppo,version=2"], curve_points: 4, curve_matches: 1500, matches: 3000, seed: 500}
