"""The statistics, against pingouin's."""

import numpy as np
import pandas as pd
import pingouin
import pytest

from sim.report.statistics.inference import anova, contrast, holm

pytestmark = pytest.mark.filterwarnings("ignore:::pingouin")


def made_up(arms, seed, repeats=10, steps=6):
    rng = np.random.default_rng(seed)
    scores = rng.normal(size=(repeats, arms, steps)) * np.linspace(0.5, 2, steps)
    scores += rng.normal(size=(repeats, 1, 1)) + 0.2 * np.outer(range(arms), range(steps))
    index = pd.MultiIndex.from_product(map(range, scores.shape), names=["repeat", "arm", "step"])
    return scores, pd.DataFrame({"value": scores.ravel()}, index).reset_index()


def ours(scores, form):
    lines = pd.DataFrame(anova(scores))
    return lines[lines["form"] == form]


@pytest.mark.parametrize("arms", [2, 3])
def test_the_within_repeat_anova_matches(arms):
    scores, table = made_up(arms, 0)
    theirs = pingouin.rm_anova(
        table, dv="value", within=["arm", "step"], subject="repeat", effsize="np2"
    )
    mine = ours(scores, "within")
    pairs = {
        "df": "ddof1",
        "df_error": "ddof2",
        "F": "F",
        "p": "p_unc",
        "partial_eta_squared": "np2",
    }
    assert mine[list(pairs)].to_numpy() == pytest.approx(
        theirs[list(pairs.values())].to_numpy(float)
    )
    # By its own warning, pingouin's epsilon for an interaction needs a factor with two levels.
    exact = slice(3 if arms == 2 else 2)
    corrected = mine[["epsilon", "p_greenhouse_geisser"]].to_numpy()[exact]
    assert corrected == pytest.approx(theirs[["eps", "p_GG_corr"]].to_numpy()[exact])


def test_the_interactions_epsilon_is_that_of_the_doubly_centred_covariance():
    scores, _ = made_up(3, 1)
    centring = np.kron(np.eye(3) - 1 / 3, np.eye(6) - 1 / 6)
    roots = np.linalg.eigvalsh(centring @ np.cov(scores.reshape(10, -1).T) @ centring)
    expected = roots.sum() ** 2 / (2 * 5 * (roots**2).sum())
    assert ours(scores, "within")["epsilon"].iloc[2] == pytest.approx(expected)


def test_the_mixed_anova_matches_and_has_the_papers_degrees_of_freedom():
    scores, table = made_up(3, 2, steps=9)
    table["infant"] = 3 * table["repeat"] + table["arm"]
    theirs = pingouin.mixed_anova(table, dv="value", within="step", between="arm", subject="infant")
    mine = ours(scores, "mixed")
    assert mine[["df", "df_error"]].to_numpy().tolist() == [[2, 27], [8, 216], [16, 216]]
    assert mine[["F", "p", "partial_eta_squared"]].to_numpy() == pytest.approx(
        theirs[["F", "p_unc", "np2"]].to_numpy()
    )
    table["value"] -= table.groupby(["arm", "step"])["value"].transform("mean")
    pooled = pingouin.epsilon(table, dv="value", within="step", subject="infant")
    assert mine["epsilon"].iloc[1] == pytest.approx(pooled)


def test_paired_contrasts_and_holms_correction_match():
    first, second = 100 * np.random.default_rng(3).normal(size=(2, 10))
    mine, theirs = contrast(first, second), pingouin.ttest(first, second, paired=True).iloc[0]
    assert (mine["t"], mine["p"]) == pytest.approx((theirs["T"], theirs["p_val"]))
    assert [mine["low"], mine["high"]] == pytest.approx(theirs["CI95"], abs=0.006)
    assert mine["dz"] == pytest.approx(np.mean(first - second) / np.std(first - second, ddof=1))
    assert mine["p_unpaired"] == pytest.approx(pingouin.ttest(first, second)["p_val"].iloc[0])
    p = np.array([0.04, 0.001, 0.03, 0.6])
    assert holm(p) == pytest.approx(pingouin.multicomp(p, method="holm")[1])


@pytest.mark.filterwarnings("error")
def test_scores_at_ceiling_give_no_test_and_not_a_false_one():
    assert np.isnan(contrast(np.ones(5), np.ones(5))["p"])
    assert all(np.isnan(line["F"]) for line in anova(np.ones((4, 3, 2))))
    assert holm(np.array([np.nan, 0.01])).tolist()[1] == 0.02
