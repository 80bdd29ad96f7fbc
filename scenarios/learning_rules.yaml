# To set a rule of your own beside these, add an arm that names it, and run with --plugin FILE.
extends: small_family.yaml
title: Four learning rules, on the same life
question: Which learning rule keeps somebody who has left, and which tells strangers apart best?
duration: 6 months

people:
  grandma: {sex: female, age: 62, parent_of: mum}

routines:
  grandma: {who: grandma, per_week: 3, hours: 2}

events:
  move: {at: 2 months, leaves: grandma}

arms:
  replay: {brain.learning: replay}
  naive: {brain.learning: naive}
  ewc: {brain.learning: ewc}
  time contrastive: {brain.learning: naive, brain.embedder.loss: time_contrastive}

probes:
  grandma: {type: recognition, who: grandma, every: 2 weeks}
  recognition: {every: 1 month}
  verification: {every: 1 month}

figure: {panels: [grandma, recognition, verification]}
