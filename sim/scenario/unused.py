"""The settings that cannot affect a run, given its other settings, and why.

Each rule holds whatever the setting's own value. tests/test_unused.py checks them against runs.
"""

from collections.abc import Iterator
from typing import NamedTuple

from models.registry import users_own
from models.settings import (
    BUILT_IN_PARTS,
    CHOSEN_BY,
    AutoencoderSettings,
    ClusterSettings,
    MemorySettings,
    ReplaySettings,
    sections_of,
)
from sim.probes import Headcam, Looking, OneEncounter, Preference, Reconstruction
from sim.probes.base import READABLE
from sim.probes.profile import Profile
from sim.scenario.checks import never_met
from sim.scenario.reading import Key
from sim.scenario.schema import Scenario
from sim.settings.designs import RecordedTracks
from sim.settings.events import ACTIONS
from sim.settings.life import KIN
from sim.settings.recorded.schedule import Schedule
from sim.settings.recorded.sightings import read_schedule

Rules = Iterator[tuple[Key, str]]

TRAINING = (
    *("loss", "scale", "margin", "imprint", "focus", "optimiser", "momentum", "learning_rate"),
    *("weight_decay", "clip", "batch", "early_layers", "until_perfect", "slow_every", "anneal"),
    *("augment", "blur", "roughen", "recolour", "warm_up", "average", "whiten"),
)
EFFORT = ("updates_per_hour", "updates", "epochs")
GROUPED_TRAINING = ("caution", "local_contrast", "scale", "margin", "swap_surrounds")
WITHOUT_AUTOENCODER = ("naive", "batch", "rehearsal", "ewc")
# Such a setting still shapes the saved brain, so it needs no note unless it is being compared.
UNTESTED = "no probe here tests that part of memory"


class PhotoFacts(NamedTuple):
    """What shows only once a folder of photos has been read."""

    has_strangers: bool = False
    is_split: bool = False  # into train and test folders
    is_cast_by_name: bool = False


def unused(scenario: Scenario, photos: PhotoFacts) -> dict[Key, str]:
    """Each such key, which stands for all that lies under it too, with its first reason."""
    found: dict[Key, str] = {}
    rules = [parts, embedder, past, memory, people, events, behaviour, probes, camera, sources]
    for key, why in (
        *(pair for rule in rules for pair in rule(scenario)),
        *with_photos(scenario, photos),
    ):
        found.setdefault(key, why)
    return found


def each(section: str | Key, names: tuple[str, ...] | list[str], why: str) -> Rules:
    above = tuple(section.split(".")) if isinstance(section, str) else section
    return (((*above, name), why) for name in names)


def is_frozen_for_life(scenario: Scenario, part: str) -> bool:
    events = scenario.events.values()
    from_birth = any(part in event.freeze and not event.at and not event.length for event in events)
    return from_birth and not any(part in event.unfreeze for event in events)


def has_plugins(scenario: Scenario) -> bool:
    """A user's own event, person or probe may read anything that describes the world."""
    return (
        any(event.type for event in scenario.events.values())
        or any(person.agent for person in scenario.people.values())
        or not all(probe.is_built_in for probe in scenario.probes.values())
    )


def read_by_probes(scenario: Scenario) -> set[str]:
    probes = scenario.probes.values()
    read = {part for probe in probes for part in (probe.reads if probe.is_built_in else READABLE)}
    return read | {"memory"} if scenario.brain_steers_gaze else read


def sleeps_once(scenario: Scenario) -> bool:
    naps = any(scenario.values_of("sleep", "naps")) and not scenario.protocol
    return scenario.days == 1 and not naps


def never_learns(scenario: Scenario) -> bool:
    """Whether the embedder makes no updates."""
    brain, has_effort = scenario.brain, any(scenario.values_of("sleep", "effort"))
    is_idle = not brain.type and not (brain.embedder.learns and has_effort)
    return is_idle or is_frozen_for_life(scenario, "embedder")


def is_always_sharp(scenario: Scenario) -> bool:
    deprived = any(event.deprivation for event in scenario.events.values())
    return scenario.vision.acuity == "clear" and not deprived


def parts(scenario: Scenario) -> Rules:
    brain = scenario.brain
    if brain.type:
        why = f"the brain `{brain.type}` has none of the built-in parts"
        yield from each("brain", BUILT_IN_PARTS, why)
        yield from each("brain.grouping", GROUPED_TRAINING, why)
    chosen = {"loss": brain.embedder.loss, "learning": brain.way_of_learning, "brain": brain.type}
    for name, (kind, _) in sections_of("loss", "learning", "brain").items():
        here = "brain.embedder" if kind == "loss" else "brain"
        if chosen[kind] != name:
            yield from each(here, [name], f"it needs `{here}.{CHOSEN_BY[kind]}: {name}`")


def embedder(scenario: Scenario) -> Rules:
    brain, own, here = scenario.brain, scenario.brain.embedder, "brain.embedder"
    if never_learns(scenario):
        why = "the embedder makes no updates"
        yield from each(here, TRAINING, why)
        yield from each("brain", ["sampling", "plasticity"], why)
        yield from each("brain.replay", ["present"], why)
        yield from each("brain.grouping", ["caution", "scale", "margin", "swap_surrounds"], why)
        yield from each("brain", ["ewc"], why)
        yield from each(here, ["time_contrastive"], why)
    if is_frozen_for_life(scenario, "embedder"):
        yield from each(here, EFFORT, "the embedder is frozen for life")
    if not any(scenario.values_of("sleep", "effort")):
        yield from each(here, EFFORT, "`sleep.effort` is 0")
    if own.loss != "arcface":
        why = "only the `arcface` loss has it"
        yield from each(here, ["scale", "margin"], why)
        yield from each("brain.grouping", ["scale", "margin"], why)
    if own.loss in ("softmax", "time_contrastive"):
        yield from each(
            here, ["imprint"], f"the `{own.loss}` loss does not start from a person's frames"
        )
    if own.loss not in ("arcface", "softmax"):
        yield from each(here, ["focus", "until_perfect"], "only `arcface` and `softmax` have it")
    if brain.labels == "encounter":
        why = "with `labels: encounter`, the one under `brain.grouping` is used"
        yield from each(here, ["scale", "margin", "local_contrast"], why)
        yield from each(
            here, ["imprint"], "with `labels: encounter`, classes start anew each night"
        )
    else:
        yield ("brain", "grouping"), "only a brain with `labels: encounter` groups tracks"
    if own.backbone != "compact":
        names = ["width", "depth", *["dimensions"] * (own.backbone != "resnet18")]
        yield from each(here, names, f"the backbone `{own.backbone}` has a size of its own")
    if own.optimiser != "sgd":
        yield from each(here, ["momentum"], "only the `sgd` optimiser has it")
    if own.epochs:
        yield from each(here, ["updates", "updates_per_hour"], "`epochs` replaces it")
    if scenario.protocol:
        yield from each(here, ["updates_per_hour"], "a protocol has a fixed number of `updates`")
    if own.updates is not None:
        yield from each(here, ["updates_per_hour"], "`updates` replaces it")
    if own.epochs < 2:
        yield from each(here, ["until_perfect", "slow_every"], "it needs `epochs` of 2 or more")
    if not own.augment:
        yield from each(here, ["blur"], "it needs `augment`")
    if not own.augment and not own.roughen:
        yield from each(here, ["recolour"], "it needs `augment` or `roughen`")
    if not any("early_layers" in event.freeze for event in scenario.events.values()):
        yield from each(here, ["early_layers"], "no event has `freeze: early_layers`")
    if brain.plasticity and brain.plasticity.floor == 1:
        yield from each("brain.plasticity", ["half_life"], "with a `floor` of 1 nothing declines")
    if scenario.days == 1:
        yield ("brain", "plasticity"), "the life has only one night"
    if scenario.design.is_one_day and len(scenario.cast) > 3:
        yield from each(here, ["imprint"], "over three people are met in the first night")


def past(scenario: Scenario) -> Rules:
    brain, own, here = scenario.brain, scenario.brain.autoencoder, "brain.autoencoder"
    if brain.way_of_learning != "replay":
        # Rehearsal takes as many bytes as replay would, and as many of its frames from the past.
        shared: tuple[str, ...] = (
            ("code", "prototypes", "present") if brain.way_of_learning == "rehearsal" else ()
        )
        shared = ("present",) if users_own("learning", brain.way_of_learning) else shared
        for section, model in ((here, AutoencoderSettings), ("brain.replay", ReplaySettings)):
            names = [name for name in model.model_fields if name not in shared]
            yield from each(section, names, "only a `replay` brain has generative replay")
    if is_frozen_for_life(scenario, "memory"):
        yield ("brain", "replay"), "memory is frozen for life"
    training = ["learning_rate", "batch", "settle", "augment"]
    if is_frozen_for_life(scenario, "autoencoder"):
        yield from each(here, [*training, "updates", "epochs"], "it is frozen for life")
    if not any(scenario.values_of("sleep", "effort")):
        yield from each(here, [*training, "updates", "epochs"], "`sleep.effort` is 0")
    if scenario.sleep.replay is not None:
        yield from each("brain.replay", ["present"], "`sleep.replay` replaces it")
    if own.epochs:
        yield from each(here, ["updates"], "`epochs` replaces it")
    elif not own.updates:
        yield from each(here, training, "the autoencoder makes no updates")
    if sleeps_once(scenario):
        yield from each(here, ["settle"], "the life has only one night")
        yield from each("brain.replay", ["span"], "the life has only one night")
    if brain.labels == "encounter":
        yield from each(
            "brain.replay", ["span"], "with `labels: encounter` each track is kept apart"
        )


def memory(scenario: Scenario) -> Rules:
    brain, here = scenario.brain, "brain.memory"
    nightly = ["frames", "span", "average", "refresh"]
    reads = read_by_probes(scenario)
    # This probe fills a memory of its own, with the brain's way of clustering and of measuring.
    stores = any(isinstance(probe, OneEncounter) for probe in scenario.probes.values())
    clustering = [] if stores else list(ClusterSettings.model_fields)
    if brain.labels == "encounter":
        why = "with `labels: encounter`, the brain keeps one prototype for each track"
        yield from each(here, nightly + clustering, why)
    if is_frozen_for_life(scenario, "memory"):
        names = [*nightly, "hit_rate"] if stores else [*MemorySettings.model_fields]
        yield from each(here, names, "memory is frozen for life")
    if brain.type or brain.learning in ("naive", "ewc"):
        yield from each(here, ["refresh"], "this brain cannot recall absent people")
    if sleeps_once(scenario):
        yield from each(here, ["span", "average", "hit_rate"], "the life has only one night")
    if "threshold" not in reads:
        yield from each(here, ["hit_rate"], UNTESTED)
    if "memory" not in reads:
        yield from each(here, nightly if stores else [*MemorySettings.model_fields], UNTESTED)


def people(scenario: Scenario) -> Rules:
    if scenario.schedule:
        why = "in a recorded schedule, ties bring nobody"
        yield ("ties",), why
        yield from ((("people", name, "network"), why) for name in scenario.people)
    for name, group in scenario.people.items():
        if not group.network:
            continue
        here = ("people", name, "network")
        if group.network.ties >= (group.count or 0) - 1:
            yield from each(here, ["shape", "rewiring"], "so small a group is all tied")
        if group.network.shape != "small_world":
            yield from each(here, ["rewiring"], "only a `small_world` is rewired")
    if absent := [] if has_plugins(scenario) else never_met(scenario):
        # Somebody who is never met may still shape a relative's face, or be shown in a test.
        entries = scenario.people.items()
        named = {n for n, p in entries if p.looks_like or any(getattr(p, key) for key in KIN)}
        named |= {p.looks_like for _, p in entries if p.looks_like}
        named |= {other for _, p in entries for key in KIN for other in getattr(p, key)}
        tests = (probe for probe in scenario.probes.values() if isinstance(probe, Preference))
        named |= {name for probe in tests for name in probe.of.who + probe.against.who}
        visits = (probe for probe in scenario.probes.values() if isinstance(probe, Looking))
        named |= {name for probe in visits for side in probe.sides for name in side.who}
        named = set(scenario.members(named))
        for name in absent if not scenario.faces.photos else ():
            if named.isdisjoint(scenario.members([name])):
                settings = ["sex", "age", "ancestry", "features", "look", "network", "stay"]
                settings += ["responsiveness"]
                yield from each(("people", name), settings, "the infant never meets them")


def events(scenario: Scenario) -> Rules:
    still = {"autoencoder"} if scenario.brain.way_of_learning in WITHOUT_AUTOENCODER else set()
    if not (scenario.brain.type or scenario.brain.embedder.learns):
        still |= {"embedder", "early_layers"}
    for name, event in scenario.events.items():
        actions = {action for action in (*ACTIONS, "type") if getattr(event, action)}
        if actions <= {"freeze", "unfreeze"} and still >= {*event.freeze, *event.unfreeze}:
            yield ("events", name), "this brain has no such part that learns"
        if event.deprivation and not event.length:
            yield ("events", name, "deprivation", "recovery"), "without `for`, sight never returns"


def behaviour(scenario: Scenario) -> Rules:
    """The settings of attention, sleep and responsiveness, which events have too."""
    brain, idle = scenario.brain, dict[Key, str]()
    if scenario.protocol:
        keys = [("attention", "faces"), ("attention", "prefers"), ("sleep", "naps")]
        idle |= dict.fromkeys(keys, "a protocol shows fixed frames")
    elif scenario.schedule:
        idle["attention", "prefers"] = "a recorded schedule says who was looked at"
    elif not scenario.ties and not any(group.network for group in scenario.people.values()):
        together = (r.pick or len(scenario.members(r.who)) for r in scenario.routines.values())
        if max(together, default=1) == 1 and not has_plugins(scenario):
            idle["attention", "prefers"] = "no two people are ever there together"
    if not brain.type and brain.learning in ("naive", "ewc"):
        idle["sleep", "replay"] = "this brain recalls nothing"
    if is_frozen_for_life(scenario, "memory"):
        idle["sleep", "replay"] = "memory is frozen for life"
    if not any(scenario.values_of("sleep", "effort")):
        idle["sleep", "replay"] = "`sleep.effort` is 0"
    is_still = is_frozen_for_life(scenario, "embedder") or not (brain.type or brain.embedder.learns)
    if is_still and brain.way_of_learning in ("naive", "ewc"):
        idle["sleep", "effort"] = "nothing is learnt in sleep"
    for above in ((), *(("events", name) for name in scenario.events)):
        yield from (((*above, *key), why) for key, why in idle.items())
    for section in ("people", "events") if scenario.schedule else ():
        for name in getattr(scenario, section):
            yield (section, name, "responsiveness"), "the recorded minutes are used"


def probes(scenario: Scenario) -> Rules:
    for name, probe in scenario.probes.items():
        if not probe.is_built_in:
            continue
        here = ("probes", name)
        if isinstance(probe, Reconstruction) and not (
            scenario.brain.type or scenario.brain.learning == "replay"
        ):
            yield here, "only a `replay` brain has an autoencoder to test"
        if isinstance(probe, Headcam):
            yield from each(here, ["vision", "view"], "this probe shows no faces")
        if isinstance(probe, Profile) and probe.path:
            yield from each(here, ["people", "sex"], "the stimuli in `path` are used")
        elif isinstance(probe, Profile):
            yield (*here, "layout"), "it needs a `path`"
        if not probe.poses_faces and sees_sharply(scenario, probe.vision):
            yield (*here, "view", "distance"), "fixed pictures look the same to clear sight"
        for side in ("of", "against") if isinstance(probe, Preference) else ():
            if getattr(probe, side).who:
                yield from each((*here, side), ["ancestry", "sex", "ages"], "`who` replaces it")
        if isinstance(probe, Looking):
            yield from looking(here, probe, sees_sharply(scenario, probe.vision))
    if "reference" not in read_by_probes(scenario):
        yield ("reference",), "only the probes `views` and `features` compare with a reference"
    if scenario.reference and scenario.reference.weights:
        yield from each("reference", ["scenario", "set"], "`weights` replaces it")


def looking(here: Key, probe: Looking, is_sharp: bool) -> Rules:
    if is_sharp:
        yield (*here, "size"), "pictures of any size look the same to clear sight"
    if all(side.who or side.path for side in probe.sides):
        yield (*here, "people"), "no rendered stranger is shown"
    if probe.test.identical:
        yield (*here, "against"), "both test pictures are the same one"
    if not probe.test.paired:
        yield (*here, "exclude", "one_side"), "one face is shown at a time"
        yield (*here, "model", "side_bias"), "one face is shown at a time"
    if not probe.familiarise:
        yield (*here, "delay"), "there is no familiarisation"
    if not (probe.familiarise and probe.familiarise.until):
        why = "it needs `until: habituated`"
        keys = ["criterion", "first", "latest", "most_trials", "longest"]
        yield from each((*here, "familiarise"), keys, why)
        yield (*here, "exclude", "unhabituated"), why


def sees_sharply(scenario: Scenario, vision: object) -> bool:
    return vision == "clear" or (vision == "present" and is_always_sharp(scenario))


def camera(scenario: Scenario) -> Rules:
    if scenario.protocol:
        yield ("camera",), "a protocol shows fixed frames"
    if scenario.schedule:
        yield ("camera", "face_time"), "the recorded minutes are used"
    if routines := scenario.routines.values():
        if all(routine.face_share for routine in routines):
            yield ("camera", "face_time"), "every routine has its own `face_share`"
        for name in ("distance", "turn"):
            if all(name in routine.view.given for routine in routines):
                yield ("camera", name), "every routine has its own, under `view`"


def sources(scenario: Scenario) -> Rules:
    faces, protocol, schedule = scenario.faces, scenario.protocol, scenario.schedule
    if not faces.photos:
        yield from each("faces", ["test_share", "groups", "layout"], "it needs `faces.photos`")
        if not any(getattr(probe, "path", None) for probe in scenario.probes.values()):
            yield ("faces", "show_photos"), "there are no photos"
    elif not faces.labels:
        yield ("faces", "groups"), "it needs `faces.labels`"
    if schedule:
        yield from recorded(scenario, schedule)
    if protocol and protocol.is_diet:
        yield from each("protocol", ["first", "pool"], "a diet shows everyone in one day")
    elif protocol:
        yield ("protocol", "population"), "only a diet has one"


def recorded(scenario: Scenario, schedule: Schedule) -> Rules:
    if "date" not in schedule.roles:
        yield ("schedule", "birth"), "the file gives days, and not dates"
    if not read_schedule(schedule).uses_unit:
        yield ("schedule", "unit"), "the file says what its times are measured in"
    probes = scenario.probes.values()
    if not (schedule.scale or has_plugins(scenario) or any(isinstance(p, Headcam) for p in probes)):
        yield ("schedule", "hours"), "it needs `scale: true` or the `headcam` probe"
    if not isinstance(scenario.design, RecordedTracks):
        yield ("schedule", "test"), "it needs tracks from `prepare`, in `faces.photos`"
        return
    yield from each("camera", ["frames_per_minute", "run_length"], "the tracks are lived whole")
    yield ("faces", "layout"), "the schedule says whom each track shows"
    if schedule.test:
        yield ("faces", "test_share"), "`schedule.test` names the recordings to test on"


def with_photos(scenario: Scenario, photos: PhotoFacts) -> Rules:
    if not scenario.faces.photos:
        return
    why, probes = "photos bring their own people and poses", scenario.probes
    yield from each("protocol", ["pool", "population"], why)
    yield ("camera", "turn"), why
    is_steered = scenario.faces.labels and not photos.is_cast_by_name
    traits = ["age", "features", *KIN, *([] if is_steered else ["sex", "ancestry"])]
    for name in () if has_plugins(scenario) else scenario.people:
        yield from each(("people", name), traits, why)
    if photos.is_split:
        yield ("faces", "test_share"), "the photos are already split into train and test"
    renders = {
        name: (bool(probe.kinds) and not photos.has_strangers)
        or (probe.type in ("views", "features", "spacing") and not getattr(probe, "path", None))
        for name, probe in probes.items()
    }
    if not any(renders.values()) and not has_plugins(scenario):
        yield from each("faces", ["ancestry", "spread"], "no face is rendered")
    why = "photos look the same to clear sight at any distance"
    if is_always_sharp(scenario):
        yield ("camera", "distance"), why
        for section in ("routines", "events"):
            names = getattr(scenario, section)
            yield from (((section, name, "view", "distance"), why) for name in names)
    for name, probe in probes.items():
        if probe.is_built_in and not renders[name] and sees_sharply(scenario, probe.vision):
            yield ("probes", name, "view", "distance"), why
