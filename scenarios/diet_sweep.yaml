# Rosemblaum et al. (2025). Each cell is a one-day life: so many people, in so many images each.
title: The visual diet, from 2 x 1 to 1,000 x 300
question: How many people, and how many images of each, does it take to tell strangers apart?

protocol: {design: diet}
faces: {size: 64}                      # an iris is 4 pixels across

sweep:
  protocol.people: [2, 5, 10, 50, 100, 200, 500, 1000]
  protocol.frames: [1, 5, 10, 20, 50, 100, 200, 300]

fewer_repeats: {above: 100, repeats: 1}          # so that --repeats 30 is the paper's design

brain:
  learning: batch
  embedder:                            # every cell makes the same updates, from the same start
    updates: 1000
    batch: 64
    optimiser: adamw
    learning_rate: 0.01
    average: 1                         # one annealed night needs no running mean
    whiten: 0
    anneal: true
    imprint: false
    scale: 20                          # a gentle ArcFace, with which 1,000 people take few updates
    margin: 0.1
  memory: {frames: 4}

reference: {scenario: diet_reference}

probes:
  verification:                        # the paper's figure 1, on rendered strangers
  views:                               # its figure 2
  features:                            # its figure 3

# For figure 1 on LFW:          --set probes.lfw.path=DIR
# For the paper's equal epochs: --set brain.embedder.epochs=10
# For its VGG-16 and schedule:  --set brain.preset=vgg16
