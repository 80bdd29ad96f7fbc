# Each arm changes one of our defaults to what the replay paper or its code does. The protocol is
# a short one, so that the arms stay off the ceiling and the large networks stay affordable.
extends: protocol1.yaml
title: Our defaults against the paper's choices, one at a time
question: What does each difference from the replay paper's model do?
repeats: 4

protocol: {people: 5, frames: 300}

arms:
  replay: null
  naive: null
  batch: null
  default: {}
  128 px: {faces.size: 128}
  grey: {brain.embedder.grey: true}
  resnet18: {brain.embedder: {backbone: resnet18, dimensions: 512}}
  focal loss: {brain.embedder: {scale: 30, margin: 0.5, focus: 2}}
  sgd: {brain.embedder: {optimiser: sgd, learning_rate: 0.1, weight_decay: 5e-4}}
  stopping rule: {brain.embedder: {epochs: 3, until_perfect: true, slow_every: 10}}  # at most 3 passes, not 100
  no augmentation: {brain.embedder.augment: false, brain.autoencoder.augment: false}
  no settling: {brain.autoencoder.settle: 0}
  thresholds: {brain.memory.merge_within: 0.1, brain.replay: {merge_within: 0.2, share: 0.1}}
  replaced memory: {brain.memory.span: 1, brain.replay.span: 1}
  stale memory: {brain.memory.refresh: 0}
  absent only: {brain.replay.present: 0}
  noise 0.1: {brain.replay.noise: 0.1}
  noise 1: {brain.replay.noise: 1}
  latest weights: {brain.embedder.average: 1}
  no whitening: {brain.embedder.whiten: 0}
  medoids: {brain.memory.prototype: medoid}
  # Two choices in which we follow the paper, against their alternatives.
  mean codes: {brain.replay.prototype: mean}
  plain distance: {brain.memory.distance: cosine}
  # The paper's autoencoder has 35 million weights, so it gets small frames and its own control.
  small: {faces.size: 32, brain.autoencoder: {updates: 15, settle: 800}}
  small flat code: {faces.size: 32, brain.autoencoder: {updates: 15, settle: 800, code: flat, learning_rate: 5e-4}}

probes:
  recognition: {every: null}
  verification: {every: null}
  reconstruction: {every: null}
