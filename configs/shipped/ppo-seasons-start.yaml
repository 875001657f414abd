# The first stage of the shipped two-player Seasons agents. Late in it, self-play drifts into long rounds of hoarding,
# which `ppo-seasons-2` undoes. Its weights are in stages/.
format: 1
game: seasons
seed: 0
players: 2
steps: 70_000_000
opponents: {current: 0.8, snapshots: 0.1, heuristic: 0.08, greedy: 0.02}
league: {snapshot_every: 3_000_000, size: 3}
imitation: {agent: heuristic, steps: 30_000}
network: {critic_sees_hidden: true, width: 96, head: 48, critic_width: 96}
ppo: {games: 2048, learning_rate: [2.5e-3, 0], entropy: [0.04, 0.003], gae_lambda: 0.6, reward_scale: 30}
evaluation: {baselines: ["ppo,version=1"], curve_points: 7, curve_matches: 600, matches: 3000, seed: 500}
