"""Refuse a comparison that could only find no effect, and note settings that do nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from models.registry import names
from sim.errors import UserError, listing
from sim.scenario.bundled import bundled
from sim.scenario.expansion import Study, Variant
from sim.scenario.meaning import meaning
from sim.scenario.merging import leaves, split
from sim.scenario.presets import PRESETS
from sim.scenario.reading import Document, Key, Origin
from sim.scenario.unused import UNTESTED, PhotoFacts, has_plugins, is_always_sharp, unused

OVERRIDDEN = "an arm or the sweep sets it again"
SHARED, SAMPLE, ARM = -2, -1, 0  # the order in which layers apply; the sweep's lines follow


class Setting(NamedTuple):
    """One value as a layer writes it."""

    key: Key
    value: Any
    origin: Origin

    @property
    def name(self) -> str:
        return ".".join(map(str, self.key))


@dataclass
class Cell:
    """One variant, with its arm's number and its number along each line of the sweep."""

    variant: Variant
    place: tuple[int, ...]
    layers: dict[int, set[Key]]  # the keys that each layer sets, by its order
    photos: PhotoFacts

    @cached_property
    def unused(self) -> dict[Key, str]:
        return unused(self.variant.scenario, self.photos)

    def why_unused(self, key: Key, layer: int) -> str:
        """Why the value that a layer gives a key has no effect here, if so."""
        above = [key[:depth] for depth in range(1, len(key) + 1)]
        if any(order > layer and keys.intersection(above) for order, keys in self.layers.items()):
            return OVERRIDDEN
        return next((self.unused[part] for part in above if part in self.unused), "")

    @cached_property
    def effect(self) -> str:
        """The same for two variants that must give the same numbers."""
        scenario = self.variant.scenario
        idle: set[Key] = {*self.unused, ("faces", "show_photos"), ("save_brains",)}
        is_clear = is_always_sharp(scenario) and scenario.vision.colour == "full"
        for name, probe in scenario.probes.items():
            idle.add(("probes", name, "trials"))
            if is_clear and isinstance(probe.vision, str):
                idle.add(("probes", name, "vision"))
        if not has_plugins(scenario):
            idle.update(("routines", name, "place") for name in scenario.routines)
        # Several values of `dimensions`, or of an untaught brain's `present`, come to the same.
        brain = scenario.brain_in_use
        return repr(meaning(scenario.model_copy(update={"brain": brain}), idle))


def review(
    study: Study, photos_of: Callable[[Variant], PhotoFacts] = lambda _: PhotoFacts()
) -> list[str]:
    """Returns the notes. Raises UserError if an arm, a sweep or a sample varies what is unused."""
    lines = [("arms", list(study.layers.arms.items())), *study.layers.axes.items()]
    cells = list(cells_of(study, [points for _, points in lines], photos_of))
    mistakes, notes = [], list(notes_on_shared(study.layers.shared, cells))
    for layer, settings, own, is_whole_line in varied(study, cells):
        for setting in settings:
            if setting.value is None or describes_a_newcomer(setting.key, study):
                continue
            start = f"{setting.origin}: {setting.name}"
            reasons = {cell.why_unused(setting.key, layer) for cell in own}
            if "" in reasons:
                words = no_effect(setting, layer, own, (OVERRIDDEN,)) if is_whole_line else ""
                notes += [f"{start}: {words}."] if words else []
            elif reasons == {OVERRIDDEN} and layer != SAMPLE:  # the tables show the value that won
                notes.append(f"{start}: {no_effect(setting, layer, own, ())}.")
            else:
                words = no_effect(setting, layer, own, ())
                mistakes.append(f"{start}: {words}. Remove it, or change that.")
    if mistakes := mistakes or [*misnamed_arms(study, cells), *equal_points(lines, cells)]:
        raise UserError("\n".join(dict.fromkeys(mistakes)))
    return list(dict.fromkeys([*notes, *uneven_fixation(study)]))


def uneven_fixation(study: Study) -> Iterator[str]:
    lives = [variant.scenario for variant in study.variants]
    fixates = any(life.values_of("attention", "eyes") for life in lives)
    if fixates and any(life.attention.eyes is None for life in lives):
        yield (
            "attention.eyes: where it is not set, the infant sees the whole face evenly, which is "
            "more than with any value. To compare only where it looks, set it for all, as to 0.8."
        )


def settings_in(layer: Document) -> list[Setting]:
    return [
        Setting(key, value, layer.origin(source))
        for name in layer.data
        for key, value, source in leaves(layer, split(name), (name,))
        if value != {}
    ]


def keys_set_by(layer: Document) -> set[Key]:
    settings = settings_in(layer)
    presets = [PRESETS[s.value or "default"] for s in settings if s.key == ("brain", "preset")]
    return {s.key for s in settings} | {split(name) for preset in presets for name in preset}


def cells_of(
    study: Study,
    lines: list[list[tuple[str, Document]]],
    photos_of: Callable[[Variant], PhotoFacts],
) -> Iterator[Cell]:
    """The variants as they are written, and as each repeat draws them."""
    keys = [[keys_set_by(layer) for _, layer in points] for points in lines]
    places = list(product(*(range(len(points)) for points in lines)))
    repeats = range(study.base.repeats if study.sample.sources else 0)
    for variants in (study.variants, *map(study.variants_in, repeats)):
        for place, variant in zip(places, variants, strict=True):
            layers = {ARM + line: keys[line][point] for line, point in enumerate(place)}
            yield Cell(variant, place, layers, photos_of(variant))


def varied(
    study: Study, cells: list[Cell]
) -> Iterator[tuple[int, list[Setting], list[Cell], bool]]:
    """Each layer's order, its settings, the cells that have it, and whether that is all of them."""
    for source in study.sample.sources.values():
        if isinstance(source, list):
            first = {s.key: s for row in source[::-1] for s in settings_in(row.settings)}
            yield SAMPLE, list(first.values()), cells, True
    for name, source in study.sample.sources.items():
        if not isinstance(source, list):
            yield SAMPLE, [Setting(split(name), source[0], source[1])], cells, True
    for line, points in enumerate([study.layers.arms.items(), *study.layers.axes.values()]):
        for point, (label, layer) in enumerate(points):
            own = [cell for cell in cells if cell.place[line] == point] if label else cells
            yield ARM + line, settings_in(layer), own, not label


def describes_a_newcomer(key: Key, study: Study) -> bool:
    """An arm that adds a person may say what they are like, even if photos will stand for them."""
    return key[0] == "people" and len(key) > 2 and key[1] not in study.base.people


def notes_on_shared(shared: Document, cells: list[Cell]) -> Iterator[str]:
    """Notes on a file's settings that no run uses, and on any --set that some run does not."""
    preset = PRESETS[shared.data.get("brain", {}).get("preset", "default")]
    alike: dict[tuple[str, str], list[Setting]] = defaultdict(list)
    for setting in settings_in(shared):
        if setting.value in ([], preset.get(setting.name)):
            continue
        # A file also holds values for the arms to change, and values that only some arms need.
        is_in_file = bool(setting.origin.line)
        if is_in_file and not is_users_own(Path(setting.origin.source), shared):
            continue
        if is_in_file and not all(cell.why_unused(setting.key, SHARED) for cell in cells):
            continue
        harmless = (UNTESTED, OVERRIDDEN) if is_in_file else (UNTESTED,)
        if words := no_effect(setting, SHARED, cells, harmless):
            alike[words, setting.origin.source].append(setting)
    for (words, _), settings in alike.items():
        yield f"{settings[0].origin}: {listing(setting.name for setting in settings)}: {words}."


def no_effect(setting: Setting, layer: int, cells: list[Cell], harmless: tuple[str, ...]) -> str:
    """Where a setting has no effect and why, apart from some reasons. Empty if that is nowhere."""
    reasons = [(cell.variant.arm, cell.why_unused(setting.key, layer)) for cell in cells]
    if not (idle := [(arm, why) for arm, why in reasons if why and why not in harmless]):
        return ""
    why = " and ".join(dict.fromkeys(why for _, why in idle))
    arms = dict.fromkeys(arm for arm, _ in idle)
    is_whole = all(reason for arm, reason in reasons if arm in arms)
    where = f" in {'' if is_whole else 'some runs of '}{listing(map(repr, arms))}"
    return f"this has no effect{where * (len(idle) < len(cells))}, because {why}"


def is_users_own(file: Path, shared: Document) -> bool:
    """A study's scenario.yaml spells out every setting, and a bundled base serves many uses."""
    if file.name == "scenario.yaml" and file.with_name("run.json").exists():
        return False
    is_inherited = str(file) != shared.origin(()).source
    return not (is_inherited and file.resolve() == bundled().get(file.stem, Path()).resolve())


def misnamed_arms(study: Study, cells: list[Cell]) -> Iterator[str]:
    for cell in cells:
        arm, mode = cell.variant.arm, cell.variant.scenario.brain.way_of_learning
        if arm.casefold() in names("learning") and arm.casefold() != mode.casefold():
            yield (
                f"{study.layers.arms[arm].origin(())}: arms.{arm}: this arm would learn by "
                f"`{mode}`. Set its own `brain.learning`, or rename it."
            )


def equal_points(
    lines: list[tuple[str, list[tuple[str, Document]]]], cells: list[Cell]
) -> Iterator[str]:
    """Two arms, or two points of a sweep, that would be the same in every run."""
    for line, (name, points) in enumerate(lines):
        effects: dict[int, list[str]] = defaultdict(list)
        for cell in cells if points[1:] else ():
            effects[cell.place[line]].append(cell.effect)
        first: dict[tuple[str, ...], int] = {}
        for point, own in effects.items():
            if (earlier := first.setdefault(tuple(own), point)) != point:
                both = (points[n][0] or points[n][1].data[name] for n in (earlier, point))
                yield (
                    f"{points[point][1].origin(())}: {name if not line else 'sweep.' + name}: "
                    f"{' and '.join(map(repr, both))} would give the same results, because they "
                    "differ in nothing that has an effect. Check any --set, or remove one."
                )
