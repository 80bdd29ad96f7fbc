"""Looking-time experiments in a life: stimuli, tables, statistics and power."""

import json

import numpy as np
import pandas as pd
import pingouin
import pytest
from conftest import FAMILY, born, grown, needs, photos, picture, run_here, unpacked
from statsmodels.stats.power import TTestIndPower, TTestPower

import sim
from sim.cli import main
from sim.faces.stimuli.cropping import BACKGROUND
from sim.report.statistics import power
from sim.report.text.looking import power_text

TIMED = {"familiarise": {"seconds": 10}}


def probe(**settings):
    return f"probes.looking={json.dumps(TIMED | settings, default=str)}"


def shown(scenario, repeat=0):
    return scenario.probes["looking"].shown(born(scenario, repeat).lab)


def test_four_infants_have_each_face_as_the_novel_one_on_each_side(family):
    scenario, found = family(probe(), "duration=1"), []
    for repeat in range(8):
        first = next(look for look in grown(scenario, repeat).looks if look["role"] == "novel")
        found.append((first["stimulus"], first["side"]))
    assert sorted(found) == [(f"stranger {n}", side) for n in "1234" for side in ("left", "right")]
    assert {name for name, _ in found[:4]} == {"stranger 1", "stranger 2"}
    assert shown(family(probe(people=2)), 4)[0] == shown(scenario, 0)[0]


def test_edits_reach_the_pictures_that_they_name(family):
    names, plain = shown(family(probe()))
    assert names[0] == names[1] != names[2] and np.array_equal(plain[0], plain[1])
    _, edited = shown(family(probe(stimuli={"grey": True}, test={"inverted": True})))
    assert (edited == edited[..., :1]).all() and np.array_equal(edited[0], edited[1, ::-1, ::-1])
    _, turned = shown(family(probe(test={"turn": 30})))
    assert (turned != plain).any(axis=(1, 2, 3)).tolist() == [False, True, True]
    oval, outer = (shown(family(probe(stimuli={"crop": crop})))[1] for crop in ("oval", "outer"))
    assert (oval[:, 0] == BACKGROUND).all() and (outer[:, 15, 12] == BACKGROUND).all()
    assert abs(oval.astype(int) + outer - BACKGROUND - plain).max() <= 1
    _, same = shown(family(probe(test={"identical": True})))
    assert np.array_equal(same[1], same[2])


def test_the_face_that_is_asked_about_is_the_target(family):
    own = probe(familiarise=None, stimuli={"who": "mum"}, against={"who": "dad"})
    looks = pd.DataFrame(grown(family(own, "duration=1")).looks)
    assert dict(zip(looks["role"], looks["stimulus"], strict=True)) == {
        "target": "mum",
        "other": "dad",
    }


def test_a_smaller_picture_is_seen_as_a_further_one(family):
    def expected(**settings):
        life = grown(family(probe(**settings), "duration=1", "vision.acuity=1"))
        return next(row[5] for row in life.rows if row[3] == "expected/pixels")

    small, far = expected(size="5 cm"), expected(view={"distance": 2})
    assert small == far != expected()


def test_a_folder_may_have_loose_photos_or_a_folder_for_each_person(family, tmp_path):
    for number, name in enumerate(["ann", "=bea"]):
        picture(number).save(photos(tmp_path / "loose", {"": 0}) / f"{name}.png")
        for pan in (0, 30):
            folder = photos(tmp_path / "posed" / name, {"": 0})
            picture([number, pan] if pan else number).save(folder / f"pan+{pan}.png")
    names, loose = shown(family(probe(stimuli={"path": tmp_path / "loose"})))
    _, posed = shown(family(probe(stimuli={"path": tmp_path / "posed"}, test={"turn": 30})))
    assert set(names) == {"ann", "=bea"}
    assert (posed == loose).all(axis=(1, 2, 3)).tolist() == [True, False, False]
    life = grown(family(probe(stimuli={"path": tmp_path / "loose"}), "duration=1"))
    assert {look["stimulus"] for look in life.looks} == {"ann", "'=bea"}


@needs("london.tar.gz")
def test_the_london_set_is_read_as_it_is_published(family, tmp_path):
    stimuli = {"path": unpacked("london", tmp_path), "layout": "{clip}/{person}_*.jpg"}
    names, frames = shown(family(probe(stimuli=stimuli, test={"turn": 45})), 4)
    assert names == ["003", "003", "004"] and not np.array_equal(frames[0], frames[1])


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"familiarise": None}, "add `familiarise`, or say under `against`"),
        ({"familiarise": {"seconds": 5, "until": "habituated"}}, "either `seconds`, or"),
        ({"familiarise": {"until": "habituated", "most_trials": 4}}, "at least `first` plus"),
        ({"stimuli": {"who": "mum"}}, "both faces would be the same"),
        ({"stimuli": {"who": "mom"}, "against": {"sex": "male"}}, "Did you mean 'mum'"),
        ({"stimuli": {"who": "mum", "sex": "male"}}, "give only one of"),
        ({"stimuli": {"path": "nowhere"}}, "there is nothing at"),
        ({"stimuli": {"path": "one"}}, "2 or more people"),
        ({"stimuli": {"path": "two"}, "test": {"turn": 45}}, "no photo turned by 45°"),
        ({"test": {"turn": 90}}, "`turn` can be"),
        ({"test": {"trials": 1}}, "cannot show a side bias"),
        ({"test": {"trials": 3, "paired": False}}, "must be even"),
        ({"test": {"seconds": 9999}}, "600"),
    ],
)
def test_check_names_what_is_wrong_with_a_design(
    write, tmp_path, monkeypatch, capsys, settings, words
):
    monkeypatch.chdir(photos(tmp_path, {"one/ann": 1, "two/ann": 1, "two/bea": 1}))
    assert main(["check", str(write()), "--set", probe(**settings)]) == 2
    assert words in capsys.readouterr().err


def test_a_cross_sectional_study_has_other_infants_at_each_age(family):
    def mum(*overrides):
        return [born(family(*overrides, f"duration={d}")).faces.test("mum", 1) for d in (1, 2)]

    assert np.array_equal(*mum()) and not np.array_equal(*mum("cross_sectional=true"))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    (file := tmp_path_factory.mktemp("looking") / "life.yaml").write_text(FAMILY)
    settings = [probe(familiarise={"until": "habituated"}, at=[1])]
    settings += ["duration=2", "events=null", "repeats=8", "probes.recognition=null"]
    settings += ["arms={clear: {}, blurred: {vision.acuity: 0.3}}"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sim.study.runner.run_locally", run_here)
        return sim.run(sim.load(file, settings), file.parent / "out", quiet=True)


def preferences(study):
    """As a user would work them out from looking.csv."""
    looks = pd.read_csv(study.folder / "looking.csv").query("phase == 'test' and excluded == 'no'")
    seconds = looks.pivot_table("seconds", ["arm", "day", "infant"], "role", "sum")
    return seconds["novel"] / seconds.sum(axis=1)


def test_the_tests_are_pingouins_on_looking_csv(study):
    shares, tests = preferences(study), pd.read_csv(study.folder / "looking_tests.csv")
    assert len(tests) == 4 and set(tests["tested"]) == {8} and tests["n"].min() < 8
    for line in tests.itertuples():
        own = shares[line.arm, line.day]
        theirs = pingouin.ttest(own, 0.5).iloc[0]
        wanted = len(own), own.mean(), own.std(), theirs["T"], theirs["p_val"], theirs["cohen_d"]
        assert (line.n, line.mean, line.sd, line.t, line.p, abs(line.d)) == pytest.approx(
            wanted, rel=0.02, abs=1e-3
        )
    differences = pd.read_csv(study.folder / "looking_differences.csv")
    assert set(differences["test"]) == {"paired", "Welch"}
    for line in differences.itertuples():
        both = shares[line.arm, line.day], shares[line.against_arm, line.against_day]
        is_paired = line.arm == line.against_arm
        both = both[0].align(both[1], "inner") if is_paired else both
        theirs = pingouin.ttest(*both, paired=is_paired, correction=True).iloc[0]
        assert (line.t, line.df) == pytest.approx((theirs["T"], theirs["dof"]), abs=0.02)


def test_the_report_has_the_figures_and_the_procedure(study):
    page = (study.folder / "report.html").read_text("utf-8")
    assert (
        "until the mean of the latest 3 was at most 50%" in page and "for not habituating" in page
    )
    assert {"looking.pdf", "habituation_curve.pdf"} <= {
        f.name for f in study.folder.glob("figures/*")
    }


@pytest.mark.parametrize("d", [0.05, 0.5, -1.2])
@pytest.mark.parametrize("alpha", [0.05, 0.01])
def test_power_is_that_of_statsmodels(d, alpha):
    infants = np.array([2, 5, 24, 34])
    for groups, theirs in ((1, TTestPower()), (2, TTestIndPower())):
        wanted = [theirs.power(d, count, alpha) for count in infants]
        assert power.power(d, infants, groups, alpha) == pytest.approx(wanted, abs=1e-6)


def test_power_needs_no_life_and_says_whose_effect_it_is(study, capsys, monkeypatch):
    monkeypatch.setattr("sim.study.life.life.Life.__init__", None)
    assert main(["power", str(study.folder)]) == 0
    assert "These effects are the model's" in capsys.readouterr().out
    table = pd.read_csv(study.folder / "power.csv")
    assert table.groupby("groups")["effect"].nunique().to_dict() == {1: 4, 2: 4}
    assert study.power()["power"].tolist() == pytest.approx(table["power"].tolist(), abs=1e-5)
    for _, curve in table.groupby("effect"):
        line, count = curve.iloc[0], power.needed(curve, 0.8)
        theirs = (TTestPower, TTestIndPower)[line["groups"] - 1]()
        if count:
            assert (
                theirs.power(line["d"], count - 1, 0.05)
                < 0.8
                <= theirs.power(line["d"], count, 0.05)
            )
    first = table.iloc[0]  # its spread is that between brains, and that of one visit
    own = study.results.query("arm == @first.arm and day == @first.day")
    means, sds = (own.loc[own["condition"] == c, "value"] for c in ("expected", "expected_sd"))
    assert first["difference"] == pytest.approx(means.mean() - 0.5, abs=1e-5)
    assert first["sd"] ** 2 == pytest.approx(means.var() + (sds**2).mean(), abs=1e-5)
    assert main(["power", str(study.folder), "--alpha", "5"]) == 2


@pytest.mark.usefixtures("in_one_process")
@pytest.mark.parametrize(
    ("more", "words"), [([], "no `looking` probe"), ([probe()], "--repeats 24")]
)
def test_power_is_refused_where_it_would_mislead(write, tmp_path, capsys, more, words):
    results = sim.run(sim.load(write(), ["duration=1", *more]), tmp_path / "out", quiet=True)
    assert (results.folder / "looking.csv").exists() == bool(more)
    assert main(["power", str(results.folder)]) == 2 and words in capsys.readouterr().err


def test_an_effect_that_may_be_none_gets_no_sample_size(study):
    curves = study.power().query("effect == 1").assign(d=0.5, excluded=0.5)
    curves["power"] = power.power(0.5, curves["infants"], 1, 0.05)
    clear, unclear = (power_text(study, curves.assign(d_margin=m)) for m in (0.1, 0.6))
    assert clear.splitlines()[3].split()[-3:] == ["34", "44", "68"]
    assert unclear.splitlines()[3].split()[-2:] == ["unclear", "unclear"]
