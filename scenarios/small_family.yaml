# The scenarios about development extend this one. They compare many lives, so it films half of
# the default's frames, and its brain trains on smaller batches.
title: A small family, and a quick brain
question: What does a year with two parents and six relatives teach, at a light training effort?
duration: 12 months

people:
  mum:       {sex: female, age: 31}
  dad:       {sex: male, age: 33}
  relatives: {count: 6}

routines:
  home:   {who: [mum, dad], hours: 5}
  visits: {who: relatives, pick: 2, hours: 3}

camera: {frames_per_minute: 0.25}

brain:
  embedder: {batch: 32}
  memory: {frames: 6, refresh: 6}

probes:
  verification: {every: 3 months}
