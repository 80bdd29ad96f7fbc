extends: small_family.yaml
title: A parent away for three months
question: Does the infant know dad when he comes back?
duration: 9 months

events:
  posting: {at: 4 months, leaves: dad, for: 3 months}

arms:
  replay: {brain.learning: replay}
  naive: {brain.learning: naive}
  stays: {events.posting: null}

probes:
  verification: null
  dad: {type: recognition, who: dad, every: 1 week}

figure: {panels: dad}
