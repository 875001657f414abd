# The first stage of the shipped two-player «Пригорок» agents. Its weights are in stages/.
format: 1
game: prigorok
seed: 0
players: 2
steps: 50_000_000
opponents: {current: 0.85, snapshots: 0.1, heuristic: 0.03, greedy: 0.02}
league: {snapshot_every: 3_000_000, size: 3}
network: {critic_sees_hidden: true, width: 96, head: 48, critic_width: 96}
ppo: {learning_rate: [3e-3, 0], entropy: [0.04, 0.003], gae_lambda: 0.6, reward_scale: 100}
evaluation: {baselines: ["ppo,version=1"], curve_points: 5, curve_matches: 1000, matches: 6000, seed: 500}
