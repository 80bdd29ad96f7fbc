"""Real people's photos as a source of faces."""

from collections import Counter
from itertools import groupby
from typing import Any

import numpy as np

from models.arrays import Frames
from sim.errors import UserError, listing
from sim.faces.photos.library import Folder, Library, Photo
from sim.faces.source import FaceSource, Lineup
from sim.faces.track import TEST_VIEW, Track, View
from sim.settings.kinds import ANYONE, Kind
from sim.settings.looks import AS_BORN, Look
from sim.settings.units import as_text, spelling
from sim.streams import Stream

NEEDS_LABELS = "Say who is who in the photos with `faces.labels`."


def cast_folders(people: dict[str, Kind], library: Library, face_stream: Stream) -> dict[str, str]:
    """Each person's folder: the one with their name or, if nobody has one, one drawn by seed."""
    root, folders, names = library.root, library.folders, list(people)
    spellings = Counter(map(spelling, folders))
    by_spelling = {spelling(folder): folder for folder in folders}
    cast = {
        n: n if n in folders else by_spelling[spelling(n)]
        for n in names
        if spelling(n) in spellings
    }
    if not cast:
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


class PhotoFaces:
    def __init__(
        self, library: Library, people: dict[str, Kind], face_stream: Stream, rendered: FaceSource
    ):
        self.library, self.face_stream, self.rendered = library, face_stream, rendered
        self.cast = cast_folders(people, library, face_stream)
        self.real_names = list(self.cast.values())
        self.folders = {name: library.folders[folder] for name, folder in self.cast.items()}
        self.clips = {
            name: [
                np.array([photo.row for photo in clip])
                for _, clip in groupby(sorted(own.train, key=lambda p: p.clip), lambda p: p.clip)
            ]
            for name, own in self.folders.items()
        }

    @property
    def has_strangers(self) -> bool:
        return len(spare_folders(self.library, self.cast, ANYONE, self.face_stream)) >= 2

    def seen(self, person: str, track: Track, occasion: Stream, look: Look = AS_BORN) -> Frames:
        """Runs of neighbouring frames, all from one clip."""
        rng, clips = occasion.rng("photos", person), self.clips[person]
        lengths = np.array([len(clip) for clip in clips])
        clip = clips[rng.choice(len(clips), p=lengths / lengths.sum())]
        starts = rng.integers(len(clip), size=track.run[-1] + 1)
        return self.library.frames[clip[(starts[track.run] + np.arange(len(track))) % len(clip)]]

    def some(self, photos: list[Photo], count: int, *purpose: str) -> Frames:
        chosen = self.face_stream.rng(*purpose).permutation(len(photos))[:count]
        return self.library.frames[[photos[index].row for index in chosen]]

    def pool(self, person: str, count: int) -> Frames:
        return self.some(self.folders[person].train, count, "pool", person)

    def test(self, person: str, count: int, look: Look = AS_BORN, view: View = TEST_VIEW) -> Frames:
        return self.held_out(self.folders[person], count, self.face_stream.rng("test", person))

    def held_out(self, folder: Folder, count: int, rng: np.random.Generator) -> Frames:
        """Test photos in a random order, in which every sitting has its turn before any has two."""
        photos, taken = [folder.test[n] for n in rng.permutation(len(folder.test))], Counter[Any]()
        turns = []
        for photo in photos:
            turns.append(taken[photo.sitting])
            taken[photo.sitting] += 1
        return self.library.frames[[photos[n].row for n in np.argsort(turns, stable=True)[:count]]]

    def gallery(
        self, person: str, count: int, look: Look = AS_BORN, view: View = TEST_VIEW, first: int = 0
    ) -> Frames:
        # Photos are too few to set a third share aside, so these are ones that the infant may see.
        frames = self.some(self.folders[person].train, first + count, "gallery", person)
        return frames[np.arange(first, first + min(count, len(frames))) % len(frames)]

    def has_sittings(self, person: str, count: int) -> bool:
        return self.folders[person].test_sittings >= count

    def held_out_sittings(self, most: int, kind: Kind) -> int:
        return held_out_sittings(self.library, self.cast, most, kind, self.face_stream)

    def held_out_strangers(
        self, people: int, frames: int, kind: Kind, look: Look, view: View
    ) -> Lineup:
        if not self.has_strangers:
            return self.rendered.held_out_strangers(people, frames, kind, look, view)
        spare, folders = (
            spare_folders(self.library, self.cast, kind, self.face_stream),
            self.library.folders,
        )
        names = [name for name in spare if folders[name].test_sittings >= frames][:people]
        tests = [
            self.held_out(folders[n], frames, self.face_stream.rng("stranger", n)) for n in names
        ]
        who = np.arange(len(names)).repeat(frames)
        return Lineup(np.vstack(tests), who, np.arange(len(who)))

    def strangers(
        self,
        people: int,
        frames: int,
        kind: Kind = ANYONE,
        meeting: int = 0,
        look: Look = AS_BORN,
        view: View = TEST_VIEW,
    ) -> Lineup:
        if not self.has_strangers:
            return self.rendered.strangers(people, frames, kind, meeting, look, view)
        rows, who = [], []
        sittings: dict[object, int] = {}
        for number, name in enumerate(
            spare_folders(self.library, self.cast, kind, self.face_stream)[:people]
        ):
            folder, rng = self.library.folders[name], self.face_stream.rng("stranger", name)
            met = [p for p in folder.train if meeting and p.sitting == folder.train[0].sitting]
            others, chosen = [photo for photo in folder.train if photo not in met], met[:meeting]
            # Half from each side of the split, so that some pairs cross sittings.
            for photos, count in ((others, frames - frames // 2), (folder.test, frames // 2)):
                chosen += [photos[index] for index in rng.permutation(len(photos))[:count]]
            rows += [photo.row for photo in chosen]
            who += [(number, sittings.setdefault((name, p.sitting), len(sittings))) for p in chosen]
        return Lineup(self.library.frames[rows], *np.array(who).T)

    def portrait(self, person: str) -> Frames:
        return self.library.frames[self.folders[person].train[0].row]

    def describe(self, person: str) -> dict[str, object]:
        name, folder = self.cast[person], self.folders[person]
        label = self.library.labels.get(name)
        return {
            "folder": as_text(name),
            "split": folder.split,
            "train_photos": len(folder.train),
            "test_photos": len(folder.test),
        } | (label._replace(group=as_text(label.group))._asdict() if label else {})
