# What `calls=table` plays, by game and number of players. benchmarks/call_study.py writes this file.
# `bands` gives the level at which each band of an axis starts; agents/call_table.py defines the levels.
# `answers` has a column for each band of the last axis, and a row for each choice of bands of the others.
dovolno-2:
  bands:
    points: [1, 4]
    hand: [0, 1]
    rival: [0, 1, 2]
  answers:
  - [stop, stop, continue]
  - [stop, continue, continue]
  - [stop, stop, stop]
  - [stop, continue, continue]
dovolno-3:
  bands:
    points: [1, 4]
    hand: [0, 1]
    rival: [0, 1, 2]
  answers:
  - [stop, stop, continue]
  - [stop, continue, continue]
  - [stop, stop, stop]
  - [stop, stop, continue]
koikoi-2:
  bands:
    points: [1, 5]
    hand: [0, 1, 2]
    rival: [0, 1]
  answers:
  - [stop, continue]
  - [stop, continue]
  - [continue, continue]
  - [stop, stop]
  - [stop, continue]
  - [stop, continue]
