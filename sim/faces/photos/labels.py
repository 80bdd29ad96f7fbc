"""Read what a lab knows of the people in its photos: their group, sex and age."""

from pathlib import Path
from typing import NamedTuple

from sim.errors import UserError, listing
from sim.settings.faces import Faces
from sim.settings.features import SEXES
from sim.settings.kinds import Kind
from sim.settings.tables import number, table
from sim.settings.units import spelling

ATTRIBUTES = ("group", "sex", "age")
UNKNOWN = ("na", "n/a", "nan", "unknown", "-", "?")
SPELLINGS = {"female": ("f", "woman", "w"), "male": ("m", "man")}


class Label(NamedTuple):
    """Whatever is empty or None is not known."""

    group: str = ""
    sex: str = ""
    age: float | None = None

    def is_a(self, kind: Kind, faces: Faces) -> bool:
        group = kind.ancestry and faces.groups.get(kind.ancestry, kind.ancestry)
        return (
            (not group or spelling(group) == spelling(self.group))
            and kind.sex in (None, self.sex)
            and (
                not kind.ages or (self.age is not None and kind.ages[0] <= self.age <= kind.ages[1])
            )
        )


def read_labels(path: Path, folders: list[str]) -> dict[str, Label]:
    """Each photo folder's label. A row for somebody with no folder is left aside."""
    rows: dict[str, Label] = {}
    for line, row in table(path, ("person",), ATTRIBUTES):
        row |= {key: "" for key in ATTRIBUTES if row.get(key, "").lower() in UNKNOWN}
        try:
            if not row["person"]:
                raise ValueError("this row names no person")
            sex = row.get("sex", "").lower()
            known = [name for name in SEXES if sex in (name, *SPELLINGS[name])]
            if sex and not known:
                raise ValueError(f"`sex` must be female or male, and not {row['sex']!r}")
            age = number(row, "age") if row.get("age") else None
            label = Label(row.get("group", ""), "".join(known), age)
            if rows.setdefault(spelling(row["person"]), label) != label:
                raise ValueError(f"{row['person']} has another row that differs. Keep one")
        except ValueError as error:
            raise UserError(f"{path}, line {line}: {error}.") from None
    if missing := [folder for folder in folders if spelling(folder) not in rows]:
        raise UserError(f"{path}: these folders of photos have no row: {listing(missing)}.")
    return {folder: rows[spelling(folder)] for folder in folders}
