# What `calls=rule` plays, by game and table size: continue if the weighted counts pass the bar.
# Each is one of the `fitted_rules` in a call study's summary.json; docs/calls.md gives the commands.
dovolno-2:
  weights: {prospects: 1, rival_prospects: -1, month_gain: 1, hand_gain: 8, safe_ready: 23, points: -3, rival_outs: -9, rival_new_outs: -13}
  bar: 11
dovolno-3:
  weights: {prospects: 1, rival_prospects: -1, month_gain: 1, hand_gain: 8, safe_ready: 23, points: -3, rival_outs: -9, rival_new_outs: -13}
  bar: 11
koikoi-2:
  weights: {prospects: 1, rival_prospects: -1, month_gain: 1, hand_gain: 8, safe_ready: 23, points: -3, rival_outs: -9, rival_new_outs: -13}
  bar: 11
