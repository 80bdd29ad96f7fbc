# A small scenario to copy and change. docs/scenarios.md explains each part.
title: Grandma moves away
question: Is grandma forgotten after she leaves, and does replay prevent it?
duration: 12 months

people:
  mum:     {sex: female, age: 31}
  dad:     {sex: male, age: 33}
  grandma: {sex: female, age: 62, parent_of: mum}     # kin resemble each other

ties:
  - [mum, dad]
  - [mum, grandma]

routines:
  home:     {who: mum, days: daily, hours: 6}
  weekends: {who: [mum, dad], days: [sat, sun], hours: 3}    # together, sharing face time
  visits:   {who: grandma, per_week: 2, hours: 1, from: 1 month}

events:
  move: {at: 4 months, leaves: grandma}               # add `for: 8 weeks` and she returns

arms:                                                 # named sets of overrides
  replay: {brain.learning: replay}
  naive: {brain.learning: naive}
  stays: {events.move: null}

probes:
  recognition: {every: 2 weeks}
  early: {type: verification, at: [3 months, 6 months]}      # the type defaults to the name
