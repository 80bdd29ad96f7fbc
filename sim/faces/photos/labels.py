"""Read what a lab knows of the people in its photos: their group, sex and age."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from sim.errors import UserError, listing
from sim.settings.faces import Faces
from sim.settings.features import SEXES
from sim.settings.kinds import Kind
from sim.settings.tables.numbers import number
from sim.settings.tables.table import Row, columns_headed, is_missing, read_table, single
from sim.settings.units import letters_of, spelling

HEADERS = {
    "person": ("id", "face id", "person id", "subject", "participant", "model", "name", "folder"),
    "group": ("ethnicity", "face eth", "race", "ancestry"),
    "sex": ("gender", "face gender", "face sex"),
    "age": ("face age", "age years"),
}
NEITHER = ("other", "nonbinary", "non-binary", "intersex")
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

    def is_header(cells: Row) -> bool:
        return "person" in (found := columns_headed(cells, HEADERS)) and len(found) > 1

    table = read_table(path, is_header, "the headers person and group (or sex or age)")
    columns, rows = single(table, columns_headed(table.header, HEADERS)), dict[str, Label]()
    groups: dict[str, str] = {}
    for line, row in table.rows.items():
        with table.at(line):
            if not (person := row[columns["person"]]):
                raise ValueError("this row names no person")
            cells = {key: row[own] for key, own in columns.items() if not is_missing(row[own])}
            sex = cells.get("sex", "").lower()
            known = [name for name in SEXES if sex in (name, *SPELLINGS[name])]
            if sex and not known and sex not in NEITHER:
                raise ValueError(f"`sex` must be female, male or other, and not {cells['sex']!r}")
            age = number(table.plain(row, columns["age"]), "age") if "age" in cells else None
            label = Label(group := cells.get("group", ""), "".join(known), age)
            if spelling(first := groups.setdefault(letters_of(group), group)) != spelling(group):
                raise ValueError(f"the group is '{group}' here and '{first}' above. Keep one")
            if rows.setdefault(spelling(person), label) != label:
                raise ValueError(f"{person} has another row that differs. Keep one")
    table.check()
    # A spreadsheet saves 007 as 7, which is unmistakable while no other folder is 7 too.
    numbers = Counter(folder.lstrip("0") for folder in folders)
    short = {f: f.lstrip("0") for f in folders if f.isdecimal() and numbers[f.lstrip("0")] == 1}
    found = {f: rows.get(spelling(f)) or rows.get(short.get(f, "")) for f in folders}
    if missing := [folder for folder, label in found.items() if not label]:
        raise UserError(f"{path}: these folders of photos have no row: {listing(missing)}.")
    return {folder: label for folder, label in found.items() if label}
