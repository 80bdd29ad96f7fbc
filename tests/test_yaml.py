"""The ordinary parts of YAML."""

import pytest

import sim
from sim.scenario.writing import as_yaml


@pytest.mark.parametrize("name", ["007", "3.10", "7", "1e3", "0x1F", "no", "true", "2026-03-01"])
def test_a_name_that_looks_like_something_else_stays_as_it_was_typed(write, name):
    text = f"""
title: {name}
people: {{{name}: {{}}, b: {{sibling_of: {name}}}}}
ties: [[{name}, b]]
routines: {{home: {{who: b, hours: 1.50}}}}
arms: {{a: {{routines.home.who: [{name}]}}}}
"""
    study = sim.load(write(text), [f"routines.home.place={name}"])
    for own in (study, sim.load(write(as_yaml(study, 1), "again.yaml"))):
        home = own.scenario().routines["home"]
        assert (own.base.title, home.who, home.place, home.hours) == (name, [name], name, 1.5)


def test_merge_keys_anchors_and_document_marks_work(write):
    text = """%YAML 1.2
---
x-short: &short {hours: 1, days: mon}
people: {mum: &adult {age: 30}, dad: {<<: *adult, sex: male}}
routines_overlap: yes
routines:
  home: &home {<<: *short, who: mum, hours: 2}
  away:
    <<: [{days: tue}, *home]
    who: dad
...
---
"""
    life = sim.load(write(text)).scenario()
    assert [(r.who, r.hours, r.days) for r in life.routines.values()] == [
        (["mum"], 2, ["monday"]),
        (["dad"], 2, ["tuesday"]),
    ]
    assert (life.people["dad"].age, life.routines_overlap) == (30, True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("seed: 1\n---\nseed: 2", "line 3: a second document"),
        ("faces: {<<: 3}", "`<<` takes a map"),
        ("faces: &a {<<: *a}", "over the limit"),
        ("faces:\n  layout: {clip}/{person}.jpg", "line 2.*put quotes"),
    ],
)
def test_what_cannot_be_one_scenario_gets_a_message(write, text, words):
    with pytest.raises(sim.UserError, match=words):
        sim.load(write(text))
