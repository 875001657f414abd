# The shipped `ppo` for «Пригорок» with three to seven players. It goes on from the two-player `ppo`.
format: 1
game: prigorok
seed: 0
players: [3, 4, 5, 6, 7]
steps: 45_000_000
keep_share: 0.5
start_from: ppo,version=2,players=2
opponents: {current: 0.97, heuristic: 0.03}
network: {critic_sees_hidden: true, width: 96, head: 64, critic_width: 128, inputs: [months], precision: auto}
ppo: {games: 5120, learning_rate: [2e-3, 0], entropy: [0.04, 0.002], gae_lambda: 0.5, reward_scale: 30}
evaluation: {baselines: ["ppo,version=1"], curve_points: 1, curve_matches: 100, matches: 6000, seed: 500}
