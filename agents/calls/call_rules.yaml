# What `calls=rule` plays, by game and table size: continue if the weighted counts pass the bar.
# Each is one of the `fitted_rules` in a call study's summary.json; docs/calls.md gives the commands.
dovolno-2:
  weights:
    prospects: 1
    rival_prospects: -1
    month_gain: 1
    hand_gain: 9
    safe_ready: 23
    points: -3
    rival_outs: -9
    rival_new_outs: -16
  bar: 13
dovolno-3:
  weights:
    prospects: 2
    rival_prospects: -3
    month_gain: 1
    hand_gain: 16
    safe_ready: 25
    points: -8
    rival_outs: -23
    rival_new_outs: -16
  bar: -4
koikoi-2:
  weights:
    prospects: 1
    rival_prospects: -1
    month_gain: 1
    hand_gain: 5
    safe_ready: 19
    points: -3
    rival_outs: -6
    rival_new_outs: -8
  bar: -2
