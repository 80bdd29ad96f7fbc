"""Choose whole clips or recordings to test on, the same ones for everybody who is in them."""

from collections import defaultdict
from collections.abc import Collection, KeysView

from sim.streams import Stream


def clips_to_hold_out(
    people: Collection[dict[str, float]], among: Collection[str], share: float, stream: Stream
) -> set[str]:
    """`people` has the size of each person's clips. Whoever has several keeps one to learn from.

    Clips are taken until everybody who can have a test has one, and then until they make `share`.
    """
    sizes: dict[str, float] = defaultdict(float)
    owners: dict[str, list[KeysView[str]]] = defaultdict(list)
    for own in people:
        for clip, size in own.items():
            sizes[clip] += size
            owners[clip] += [own.keys()] if len(own) > 1 else []
    held: set[str] = set()
    wanted = share * sum(sizes[clip] for clip in among)
    for is_covering in (True, False):
        for clip in sorted(set(among) - held, key=lambda clip: stream.at(clip).seed):
            is_first_test = any(own.isdisjoint(held) for own in owners[clip])
            if is_first_test if is_covering else wanted > 0:
                more = held | {clip}
                if not any(own <= more for own in (*owners[clip], sizes.keys())):
                    held, wanted = more, wanted - sizes[clip]
    return held
