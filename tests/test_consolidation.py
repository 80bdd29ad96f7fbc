"""What keeps the embedding and the stored codes steady, and how well strangers are rejected."""

from copy import deepcopy

import numpy as np
import pytest
import torch
from conftest import born, grown, last, photos
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score
from torch import nn

from models.hardware import Hardware, load_optimiser
from models.networks.augment import blur_some
from models.networks.muon import Muon, orthogonalised
from models.networks.whitening import Whitening
from sim.probes.false_alarms import at_equal_hits


@given(st.integers(2, 12), st.integers(24, 60), st.floats(1e-3, 1e3))
def test_muon_steps_about_as_far_in_every_direction(rows, columns, scale):
    matrix = scale * torch.randn(rows, columns, generator=torch.Generator().manual_seed(rows))
    matrix[0] *= 5
    lengths = torch.linalg.svdvals(orthogonalised(matrix))
    assert 0.6 < lengths.min() <= lengths.max() < 1.25


def test_muon_learns_and_carries_on_from_its_saved_state():
    torch.manual_seed(0)
    images, network = torch.randn(16, 3, 6, 6), nn.Conv2d(3, 4, 3)
    wanted = nn.Conv2d(3, 4, 3)(images).detach()

    def train(network, optimiser):
        for _ in range(30):
            (loss := (network(images) - wanted).square().mean()).backward()
            optimiser.step()
            optimiser.zero_grad()
        return loss.item()

    first, optimiser = (network(images) - wanted).square().mean(), Muon(network.parameters(), 0.01)
    train(network, optimiser)
    twin = deepcopy(network)
    load_optimiser(restored := Muon(twin.parameters()), deepcopy(optimiser.state_dict()))
    assert train(twin, restored) == train(network, optimiser) < 0.1 * first


def test_whitening_shrinks_what_varies_within_a_person_and_not_what_tells_people_apart():
    torch.manual_seed(0)
    whitening, people, axes = Whitening(40, 8), torch.arange(128) % 2, torch.eye(40)
    assert torch.equal(whitening(axes), axes)
    for _ in range(5):
        noise = torch.randn(128, 40) * (0.01 + 0.1 * axes[2])
        whitening.learn((axes[people] + noise)[None], people[None])
    kept = whitening(axes).norm(dim=1)
    assert kept[2] < 0.3 and kept[0] + kept[1] > 1.4


def test_whitening_learns_nothing_from_people_who_are_each_seen_once():
    (whitening := Whitening(40, 8)).learn(torch.randn(1, 64, 40), torch.arange(64)[None])
    assert torch.equal(whitening(torch.eye(40)), torch.eye(40))


def test_the_running_mean_changes_less_from_night_to_night(family):
    def change(average, repeat):
        settings = "brain.embedder={updates: 6, whiten: 0}", f"brain.embedder.average={average}"
        life, embeddings = born(family(*settings, "probes=null"), repeat), []
        while life.world.running:
            life.live_a_day()
            embeddings.append(life.brain.embed(life.faces.test("mum", 8)))
        return np.linalg.norm(np.diff(embeddings, axis=0), axis=2).mean()

    assert all(change(40, repeat) < change(1, repeat) for repeat in range(3))


@given(st.integers(0, 2**32), st.sampled_from([0, 0.25, 1]), st.sampled_from([16, 48]))
def test_blurring_takes_its_share_of_images_and_keeps_their_colour(seed, share, size):
    rng = np.random.default_rng(seed)
    images = torch.tensor(rng.random((200, 3, size, size), np.float32))
    blur_some(blurred := images.clone(), share, rng, Hardware.find("cpu"))
    assert (blurred != images).flatten(1).any(dim=1).float().mean() == pytest.approx(
        share, abs=0.13
    )
    assert (blurred.std(dim=(1, 2, 3)) <= images.std(dim=(1, 2, 3)) + 1e-6).all()
    assert torch.allclose(blurred.mean(dim=(2, 3)), images.mean(dim=(2, 3)), atol=0.02)


@pytest.mark.parametrize("repeat", range(3))
def test_codes_from_blurred_weeks_still_give_the_same_frames_once_sight_is_sharp(family, repeat):
    settings = "vision.acuity=[[0, 0.5], [4, 0.5], [5, 10]]", "duration=30", "probes=null"
    life = born(family(*settings, "brain.autoencoder={updates: 4, batch: 16}"), repeat)
    for _ in range(4):
        life.live_a_day()
    replay = life.brain.learning
    codes = replay.people[life.brain.people.index("gran")].centres
    before = replay.autoencoder.decode(codes).float()
    while life.world.running:
        life.live_a_day()
    assert (replay.autoencoder.decode(codes) - before).abs().mean() < 3  # of 255


DISTANCES = st.lists(st.sampled_from([0.5, 1, 1.5, 2, 3, np.inf]), min_size=1, max_size=30)


def alarms(known, strangers):
    rows = at_equal_hits(np.array(known), np.array(strangers), np.array(strangers), "", "")
    return {row.condition: row.value for row in rows}


@given(DISTANCES, DISTANCES)
def test_the_area_under_the_curve_is_scikit_learns(known, strangers):
    labels, scores = [0] * len(known) + [1] * len(strangers), np.minimum(known + strangers, 9)
    assert alarms(known, strangers)["auc"] == pytest.approx(roc_auc_score(labels, scores))


@given(DISTANCES)
def test_strangers_who_lie_as_known_people_do_give_chance(distances):
    assert alarms(distances, distances) == pytest.approx(
        {"": 0.9, "auc": 0.5, "chance": 0.9, "auc/chance": 0.5}
    )


def test_alarms_are_counted_where_nine_in_ten_known_faces_pass():
    assert alarms(range(1, 11), [0.5, 8.5, 9.5, 20])[""] == 0.5


def test_a_whole_encounter_is_judged_better_than_one_frame(family):
    def area(frames, repeat):
        probe = f"probes.encounter_alarms={{people: 24, frames: {frames}}}"
        life = grown(family(probe, "brain.embedder.updates=6", "events=null"), repeat)
        return last(life, "encounter_alarms")["auc", ""]

    assert np.mean([area(8, repeat) - area(1, repeat) for repeat in range(3)]) > 0


def test_an_encounter_of_photos_is_one_held_out_clip(family, tmp_path):
    root = photos(tmp_path / "f", {f"s{n}/{clip}": 4 for n in range(3) for clip in "abcdefgh"})
    life = born(family(f"faces.photos={root}"))
    shown, frames = life.lab.stimuli.encounters("mum", 12, 3), life.faces.library.frames
    clips = {frames[photo.row].tobytes(): photo.clip for photo in life.faces.folders["mum"].test}
    pairs = zip(shown.sittings, shown.frames, strict=True)
    found = {(number, clips[frame.tobytes()]) for number, frame in pairs}
    assert len(found) == len(set(clips.values())) == len(shown.frames) / 3
