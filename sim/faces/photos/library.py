"""A folder of people's photos, decoded and split into those to learn and those to test on."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from models.arrays import Frames
from models.fingerprints import digest
from sim.errors import UserError, listing
from sim.faces.photos.cache import decode
from sim.faces.photos.images import central_square, files_under
from sim.faces.photos.labels import Label, read_labels
from sim.faces.photos.places import Place, Places, find_photos
from sim.faces.photos.splitting import Folder, Found, split_photos
from sim.settings.designs import RecordedTracks
from sim.settings.faces import TRACKS, Faces
from sim.settings.kinds import Kind
from sim.settings.recorded.sightings import UNNAMED
from sim.streams import Stream


@dataclass(frozen=True)
class Library:
    root: Path
    frames: Frames
    places: Places  # of each frame's file
    folders: dict[str, Folder]
    fingerprint: str
    remarks: list[str]
    settings: Faces
    labels: dict[str, Label]  # for every folder, or for none
    tracks: dict[str, list[int]] = field(default_factory=dict)  # each one's rows, in their order

    def fits(self, folder: str, kind: Kind) -> bool:
        """Without labels nothing is known, and any folder will do."""
        return not self.labels or self.labels[folder].is_a(kind, self.settings)


def read_library(root: Path, settings: Faces, seed: int) -> Library:
    if settings.has_tracks and not settings.layout:
        raise UserError(
            f"{root}: these are a head camera's tracks. Add `schedule: {{file: "
            f"{root.name}/tracks.csv, birth: ...}}` to live them."
        )
    places, left_out = find_photos(root, settings.layout)
    if not places:
        raise UserError(
            f"{root}: there are no photos in folders here. Give each person a folder of their "
            "own, or say with `faces.layout` where the files' names have the person."
        )
    return library_of(root, places, left_out, settings, seed)


def read_tracks(root: Path, settings: Faces, design: RecordedTracks) -> Library:
    """The schedule says whom each track shows, and which recordings are held out."""
    places: Places = {}
    files: dict[str, list[Path]] = {}
    for own in design.tracks:
        folder, is_test = root / TRACKS / own.track, own.recording in design.held_out
        place = Place(own.person, design.sittings[own.recording], "test" if is_test else "train")
        if own.track in files or not own.track:
            raise UserError(f"The schedule's line {own.line} needs a track of its own.")
        files[own.track] = list(files_under(folder)) if folder.is_dir() else []
        if own.person != UNNAMED or not is_test:
            places |= dict.fromkeys(files[own.track], place)
    if missing := [track for track, own in files.items() if not own]:
        raise UserError(f"{root / TRACKS}: these tracks are missing or empty: {listing(missing)}.")
    library = library_of(root, places, [], settings, 0)
    for person in {own.person for own in design.sightings if own.minutes} - {UNNAMED}:
        if not library.folders.get(person, Folder()).train:
            raise UserError(f"{root}: every track of {person} nearly copies somebody else's.")
    rows = {file: row for row, file in enumerate(library.places)}
    tracks = {track: [rows[file] for file in own if file in rows] for track, own in files.items()}
    return replace(library, tracks=tracks)


def library_of(
    root: Path, places: Places, left_out: list[Path], settings: Faces, seed: int
) -> Library:
    frames, prints, hashes = decode(root, list(places), settings.size, central_square, hashed=True)
    distinct: dict[tuple[str, int], Found] = {}
    copies = []
    # Of two copies the first is kept: one to learn before a test, and a named one before others.
    order = sorted(enumerate(places.items()), key=lambda own: precedence(own[1][1]))
    for row, (file, place) in order:
        found = Found(row, file, place, hashes[row])
        if (own := prints[row]) is None:
            left_out.append(file)
        elif distinct.setdefault((place.person, own), found) != found:
            copies.append(file)
    if not distinct:
        raise UserError(f"{root}: none of the files here is a photo. Videos need `prepare` first.")
    folders, noted = split_photos(
        [*distinct.values()], settings.test_share, Stream((seed, "split"))
    )
    folders.pop(UNNAMED, None)
    noted = {
        "left out, as not a person's photos": left_out,
        "left out, as copies of other photos": copies,
    } | noted
    unnamed = {file for file, place in places.items() if place.person == UNNAMED}
    remarks = [
        f"{root}: {what}: {listing(file.relative_to(root) for file in named)}."
        for what, files in noted.items()
        if (named := [file for file in files if file not in unnamed])
    ]
    labels = read_labels(settings.labels, list(folders)) if settings.labels else {}
    sides = [
        [person, [[(prints[p.row], *p[1:]) for p in side] for side in (own.train, own.test)]]
        for person, own in folders.items()
    ]
    fingerprint = digest([[own for own in prints if own is not None], sides, *labels.values()])
    return Library(root, frames, places, folders, fingerprint, remarks, settings, labels)


def precedence(place: Place) -> tuple[bool, bool]:
    return place.side == "test", place.person == UNNAMED
