"""Read the overrides that a scenario lays over itself: its arms, and the points of its sweep."""

from typing import Any

from sim.errors import UserError
from sim.scenario.keys import STUDY_KEYS
from sim.scenario.merging import split
from sim.scenario.reading import Document, Key
from sim.settings.features import FEATURES
from sim.settings.units import checked_name

WHOLE_STUDY = (*STUDY_KEYS, "repeats", "fewer_repeats", "slurm", "figure", "title", "question")
# A sweep's label becomes a column of every table, so it cannot be one of these.
TAKEN = {
    *FEATURES,
    *("acuity", "against", "age", "ancestry", "arm", "autoencoder_updates", "beard", "change"),
    *("changed_on_resume", "classes_centred", "condition", "day", "days", "device", "df"),
    *("difference", "distance", "distinct_images", "dz", "effect", "epsilon", "event", "F"),
    *("face_minutes", "face_source", "first_met", "folder", "form", "frames", "glasses"),
    *("group", "hair", "high", "intercept", "low", "memory_bytes", "met", "minutes", "n"),
    *("other", "p", "person", "place", "point", "precision", "probe", "r", "repeat", "repeats"),
    *("resumes", "role", "sampled", "score", "seconds", "seconds_probing", "seconds_seeing"),
    *("seconds_sleeping", "seed", "series", "sex", "shown", "slope", "split", "stranger_source"),
    *("strength", "t", "test_photos", "threads", "train_photos", "trial", "updates", "value"),
    *("variant", "x", "offered_minutes", "tie", "expression"),
}


def mapping_at(whole: Document, key: Key) -> dict[str, Any]:
    value = whole.part(key).data if key[0] in whole.data else {}
    if not isinstance(value, dict):
        raise UserError(whole.problem(key, "this needs keys with values, as in {name: ...}"))
    return value


def check_label(whole: Document, key: Key) -> None:
    try:
        checked_name(str(key[-1]))
    except ValueError as error:
        raise UserError(whole.problem(key, str(error))) from None


def check_may_vary(whole: Document, key: Key) -> None:
    if split(str(key[-1]))[0] in WHOLE_STUDY:
        cause = "this is the same for all runs. Set it at the top level"
        raise UserError(whole.problem(key, cause))


def named_overrides(whole: Document, key: Key) -> dict[str, Document]:
    for name in mapping_at(whole, key):
        check_label(whole, (*key, name))
        for setting in mapping_at(whole, (*key, name)):
            check_may_vary(whole, (*key, name, setting))
    return {name: whole.part((*key, name)) for name in mapping_at(whole, key)}


def axis(whole: Document, name: str) -> list[tuple[str, Document]]:
    """The points along one line of the sweep: each one's label, if it has one, and overrides."""
    key, values = ("sweep", name), whole.data["sweep"][name]
    if not values or not isinstance(values, list | dict):
        raise UserError(whole.problem(key, "this needs a list of values, as in [1, 2, 4]"))
    if isinstance(values, dict):
        check_label(whole, key)
        if name in TAKEN or "." in name:
            cause = "the results have such a column. Use another label, without dots"
            raise UserError(whole.problem(key, cause))
        return list(named_overrides(whole, key).items())
    check_may_vary(whole, key)
    origins = (whole.origin((*key, index)) for index in range(len(values)))
    return [("", Document({name: v}, {(): o})) for v, o in zip(values, origins, strict=True)]
