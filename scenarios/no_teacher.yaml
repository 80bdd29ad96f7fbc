extends: headcam.yaml
title: An infant that nobody tells who is who
question: Can an infant work out who is who, knowing only that one continuous track is one person?

arms:
  replay: null
  naive: null
  batch: null
  taught: {brain.labels: identity}
  untaught: {brain.labels: encounter}

probes:
  recognition: {every: 1 month}
  individuation: {every: 1 month}

figure: {panels: [recognition, individuation, individuation/people]}
