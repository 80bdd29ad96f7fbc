# Depression is here a flat face, and no answer to the infant's looks. Both are assumptions.
extends: small_family.yaml
title: A mother who is depressed for three months
question: Does a spell with a flat, unresponsive mother leave the infant worse with faces?
duration: 5 months
repeats: 5

vision: {acuity: growing}

people:
  mum: {responsiveness: 0.8}
  dad: {responsiveness: 0.8}

routines:
  home:    {hours: 2}
  visits:  {per_week: 3, hours: 2}
  daytime: {who: mum, hours: 6}

arms:
  well: {}
  depressed:
    events.depression:
      {at: 2 weeks, for: 3 months, changes: mum, responsiveness: 0, view: {expression: flat}}

probes:
  headcam: {every: 2 weeks, window: 2 weeks}
  verification: {every: 2 weeks}
  lively mum: {type: recognition, who: mum, every: 2 weeks, view: {expression: lively}}

figure: {panels: [headcam, lively mum, verification]}
