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
steps: 4_000_000
opponents:
  current: 1
