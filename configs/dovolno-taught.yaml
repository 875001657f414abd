# Search teaches the shipped «Довольно!» agent for a few minutes. For a corrected deck, add --rule deck=FILE.
format: 1
game: dovolno
seed: 0
algorithm: expert-iteration
steps: 3_000_000
start_from: ppo
threads: auto
opponents: {current: 0.6, ppo: 0.4}
network: {width: 160, head: 64, gated: true, inputs: [months, rules, stakes, prospects], precision: auto}
ppo: {games: 6144, rollout: 65536, batch_size: 2048}
expert_iteration: {learning_rate: [2e-4, 0]}
evaluation: {baselines: [ppo], curve_points: 2, curve_matches: 1000, matches: 10_000}
