# Abudarham & Yovel's protocol 2. A substep is one day: 24 in all.
extends: protocol1.yaml
title: "Protocol 2: three always present, and visitors up to 8 people"
question: Does replay keep up with batch learning when three people are always there?

protocol: {design: core, first: 3, people: 8}

brain:
  embedder: {updates: 64}        # there are fewer substeps, with more people in each
