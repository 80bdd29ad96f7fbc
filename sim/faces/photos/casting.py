"""Decide which folder of photos is each person, and which are the strangers."""

from collections import Counter

from sim.errors import UserError, listing
from sim.faces.photos.library import Library
from sim.faces.photos.places import grouping_in
from sim.settings.kinds import ANYONE, Kind
from sim.settings.units import spelling
from sim.streams import Stream

NEEDS_LABELS = "Say who is who in the photos with `faces.labels`."


def cast_folders(people: dict[str, Kind], library: Library, face_stream: Stream) -> dict[str, str]:
    """Each person's folder: the one with their name or, if nobody has one, one drawn by seed."""
    root, folders, names = library.root, library.folders, list(people)
    if library.tracks:  # the schedule has named them, and somebody may be in one recording only
        return {name: name for name in names if name in folders}
    spellings = Counter(map(spelling, folders))
    by_spelling = {spelling(folder): folder for folder in folders}
    cast = {
        n: n if n in folders else by_spelling[spelling(n)]
        for n in names
        if spelling(n) in spellings
    }
    if not cast:
        if not library.settings.layout and (why := grouping_in(library.places, names)):
            raise UserError(
                f"{root}: the folders {listing(folders)} may not be people, as {why}. Say where "
                'the person is with `faces.layout`: "*/{person}", "{clip}/{person}", '
                '"{clip}/{person}_*.jpg" or, if each of these folders is a person, "{person}".'
            )
        usable = [name for name, folder in folders.items() if not folder.shortage]
        if len(usable) < len(names):
            short = shortages(list(folders), library)
            raise UserError(
                f"{root}: the scenario has {len(names)} people, and only {len(usable)} folders "
                f"have enough photos: {listing(usable)}. {short}".strip()
            )
        usable.sort(key=lambda folder: face_stream.at("cast", folder).seed)
        return draw_folders(people, usable, library)
    if missing := [name for name in names if name not in cast]:
        raise UserError(
            f"{root}: {len(cast)} of the {len(names)} people have a folder of photos by their "
            f"name ({listing(cast)}), and these have none: {listing(missing)}. "
            f"The other folders are: {listing(f for f in folders if f not in cast.values())}."
        )
    unclear = [n for n in names if n not in folders and spellings[spelling(n)] > 1]
    if unclear or len(set(cast.values())) < len(names):
        raise UserError(
            f"{root}: spell each person's folder exactly as: {listing(unclear or names)}."
        )
    if short := shortages(list(cast.values()), library):
        raise UserError(f"{root}: {short}")
    return cast


def draw_folders(people: dict[str, Kind], usable: list[str], library: Library) -> dict[str, str]:
    """The first folder that fits each person. With labels, the most particular choose first."""
    if not library.labels and len({kind.ancestry for kind in people.values()} - {None}) > 1:
        raise UserError(f"{library.root}: the people differ in ancestry. {NEEDS_LABELS}")
    cast, left = {}, dict.fromkeys(usable)
    for name in sorted(people, key=lambda name: bool(library.labels) * people[name].count(None)):
        cast[name] = next((folder for folder in left if library.fits(folder, people[name])), "")
        if not cast[name]:
            raise UserError(
                f"{library.settings.labels}: no folder is left for {name} ({people[name]}). "
                + choices(library)
            )
        del left[cast[name]]
    return {name: cast[name] for name in people}


def spare_folders(
    library: Library, cast: dict[str, str], kind: Kind, face_stream: Stream
) -> list[str]:
    """The folders that can be strangers of a kind, in the order in which they are used."""
    taken = set(cast.values())
    spare = [
        name
        for name, folder in library.folders.items()
        if name not in taken and not folder.shortage and library.fits(name, kind)
    ]
    if kind != ANYONE and not library.labels:
        raise UserError(
            f"{library.root}: a probe asks for strangers who are {kind}. {NEEDS_LABELS}"
        )
    if kind != ANYONE and len(spare) < 2:
        raise UserError(
            f"{library.settings.labels}: a probe needs two strangers who are {kind}, and the life "
            f"leaves {len(spare)}. {choices(library)}"
        )
    return sorted(spare, key=lambda folder: face_stream.at("stranger", folder).seed)


def held_out_sittings(
    library: Library, cast: dict[str, str], most: int, kind: Kind, face_stream: Stream
) -> int:
    """The test sittings that everyone has, of those who have more than one."""
    groups = {"of the life's people": list(cast.values())}
    if len(spare := spare_folders(library, cast, kind, face_stream)) > 1:
        groups["strangers"] = spare
    for group, names in groups.items():
        counts = {name: library.folders[name].test_sittings for name in names}
        if len(several := [count for count in counts.values() if count > 1]) < min(2, len(names)):
            raise UserError(
                f"{library.root}: `matching` and `sorting` never pair frames of one clip, so two "
                f"{group} need two held-out clips or photos each. These have one: "
                f"{listing(name for name in names if counts[name] < 2)}. Add clips, raise "
                "`faces.test_share`, or remove the probe."
            )
        most = min(most, *several)
    return most


def choices(library: Library) -> str:
    groups = Counter(label.group or "no group" for label in library.labels.values())
    counts = listing(f"{group} ({count})" for group, count in groups.items())
    return f"The groups are {counts}. `faces.groups` says which stands for which ancestry."


def shortages(names: list[str], library: Library) -> str:
    short = [f"{n} ({why})" for n in names if (why := library.folders[n].shortage)]
    rule = "Each person needs two photos or two clips, one to learn and one to test on."
    return f"{rule} Too few: {listing(short)}." if short else ""
