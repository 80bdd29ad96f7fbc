"""Real people's photos as a source of faces."""

from collections import Counter, defaultdict
from itertools import groupby
from typing import Any

import numpy as np

from models.arrays import Frames
from sim.faces.photos.casting import cast_folders, held_out_sittings, spare_folders
from sim.faces.photos.library import Library
from sim.faces.photos.splitting import Folder, Photo
from sim.faces.source import FaceSource, Lineup
from sim.faces.track import TEST_VIEW, Track, View
from sim.settings.kinds import ANYONE, Kind
from sim.settings.looks import AS_BORN, Look
from sim.settings.units import as_text
from sim.shared_work import UNSHARED
from sim.streams import Stream


class PhotoFaces:
    shared_work = UNSHARED

    def __init__(
        self, library: Library, people: dict[str, Kind], face_stream: Stream, rendered: FaceSource
    ):
        self.library, self.face_stream, self.rendered = library, face_stream, rendered
        self.cast = cast_folders(people, library, face_stream)
        self.real_names = list(self.cast.values())
        self.folders = {
            name: library.folders.get(self.cast.get(name, ""), Folder()) for name in people
        }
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

    def recorded(self, track: str) -> Frames:
        return self.library.frames[self.library.tracks[track]]

    def some(self, photos: list[Photo], count: int, *purpose: str) -> Frames:
        chosen = self.face_stream.rng(*purpose).permutation(len(photos))[:count]
        return self.library.frames[[photos[index].row for index in chosen]]

    def pool(self, person: str, count: int) -> Frames:
        return self.some(self.folders[person].train, count, "pool", person)

    def test(self, person: str, count: int, look: Look = AS_BORN, view: View = TEST_VIEW) -> Frames:
        return self.held_out(self.folders[person], count, self.face_stream.rng("test", person))

    def test_encounters(
        self, person: str, count: int, length: int, look: Look, view: View
    ) -> Lineup:
        sittings = defaultdict(list)
        for photo in self.folders[person].test:
            sittings[photo.sitting].append(photo.row)
        rows, rng = list(sittings.values()), self.face_stream.rng("test encounter", person)
        chosen = [rows[number][:length] for number in rng.permutation(len(rows))[:count]]
        numbers = np.arange(len(chosen)).repeat(list(map(len, chosen)))
        return Lineup(self.library.frames[np.hstack(chosen)], 0 * numbers, numbers, (person,))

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
        photos = self.folders[person].train or self.folders[person].test
        return self.library.frames[photos[0].row] if photos else 0 * self.library.frames[0]

    def describe(self, person: str) -> dict[str, object]:
        name, folder = self.cast.get(person, ""), self.folders[person]
        label = self.library.labels.get(name)
        return {
            "folder": as_text(name),
            "split": "by recording" if self.library.tracks else folder.split,
            "train_photos": len(folder.train),
            "test_photos": len(folder.test),
        } | (label._replace(group=as_text(label.group))._asdict() if label else {})
