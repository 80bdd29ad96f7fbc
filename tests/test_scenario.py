"""Reading, merging and expanding scenarios."""

import json
import subprocess
import sys

import pytest
from conftest import FAMILY, ROOT
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim.scenario.bundled import bundled
from sim.settings.units import exact_days, whole_days
from sim.study.folder import identity


@pytest.mark.parametrize(
    ("typed", "days"),
    [
        *((10, 10), ("10", 10), ("1 day", 1), ("2 weeks", 14), ("2w", 14), ("1.5 years", 548)),
        *(("1 month", 30), ("4 months", 122), ("6 Months", 182), ("6mo", 182), ("12 months", 365)),
    ],
)
def test_ages_are_rounded_after_multiplying(typed, days):
    assert whole_days(exact_days(typed)) == days


def test_a_monthly_probe_falls_on_the_months_and_on_the_last_day(family):
    scenario = family("duration=200", "probes.recognition={every: 1 month, at: [0, 1 week]}")
    days = scenario.probe_days(scenario.probes["recognition"])
    assert sorted(days) == [0, 7, 30, 61, 91, 122, 152, 182, 200]


def test_maps_merge_lists_replace_and_null_deletes(write):
    write(FAMILY + "ties: [[mum, dad], [mum, gran]]", "base.yaml")
    child = (
        "extends: base.yaml\npeople: {dad: {age: 50}}\nties: [[dad, gran, 1]]\nevents: {move: null}"
    )
    scenario = sim.load(write(child)).base
    assert (scenario.people["dad"].age, scenario.people["dad"].sex) == (50, "male")
    assert scenario.ties == [("dad", "gran", 1)]
    assert scenario.events == {}


def test_later_wins_from_extends_to_the_file_to_set_to_the_arm_to_the_sweep(write):
    names = "abcde"

    def ages(first, age):
        return {f"people.{name}.age": age for name in names[first:]}

    write({"routines": {"all": {"who": list(names), "hours": 1}}} | ages(0, 1), "base.yaml")
    file = {"extends": "base", "arms": {"arm": ages(3, 4)}, "sweep": {"people.e.age": [5]}}
    overrides = [f"{key}={age}" for key, age in ages(2, 3).items()]
    (variant,) = sim.load(write(file | ages(1, 2)), overrides).variants
    assert [variant.scenario.people[name].age for name in names] == [1, 2, 3, 4, 5]


def test_arms_and_sweeps_multiply_and_swept_ages_are_days(write):
    study = sim.load(
        write(
            FAMILY + "arms: {a: {}, b: {brain.learning: naive}}\n"
            "sweep:\n  events.move.at: [2 days, 1 week]\n"
            "  visits: {few: {routines.visits.hours: 0.5}, many: {routines.visits.hours: 3}}"
        )
    )
    assert len(study.variants) == 8
    assert study.variants[-1].swept == {"events.move.at": 7, "visits": "many"}
    assert study.variants[-1].scenario.routines["visits"].hours == 3
    assert study.variants[-1].scenario.brain.learning == "naive"


def test_without_arms_a_run_is_named_after_its_own_way_of_learning(write):
    study = sim.load(write(), ["sweep.brain.learning=[batch, naive]"])
    assert [variant.arm for variant in study.variants] == ["batch", "naive"]


def test_two_overrides_of_one_map_merge(family):
    embedder = family("brain.embedder={width: 5}", "brain.embedder={batch: 7}").brain.embedder
    assert (embedder.width, embedder.batch) == (5, 7)


def test_an_arms_null_survives_extends_and_an_arm_can_be_deleted(write):
    study = sim.load(write("extends: grandma\narms: {naive: null}"))
    assert {v.arm: list(v.scenario.events) for v in study.variants} == {
        "replay": ["move"],
        "stays": [],
    }


def test_a_name_with_nothing_after_it_takes_the_defaults(write):
    study = sim.load(
        write("people:\n  mum:\nroutines:\n  a: {who: mum, hours: 1}\nprobes:\n  headcam:")
    )
    assert (list(study.base.people), list(study.base.probes)) == (["mum"], ["headcam"])


def test_relative_paths_start_at_whatever_names_them(write, tmp_path, monkeypatch):
    write(FAMILY + "faces.photos: mine\narms: {a: {}, b: {faces.photos: other}}", "lab/base.yaml")
    file = write("extends: lab/base.yaml")
    for folder in ("lab/mine", "lab/other", "work/here #1"):
        (tmp_path / folder).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "work")
    folders = [v.scenario.faces.photos for v in sim.load(file).variants]
    assert folders == [tmp_path / "lab/mine", tmp_path / "lab/other"]
    assert sim.load(file, ["faces.photos=here #1"]).base.faces.photos == tmp_path / "work/here #1"


def test_a_preset_yields_to_settings_beside_it_and_overrides_earlier_ones(family):
    scenario = family("brain.embedder.margin=0.2", "brain.preset=paper")
    embedder = scenario.brain.embedder
    assert (embedder.margin, embedder.batch, scenario.faces.size) == (0.2, 96, 128)


def test_files_as_people_type_them_mean_the_same(write):
    typed = FAMILY.replace("gran", "No").replace("[mon, wed, sat]", "[Monday, WED, Sat]")
    typed = typed.replace("dad", "Pape\u0301 Jo").replace("width: 8", "learning_rate: 1e-3")
    typed = typed.replace("hours: 2", "hours: 90 min").replace("age: 31", "age: 31 years")
    typed = typed.replace("duration: ", "duration:\N{NO-BREAK SPACE}")
    path = write()
    path.write_bytes(typed.replace("\n", "\r\n").encode("utf-8-sig"))
    scenario = sim.load(path).base
    assert list(scenario.people) == ["mum", "Papé Jo", "No"]
    assert scenario.routines["visits"].days == ["monday", "wednesday", "saturday"]
    assert scenario.brain.embedder.learning_rate == 0.001
    assert (scenario.routines["home"].hours, scenario.people["mum"].age) == (1.5, 31)


@pytest.mark.parametrize(
    ("right", "wrong", "line", "words"),
    [
        ("hours: 2", "huors: 2", 7, ["routines.home.huors", "Did you mean 'hours'?"]),
        ("who: gran", "who: grn", 9, ["routines.visits.who", "Did you mean 'gran'?"]),
        ("hours: 2", "hours: 25", 7, ["routines.home.hours", "24"]),
        ("sex: male", "sex: mael", 4, ["people.dad.sex", "Did you mean 'male'?"]),
        ("at: 4", "at: 4 moons", 11, ["events.move.at", "6 months"]),
        ("at: 4", "at: 4 months", 11, ["events.move.at", "lengthen `duration`"]),
        ("wed", "wdnesday", 9, ["routines.visits.days", "Did you mean 'wednesday'?"]),
        ("  dad: {", "  mum: {", 4, ["'mum' is already on line 3"]),
        ("  recognition", "  recogniton", 17, ["Did you mean 'recognition'?"]),
        ("frames: 6", "frame: 6", 17, ["probes.recognition.frame", "Did you mean 'frames'?"]),
        ("parent_of: mum", "parent_of: gran", 5, ["own ancestor"]),
        ("hours: 2}", "hours: 2", 8, ["from line 7", "brackets"]),
        ("  dad: {", "  =dad: {", 4, ["formula"]),
        ("size: 24", "photos: nowhere", 12, ["faces.photos", "nothing at"]),
        ("probes:", "sweep: {age: {young: {}}}\nprobes:", 16, ["another label"]),
        ("8 days", "", 1, ["duration"]),
        ("probes:", "arms: {a: {brain.lerning: naive}}\nprobes:", 16, ["Did you mean 'learning'?"]),
        ("probes:", "arms: {a: {events.mvoe: null}}\nprobes:", 16, ["Did you mean 'move'?"]),
        ("probes:", "arms: {a: {repeats: 2}}\nprobes:", 16, ["top level"]),
        ("probes:", "sweep:\n  seed:\n  - 1\n  - -1\nprobes:", 19, ["seed", "-1"]),
        ("probes:", "sweep: {duration: [7, 1 week]}\nprobes:", 16, ["both 7"]),
        ("probes:", "ties:\n- [mum, dad]\n- [mum, bob]\nprobes:", 18, ["'bob' is not in"]),
        ("probes:", "extends: life.yaml\nprobes:", 16, ["loop"]),
    ],
)
def test_a_mistake_names_the_file_the_line_the_key_and_the_fix(write, right, wrong, line, words):
    path = write(FAMILY.replace(right, wrong))
    with pytest.raises(sim.UserError) as error:
        sim.load(path)
    assert f"{path}, line {line}:" in str(error.value)
    assert all(word in str(error.value) for word in words), error.value


def test_a_mistake_is_traced_to_the_parent_file_or_the_option_that_made_it(write):
    base = write(FAMILY.replace("hours: 2", "hours: many"), "base.yaml")
    with pytest.raises(sim.UserError) as error:
        sim.load(write("extends: base.yaml"), ["brain.learning=replya"])
    assert f"{base}, line 7: routines.home.hours" in str(error.value)
    assert "--set brain.learning=replya: brain.learning" in str(error.value)


def test_shortening_a_life_from_outside_leaves_late_events_out_with_a_note(write):
    study = sim.load(write(), ["duration=3"])
    assert "events.move.at" in study.remarks[0]


def test_aliases_that_explode_and_sweeps_that_are_too_large_are_refused(write):
    bomb = "a0: &a0 [1, 1]\n" + "".join(
        f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
    )
    with pytest.raises(sim.UserError, match="limit"):
        sim.load(write(bomb))
    with pytest.raises(sim.UserError, match="limit"):
        sim.load(write(), ["repeats=200", f"sweep.seed={list(range(100))}"])


def test_a_scenario_cannot_run_code(write):
    with pytest.raises(sim.UserError):
        sim.load(write(FAMILY + "title: !!python/name:os.system ''"))


@pytest.mark.parametrize("name", bundled())
def test_a_resolved_scenario_loads_as_the_same_runs(name, write):
    study = sim.load(name, ["duration=10"])
    again = sim.load(write(json.dumps(study.resolved(), default=str)))
    assert identity(again, []) == identity(study, [])


WORDS = st.sampled_from(
    [
        *("people", "mum", "routines", "home", "who", "hours", "days", "events", "move", "at"),
        *("for", "probes", "recognition", "type", "every", "arms", "sweep", "ties", "brain"),
        *("preset", "faces", "photos", "schedule", "file", "protocol", "camera", "duration"),
    ]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 400) | st.floats(-1, 9) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)


def keys_of(data, above=""):
    for key, value in data.items():
        yield above + key
        yield from keys_of(value, f"{above}{key}.") if isinstance(value, dict) else ()


KEYS = st.sampled_from(list(keys_of(sim.load("grandma").resolved())))


@settings(max_examples=300)
@given(st.lists(st.tuples(KEYS | WORDS, VALUES), min_size=1, max_size=2))
def test_any_override_gives_a_study_or_a_message(changes):
    try:
        assert sim.load(
            "grandma", [f"{key}={json.dumps(value)}" for key, value in changes]
        ).variants
    except sim.UserError as error:
        assert "grandma.yaml" in str(error) or "--set" in str(error) or str(ROOT) in str(error)


@pytest.mark.parametrize("words", [["--help"], ["list"], ["check", "headcam"]])
def test_the_quick_commands_do_not_import_torch(words):
    script = (
        "import atexit, sys, sim.cli\n"
        "atexit.register(lambda: print('torch' in sys.modules))\n"
        f"sys.exit(sim.cli.main({words}))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout.split()[-1]) == (0, "False")
