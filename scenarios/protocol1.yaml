# Abudarham & Yovel's protocol 1. A substep is one day: 165 in all.
title: "Protocol 1: every pair, from 2 to 10 people"
question: Does replay keep up with batch learning when people are only ever seen two at a time?
repeats: 10

protocol: {design: pairs, first: 2, people: 10, pool: 20, frames: 1000}

brain:
  embedder: {updates: 16}        # a substep shows far more frames than a day of a life does
  memory: {frames: 32}

arms:
  replay: {brain.learning: replay}
  naive:  {brain.learning: naive}
  batch:  {brain.learning: batch}

probes:
  recognition:    {every: step}  # the paper's figure 3
  verification:   {every: step}  # its figure 4, on rendered strangers
  reconstruction: {every: step}  # its figure 2

# For figure 4 on LFW:       --set probes.lfw.path=DIR probes.lfw.every=step
# For medoids against means: --set arms.medoids.brain.memory.prototype=medoid
