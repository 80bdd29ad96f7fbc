# After Kelly et al. (2007), who found four groups told apart at 3 months, two at 6 and one at 9.
# The rendered groups are an artist's shapes, and stand for no real population. The criterion, the
# turn and the pictures' size are our choices.
extends: small_family.yaml
title: Telling faces of one's own and of other groups apart
question: After habituating to a face, do infants of 3, 6 and 9 months prefer a new one of its group?
repeats: 24

cross_sectional: true
sweep:
  duration: [3 months, 6 months, 9 months]

faces: {ancestry: european}
vision: {acuity: growing}

probes:
  verification: null
  own group: &experiment
    type: looking
    stimuli: {ancestry: european}
    familiarise: {until: habituated, first: 2, latest: 1}
    test: {trials: 2, seconds: 5, turn: 35}
    size: 18 cm
    view: {distance: 60 cm}
  asian:   {<<: *experiment, stimuli: {ancestry: asian}}
  african: {<<: *experiment, stimuli: {ancestry: african}}
