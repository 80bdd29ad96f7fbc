"""Expand a scenario's arms and sweep into the variants of a study, and validate each one."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial, reduce
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from sim.errors import UserError, check_arms, gathering, suggest
from sim.probes.base import probe_and_condition
from sim.scenario.checks import Finding, never_met, remarks
from sim.scenario.families import read_families
from sim.scenario.keys import STUDY_KEYS
from sim.scenario.layers import WHOLE_STUDY, axis, check_label, mapping_at, named_overrides
from sim.scenario.merging import merge, split
from sim.scenario.reading import Document, Origin
from sim.scenario.sampling import INFANT, Draw, Sample, Source
from sim.scenario.schema import Scenario
from sim.scenario.validation import validate, whole_scenario
from sim.settings.kinds import Kind
from sim.settings.units import as_text

MOST_RUNS = 10_000


@dataclass(frozen=True)
class Variant:
    """One arm at one point of the sweep. Each of its repeats is a run."""

    arm: str
    swept: dict[str, Any]
    scenario: Scenario
    # Everyone in any variant with the same photos. Folders are cast among them all, so that an
    # arm without somebody leaves the other people, and the strangers, as they were.
    ensemble: dict[str, Kind] = field(default_factory=dict)
    drawn: dict[str, Any] = field(default_factory=dict)  # by `sample`, for one repeat


class Layers(NamedTuple):
    """A scenario as it is written. The variants are its arms at each point of its sweep."""

    shared: Document
    arms: dict[str, Document]
    axes: dict[str, list[tuple[str, Document]]]


@dataclass(frozen=True)
class Study:
    name: str
    base: Scenario
    written: dict[str, Any]  # its `sample`, `arms` and `sweep`
    variants: list[Variant]  # before anything is drawn
    remarks: list[str]
    sample: Sample
    variants_in: Callable[[int], list[Variant]]  # a repeat's, with what is drawn for it
    layers: Layers

    @property
    def sweep(self) -> dict[str, Any]:
        return self.written.get("sweep", {})

    def variant(self, arm: str | None = None, repeat: int = 0) -> Variant:
        """An arm, or the first, at the sweep's first point."""
        variants = self.variants_in(repeat)
        check_arms([] if arm is None else [arm], [variant.arm for variant in variants])
        return next(variant for variant in variants if arm in (None, variant.arm))

    def scenario(self, arm: str | None = None, repeat: int = 0) -> Scenario:
        return self.variant(arm, repeat).scenario

    def runs(self, repeats: int) -> list[tuple[int, int]]:
        """Each run's repeat and variant, one whole repeat after another."""
        most = [variant.scenario.repeats_within(repeats) for variant in self.variants]
        return [(r, v) for r in range(repeats) for v in range(len(most)) if r < most[v]]

    def resolved(self) -> dict[str, Any]:
        """A scenario with every setting spelt out, which loads as this same study."""
        return self.base.plain() | self.written


def expand(name: str, whole: Document) -> Study:
    shared = Document({k: v for k, v in whole.data.items() if k not in STUDY_KEYS}, whole.origins)
    arms = named_overrides(whole, ("arms",)) or {"": Document(origins=whole.origins)}
    axes = {key: axis(whole, key) for key in mapping_at(whole, ("sweep",))}
    check_runs(whole, cells := len(arms) * math.prod(map(len, axes.values())))
    names = mapping_at(whole, ("sample",))
    parts: list[Callable[[], Any]] = [partial(validate, shared, Scenario)]
    parts += [partial(combine, shared, arms, axes), *(partial(source, whole, n) for n in names)]
    base, (variants, notes), *sources = gathering(parts)
    notes += [note for _, own in sources for note in own]
    sample = Sample({name: own for name, (own, _) in zip(names, sources, strict=True)}, base.seed)
    if INFANT not in sample.keys and (infants := cohort(whole, variants)):
        if "repeats" not in whole.data:
            return expand(name, merge(whole, Document({"repeats": len(infants)}, whole.origins)))
        sample = replace(sample, sources=sample.sources | {INFANT: infants})
    check_runs(whole, base.repeats * cells)
    problems = [whole.problem(("sweep",), twice) for twice in repeated(variants)]
    problems += [whole.problem(*found) for found in figure_mistakes(variants, sample)]
    if problems:
        raise UserError("\n".join(dict.fromkeys(problems)))

    @cache
    def variants_in(repeat: int) -> list[Variant]:
        if not (draws := sample.draws(repeat)):
            return variants
        labels = {name: value for draw in draws for name, value in draw.labels.items()}
        lives, _ = combine(merge(shared, *(draw.settings for draw in draws)), arms, axes)
        if problems := [found for draw in draws for found in strays(draw, base, lives)]:
            raise UserError("\n".join(problems))
        if cohort(whole, lives):
            cause = f"repeat {repeat} has a table of several infants. Give it a `{INFANT}`"
            raise UserError(whole.problem(("sample",), cause))
        values = ({key: value_of(life.scenario, key) for key in sample.keys} for life in lives)
        return [replace(v, drawn=own | labels) for v, own in zip(lives, values, strict=True)]

    gathering(partial(variants_in, repeat) for repeat in range(base.repeats))
    for key, rows in sample.sources.items():
        if isinstance(rows, list) and len(rows) != base.repeats:
            counts = f"its file has {len(rows):,} rows, and `repeats` is {base.repeats:,}"
            if key == INFANT:
                counts = f"its table has {len(rows):,} infants, and `repeats` is {base.repeats:,}"
            notes.append(whole.problem(("schedule",) if key == INFANT else ("sample", key), counts))
    written = {key: whole.data[key] for key in STUDY_KEYS if whole.data.get(key)}
    notes, layers = list(dict.fromkeys(notes)), Layers(shared, arms, axes)
    return Study(name, base, written, variants, notes, sample, variants_in, layers)


def strays(draw: Draw, base: Scenario, lives: list[Variant]) -> Iterator[str]:
    """A drawn key with a misspelt name would make a new person, whom the infant never meets."""
    for key in map(split, draw.settings.data):
        name = str(key[1]) if key[0] == "people" and key[1:] else None
        if name and name not in base.people and all(name in never_met(v.scenario) for v in lives):
            cause = f"'{name}' is not in `people`. {suggest(name, base.people)}"
            yield f"{draw.settings.origin(())}: {'.'.join(map(str, key))}: {cause}"


def check_runs(whole: Document, runs: int) -> None:
    if runs > MOST_RUNS:
        raise UserError(whole.problem((), f"{runs:,} runs is over the limit of {MOST_RUNS:,}"))


def combine(
    shared: Document, arms: dict[str, Document], axes: dict[str, list[tuple[str, Document]]]
) -> tuple[list[Variant], list[str]]:
    """Each arm at each point of the sweep, and the remarks on them."""
    notes: list[str] = []

    def variant(arm: str, points: tuple[tuple[str, Document], ...]) -> Variant:
        document = reduce(merge, [arms[arm], *(layer for _, layer in points)], shared)
        scenario = whole_scenario(document)
        notes.extend(document.problem(*found) for found in remarks(scenario))
        labels = zip(axes, (label for label, _ in points), strict=True)
        swept = {key: label or value_of(scenario, key) for key, label in labels}
        return Variant(arm or scenario.brain.way_of_learning, swept, scenario)

    places = product(arms, product(*axes.values()))
    return with_ensembles(gathering(partial(variant, *place) for place in places)), notes


def source(whole: Document, name: str) -> tuple[tuple[Source, Origin] | list[Draw], list[str]]:
    """A distribution or the rows of a file, and any notes on that."""
    key = ("sample", name)
    found = validate(whole, Source, key)
    if found.file:
        check_label(whole, key)
    rows, notes = read_families(found.file, name, whole.data) if found.file else ([], [])
    for setting in {setting for row in rows for setting in row.settings.data} if rows else [name]:
        if split(setting)[0] in (*WHOLE_STUDY, "reference", "fixed"):
            raise UserError(whole.problem(key, f"`{setting}` is the same for all repeats"))
    return rows or (found, whole.origin(key)), notes


def cohort(whole: Document, variants: list[Variant]) -> list[Draw]:
    """A row for each infant in a schedule that has several, unless the scenario chooses one."""
    schedules = [v.scenario.schedule for v in variants]
    tables = {tuple(own.infants) if own and not own.infant else () for own in schedules}
    if max(map(len, tables)) < 2:
        return []
    if len(tables) > 1:
        cause = "the arms differ in their infants. Give all the same table, or each one `infant`"
        raise UserError(whole.problem(("schedule",), cause))
    origin = whole.origin(("schedule",))
    return [Draw(Document({INFANT: name}, {(): origin}), {}) for name in tables.pop()]


def with_ensembles(variants: list[Variant]) -> list[Variant]:
    everyone: dict[Path | None, dict[str, Kind]] = {}
    for variant in variants:
        everyone.setdefault(variant.scenario.faces.photos, {}).update(variant.scenario.kinds)
    return [
        replace(v, ensemble=everyone[v.scenario.faces.photos] | v.scenario.kinds)
        if v.scenario.faces.photos
        else v
        for v in variants
    ]


def figure_mistakes(variants: list[Variant], sample: Sample) -> Iterator[Finding]:
    if not variants or not (figure := variants[0].scenario.figure):
        return
    probes = {name: None for variant in variants for name in variant.scenario.probes}
    for panel in figure.panels:
        if probe_and_condition(panel, probes)[0] not in probes:
            yield ("figure", "panels"), f"'{panel}' is not a probe. {suggest(panel, probes)}"
    across, valid = figure.across, ["age", "arm", *variants[0].swept, *sample.keys, *sample.labels]
    if across not in valid:
        yield ("figure", "across"), f"'{across}' is not swept or sampled. {suggest(across, valid)}"


def value_of(scenario: Scenario, dotted: str) -> Any:
    """A swept value as the tables show it: ages in days, and whatever is not one value as text."""

    def within(value: Any) -> Any:
        for step in split(dotted):
            value = value.get(step) if isinstance(value, dict) else None
        return value

    if isinstance(value := within(scenario.plain()), dict):  # a new setting must not change it
        value = within(scenario.model_dump(by_alias=True, exclude_defaults=True)) or {}
    if isinstance(value, list) and len(value) == 1:
        value = value[0][1] if isinstance(value[0], tuple) and value[0][0] == 0 else value[0]
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    return "none" if value is None else as_text(str(value))


def repeated(variants: list[Variant]) -> Iterator[str]:
    seen = set()
    for variant in variants:
        if (mark := (variant.arm, *variant.swept.values())) in seen:
            yield f"two of its values are both {', '.join(map(str, mark[1:]))}. Remove one"
        seen.add(mark)
