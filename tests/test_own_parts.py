"""A user's own loss, way of learning, brain and people, as docs/own-rules.md writes them."""

import re
import subprocess

import numpy as np
import pandas as pd
import psutil
import pytest
import torch
import torchvision
from conftest import FAMILY, ROOT, born, command, grown, last, lived, simulate, wait_for

import sim
from models.check import through_a_file
from models.experience import Track
from models.networks.sampler import BatchSampler
from sim.cli import main
from sim.plugins import load_plugin
from sim.world.lent_brain import HistoryDiffers

PAGE = (ROOT / "docs/own-rules.md").read_text("utf-8")
MINE = "\n\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL))
SHY = """

import pathlib, time

class Shy(sim.Person):
    \"\"\"Whether she comes depends on how the infant has embedded her on each day so far.\"\"\"

    grudge = frozenset()

    def step(self):
        infant = self.model.infant
        if infant.brain:
            frames = infant.faces.test(self.name, 3)
            if infant.brain.embed(frames)[self.model.day % 3, self.model.day] < 0:
                self.grudge |= {self.model.day}
            self.known = infant.brain.recognise(frames), infant.brain.people
        while self.model.day == 11 and pathlib.Path("hold").exists():
            time.sleep(0.02)

    def attends(self, routine):
        return len(self.grudge) % 2 == 0
"""
ARMS = """\
arms:
  triplet: {brain.embedder: {loss: triplet, triplet: {gap: 0.3}}}
  hebbian: {brain: {type: hebbian, hebbian: {units: 16}}}
save_brains: [0, 4]
"""


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    (file := tmp_path_factory.mktemp("mine") / "mine.py").write_text(MINE + SHY)
    load_plugin(file)
    return file


@pytest.fixture(scope="module")
def words(mine):
    (life := mine.with_name("life.yaml")).write_text(FAMILY + ARMS)
    settings = ["duration=12", "people.mum.agent=Shy", "brain.embedder.dimensions=144"]
    return [life, "--plugin", mine, "--jobs", 2, "--checkpoint-every", 0, "--set", *settings]


@pytest.fixture(scope="module")
def unbroken(mine, words):
    done = simulate(*words, "--out", "unbroken", cwd=mine.parent)
    assert done.returncode == 0, done.stderr
    return sim.open_study(mine.with_name("unbroken"))


def test_they_are_killed_and_resume_to_the_same_tables(unbroken, words, tmp_path):
    def have_saved():
        files = list(tmp_path.glob("out/runs/*/*/progress"))
        return len(files) == 2 and all(file.read_text().startswith("11") for file in files)

    (hold := tmp_path / "hold").touch()
    process = psutil.Popen(command(*words, "--out", "out"), cwd=tmp_path, stderr=subprocess.DEVNULL)
    wait_for(have_saved)
    everyone = [process, *process.children(recursive=True)]
    for own in everyone:
        own.kill()
    process.wait()
    hold.unlink()
    assert simulate(*words, "--out", "out", cwd=tmp_path).returncode == 0
    resumed = sim.open_study(tmp_path / "out")
    assert list(resumed.runs["resumes"]) == [1, 1]
    for name in ("results", "encounters"):
        pd.testing.assert_frame_equal(getattr(resumed, name), getattr(unbroken, name))
    days = unbroken.encounters.query("person == 'mum'").groupby("arm")["day"].agg(set)
    assert days["triplet"] != days["hebbian"]  # so the brain did steer her


def test_methods_describes_each_in_its_own_words(unbroken):
    page = (unbroken.folder / "report.html").read_text("utf-8").replace("&#39;", "'")
    assert (
        "In 'triplet': A compact convolutional network learnt from scratch with a triplet" in page
    )
    assert "loss (gap 0.3)" in page and "In 'hebbian': One layer of 16 units" in page
    assert "arcface" not in (page.partition("<h2>Methods")[2] + unbroken.runs.to_csv()).lower()


@pytest.mark.parametrize("arm", ["triplet", "hebbian"])
def test_a_brain_is_kept_at_chosen_ages_and_read_by_layer(unbroken, mine, arm):
    life = born(sim.load(unbroken.folder / "scenario.yaml").scenario(arm))
    frames = life.faces.test("dad", 5)
    for age in (0, "4 days", None):
        while life.world.day < {0: 0, "4 days": 4, None: 12}[age]:
            life.live_a_day()
        brain = unbroken.brain(arm, age=age)
        assert brain.embed(frames).to_numpy() == pytest.approx(life.brain.embed(frames), abs=1e-6)
        assert brain.people == life.brain.people
    first = {"triplet": "conv2d_1", "hebbian": "linear_1"}[arm]
    assert (brain.layers[0], brain.layers[-1]) == (first, "embedding")
    assert brain.distances(frames, layer=first).shape == (5, 5)
    with pytest.raises(sim.UserError, match="only on 0, 4, 12"):
        unbroken.brain(arm, age="1 week")
    with pytest.raises(sim.UserError, match=f"The choices are: {first}"):
        brain.embed(frames, layer=first[:-2])


@pytest.mark.usefixtures("in_one_process")
def test_a_saved_brain_sees_with_the_sight_of_its_age_or_clearly(write, tmp_path):
    study = sim.load(write(), ["vision.acuity=[[0, 0.5], [8, 9]]", "save_brains=2", "duration=3"])
    brain, life = sim.run(study, tmp_path / "out", quiet=True).brain(age=2), born(study.scenario())
    life.live_a_day(), life.live_a_day()
    frames = life.faces.test("mum", 4)
    for vision, seen in (("clear", frames), ("present", life.world.infant.sight.see(frames, 0.5))):
        assert brain.embed(frames, vision=vision).to_numpy() == pytest.approx(
            life.brain.embed(seen), abs=1e-6
        )
    network = life.brain.embedder.averaged
    with torch.no_grad(), life.brain.setup.hardware.autocast():
        early = network[1][:2](network[0](life.brain.images(frames))).flatten(1).float()
    expected = torch.nn.functional.normalize(early).numpy()  # before the ReLU works on it in place
    assert brain.embed(frames, "batchnorm2d_1").to_numpy() == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("labels", ["identity", "encounter"])
def test_every_probe_works_on_a_brain_that_only_embeds(
    family, every_probe, tmp_path, monkeypatch, mine, labels
):
    monkeypatch.setenv("TORCH_HOME", str(tmp_path))  # made-up weights, so that none are downloaded
    (weights := tmp_path / "hub/checkpoints/resnet18-f37072fd.pth").parent.mkdir(parents=True)
    torch.save(torchvision.models.resnet18().state_dict(), weights)
    monkeypatch.setattr("sim.probes.sorting.CRITERION", (4, 3))
    monkeypatch.setattr("sim.probes.lab.stimuli.GALLERY", 4)
    monkeypatch.setattr("sim.probes.lab.stimuli.TESTS", 4)
    life = grown(
        family(*every_probe.values(), f"brain={{type: pretrained, labels: {labels}}}", "duration=2")
    )
    assert {row[2] for row in life.rows} == set(every_probe) - {"reconstruction"}
    assert last(life, "verification")["", ""] == last(life, "verification")["untrained", ""]


def test_the_pages_scenario_is_checked_with_its_settings(mine, write, capsys):
    (text,) = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)
    file = write(text.replace("  pretrained: {brain.type: pretrained}\n", ""))
    assert main(["check", str(file), "--plugin", str(mine)]) == 0
    for wrong, said in (
        ("brain.embedder.triplet.gpa=1", "Did you mean 'gap'"),
        ("arms.hebbian.brain.hebbian.units=many", "valid integer"),
        ("arms.naive.brain.hebbian.rate=1", "it needs `brain.type: hebbian`"),
        ("arms.hebbian.brain.embedder.width=9", "has none of the built-in parts"),
        ("arms.hebbian.brain.hebbian.units=-1", r"brain 'hebbian' fails .*mine\.py, line"),
    ):
        assert main(["check", str(file), "--plugin", str(mine), "--set", wrong]) == 2
        assert re.search(said, capsys.readouterr().err), wrong


def test_replacing_our_code_from_a_plugin_is_refused(write, capsys, monkeypatch):
    from models.networks.embedder import Embedder

    monkeypatch.setattr(Embedder, "update", Embedder.update)
    code = (
        "from models.networks.embedder import Embedder\ndef mine(*_): pass\nEmbedder.update = mine"
    )
    assert main(["check", str(write()), "--plugin", str(write(code, "patch.py"))]) == 2
    assert "no run would use it" in capsys.readouterr().err


class Drifting(sim.Brain):
    def build(self):
        self.shift = np.zeros(3)

    def embed(self, frames):
        vectors = frames.mean(axis=(1, 2)) + self.shift
        return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)

    def learn(self, tracks, night, rng):
        self.shift = self.shift + 9 * rng.random(3)


def counting(self, frames):
    self.shift = self.shift + np.array([1e-3, 0, 0])
    return Drifting.embed(self, frames)


def hidden_state(self):
    Drifting.build(self)
    steps = iter(range(1, 99))
    self.step = lambda: next(steps)


@pytest.mark.parametrize(
    ("changes", "rule"),
    [
        ({"embed": lambda self, frames: frames.mean(axis=(1, 2))}, "length 1"),
        ({"embed": lambda self, frames: torch.ones(len(frames), 1)}, "NumPy array"),
        (
            {"embed": lambda self, f: Drifting.embed(self, f - f.mean(axis=0) + 0.1)},
            "frames beside it",
        ),
        ({"embed": counting}, "must start alike|change nothing"),
        (
            {"build": lambda self: setattr(self, "shift", np.random.default_rng().random(3))},
            "start alike",
        ),
        (
            {"learn": lambda self, *_: Drifting.learn(self, [], 0, np.random.default_rng())},
            "must draw",
        ),
        (
            {
                "build": hidden_state,
                "learn": lambda s, *_: setattr(s, "shift", s.step() * np.eye(3)[0]),
            },
            "restored",
        ),
    ],
)
def test_check_brain_names_the_rule_that_a_brain_breaks(changes, rule):
    sim.check_brain(type("Sound", (Drifting,), {"name": "sound"}), size=16)
    with pytest.raises(AssertionError, match=rule):
        sim.check_brain(type("Faulty", (Drifting,), {"name": "faulty", **changes}), size=16)


@pytest.mark.usefixtures("in_one_process")
def test_a_users_brain_gets_tracks_in_order_and_its_saved_file_has_no_frame(write, tmp_path):
    class Hoarder(Drifting):
        name = "hoarder"

        def learn(self, tracks, night, rng):
            self.kept = [track.frames for track in tracks]
            self.flat = self.images(tracks[0].frames).flatten(1)
            self.rows = tracks[0].frames.reshape(len(self.flat), -1)
            self.weights = torch.rand_like(self.flat)
            self.told = [[track.person, track.minutes, len(track.frames)] for track in tracks]

    study = sim.load(write(), ["brain.type=hoarder", "duration=1"])
    results, life = sim.run(study, tmp_path / "out", quiet=True), grown(study.scenario())
    assert life.brain.told == [[m.person, m.face_minutes, m.frames] for m in life.world.encounters]
    saved = results.brain().brain
    assert (saved.told, hasattr(saved, "kept"), results.arms) == (
        life.brain.told,
        False,
        ["hoarder"],
    )
    assert {"flat", "rows", "weights"} & vars(saved).keys() == {"weights"}


def test_a_loss_trains_its_own_networks_and_parameters_and_resumes(family):
    class Projected(sim.Loss):
        name = "projected"

        def build(self, dimensions):
            self.head, self.calls = torch.nn.Linear(dimensions, 4), 0
            self.more = {"last": [torch.nn.Linear(4, 4)]}
            self.gain = torch.nn.Parameter(torch.ones(()))

        def __call__(self, batch):
            self.calls += 1
            logits = self.gain * self.more["last"][0](self.head(batch.embeddings))
            return torch.nn.functional.cross_entropy(logits, batch.people) / self.calls

    scenario = family("brain.embedder.loss=projected")
    whole, stopped, resumed = grown(scenario), born(scenario), born(scenario)
    losses = [life.brain.embedder.loss for life in (whole, stopped)]
    weights = [(loss.head.weight, loss.more["last"][0].weight, loss.gain) for loss in losses]
    assert not any(map(torch.equal, *weights, strict=True))
    assert continued(stopped, resumed).rows == whole.rows


@pytest.mark.parametrize("name", ["memory", "learning", "identities", "settings", "device"])
def test_a_brain_cannot_overwrite_what_every_brain_has(name):
    build = {"name": "clashing", "build": lambda self: setattr(self, name, [])}
    with pytest.raises(AttributeError, match=f"every brain has its own `{name}`"):
        sim.check_brain(type("Clashing", (Drifting,), build), size=16)


def test_a_brain_may_keep_tracks_and_count_nights_of_its_own(family):
    class Counting(Drifting):
        name = "counting"

        def build(self):
            super().build()
            self.tracks, self.nights, self.index = [], 0, 0

        def learn(self, tracks, night, rng):
            self.tracks += [track.person for track in tracks]
            self.nights, self.index = self.nights + 1, self.index + 2

    scenario = family("brain.type=counting")
    life = continued(born(scenario), born(scenario))
    met = [own for own in life.world.encounters if own.frames]
    assert life.brain.tracks == [own.person for own in met]
    assert life.brain.index == 2 * life.brain.nights == 2 * len({own.day for own in met})


def continued(stopped, resumed):
    for _ in range(3):
        stopped.live_a_day()
    resumed.load_state_dict(through_a_file(stopped.state_dict()))
    while resumed.world.running:
        resumed.live_a_day()
    return resumed


@pytest.mark.parametrize("rule", ["brain.learning=ewc", "brain.embedder.loss=time_contrastive"])
@pytest.mark.parametrize("labels", ["identity", "encounter"])
def test_the_rivals_make_as_many_updates_and_resume_exactly(family, rule, labels):
    scenario = family(rule, f"brain.labels={labels}", "brain.ewc.strength=1e4")
    whole, resumed = grown(scenario), continued(born(scenario), born(scenario))
    assert whole.brain.embedder.updates == 2 * 8
    torch.testing.assert_close(
        *(o.brain.embedder.network.state_dict() for o in (whole, resumed)), rtol=0, atol=0
    )


def test_ewc_is_naive_at_no_strength_and_holds_weights_nearer_with_more(family):
    def moved(*rule, repeat=0):
        before, after = (
            grown(family(*rule, f"duration={n}", "probes=null", "probes.headcam={}"), repeat)
            for n in (1, 8)
        )
        weights = (
            torch.cat([w.flatten() for w in o.brain.embedder.network.parameters()])
            for o in (before, after)
        )
        return float(torch.dist(*weights).detach())

    assert moved("brain.learning=ewc", "brain.ewc.strength=0") == moved("brain.learning=naive")
    for repeat in range(3):
        assert moved("brain.learning=ewc", "brain.ewc.strength=1e6", repeat=repeat) < 0.8 * moved(
            "brain.learning=naive", repeat=repeat
        )


def test_a_pair_is_two_neighbours_in_one_track(family):
    brain, numbers = born(family("brain.learning=naive")).brain, np.arange(9, dtype=np.uint8)
    frames = np.broadcast_to(numbers[:, None, None, None], (9, 24, 24, 3))
    tracks = [
        Track(frames[a:b], 1, who)
        for a, b, who in ((0, 3, "x"), (3, 5, "y"), (5, 6, "x"), (6, 9, "x"))
    ]
    day, rng = brain.identities.register_people(tracks), np.random.default_rng(0)
    sampler = BatchSampler(
        brain.brain_settings, day, brain.learning, brain.exposure, brain.setup.hardware, rng
    )
    shown, people = sampler(400, True)
    pairs = set(zip(*shown[:, 0, 0, 0].view(2, -1).tolist(), strict=True))
    assert pairs == {(0, 1), (1, 2), (2, 1), (3, 4), (4, 3), (5, 5), (6, 7), (7, 8), (8, 7)}
    assert torch.equal(*people.view(2, -1))


def test_a_world_that_does_not_come_out_the_same_is_not_resumed(family):
    class Fickle(sim.Person):
        def attends(self, routine):
            return np.random.default_rng().random() < 0.5

    scenario = family("people.mum.agent=Fickle", "duration=30")
    with pytest.raises(HistoryDiffers):
        sim.World(scenario).load_state_dict(lived(scenario).state_dict())
