# All the values here are assumed. They describe no diagnosis.
extends: small_family.yaml
title: An infant who looks less, and parents who withdraw or persist
question: Does an infant who looks less at faces or eyes learn less still when its parents withdraw?
duration: 4 months
repeats: 5

vision: {acuity: growing}
attention: {eyes: 0.8}                 # every infant fixates, so that only the place differs

arms:                                  # parents who answer give more when looked at, and else less
  parents answer:  {people.mum.responsiveness: 1, people.dad.responsiveness: 1}
  parents persist: {}

sweep:
  infant:
    typical: {}
    less at faces: {attention.faces: [[0, 1], [1 month, 0.2]]}
    less at eyes:  {attention.eyes: [[0, 0.8], [1 month, 0.2]]}

probes:
  headcam: {every: 1 month}
  verification: {every: 1 month}
  recognition: {every: 1 month}

figure: {panels: [headcam, verification, recognition], across: infant}
