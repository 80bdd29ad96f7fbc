"""What brains learn. One life can go either way, so each claim is about the mean of several.

The bounds were chosen on seed 100. Each claim is tried in every precision that the processor has.
"""

import pandas as pd
import pytest
from conftest import grown, last, over_lives


def test_replay_keeps_more_of_a_person_who_left_than_a_naive_brain_does(family, precision):
    life = [
        *("duration=60", "events.move.at=15", "routines.visits={days: daily, hours: 2}"),
        *("people.aunt.sex=female", "routines.aunt={who: aunt, hours: 2, from: 20}"),
        *("brain=null", "brain.embedder={width: 16, updates: 6, learning_rate: 0.005}"),
        *("probes.recognition={every: null, frames: 50}", precision),
    ]
    replay, naive = (
        over_lives(family(*life, f"brain.learning={m}"), 8) for m in ("replay", "naive")
    )
    assert naive["", "gran"] < naive["untrained", "gran"] - 0.2
    assert replay["", "gran"] > naive["", "gran"] + 0.2
    assert replay["", ""] > replay["untrained", ""] + 0.1 > replay["chance", ""] + 0.2


def test_frozen_embedder_still_learns_a_new_person_from_one_encounter(family, precision):
    scenario = family(
        *("duration=31", "brain.learning=naive", "events.move=null", "faces.size=32"),
        "brain.embedder={width: 16, updates: 6, learning_rate: 0.005, dimensions: 256}",
        *("people.aunt.sex=female", "routines.aunt={who: aunt, hours: 3, from: 30}"),
        "events.stop={at: 30, freeze: embedder}",
        *("probes.recognition={every: null, frames: 60}", precision),
    )
    lives = [grown(scenario, repeat) for repeat in range(5)]
    for life in lives:
        assert sum(met.person == "aunt" for met in life.world.encounters) == 1
        assert len(life.brain.embedder.centres) == 3
    means = pd.DataFrame(map(last, lives)).mean()
    assert means["two_way", "aunt"] > means["two_way/chance", ""] + 0.1


def test_an_infant_who_was_born_blind_can_still_learn_afterwards(family, precision):
    """Left to itself, ArcFace would collapse and know nobody for good."""
    scenario = family(
        *("duration=60", "events.move=null", "people.more={count: 5}", "brain.learning=naive"),
        "routines.all={who: more, hours: 1}",
        "events.cataract={at: 0, for: 40, deprivation: {acuity: 0.01}}",
        "brain.embedder={updates: 10, batch: 24, learning_rate: 0.01}",
        *("probes.recognition={every: null, frames: 20}", precision),
    )
    lives = [grown(scenario, repeat) for repeat in range(3)]
    means = pd.DataFrame(map(last, lives)).mean()
    assert any(life.brain.embedder.loss.centred for life in lives)
    assert means["", ""] > 3 * means["chance", ""]


@pytest.mark.parametrize("loss", ["arcface", "softmax"])
def test_either_loss_learns_a_diet(family, precision, loss):
    scenario = family(
        *("people=null", "routines=null", "events=null", "brain=null", "faces.size=16"),
        *("protocol={design: diet, people: 3, frames: 40}", "brain.learning=batch"),
        "brain.embedder={width: 16, updates: 80, batch: 16, learning_rate: 0.01, dimensions: 16}",
        f"brain.embedder={{anneal: true, imprint: false, loss: {loss}}}",
        *("probes.recognition.frames=30", precision),
    )
    means = over_lives(scenario, 5)
    assert means["", ""] > max(0.8, means["untrained", ""] + 0.1)


def test_looking_follows_who_was_seen(family, precision):
    probe = "probes.mum={type: preference, of: {who: mum}, against: {who: dad}, people: 5}"
    brain = "brain={learning: naive, embedder: {width: 16, updates: 6, learning_rate: 0.005}}"
    life = (probe, brain, "duration=16", "probes.recognition=null", "routines.home.hours=4")
    hers, his = (
        over_lives(family(*life, f"routines.home.who={carer}", precision), 4, "mum")["", ""]
        for carer in ("mum", "dad")
    )
    assert hers > 0.6 > 0.4 > his
