# The shipped `ppo` for «Довольно!» with three players. It goes on from the two-player `ppo`.
format: 1
game: dovolno
seed: 0
players: 3
algorithm: expert-iteration
steps: 5_000_000
start_from: ppo,version=3,players=2
opponents: {current: 0.6, "ppo,version=2": 0.4}
random_rules: 32
random_rules_share: 0.15
network: {width: 160, head: 64, gated: true, inputs: [months, rules, stakes, prospects], precision: auto}
ppo: {games: 6144, rollout: 65536, batch_size: 2048}
expert_iteration: {value_function: 3, learning_rate: [1e-3, 0]}
evaluation: {baselines: ["ppo,version=2"], curve_points: 1, curve_matches: 100, matches: 4000, seed: 500}
