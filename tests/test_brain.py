"""The networks, and learning in sleep."""

from copy import deepcopy

import numpy as np
import pytest
import torch
from conftest import born, grown, last
from pytorch_metric_learning.losses import ArcFaceLoss

import sim
from models.experience import Night, Track
from models.hardware import Hardware
from models.losses.classes import arcface_logits, cosines, focal_loss
from models.networks.sampler import BatchSampler
from models.replay.autoencoder import Autoencoder
from models.replay.codecs import autoencoder_networks
from models.settings import AutoencoderSettings

MODES = ("replay", "naive", "batch", "rehearsal")


@pytest.mark.parametrize(("scale", "margin"), [(32, 0.3), (30, 0.5), (64, 1.2)])
def test_arcface_agrees_with_pytorch_metric_learning(scale, margin):
    torch.manual_seed(0)
    # In three dimensions some angles pass a half turn once the margin is added.
    embeddings, people = torch.randn(200, 3, requires_grad=True), torch.randint(5, (200,))
    theirs = ArcFaceLoss(5, 3, margin=margin, scale=scale)
    ours = focal_loss(
        arcface_logits(cosines(embeddings, theirs.weight), people, scale, margin), people
    )
    losses = [ours, theirs(embeddings, people)]
    torch.testing.assert_close(*losses)
    gradients = [torch.autograd.grad(loss, [embeddings, theirs.weight]) for loss in losses]
    torch.testing.assert_close(*gradients, rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize("focus", [0, 2])
def test_arcface_has_a_finite_gradient_at_a_cosine_of_one(focus):
    cosine = torch.tensor([[1.0, -1.0], [1.0, -1.0]], requires_grad=True)
    people = torch.tensor([0, 1])
    focal_loss(arcface_logits(cosine, people, 30, 0.5), people, focus).backward()
    assert cosine.grad.isfinite().all()


@pytest.mark.parametrize("size", [16, 48, 128])
def test_a_code_has_at_most_a_twentieth_of_its_images_numbers(size):
    encoder, decoder = autoencoder_networks(AutoencoderSettings(), size)
    image = torch.zeros(1, 3, size, size)
    assert encoder(image).numel() <= image.numel() / 20
    assert decoder(encoder(image)).shape == image.shape


def test_all_modes_make_the_same_updates_also_across_empty_and_lonely_days(family):
    days = ("routines.home.days=[mon, tue, fri]", "routines.evenings.days=thu")
    brains = [grown(family(*days, f"brain.learning={mode}", "probes={}")).brain for mode in MODES]
    assert {brain.embedder.updates for brain in brains} == {
        2 * 6
    }  # of 8 days, the weekend is empty


def test_replay_memory_is_bounded_and_rehearsal_takes_the_same_bytes(family):
    long = ("duration=14", "events=null", "camera.frames_per_minute=4", "probes.recognition=null")
    long += ("brain.replay.prototypes=100",)
    replay, rehearsal = (grown(family(*long, f"brain.learning={m}")).brain for m in MODES[::3])
    assert min(replay.exposure) > 200
    assert all(75 <= len(person.counts) <= 100 for person in replay.learning.people.values())
    people = replay.learning.people.values()
    spare = sum(person.nbytes * (100 / len(person.counts) - 1) for person in people)
    assert 0 <= replay.learning.nbytes + spare - rehearsal.learning.nbytes < 3 * 24 * 24 * 3


@pytest.mark.parametrize(("sampling", "share"), [("equal", 0.5), ("exposure", 0.9)])
def test_sleep_draws_people_equally_or_by_exposure(family, sampling, share):
    brain = born(family(f"brain.sampling={sampling}", "brain.learning=naive")).brain
    frames = np.zeros((9, 24, 24, 3), np.uint8)
    today, rng = (
        brain.identities.register_people(
            [Track(frames, 9, "often"), Track(frames[:1], 1, "seldom")]
        ),
        np.random.default_rng(0),
    )
    _, people = BatchSampler(
        brain.brain_settings, today, brain.learning, brain.exposure, brain.setup.hardware, rng
    )(2000, False)
    assert (people == 0).float().mean() == pytest.approx(share, abs=0.03)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    "life",
    [
        ["routines.evenings=null", "routines.visits=null"],
        ["routines.home.days=tue", "routines.evenings.days=fri", "routines.visits.days=wed"],
        ["routines.evenings=null", "camera.frames_per_minute=0.03"],
        ["camera.frames_per_minute=0.00001"],
        ["routines.home.from=7", "routines.evenings=null", "routines.visits=null", "duration=4"],
    ],
    ids=["one person", "days with nobody", "days with one frame", "no frame", "nobody at all"],
)
def test_sparse_lives_give_numbers(family, mode, life):
    probes = "probes={false_alarms: {people: 2, frames: 2, known_frames: 6}, headcam: {every: 1}}"
    life = grown(family(*life, probes, "probes.reconstruction.frames=6", f"brain.learning={mode}"))
    assert np.isfinite([row[5] for row in life.rows]).all()
    seen = list(dict.fromkeys(met.person for met in life.world.encounters if met.frames))
    assert life.brain.people == seen
    life.brain.memory.known_distances.clear()  # so that no face is too far to be given a name
    answers = life.brain.recognise(life.faces.test("mum", 6))
    assert answers.count(None) == (0 if seen else 6)
    assert answers.count("mum") / 6 == last(life).get(("", "mum"), 0)


def test_the_paper_preset_runs_its_first_substeps_and_stops_by_its_rule():
    few = ["protocol.frames=4", "brain.autoencoder.epochs=1", "brain.embedder.batch=8"]
    few += ["faces.size=32", "duration=3", "probes=null", "probes.recognition.frames=4"]
    scenario = sim.load("protocol1", ["brain.preset=paper", *few]).variants[0].scenario
    life = grown(scenario)
    assert 2 <= life.brain.embedder.updates < 100
    assert life.brain.embed(life.faces.test("person 1", 1)).shape == (1, 512)
    assert life.brain.learning.people[0].centres.shape == (1, 100)
    assert last(life)["chance", ""] == 1 / 3


@pytest.mark.parametrize("code", ["flat", "spatial"])
def test_adams_moments_survive_a_resume_under_another_memory_layout(code):
    settings = AutoencoderSettings(code=code, updates=2, batch=2, augment=False)
    frames = torch.randint(256, (4, 32, 32, 3), generator=torch.Generator().manual_seed(0)).byte()

    def made(layout):
        autoencoder = Autoencoder(settings, 32, 0, Hardware.find("cpu", "float32"))
        autoencoder.network.to(memory_format=layout)
        autoencoder.layout = layout
        return autoencoder

    def next_update(autoencoder):
        weights = list(autoencoder.encoder.parameters())[2]
        before = weights.detach().clone()
        with autoencoder.hardware.seeded(0):
            autoencoder.learn(frames, Night(), np.random.default_rng(0))
        return (weights.detach() - before).flatten()

    unbroken, resumed = made(torch.channels_last), made(torch.contiguous_format)
    next_update(unbroken)
    resumed.load_state_dict(deepcopy(unbroken.state_dict()))
    assert np.corrcoef(next_update(unbroken), next_update(resumed))[0, 1] > 0.999
