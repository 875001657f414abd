# What `calls=rule` plays, by game and table size: continue if any line holds, or else stop.
# Each is a rule that `sunwise calls study` fitted and printed; docs/calls.md gives the commands.
dovolno-2: [points <= 5 and turns >= 3 and rival_outs <= 0]
dovolno-3: [points <= 5 and turns >= 3 and rival_outs <= 0]
koikoi-2: [points <= 5 and turns >= 3 and rival_outs <= 0]
