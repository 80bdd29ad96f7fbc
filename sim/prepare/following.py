"""Decide which face is the person's own, in a photo or among a video's tracks."""

from collections.abc import Callable

from sim.prepare.detector import Face
from sim.prepare.tracks import Track

NO_FACE = "no face was found"
RIVALS = "two faces are about equally prominent"
BYSTANDER = "it is a bystander's"
UNSURE = "it may be somebody else's, after a break"
RIVALRY = 0.75  # a face this prominent, against the first, could as well be the person
MAIN = 0.5  # the first track this prominent, against the most, is taken to be the person's


def choose(faces: list[Face]) -> Face | str:
    """The person's face among a photo's, or why there is none."""
    if not faces:
        return NO_FACE
    is_unclear = len(faces) > 1 and faces[1].prominence > RIVALRY * faces[0].prominence
    return RIVALS if is_unclear else faces[0]


def doubts(tracks: list[Track], are_alike: Callable[[Track, Track], bool]) -> list[str]:
    """For each track, why it cannot be filed as the person's. Empty where it can."""

    def together(one: Track, other: Track) -> bool:
        return one is not other and one.onset < other.offset and other.onset < one.offset

    most = max((track.prominence for track in tracks), default=0)
    strong = [track for track in tracks if track.prominence >= MAIN * most]
    if not strong:
        return []
    group = [track for track in strong if track is strong[0] or together(track, strong[0])]
    main = max(group, key=lambda track: track.prominence)
    beside = [track for track in tracks if together(track, main)]
    if any(track.prominence > RIVALRY * main.prominence for track in beside):
        return [RIVALS] * len(tracks)
    return [
        BYSTANDER if track in beside else "" if track is main or are_alike(main, track) else UNSURE
        for track in tracks
    ]
