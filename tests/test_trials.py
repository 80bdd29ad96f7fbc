"""Spontaneous preference, and every probe's single trials."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from conftest import grown, last

import sim


def test_the_two_sides_of_a_preference_add_up(family):
    sides = "{type: preference, of: {who: %s}, against: {who: %s}, people: 5}"
    life = grown(family(*(f"probes.{a}={sides % (a, b)}" for a, b in permutations(["mum", "dad"]))))
    for floor in ("", "pixels", "untrained", "chance"):
        assert last(life, "mum")[floor, ""] + last(life, "dad")[floor, ""] == pytest.approx(1)


def test_the_same_strangers_on_both_sides_are_looked_at_equally(family):
    life = grown(family("probes.preference={of: {sex: male}, against: {sex: male}, people: 3}"))
    assert last(life, "preference")["", ""] == pytest.approx(0.5)


@pytest.mark.usefixtures("in_one_process")
def test_every_probe_writes_trials_that_add_up_to_its_result(write, tmp_path, every_probe):
    kinds = list(every_probe)
    settings = [*every_probe.values(), *(f"probes.{kind}.trials=true" for kind in kinds)]
    results = sim.run(
        sim.load(write(), [*settings, "repeats=2"]), tmp_path / "o", jobs=1, quiet=True
    )
    trials = pd.read_csv(tmp_path / "o/trials.csv", keep_default_na=False).query("day == 8")
    assert set(trials["probe"]) == set(kinds)
    rows = results.results.query("day == 8 and person == ''")
    values = rows.set_index(["repeat", "probe", "condition"])["value"]
    for (repeat, probe, kind), own in trials.groupby(["repeat", "probe", "condition"]):
        mean = own["value"].mean()
        if probe in ("verification", "inversion", "matching", "lfw"):
            mean = own.groupby(own["shown"] == own["other"])["value"].mean().mean()
        if probe not in ("headcam", "individuation"):
            assert mean == pytest.approx(values[repeat, probe, kind], rel=1e-4, abs=1e-6), probe
    named = trials.query("probe == 'recognition' and condition == ''")
    assert np.array_equal(named["value"] == 1, named["shown"] == named["other"])
