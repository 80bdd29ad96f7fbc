extends: small_family.yaml
title: From all of the usual face time to a thousandth
question: How much face time does an infant need, to tell strangers apart?
duration: 3 months
repeats: 5

sweep:                                 # the same people, for the same hours
  face time:
    100%: {attention.faces: 1}
    10%:  {attention.faces: 0.1}
    1%:   {attention.faces: 0.01}
    0.1%: {attention.faces: 0.001}

probes:
  verification: {every: 1 month}
  recognition: {every: 1 month}

figure: {panels: [verification, recognition], across: face time}
