"""Frozen parts, and plasticity that declines."""

from copy import deepcopy

import numpy as np
import pytest
import torch
from conftest import born, grown, last

import sim
from models.networks.layers import early_layers
from sim.settings.growth import Plasticity

NEWCOMER = ("people.aunt.sex=female", "routines.aunt={who: aunt, hours: 2, from: 4, until: 6}")


def state_of(brain, part):
    state = brain.state_dict() | {"embedder": brain.embedder.state_dict()}
    if part == "early_layers":
        layers = list(early_layers(brain.embedder.network, 2))
        moments = [brain.embedder.optimiser.state[w] for own in layers for w in own.parameters()]
        lasting = early_layers(brain.embedder.averaged, 2)
        return deepcopy([[layer.state_dict() for layer in lasting], moments])
    parts = {
        "embedder": [state["embedder"][key] for key in ("network", "centres", "updates")]
        + [state["embedder"]["optimiser"]["state"]],
        "autoencoder": state["past"]["autoencoder"]["network"],
        "memory": [state["memory"], state["past"]["people"]],
    }
    return deepcopy(parts[part])


def are_equal(first, second):
    try:
        torch.testing.assert_close(first, second, rtol=0, atol=0)
    except AssertionError:
        return False
    return True


def live(life, days):
    for _ in range(days):
        life.live_a_day()
    return life


PARTS = ("embedder", "early_layers", "autoencoder", "memory")


@pytest.mark.parametrize("part", PARTS)
def test_a_freeze_equals_its_control_until_then_and_holds_the_whole_part(family, part):
    daily = ("probes.recognition.every=1", "probes.false_alarms={people: 2, known_frames: 2}")
    control = live(born(family(*NEWCOMER, *daily)), 3)
    frozen = live(born(family(*NEWCOMER, *daily, f"events.stop={{at: 3, freeze: {part}}}")), 3)
    assert frozen.rows == control.rows
    before = {name: state_of(frozen.brain, name) for name in PARTS}
    assert are_equal(before, {name: state_of(control.brain, name) for name in PARTS})
    live(frozen, 5)
    unchanged = {name for name in PARTS if are_equal(before[name], state_of(frozen.brain, name))}
    assert unchanged == ({"embedder", "early_layers"} if part == "embedder" else {part})
    assert np.isfinite([row[5] for row in frozen.rows]).all()


@pytest.mark.parametrize("mode", ["replay", "naive", "batch", "rehearsal"])
@pytest.mark.parametrize("labels", ["identity", "encounter"])
@pytest.mark.parametrize("day", [0, 3])
def test_a_frozen_memory_leaves_the_embedder_learning_from_each_days_faces(
    family, mode, labels, day
):
    frozen = [
        f"brain={{learning: {mode}, labels: {labels}}}",
        f"events.stop={{at: {day}, freeze: memory}}",
    ]
    life, other = (
        live(born(family(*frozen, *changed)), day)
        for changed in ([], ["events.hat={at: 7, changes: mum, look: {hat: true}}"])
    )
    before = deepcopy(life.brain.state_dict())
    after, _ = (live(own, 8 - day).brain.state_dict() for own in (life, other))
    assert life.brain.embedder.updates == 2 * 8
    assert not are_equal(*(own.brain.embedder.network.state_dict() for own in (life, other)))
    for part in {"memory", "prototypes", "groups"} & set(before):
        assert are_equal(before[part], after[part])


@pytest.mark.parametrize("mode", ["replay", "naive", "batch", "rehearsal"])
@pytest.mark.parametrize("part", ["embedder", "memory"])
def test_people_who_came_and_went_during_a_freeze_do_not_break_the_thaw(family, mode, part):
    events = f"events={{stop: {{at: 0, freeze: {part}}}, go: {{at: 7, unfreeze: {part}}}}}"
    life = grown(family(*NEWCOMER, events, f"brain.learning={mode}"))
    assert len(life.brain.embedder.centres) == 4
    if part == "memory":
        assert {row[5] for row in life.rows if row[0] == 4 and row[3] == ""} == {0}
        assert last(life)["", "aunt"] == 0
        assert "aunt" not in life.brain.recognise(life.faces.test("aunt", 6))


def test_a_freeze_for_a_time_ends_by_itself_and_survives_a_checkpoint(family):
    scenario = family("events.stop={at: 2, for: 3, freeze: [embedder, autoencoder]}")
    whole, resumed = grown(scenario), born(scenario)
    resumed.load_state_dict(deepcopy(live(born(scenario), 3).state_dict()))
    assert live(resumed, 5).rows == whole.rows
    assert whole.brain.embedder.updates == 2 * 5


def test_plasticity_falls_smoothly_to_its_floor_and_scales_the_step(family):
    curve = Plasticity(half_life=10, floor=0.2)
    assert [curve.at(day) for day in (0, 10, 5000)] == pytest.approx([1, 0.6, 0.2])
    life = grown(family("brain.plasticity={half_life: 7, floor: 0.2}", "brain.embedder.warm_up=0"))
    assert life.brain.embedder.optimiser.param_groups[0]["lr"] == pytest.approx(0.6 * 3e-3)


@pytest.mark.parametrize(
    ("event", "words"),
    [
        ("{at: 1, unfreeze: memory}", "no earlier event"),
        ("{at: 1, freeze: embeder}", "Did you mean 'embedder'"),
        ("{at: 1, freeze: memory, unfreeze: memory}", "both frozen"),
        ("{at: 1, changes: dad}", "needs both"),
        ("{at: 1, changes: papa, look: {beard: full}}", "not in `people`"),
    ],
)
def test_a_mistake_in_an_event_is_named(family, event, words):
    with pytest.raises(sim.UserError, match=words):
        family(f"events.odd={event}")
