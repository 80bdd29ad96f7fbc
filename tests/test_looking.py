"""The model of looking, on pictures whose distances are given."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from sim.probes.looking.design import Procedure
from sim.probes.looking.record import looks_of
from sim.probes.looking.visits import draw_traits, mirrored_shares, spontaneous_shares, visit

TIMED, CONTROLLED = {"seconds": 20}, {"until": "habituated"}


def apart(old, new):
    """The studied face is so far from its test picture, and so far from the new face."""
    between = max(old, new) * (old != new)
    return np.array([[0, old, new], [old, 0, between], [new, between, 0]], float)


def visits(distances=None, familiar=(1, 1, 1), count=2000, seed=0, **settings):
    procedure = Procedure.model_validate({"familiarise": TIMED} | settings)
    rng, distances = np.random.default_rng(seed), apart(0, 0.8) if distances is None else distances
    traits, firsts = draw_traits(procedure.model, count, rng), np.arange(count) % 2 == 0
    return visit(procedure, traits, distances, np.array(familiar, float), firsts, rng)


def mean(*given, **settings):
    return visits(*given, **settings).preference.mean()


@pytest.mark.parametrize(
    "design",
    [{}, {"familiarise": CONTROLLED}, {"familiarise": None}, {"test": {"paired": False}}],
    ids=["timed", "habituated", "spontaneous", "one at a time"],
)
def test_identical_faces_reject_the_null_in_3_to_7_percent_of_1000_experiments(design):
    found = visits(apart(0.3, 0.3), count=24_000, **design)
    shares = np.where(found.excluded == "no", found.preference, np.nan).reshape(1000, 24)
    assert (
        0.03
        <= (stats.ttest_1samp(shares, 0.5, axis=1, nan_policy="omit").pvalue < 0.05).mean()
        <= 0.07
    )


def test_novelty_preference_grows_with_the_distance_and_the_time_and_fades_with_a_delay():
    assert mean(apart(0, 0.3)) + 0.02 < mean(apart(0, 0.8)) < mean(apart(0, 1.4)) - 0.02
    assert 0.5 < mean(familiarise={"seconds": 2}) < mean() - 0.03
    assert mean() - 0.03 > mean(delay="2 minutes") > mean(delay="1 day") + 0.01
    assert mean(delay="1 day") == pytest.approx(0.5, abs=0.01)


def test_lasting_memory_draws_the_eye_with_no_familiarisation():
    def share(ratio):
        return mean(apart(0, 1), (1, 1, ratio), familiarise=None)

    assert share(1) == pytest.approx(0.5, abs=0.01)
    assert share(1 / 3) == pytest.approx(1 - share(3), abs=0.01) and share(3) > 0.6


def test_the_expected_values_of_the_older_probes_are_this_models():
    procedure, distances = Procedure(), np.tile(1 - np.eye(3), (500, 1, 1))
    direct = mean(distances[0], (1, 1, np.exp(0.7)), familiarise=None)
    table = spontaneous_shares(procedure.model.gain, np.array([0.7, -0.7, 0]), np.ones(3))
    assert table == pytest.approx([direct, 1 - direct, 0.5], abs=0.01)
    assert set(mirrored_shares(procedure, distances, np.ones((500, 3)))) == {0.5}


def test_a_timed_familiarisation_gathers_just_that_much_looking():
    found = visits(familiarise={"seconds": 7.3}, count=50)
    looking, _, length = found.familiarisation[:, 0].T
    assert looking == pytest.approx(7.3) and (length > 7.29).all() and length.max() > 8
    assert found.tests[..., 2] == pytest.approx(5)


@given(st.integers(1, 3), st.integers(1, 3), st.floats(0.2, 0.8), st.integers(0, 99))
def test_habituation_stops_at_the_first_trial_that_meets_the_criterion(first, latest, share, seed):
    own = CONTROLLED | {"first": first, "latest": latest, "criterion": share, "most_trials": 8}
    found = visits(familiarise=own | {"longest": 30}, count=20, seed=seed)
    for trials, excluded in zip(found.familiarisation[..., 0], found.excluded, strict=True):
        looks = trials[~np.isnan(trials)]
        ends = range(first + latest, len(looks) + 1)
        met = [looks[end - latest : end].mean() <= share * looks[:first].mean() for end in ends]
        assert not any(met[:-1]) and (met[-1] or len(looks) == 8)
        assert (excluded == "not habituating") == (not met[-1])
        assert 0 < looks.min() <= looks.max() < 30.001


@given(st.integers(1, 3), st.booleans(), st.floats(1, 30), st.integers(0, 99))
def test_the_rows_of_a_visit_add_up_to_its_preference(pairs, paired, seconds, seed):
    test = {"trials": 2 * pairs, "paired": paired, "seconds": seconds}
    found = visits(test=test, count=1, seed=seed)
    rows = [row for row in looks_of(found, ["a", "a", "b"]) if row["phase"] == "test"]
    novel = [row for row in rows if row["role"] == "novel"]
    share = sum(row["seconds"] for row in novel) / sum(row["seconds"] for row in rows)
    assert share == pytest.approx(found.preference[0], abs=0.005)
    assert [row["side"] for row in novel] == (["left", "right"] if paired else ["centre"]) * pairs
    assert all(row["seconds"] <= row["trial_seconds"] <= seconds + 0.001 for row in rows)


def test_a_side_bias_excludes_some_and_favours_neither_face():
    biased, none = (visits(apart(0, 0), model={"side_bias": bias}) for bias in (3, 0))
    sides = biased.tests[..., :2].sum(axis=1)
    assert (
        (biased.excluded == "side bias") == (sides.max(axis=1) > 0.9001 * sides.sum(axis=1))
    ).mean() > 0.99
    assert (biased.excluded == "side bias").mean() > 0.2 and "side bias" not in none.excluded
    assert biased.preference.mean() == pytest.approx(0.5, abs=0.01)
