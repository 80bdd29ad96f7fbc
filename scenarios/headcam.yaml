title: A first year, as head cameras saw it
question: Does an infant who replays faces in sleep still know someone who moved away months ago?
duration: 12 months

# About eight people, three of whom fill most of the view (Jayaraman, Fausey & Smith, 2015).
# Who they are and the hours that each spends are assumed.
people:
  mum:       {sex: female, age: 31}
  dad:       {sex: male, age: 33}
  sister:    {sex: female, age: 6, child_of: [mum, dad]}
  grandma:   {sex: female, age: 62, parent_of: mum}
  grandpa:   {sex: male, age: 66, parent_of: dad}
  aunt:      {sex: female, age: 28, sibling_of: mum}
  neighbour: {sex: male, age: 45}
  sitter:    {sex: female, age: 22}

ties:                       # the chance that one brings the other along
  - [mum, dad, 0.15]
  - [mum, sister, 0.2]
  - [dad, sister, 0.2]
  - [mum, grandma, 0.1]
  - [mum, aunt, 0.05]
  - [grandma, aunt, 0.2]
  - [dad, grandpa, 0.05]
  - [dad, neighbour, 0.05]

routines_overlap: true      # they fill the waking day, and visitors then share the infant's view

routines:
  daytime:   {who: mum, days: weekdays, hours: 6}
  mornings:  {who: dad, days: weekdays, hours: 1.5}
  evenings:  {who: [mum, dad, sister], days: daily, hours: 4}
  weekends:  {who: [mum, dad, sister], days: weekends, hours: 7.5}
  visits:    {who: grandma, per_week: 3, hours: 2, from: 2 weeks}
  sundays:   {who: grandpa, days: sun, hours: 2, from: 2 months, place: grandpa's}
  outings:   {who: aunt, per_week: 1, hours: 2, from: 4 months, place: park}
  next door: {who: neighbour, per_week: 2, hours: 1, from: 6 months, place: garden}
  sitting:   {who: sitter, days: [tue, thu], hours: 3, from: 8 months}

events:
  move: {at: 5 months, leaves: grandma}

vision: {acuity: growing}

arms:
  replay: {brain.learning: replay}
  naive:  {brain.learning: naive}
  batch:  {brain.learning: batch}

probes:
  recognition:    {every: 2 weeks}
  false_alarms:   {every: 1 month}
  encounter_alarms:
  verification:   {every: 1 month, at: 0}
  reconstruction: {every: 1 month}
  headcam:        {every: 1 month}
