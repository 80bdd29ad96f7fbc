extends: small_family.yaml
title: Naps, and a month of poor sleep
question: Do naps, or a month of poor sleep, change whom the infant knows and how well it tells strangers apart?
duration: 3 months
repeats: 5

people:
  grandma: {sex: female, age: 62, parent_of: mum}

routines:
  grandma: {who: grandma, per_week: 3, hours: 2}

events:
  move: {at: 1 month, leaves: grandma}

arms:                                  # naps divide the same updates among more sleeps
  nights only: {}
  naps: {sleep.naps: [[0, 4], [3 months, 3]]}
  poor sleep: {events.poor sleep: {at: 6 weeks, for: 1 month, sleep: {effort: 0.25, replay: 0}}}

probes:
  grandma: {type: recognition, who: grandma, every: 1 week}
  recognition: {every: 1 week}
  verification: {every: 2 weeks}

figure: {panels: [grandma, recognition, verification]}
