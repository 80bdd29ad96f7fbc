# The identity reference of diet_sweep.yaml: a better-fed network that has met none of its people.
title: The identity reference
question: How well can a network tell strangers apart after thousands of rendered people?

protocol: {design: diet, population: reference, people: 2400, frames: 40}
faces: {size: 64}

brain:
  learning: batch
  embedder:
    depth: 6
    dimensions: 512
    local_contrast: true
    roughen: true                      # without it, long training suits real faces less and less
    updates: 10000
    batch: 64
    optimiser: adamw
    learning_rate: 0.004
    average: 1
    whiten: 0
    anneal: true
    scale: 24
    margin: 0.15
  memory: {frames: 4}

probes:
  verification:
  views:
  features:
