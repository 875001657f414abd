# What `calls=rule` plays, by game and table size: continue if any line holds, or else stop.
# Each is a rule that `sunwise calls study` fitted and printed; docs/calls.md gives the commands.
dovolno-2:
  - points <= 7 and useful >= 1 and rival_outs <= 0
  - ready >= 1 and rival_outs <= 1 and rival_new_outs <= 0
  - points <= 4 and helpers >= 3 and rival_need >= 2
dovolno-3:
  - useful >= 1 and rival_need >= 2 and rival_new_outs <= 0
  - points <= 4 and helpers >= 3 and rival_outs <= 0
  - ready >= 1 and rival_outs <= 0
koikoi-2:
  - points <= 4 and rival_outs <= 1 and rival_new_outs <= 0
  - useful >= 1 and rival_need >= 2 and rival_outs <= 0
  - ready >= 1 and rival_new_outs <= 0
  - turns >= 2 and rival_need >= 3
