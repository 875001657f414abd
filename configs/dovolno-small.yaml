# The twelve-card «Довольно!» that `sunwise solve` solves, where an agent's true exploitability is known.
format: 1
game: dovolno
seed: 0
players: 2
rules:
  months: [2, 4, 8]
  hand_size: 2
  table_size: 4
  rounds: 1
steps: 11_000_000
opponents:
  current: 1
network:
  critic_sees_hidden: true
# A strong pull towards even chances keeps self-play from going round in circles.
ppo:
  entropy: [0.25, 0.03]
mmd:
  magnet: [0.25, 0.03]
