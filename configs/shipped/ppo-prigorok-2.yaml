# The shipped `ppo` for two-player «Пригорок». It goes on from `ppo-prigorok-start`.
format: 1
game: prigorok
seed: 0
players: 2
steps: 30_000_000
keep_share: 0.5
start_from: stages/ppo-prigorok-start.safetensors
opponents: {current: 0.97, heuristic: 0.02, greedy: 0.01}
network: {critic_sees_hidden: true, width: 96, head: 64, critic_width: 128, inputs: [months], precision: auto}
ppo: {games: 4096, learning_rate: [1e-3, 0], entropy: [0.03, 0.002], gae_lambda: 0.5, reward_scale: 100}
evaluation: {baselines: ["ppo,version=1"], curve_points: 2, curve_matches: 1000, matches: 8000, seed: 500}
