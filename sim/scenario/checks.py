"""The mistakes that lie between the parts of a scenario, and remarks on what is merely odd."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import networkx as nx

from models.networks.backbones import cost_of
from sim.errors import listing, suggest
from sim.faces.kinship import family_tree
from sim.scenario.reading import Key
from sim.scenario.schema import Scenario
from sim.settings.growth import waking_hours
from sim.settings.life import KIN
from sim.settings.units import letters_of
from sim.world.calendar import busiest_day, most_occasions

Finding = tuple[Key, str]

MOST_TIES = 250_000  # from one line that ties two groups


def mistakes(scenario: Scenario) -> Iterator[Finding]:
    """What the schema cannot see, because it takes two parts of the scenario to be wrong."""
    sources = [name for name in ("routines", "schedule", "protocol") if getattr(scenario, name)]
    if len(sources) > 1:
        yield (sources[1],), f"this stands in for `{sources[0]}`. Add `{sources[0]}: null`"
    elif not sources:
        yield (), "the infant meets nobody. Add `routines`, a `schedule` or a `protocol`"
    for name in ("people", "ties") if scenario.protocol else ():
        if getattr(scenario, name):
            yield (name,), f"a protocol has its own guest list. Add `{name}: null`"
    if scenario.schedule and not scenario.cast and scenario.design.name != "tracks":
        yield ("schedule", "file"), "nobody is named in it, and `faces.photos` has no tracks"
    elif scenario.schedule and not scenario.cast and scenario.brain.labels == "identity":
        yield ("schedule", "file"), "no track is named. Name them, or set `brain.labels: encounter`"
    yield from event_mistakes(scenario)
    unknown = list(unknown_people(scenario))
    yield from unknown or impossible_kin(scenario)
    yield from repeated_ties(scenario)
    yield from group_mistakes(scenario)
    yield from late_mistakes(scenario)
    for name, probe in scenario.probes.items():
        if probe.every == "step" and not scenario.protocol:
            yield ("probes", name, "every"), "only a `protocol` has steps. Give an age, as 2 weeks"
        yield from ((("probes", name), cause) for cause in probe.mistakes(scenario))
    yield from beyond_photos(scenario) if scenario.faces.photos else ()
    paths: list[tuple[Key, object]] = [(("faces", key), value) for key, value in scenario.faces]
    if scenario.faces.labels and not scenario.faces.photos:
        yield ("faces", "labels"), "these describe photos. Add `photos` and their folder"
    paths += [(("reference", key), value) for key, value in scenario.reference or ()]
    for name, probe in scenario.probes.items():
        for setting, value in probe:
            paths += [(("probes", name, setting), value)]
            paths += [(("probes", name, setting, "path"), getattr(value, "path", None))]
    for key, path in paths:
        if isinstance(path, Path) and not path.exists():
            yield key, f"there is nothing at {path}. A relative path starts at whatever names it"
    if scenario.brain.autoencoder.code == "flat" and scenario.faces.size % 32:
        yield ("faces", "size"), "with a flat autoencoder code this must be a multiple of 32"
    embedder = scenario.brain.embedder
    if embedder.batch % 2 and embedder.loss == "time_contrastive":
        yield ("brain", "embedder", "batch"), "this loss takes frames in pairs. Make it even"
    least = cost_of(embedder.backbone).least_side
    if round(embedder.crop * scenario.faces.size) < least:
        yield ("faces", "size"), f"{embedder.backbone} needs {least} pixels, after any `crop`"


def beyond_photos(scenario: Scenario) -> Iterator[Finding]:
    for section in ("people", "routines", "events", "probes"):
        for name, entry in getattr(scenario, section).items():
            if entry.look.given:
                yield (section, name, "look"), "photos cannot be given a new look. Remove this"
            if section == "people" and entry.looks_like:
                yield (section, name, "looks_like"), "photos cannot be made alike. Remove this"
            if section != "people" and entry.view.turn is not None:
                yield (section, name, "view", "turn"), "photos have their own poses. Remove this"
            if section != "people" and entry.view.expression is not None:
                yield (section, name, "view", "expression"), "photos have their own. Remove this"


def remarks(scenario: Scenario) -> Iterator[Finding]:
    """What is allowed, but may not be what the author meant."""
    if scenario.cut_short:
        yield from ((key, f"{late}, so it is left out") for key, late in too_late(scenario))
    minutes: dict[int, float] = defaultdict(float)
    for sighting in scenario.design.sightings:
        minutes[sighting.day] += sighting.minutes
    if full := [day for day, own in minutes.items() if own > 60 * waking_hours(day)]:
        yield (
            ("schedule", "file"),
            f"faces are in view for longer than the infant is awake, on day {listing(full)}. "
            "If the rows are of several infants, say whose each is in a column `infant`",
        )
    day, hours, waking = busiest_day(scenario)
    if hours > waking and not scenario.routines_overlap:
        yield (
            ("routines",),
            f"on day {day} they can add up to {hours:.3g} hours, and the infant is awake for "
            f"{waking:.3g}. On such days they overlap, and people share the view. If you mean "
            "that, add `routines_overlap: true`",
        )
    for name in never_met(scenario) if scenario.routines else ():
        yield ("people", name), "they have no routine and no tie, so the infant never meets them"


def never_met(scenario: Scenario) -> list[str]:
    involved = {name for routine in scenario.routines.values() for name in routine.who}
    involved.update(name for a, b, _ in scenario.ties for name in (a, b))
    involved.update(scenario.members(involved), scenario.design.guests)
    return [name for name in scenario.people if involved.isdisjoint(scenario.members([name]))]


def unknown_people(scenario: Scenario) -> Iterator[Finding]:
    named: list[tuple[Key, list[str]]] = [
        (("ties", i), [a, b]) for i, (a, b, _) in enumerate(scenario.ties)
    ]
    for section, keys in (
        ("people", KIN),
        ("routines", ("who",)),
        ("events", ("arrives", "leaves", "returns", "changes")),
        ("probes", ("who",)),
    ):
        for name, entry in getattr(scenario, section).items():
            named += [((section, name, key), getattr(entry, key, [])) for key in keys]
    for name, probe in scenario.probes.items():
        sides = ((key, side) for key, side in probe if hasattr(side, "who"))
        named += [(("probes", name, key, "who"), side.who) for key, side in sides]
    for name, person in scenario.people.items():
        if (double := person.looks_like) and scenario.members([double]) != [double]:
            yield ("people", name, "looks_like"), f"name one person, such as '{double} 1'"
        named.append((("people", name, "looks_like"), [double] if double else []))
    for key, names in named:
        for name in names:
            if name not in scenario.cast and name not in scenario.people:
                valid = scenario.people | scenario.cast
                yield key, f"'{name}' is not in `people`. {suggest(name, valid)}"
    if schedule := scenario.schedule:
        unknown = set(scenario.design.guests) - scenario.cast.keys()
        strangers = {s.person: s.line for s in schedule.sightings[::-1] if s.person in unknown}
        for name, line in strangers.items():
            problem = f"'{name}' on line {line} of {schedule.file.name} is not in `people`"
            yield ("schedule", "file"), f"{problem}. {suggest(name, scenario.cast)}"
        spellings: dict[str, str] = {}
        for name in () if scenario.people else scenario.cast:
            if spellings.setdefault(letters := letters_of(name), name) != name:
                problem = f"{schedule.file.name} has both '{spellings[letters]}' and '{name}'"
                yield ("schedule", "file"), f"{problem}. Spell each person one way"


def impossible_kin(scenario: Scenario) -> Iterator[Finding]:
    tree = family_tree(scenario.cast)
    if not nx.is_directed_acyclic_graph(tree):
        name = next(n for n, _ in nx.find_cycle(tree) if n in scenario.cast)
        yield ("people", name), "they are their own ancestor. Check their kin and `looks_like`"
    for name in scenario.cast:
        if tree.in_degree(name) > 2:
            parents = listing(tree.predecessors(name))
            yield ("people", name), f"they have more than two parents by birth: {parents}"


def event_mistakes(scenario: Scenario) -> Iterator[Finding]:
    frozen: set[str] = set()
    for name, event in sorted(scenario.events.items(), key=lambda named: named[1].at):
        if scenario.protocol and (event.arrives or event.leaves or event.returns or event.changes):
            yield ("events", name), "a protocol has its own guests and frames. Add `events: null`"
        for part in set(event.unfreeze) - frozen:
            yield ("events", name, "unfreeze"), f"no earlier event freezes `{part}`"
        frozen.update(event.freeze)


def group_mistakes(scenario: Scenario) -> Iterator[Finding]:
    for name, group in scenario.people.items():
        for member in scenario.members([name]) if group.count else ():
            if member in scenario.people:
                yield ("people", member), f"a member of `{name}` has this name. Choose another"
        if group.stay == "once" and group.count:
            routines = (routine for routine in scenario.routines.values() if name in routine.who)
            need = sum(most_occasions(r, scenario.days) * (r.pick or group.count) for r in routines)
            if need > group.count:
                problem = f"each comes once, and their routines can need {need:,}"
                yield ("people", name, "count"), f"{problem}. Raise this, or `pick` fewer"
    for name, routine in scenario.routines.items():
        if (routine.pick or 0) > (count := len(scenario.posts(routine.who))):
            yield ("routines", name, "pick"), f"this is more than the {count} people in `who`"
    for name, event in scenario.events.items():
        coming = scenario.members(event.arrives + event.returns)
        for person in set(scenario.members(event.leaves)).intersection(coming):
            yield ("events", name), f"{person} cannot both come and leave. Use `for`, or two events"
            break
    for index, (a, b, _) in enumerate(scenario.ties):
        if len(scenario.members([a])) * len(scenario.members([b])) > MOST_TIES:
            yield ("ties", index), f"this makes over {MOST_TIES:,} ties. Use a group's `network`"


def repeated_ties(scenario: Scenario) -> Iterator[Finding]:
    seen = set()
    for index, (a, b, _) in enumerate(scenario.ties):
        if (a == b and scenario.members([a]) == [a]) or frozenset((a, b)) in seen:
            yield ("ties", index), f"{a} and {b} are already tied. Remove this tie"
        seen.add(frozenset((a, b)))


def late_mistakes(scenario: Scenario) -> Iterator[Finding]:
    for key, late in () if scenario.cut_short else too_late(scenario):
        yield key, f"{late}. Move it, or lengthen `duration`"


def too_late(scenario: Scenario) -> Iterator[Finding]:
    end = scenario.days
    starts: list[tuple[Key, int]] = [
        (("events", n, "at"), e.at) for n, e in scenario.events.items()
    ]
    starts += [(("routines", n, "from"), r.start) for n, r in scenario.routines.items()]
    starts += [(("schedule", "file"), last.day) for last in scenario.design.sightings[-1:]]
    late = [(key, day) for key, day in starts if day >= end]
    late += [(("probes", n, "at"), d) for n, p in scenario.probes.items() for d in p.at if d > end]
    late += [(("save_brains",), day) for day in scenario.save_brains if day > end]
    for key, day in late:
        yield key, f"day {day} comes after the life's {end} days are over"
