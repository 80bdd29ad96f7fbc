"""Settings that cannot affect a run: which they are, and what users are told about them."""

import json
import re
from typing import Literal, get_args, get_origin

import numpy as np
import pytest
import torch
from conftest import BUILT_IN_PROBES, FAMILY, photos, settings_in

import sim
from models.hardware import Hardware
from models.trained import for_looking
from sim.cli import main
from sim.probes import sorting
from sim.probes.base import FLOORS, HUMAN
from sim.scenario.bundled import bundled
from sim.scenario.loading import read_study
from sim.scenario.schema import Scenario
from sim.scenario.unused import unused
from sim.study.inputs import Inputs
from sim.study.life.life import Life
from sim.study.reference import open_reference

BASE = """\
duration: 4
precision: float32
people:
  mum: {sex: female, age: 31}
  dad: {sex: male, age: 33}
  gran: {sex: female, age: 62}
routines:
  home: {who: [mum, dad], hours: 2}
  visits: {who: gran, hours: 1}
events:
  move: {at: 2, leaves: gran}
faces: {size: 16}
brain:
  embedder: {width: 4, updates: 3, batch: 8, dimensions: 32}
  autoencoder: {updates: 2, batch: 4}
  memory: {share: 0.2}
  replay: {prototypes: 3}
probes:
  recognition: {frames: 2}
  false_alarms: {people: 2, frames: 2, known_frames: 8}
"""
NO_LIFE = ["people=null", "routines=null", "events=null"]
PHOTOS = ["faces.photos=PLACE/faces"]
GROUP = ["people.club={count: 8, network: {ties: 2, strength: 0.7}}", "routines.visits.who=club"]
GROUP += ["routines.visits.pick=1", "events.move.leaves=dad"]
ONLY = ["probes.recognition=null", "probes.false_alarms=null"]
# Each kind of life, and the sections in which every setting is changed in turn.
LIVES = {
    "replay": ([], ["seed", "duration", "brain", "camera", "vision", "faces", "ties", "reference"]),
    "by dose": (
        ["brain.embedder.updates=null", "attention.eyes=0.5"],
        ["brain.embedder.updates_per_hour", "attention", "sleep"],
    ),
    "a spell": (
        ["events.spell={at: 1, attention: {eyes: 0.5}, sleep: {naps: 1}}"],
        ["events.spell.attention", "events.spell.sleep"],
    ),
    "answered": (
        ["events.low={at: 1, changes: mum, responsiveness: 0.1}"],
        ["events.low.responsiveness"],
    ),
    "one at a time": (["routines.home.who=mum"], ["attention.prefers"]),
    "steered": (
        [*ONLY, "probes.verification={people: 2}", "attention.prefers=novel"],
        ["brain.memory.frames"],
    ),
    "no effort": (["sleep.effort=0"], ["brain.embedder", "brain.autoencoder", "sleep.replay"]),
    "set replay": (["sleep.replay=0.3"], ["brain.replay.present"]),
    "family": (["camera.frames_per_minute=4"], ["people.mum", "routines.visits", "events.move"]),
    "naive": (
        ["brain.learning=naive"],
        ["brain.memory", "brain.replay", "brain.autoencoder", "sleep"],
    ),
    "batch": (["brain.learning=batch"], ["brain.memory", "brain.replay", "brain.autoencoder"]),
    "rehearsal": (
        ["brain.learning=rehearsal", "camera.frames_per_minute=8", "brain.replay.prototypes=99"],
        ["brain.replay", "brain.autoencoder"],
    ),
    "untaught": (["brain.labels=encounter", "duration=7"], ["brain"]),
    "ewc": (["brain.learning=ewc"], ["brain.ewc", "brain.memory.refresh", "brain.replay"]),
    "time contrastive": (["brain.embedder.loss=time_contrastive"], ["brain.embedder"]),
    "softmax": (["brain.embedder.loss=softmax"], ["brain.embedder"]),
    "untaught softmax": (
        ["brain.labels=encounter", "brain.embedder.loss=softmax"],
        ["brain.grouping.scale", "brain.grouping.margin"],
    ),
    "epochs": (
        [
            "brain.embedder={epochs: 12, optimiser: sgd, learning_rate: 0.1, augment: false}",
            *("brain.autoencoder.epochs=1", "camera.frames_per_minute=0.2"),
        ],
        ["brain.embedder", "brain.autoencoder"],
    ),
    "resnet": (
        ["brain.embedder={backbone: resnet18, updates: 0}", "duration=1"],
        ["brain.embedder.width", "brain.embedder.depth", "brain.embedder.dimensions"],
    ),
    "no updates": (
        ["brain.embedder.updates=0", "brain.autoencoder.updates=0", "brain.plasticity.half_life=9"],
        ["brain", "sleep"],
    ),
    "frozen": (["events.stop={at: 0, freeze: [embedder, autoencoder]}"], ["brain", "sleep"]),
    "frozen memory": (
        ["events.stop={at: 0, freeze: memory}"],
        ["brain.memory", "brain.replay", "sleep.replay"],
    ),
    "early layers": (
        ["events.stop={at: 1, freeze: early_layers}", "brain.plasticity.half_life=2"],
        ["brain.embedder.early_layers", "brain.plasticity"],
    ),
    "no part to freeze": (
        ["brain.learning=naive", "events.stop={at: 1, freeze: autoencoder}"],
        ["events.stop.at", "events.stop.for"],
    ),
    "no test of memory": ([*ONLY, "probes.verification={people: 2}"], ["brain.memory"]),
    "a memory of the lab's": ([*ONLY, "probes.one_encounter={people: 9}"], ["brain.memory"]),
    "no threshold": (["probes.false_alarms=null"], ["brain.memory.hit_rate"]),
    "new look": (
        ["events.cut={at: 1, changes: mum, look: {hat: true}}"],
        ["events.cut.look", "events.cut.view", "events.cut.changes"],
    ),
    "deprived": (["events.dark={at: 1, for: 1, deprivation: {}}"], ["events.dark.deprivation"]),
    "blind": (["events.dark={at: 1, deprivation: {}}"], ["events.dark.deprivation"]),
    "thawed": (["events.stop={at: 0, freeze: memory}"], ["events.move.unfreeze"]),
    "returned": (["events.back={at: 3, leaves: dad}"], ["events.back.returns"]),
    "shifts": (["routines.home.cycle={on: 2, off: 1}"], ["routines.home.cycle"]),
    "double": (["people.gran.looks_like=mum"], ["people.gran.resemblance"]),
    "group": (GROUP, ["people.club.count", "people.club.stay", "people.club.network"]),
    "hubs": ([*GROUP, "people.club.network.shape=hubs"], ["people.club.network"]),
    "all tied": ([*GROUP, "people.club.count=3"], ["people.club.network.shape"]),
    "picked": (GROUP, ["routines.visits.pick"]),
    "never met": (["people.ann={}"], ["people.ann.sex", "people.ann.age", "people.ann.look"]),
    "own views": (
        [
            f"routines.{r}={{face_share: 20%, view: {{distance: 1, turn: 9}}}}"
            for r in ("home", "visits")
        ],
        ["camera"],
    ),
    "recorded": (
        ["routines=null", "schedule={file: PLACE/days.csv, birth: 2026-03-01}"],
        ["camera", "ties", "schedule", "attention", "sleep", "people.mum.responsiveness"],
    ),
    "dated": (
        ["routines=null", "schedule={file: PLACE/dates.csv, birth: 2026-03-01}"],
        ["schedule.birth"],
    ),
    "looks": (
        ["routines=null", "schedule={file: PLACE/looks.csv, day: 1, unit: seconds, hours: 1}"],
        ["schedule.day", "schedule.unit", "schedule.hours", "schedule.scale", "schedule.only"],
    ),
    "scaled": (
        ["routines=null", "schedule={file: PLACE/infants.csv, hours: 5, scale: true}"],
        ["schedule.hours", "schedule.infant", "schedule.columns"],
    ),
    "tracks": (
        ["routines=null", "schedule.file=PLACE/filmed/tracks.csv", "faces.photos=PLACE/filmed"],
        ["camera", "attention", "schedule.test", "faces.test_share", "faces.layout"],
    ),
    "chosen tracks": (
        [
            *("routines=null", "schedule={file: PLACE/filmed/tracks.csv, test: r3}"),
            "faces.photos=PLACE/filmed",
        ],
        ["faces.test_share"],
    ),
    "protocol": (
        [*NO_LIFE, "protocol={people: 4, frames: 8}", "duration=7"],
        ["camera", "protocol", "attention", "sleep"],
    ),
    "diet": (
        [
            *NO_LIFE,
            "protocol={design: diet, people: 4, frames: 30}",
            "brain.plasticity.half_life=9",
        ],
        [
            *("protocol", "brain.memory", "brain.replay.span", "brain.plasticity"),
            *("brain.embedder.imprint", "brain.autoencoder.settle"),
        ],
    ),
    "photos": (
        PHOTOS,
        ["faces", "camera", "people.mum", "routines.home.view", "probes.recognition.view"],
    ),
    "split photos": (["faces.photos=PLACE/split"], ["faces.test_share", "faces.spread"]),
    "blurred photos": (
        [*PHOTOS, "vision.acuity=1"],
        ["camera.distance", "routines.home.view", "probes.recognition.view"],
    ),
    "labelled photos": (
        [*PHOTOS, "faces.labels=PLACE/labels.csv", "people.mum.ancestry=asian"],
        ["faces.groups", "faces.labels", "people.mum.sex", "people.mum.ancestry", "people.mum.age"],
    ),
    "protocol of photos": ([*NO_LIFE, *PHOTOS, "protocol={people: 3, frames: 4}"], ["protocol"]),
    "spontaneous looking": (
        [*ONLY, "probes.looking={stimuli: {who: mum}, against: {who: dad}}", "vision.acuity=2"],
        [f"probes.looking.{key}" for key in ("size", "people", "delay", "exclude")],
    ),
    "timed looking": (
        [*ONLY, "probes.looking={familiarise: {seconds: 5}, test: {paired: false}}"],
        [f"probes.looking.{key}" for key in ("familiarise", "exclude", "model")],
    ),
    "reference": (
        [*ONLY, "probes.views.people=3", "reference={weights: PLACE/brain 0.pt}"],
        ["reference.weights", "reference.scenario", "reference.set"],
    ),
}
# Another value for each setting, by the end of its key. The first that differs is used.
OTHER_VALUES = {
    "seed": [1],
    "duration": [3],
    "ties": [[["mum", "gran", 1]]],
    "network.ties": [4],
    "backbone": ["resnet18"],
    "width": [6],
    "depth": [6],
    "dimensions": [64],
    "crop": [0.75],
    "scale": [9],
    "margin": [0.6],
    "focus": [2],
    "momentum": [0.9],
    "learning_rate": [0.02],
    "weight_decay": [5],
    "clip": [1e-9],
    "batch": [6],
    "early_layers": [1],
    "updates": [3],
    "updates_per_hour": [9],
    "warm_up": [0],
    "embedder.average": [1],
    "whiten": [0],
    "embedder.blur": [1],
    "known_encounters": [3],
    "faces": [0.5],
    "eyes": [0.1],
    "naps": [2],
    "effort": [0],
    "prefers": ["novel"],
    "sleep.replay": [0],
    "responsiveness": [1],
    "expression": [3],
    "epochs": [2],
    "slow_every": [1],
    "settle": [1],
    "share": [0.01],
    "merge_within": [2],
    "prototypes": [1],
    "frames": [2, 5],
    "span": [1],
    "refresh": [0],
    "hit_rate": [0.05],
    "noise": [2],
    "present": [1],
    "neighbours": [1],
    "resolution": [0.01],
    "tracks": [4],
    "merge_above": [0.001],
    "caution": [1],
    "half_life": [1],
    "floor": [0.9],
    "frames_per_minute": [1],
    "face_time": [30],
    "distance": [3],
    "turn": [50],
    "blur": [30],
    "run_length": [1],
    "vision.acuity": [0.5],
    "colour": [0.1],
    "size": [24],
    "spread": [2],
    "ancestry": ["african"],
    "test_share": [0.6],
    "groups": [{"asian": "african"}],
    "photos": ["PLACE/split"],
    "faces.labels": ["PLACE/other labels.csv"],
    "count": [2],
    "stay": [1],
    "age": [70],
    "features": [{"nose_size": 4}],
    "rewiring": [1],
    "parent_of": ["dad"],
    "child_of": ["dad"],
    "sibling_of": ["dad"],
    "looks_like": ["dad"],
    "resemblance": [0.2],
    "strength": [0],
    "hair": ["bald"],
    "beard": ["full"],
    "pick": [2],
    "who": ["dad"],
    "hours": [3],
    "days": ["tue"],
    "per_week": [0.1],
    "from": [1],
    "until": [1],
    "face_share": [0.9],
    "on": [1],
    "off": [2],
    "at": [3],
    "for": [1],
    "arrives": ["dad"],
    "leaves": ["mum"],
    "returns": ["gran"],
    "changes": ["dad"],
    "freeze": ["embedder"],
    "unfreeze": ["memory"],
    "deprivation.acuity": [1],
    "recovery": [9],
    "pool": [30],
    "file": ["PLACE/dates.csv"],
    "birth": ["2026-02-28"],
    "day": [0],
    "unit": ["milliseconds"],
    "schedule.scale": [True],
    "only": [{"person": ["mum", "dad"]}],
    "infant": ["b"],
    "columns": [{"minutes": "other"}],
    "test": [["r0", "r1"]],
    "layout": ["{person}/frame_{clip}.png"],
    "first": [3],
    "people": [3, 6],
    "population": ["others"],
    "weights": ["PLACE/brain 1.pt"],
    "scenario": ["diet_reference"],
    "set": ["seed=3"],
    "every": [1],
    "vision": [0.3],
    "known_frames": [5],
    "gain": [3],
    "ages": [[3, 4]],
    "window": [1],
    "meeting": [2],
    "choices": [2],
    "quarter": [40],
    "half": [40],
    "pairs": ["PLACE/pairs.txt"],
    "views.path": ["PLACE/views"],
    "features.path": ["PLACE/edits"],
    "design": ["core"],
    "loss": ["softmax", "arcface"],
    "learning": ["naive", "batch"],
    "ewc.strength": [1e9],
    "temperature": [1],
    "memory.distance": ["cosine"],
    "matching.people": [6],
    "looking.size": [0.05],
    "seconds": [9],
    "familiarise.until": ["habituated"],
    "familiarise.first": [1],
    "criterion": [0.8],
    "latest": [1],
    "most_trials": [6],
    "longest": [4],
    "pause": [30],
    "delay": [60],
    "test.trials": [4],
    "one_side": [0.55],
    "least_seconds": [4.9],
    "glance": [0.5],
    "lifetime": [20],
    "model.spread": [0.9],
    "side_bias": [2],
    "stimuli.who": [["mum", "dad"]],
    "stimuli.crop": ["oval"],
    "against.crop": ["oval"],
    "test.crop": ["oval"],
    "stimuli.turn": [30],
    "against.turn": [30],
    "test.turn": [30],
}
# These are labels, or choose what is written, or have tests of their own in other files.
NOT_TRIED = {
    *("place", "trials", "show_photos", "save_brains"),
    *("type", "agent", "threads", "precision", "fixed", "path", "reference.backbone"),
    "reference.size",
    *("cross_sectional", "looking.people", "stimuli.layout", "against.layout"),
}


def by_ending(names, key):
    return next((end for n in (2, 1) if (end := ".".join(key[-n:])) in names), None)


def choices_in(annotation):
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    inner = [choice for part in get_args(annotation) for choice in choices_in(part)]
    return [True, False] if annotation is bool else inner


SETTINGS = {key: f for key, f in settings_in(Scenario) if not by_ending(NOT_TRIED, key)}


def settings_under(section):
    """Each one's key in the schema, and in a life that has the section."""
    parts = tuple(section.split("."))
    for key in SETTINGS:
        if len(key) >= len(parts) and all(a in (b, "*") for a, b in zip(key, parts, strict=False)):
            yield key, (*parts, *key[len(parts) :])


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    place = tmp_path_factory.mktemp("unused")
    (place / "life.yaml").write_text(BASE)
    photos(place / "faces", {f"s{n}": 8 for n in range(8)})
    photos(place / "split", {f"{side}/s{n}": 3 for side in ("train", "test") for n in range(4)})
    for name, step in (("labels", 1), ("other labels", -1)):
        kinds = [f"{group},{sex}" for group in ("asian", "african") for sex in "fmfm"][::step]
        rows = "".join(f"s{n},{kind}\n" for n, kind in enumerate(kinds))
        (place / f"{name}.csv").write_text("person,group,sex\n" + rows)
    for name, column, days in (("days", "day", "012"), ("dates", "date", "123")):
        prefix = "2026-03-0" * (column == "date")
        rows = [f"{prefix}{d},{p},{len(name)}\n" for d in days for p in ("mum", "dad", "gran")]
        (place / f"{name}.csv").write_text(f"{column},person,minutes\n" + "".join(rows))
    family = ("mum", "dad", "gran")
    rows = "".join(f"{who},0,{600 * n}\n" for n, who in enumerate(family, 1))
    (place / "looks.csv").write_text("person,onset,offset\n" + rows)
    rows = "".join(f"{i},0,{who},{n},9\n" for i, n in ("a3", "b6") for who in family)
    (place / "infants.csv").write_text("infant,day,person,minutes,other\n" + rows)
    photos(place / "filmed/tracks", {f"{who}{n}": 3 for who in family for n in range(4)})
    rows = "".join(f"{who}{n},r{n},{n},{who},1\n" for who in family for n in range(4))
    (place / "filmed/tracks.csv").write_text("track,recording,day,person,minutes\n" + rows)
    people = [f"Some_One{letter}" for letter in "ABCD"]
    pairs = [f"{name} 2 1\n{name} 2 {people[n - 2]} 2\n" for n, name in enumerate(people)]
    (place / "pairs.txt").write_text("".join(pairs))
    for seed in (0, 1):
        variant = read_study(place / "life.yaml", [f"seed={seed}"]).variants[0]
        brain = Life(variant, 0, Hardware.find("cpu")).brain
        torch.save(
            for_looking(brain.state_dict(), brain.brain_settings, brain.setup),
            place / f"brain {seed}.pt",
        )
    return place


def variant_of(place, overrides):
    """None if the settings do not go together."""
    inputs = Inputs()
    try:
        typed = [override.replace("PLACE", place.as_posix()) for override in overrides]
        variant = read_study(place / "life.yaml", typed).variants[0]
        inputs.fingerprint(variant)
    except sim.UserError:
        return None
    return variant, inputs


def outcome(variant, inputs):
    """Every result and single trial of the infant's own, apart from its floors."""
    scenario, hardware, found = variant.scenario, Hardware.find("cpu", "float32"), []
    reference = scenario.reference and scenario.reference.weights
    reference = reference and open_reference(scenario.reference, reference, hardware).embed
    life = Life(variant, 0, hardware, inputs.library(scenario), None, reference)
    run = life.lab.run

    def noting(probe, name):
        for row in run(probe, name):
            if row.condition.rpartition("/")[2] not in (*FLOORS, HUMAN, "rebuilt"):
                trials = (row.trials() if callable(row.trials) else row.trials) or {}
                found.append(
                    [life.world.day, *row[:4], [np.ravel(t).tolist() for t in trials.values()]]
                )
        return []

    life.lab.run = noting
    while life.world.running:
        life.live_a_day()
    return repr(found)


def wrong_claims(place, life, sections):
    """The settings that are said to be unused and are not, and those that do nothing unsaid."""
    variant, inputs = variant_of(place, life)
    claimed, usual = unused(variant.scenario, inputs.photo_facts(variant)), outcome(variant, inputs)
    wrong, idle = {}, []
    for generic, key in (pair for section in sections for pair in settings_under(section)):
        values = OTHER_VALUES.get(by_ending(OTHER_VALUES, key))
        for value in values or choices_in(SETTINGS[generic].annotation):
            override = f"{'.'.join(key)}={json.dumps(value)}"
            changed = variant_of(place, [*life, override])
            if changed and changed[0].scenario.plain() != variant.scenario.plain():
                break
        else:
            continue
        if any(key[:depth] in claimed for depth in range(1, len(key) + 1)):
            idle.append(override)
        elif outcome(*changed) == usual:
            wrong[override] = "does nothing"
    # One life serves for all that are said to be unused, unless it shows that some are not.
    together = variant_of(place, [*life, *idle])
    if not together or outcome(*together) != usual:
        used = (one for one in idle if outcome(*variant_of(place, [*life, one])) != usual)
        wrong |= dict.fromkeys(used, "is used")
    return wrong


@pytest.mark.parametrize("name", LIVES)
def test_a_setting_is_called_unused_just_where_it_changes_no_result(place, name):
    assert wrong_claims(place, *LIVES[name]) == {}


@pytest.mark.parametrize("kind", BUILT_IN_PROBES)
def test_so_is_each_setting_of_each_probe(place, every_probe, kind, monkeypatch):
    life = [*ONLY, every_probe[kind], "brain.embedder.updates=1"]
    life += ["probes.individuation.frames=40"] * (kind == "individuation")  # a name is coarse
    # A count of piles is too coarse to show a small change, so their mean likeness stands for it.
    monkeypatch.setattr(
        sorting, "sort", lambda likeness, _, criterion: (likeness.mean(), criterion)
    )
    monkeypatch.setattr(sorting, "CRITERION", (4, 3))
    assert wrong_claims(place, life, [f"probes.{kind}"]) == {}


def test_every_setting_is_tried_in_some_life(place, every_probe):
    lives = [*LIVES.values(), *(([own], [f"probes.{kind}"]) for kind, own in every_probe.items())]
    tried = set()
    for life, sections in lives:
        for generic, key in (pair for section in sections for pair in settings_under(section)):
            values = OTHER_VALUES.get(by_ending(OTHER_VALUES, key))
            values = values or choices_in(SETTINGS[generic].annotation)
            overrides = (f"{'.'.join(key)}={json.dumps(value)}" for value in values)
            if generic not in tried and any(variant_of(place, [*life, o]) for o in overrides):
                tried.add(generic)
    fixed = [kind for kind, probe in BUILT_IN_PROBES.items() if not probe.poses_faces]
    refused = {key for key in SETTINGS if key[0] == "probes" and key[1] in fixed and key[3:]}
    assert sorted(set(SETTINGS) - tried - refused) == []


UNTAUGHT = "brain.labels=encounter"


@pytest.mark.parametrize(
    "varied",
    [
        ["sweep.brain.embedder.margin=[0.1, 0.5]"],
        ["sweep.size={small: {brain.embedder.margin: 0.1}, large: {brain.embedder.width: 9}}"],
        ["arms={a: {}, b: {brain.embedder: {margin: 0.1, width: 9}}}"],
        ["sample.brain.embedder.margin={uniform: [0, 1]}", "repeats=3"],
        ["sample.families.file=families.csv"],
    ],
    ids=["sweep", "named sweep", "arm", "sample", "table"],
)
def test_an_unused_setting_cannot_be_compared(write, tmp_path, monkeypatch, varied):
    monkeypatch.chdir(tmp_path)
    write("brain.embedder.margin\n0.1\n0.5\n", "families.csv")
    assert sim.load(write(), varied).variants
    with pytest.raises(
        sim.UserError, match=r"embedder\.margin: this has no effect.*brain\.grouping"
    ):
        sim.load(write(), [UNTAUGHT, *varied])


def test_elsewhere_it_gets_a_note_with_its_line(write):
    text = FAMILY.replace("width: 8", "margin: 0.3")
    assert sim.load(write(text)).remarks == []
    (note,) = sim.load(write(text), [UNTAUGHT]).remarks
    assert re.search(r"line 14: brain.embedder.margin: this has no effect, because", note)
    (note,) = sim.load("no_teacher", ["brain.embedder.margin=0.5"]).remarks
    assert "has no effect in 'untaught', because" in note


def test_a_sweep_that_only_some_arms_use_is_run_with_a_note():
    (note,) = sim.load("grandma", ["sweep.brain.replay.noise=[0, 1]"]).remarks
    assert "brain.replay.noise: this has no effect in 'naive'" in note


def test_what_only_the_photos_show_is_found_by_check(write, tmp_path, capsys):
    root = photos(tmp_path / "f", {f"{side}/s{n}": 2 for side in ("train", "test") for n in "abc"})
    words = ["check", str(write()), "--set", f"faces.photos={root}"]
    assert main([*words, "sweep.faces.test_share=[0.2, 0.5]"]) == 2
    assert "already split" in capsys.readouterr().err


def test_the_bundled_arms_are_what_they_are_named():
    study = sim.load("grandma", ["brain.learning=naive"])
    modes = {variant.arm: variant.scenario.brain.learning for variant in study.variants}
    assert modes == {"replay": "replay", "naive": "naive", "stays": "naive"}
    assert "an arm or the sweep sets it again" in study.remarks[0]


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        (["arms={replay: {}, other: {seed: 1}}", "brain.learning=batch"], "arms.replay: .*`batch`"),
        (["arms={a: {}, b: {brain.learning: naive}}", "brain.learning=naive"], "'a' and 'b' would"),
        (["sweep.routines.home.place=[attic, shed]"], "'attic' and 'shed' would give the same"),
        (["sweep.brain.embedder.dimensions=[4, 8]"], "4 and 8 would give the same"),
        ([UNTAUGHT, "sweep.brain.replay.present=[0, 0.5, 1]"], "0 and 0.5 would give the same"),
        (["sweep.probes.recognition.vision=[present, clear]"], "would give the same"),
        (["sample.seed={integers: [1, 9]}", "arms={a: {seed: 1}}"], "sets it again"),
    ],
)
def test_a_comparison_that_is_not_what_it_seems_is_refused(write, overrides, words):
    with pytest.raises(sim.UserError, match=words):
        sim.load(write(), overrides)


def test_bundled_scenarios_have_no_unused_setting_and_headcam_has_no_note_at_all():
    notes = {name: sim.load(name).remarks for name in bundled()}
    assert notes["headcam"] == []
    assert [note for own in notes.values() for note in own if "no effect" in note] == []
