# After Bushnell (2001), whose newborns preferred their mother, and more so with more exposure.
# The hours, the trials and the distance are our choices.
title: A newborn and its mother's face
question: After three days, does a newborn look longer at its mother than at another woman?
duration: 3 days
repeats: 24

people:
  mum: {sex: female, age: 29, look: {glasses: false}}
  dad: {sex: male, age: 31}

routines:
  care:   {who: mum, hours: 5}
  visits: {who: dad, hours: 1}

vision: {acuity: growing}

arms:
  five hours a day: {}
  one hour a day:   {routines.care.hours: 1}

probes:
  mother:
    type: looking
    stimuli: {who: mum}
    against: {sex: female}
    test: {trials: 2, seconds: 20}
    view: {distance: 30 cm}
