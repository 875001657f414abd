# The shipped `hard` for Seasons with two players. It goes on from the `ppo` of that table.
format: 1
game: seasons
seed: 0
players: 2
algorithm: expert-iteration
reward: equity
steps: 1_800_000
start_from: ppo,version=3
opponents: {current: 0.6, "hard,version=2": 0.4}
other_rules: [{wild_on_own_melds: true}]
other_rules_share: 0.05
network: {width: 160, head: 64, gated: true, inputs: [prospects, equity], precision: auto}
ppo: {games: 4096, rollout: 32768, batch_size: 1024}
expert_iteration: {value_function: 3, breadth: 3, learning_rate: [6e-4, 0]}
evaluation: {baselines: ["hard,version=2"], curve_points: 1, curve_matches: 100, matches: 1000, seed: 500}
