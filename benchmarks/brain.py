"""How well the default brain does, on families and seeds that it was not tuned on.

python benchmarks/brain.py [--lfw DIR] [strangers] [absence] [no_teacher] [one_room]
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd
from PIL import Image
from scipy import stats

import sim
from sim.faces.rendered.source import builder_of, shoot
from sim.faces.track import POOL_VIEW, film

FAMILY_OF_FOUR = """
duration: 3 months
people:
  gran: {sex: female, age: 60}
  mum: {sex: female, age: 31, child_of: gran}
  aunt: {sex: female, age: 29, child_of: gran}
  dad: {sex: male, age: 33}
routines:
  home: {who: [mum, dad], hours: 6}
  gran: {who: gran, hours: 3}
  aunt: {who: aunt, hours: 3}
events:
  gone: {at: 3 weeks, leaves: gran}
  come: {at: 4 weeks, arrives: aunt}
vision: {acuity: growing}
arms: {replay: {brain.learning: replay}, batch: {brain.learning: batch}}
probes: {recognition: }
"""
LAST_DAY = ["arms=null", "figure=null", "probes=null"]


def results_of(scenario: str | Path, *settings: str) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as out:
        folder = sim.run(sim.load(scenario, settings), out, quiet=True).folder
        return pd.read_csv(folder / "results.csv", keep_default_na=False)


def values(rows: pd.DataFrame, name: str, person: str = "") -> pd.Series:
    probe, _, condition = name.partition("/")
    chosen = rows["probe"].eq(probe) & rows["condition"].eq(condition) & rows["person"].eq(person)
    return rows[chosen].set_index("repeat")["value"]


def show(what: str, lives: pd.Series, target: str = "") -> None:
    margin = stats.t.ppf(0.975, len(lives) - 1) * lives.sem()
    spread = f"{lives.min():.2f} to {lives.max():.2f}, n = {len(lives)}"
    print(f"{what:<44}{lives.mean():7.3f} ± {margin:.3f}  ({spread})  {target}", flush=True)


def strangers(lfw: Path | None) -> None:
    probes = "probes={recognition: , verification: , false_alarms: , encounter_alarms: }"
    real = [f"probes.lfw.path={lfw}", f"probes.lfw.pairs={lfw}/pairs-test.txt"] if lfw else []
    rows = results_of("headcam", *LAST_DAY, "repeats=10", probes, *real)
    targets = {"recognition": "at least 0.97", "verification": "at least 0.81"}
    targets |= {"false_alarms/at_90": "at most 0.15", "false_alarms/auc": ""}
    targets |= {"encounter_alarms": "at most 0.05", "encounter_alarms/auc": ""}
    for name, target in (targets | ({"lfw": "at least 0.78"} if lfw else {})).items():
        show(name, values(rows, name), target)
        for floor in ("pixels", "untrained"):
            show(f"  {floor}", values(rows, f"{name}/{floor}"))
    for name in ("false_alarms", "false_alarms/hits"):
        show(f"{name}, at its own threshold", values(rows, name))
    show("grandma", values(rows, "recognition", "grandma"), "at least 0.95, and none under 0.85")


def absence(folder: Path) -> None:
    (file := folder / "four.yaml").write_text(FAMILY_OF_FOUR)
    arms = results_of(file, "repeats=10").groupby("arm")
    gran = {arm: values(rows, "recognition", "gran") for arm, rows in arms}
    for arm, lives in gran.items():
        show(f"gran, {arm}", lives)
    show("  replay minus batch", gran["replay"] - gran["batch"], "at least -0.05")


def no_teacher() -> None:
    untaught = ["brain.labels=encounter", "repeats=4", "probes={recognition: , individuation: }"]
    for name, scenario, *more in (
        ("headcam", "headcam"),
        ("small_family", "small_family"),
        ("20 people", "small_family", "people.relatives.count=18"),
    ):
        rows = results_of(scenario, *LAST_DAY, *untaught, *more)
        show(f"untaught, {name}", values(rows, "recognition"), "at least 0.93")
        extra = values(rows, "individuation/people") - values(rows, "individuation/people/truth")
        show("  people in mind, beyond those met", extra, "within 2")


def one_room(folder: Path) -> None:
    """Each person has two clips, each in one room and one light. One of them is held out.

    A person's second room is the next person's first, so a brain that learns rooms is misled.
    """
    world = sim.World(sim.load("small_family", ["seed=1"]).scenario())
    for number, (person, agent) in enumerate(world.people.items()):
        for clip in range(2):
            own = world.face_stream.at("clip", person, clip)
            room = world.face_stream.at("room", (number + clip) % len(world.people))
            track = film(POOL_VIEW, 150, own.rng("track"))
            (place := folder / "photos" / person / f"clip {clip}").mkdir(parents=True)
            for count, frame in enumerate(
                shoot(builder_of(agent.appearance), 48, track, room, own)
            ):
                Image.fromarray(frame).save(place / f"{count:03}.png")
    settings = [f"faces.photos={folder / 'photos'}", "duration=3 months", "repeats=6"]
    rows = results_of("small_family", *LAST_DAY, *settings, "probes={recognition: }")
    brain, pixels = values(rows, "recognition"), values(rows, "recognition/pixels")
    show("one room each", brain)
    show("  pixels", pixels)
    show("  the difference", brain - pixels, "at least 0.15")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--lfw", type=Path, help="aligned LFW, with pairs-test.txt in it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        parts = {
            "strangers": lambda: strangers(options.lfw),
            "absence": lambda: absence(Path(work)),
            "no_teacher": no_teacher,
            "one_room": lambda: one_room(Path(work)),
        }
        for name in options.parts or parts:
            parts[name]()
