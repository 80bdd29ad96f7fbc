"""How people answer the infant, through their tie to it. Both rules are assumed."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from sim.world.camera import Encounter

NEUTRAL = 0.5  # a tie at birth, and the share of looking that leaves it there
TIE_RATE = 0.1  # how much of the way to its target a tie goes on each day together


def answered(offer: Encounter, tie: float) -> Encounter:
    """What somebody offers with such a tie: more face time, closeness and expression, or less."""
    if tie == NEUTRAL:
        return offer
    view, factor = offer.view, tie / NEUTRAL
    distance, expression = view.distance * (1 + NEUTRAL - tie), view.expression * factor
    view = replace(view, distance=distance, expression=expression)
    return replace(offer, offered_minutes=offer.offered_minutes * factor, view=view)


def tie_after(tie: float, responsiveness: float, looked_at: float) -> float:
    """After a day together, in such a share of which the infant looked at them."""
    return tie + TIE_RATE * (NEUTRAL + responsiveness * (looked_at - NEUTRAL) - tie)


def looking_by_person(day: Iterable[Encounter]) -> dict[str, float]:
    """How much each was looked at, as a mean over their time in the infant's company."""
    minutes, looking = defaultdict[str, float](float), defaultdict[str, float](float)
    for encounter in day:
        minutes[encounter.person] += encounter.minutes
        looking[encounter.person] += encounter.minutes * encounter.looked_at
    return {name: looking[name] / own for name, own in minutes.items()}
