"""Which column of a schedule's table holds what, and which of its rows count."""

import re
from collections.abc import Collection
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator

from models.settings import Settings
from sim.errors import UserError, listing, suggest
from sim.settings.tables.numbers import UNITS
from sim.settings.tables.table import Row, Table, columns_headed, read_table, single, words_of
from sim.settings.units import AnyCase, Days, Text, as_list

OfSighting = Literal["person", "day", "date", "minutes", "duration", "onset", "offset"]
OfRecording = Literal["infant", "birth", "recording", "length", "track", "size", "frontal"]
Role = Literal[OfSighting, OfRecording]
SPELLINGS = {
    role: tuple(f"{role} {unit}" for unit in UNITS) if role in ("onset", "offset", "length") else ()
    for role in get_args(Role)
    if role != "duration"  # labs use the word for a whole visit too
} | {"infant": ("infant id",), "birth": ("date of birth", "dob")}
# Each of these says the same thing in several ways. Naming one way sets the others aside.
RIVALS = ({"day", "date"}, {"minutes", "duration", "onset", "offset"})
# These headers could mean anything, unless they stand beside another.
BESIDE = {"length": "recording", "track": "recording", "size": "track", "frontal": "track"}
INFANTS = re.compile(r"(baby|child|family|participant|subject|subj|dyad|kid)( ?(id|no|code))?")
KINDS = re.compile(r"behaviou?r|tier|coder|rater|annotator")
WANTED = (
    "the headers day (or date), person and minutes (or onset and offset). "
    "`schedule.columns` can say which is which"
)


class Coding(Settings):
    """How to read a schedule's table."""

    file: Path
    """A CSV or .xlsx file with a row for each encounter or look: its day, person and minutes."""
    birth: date | None = None
    """The date of birth, as 2026-03-31, if the file has dates."""
    day: Days | None = None
    """The infant's age, if the file has no days or dates."""
    columns: dict[Annotated[Role, AnyCase], int | Text] = {}
    """The header or the number of each column that is named otherwise, as {onset: Start (s)}."""
    unit: Annotated[Literal["milliseconds", "seconds", "minutes"], AnyCase] | None = None
    """That of onsets, offsets, durations and lengths, where their headers do not give it."""
    only: dict[Text, Annotated[list[Text], BeforeValidator(as_list)]] = {}
    """Keeps the rows with these values in these columns, as {Behavior: face}."""


def places(header: Row, name: int | str) -> list[int]:
    """The columns with a header or, failing that, the one with that number."""
    found = [n for n, own in enumerate(header) if own and words_of(own) == words_of(str(name))]
    is_number = str(name).isdecimal() and 0 < int(name) <= len(header)
    return found or ([int(name) - 1] if is_number else [])


def roles_in(header: Row, coding: Coding) -> dict[str, list[int]]:
    named: dict[str, list[int]] = {r: places(header, own) for r, own in coding.columns.items()}
    taken = {column for own in named.values() for column in own}
    aside = {role for rivals in RIVALS if rivals & named.keys() for role in rivals}
    aside -= {"onset", "offset"} if named.keys() & {"onset", "offset"} else set()
    free = ["" if column in taken else own for column, own in enumerate(header)]
    found = columns_headed(free, {r: own for r, own in SPELLINGS.items() if r not in aside})
    for role, other in BESIDE.items():
        if other not in found | named:
            found.pop(role, None)
    return found | named


def has_times(roles: Collection[str]) -> bool:
    return bool({"minutes", "duration"} & {*roles}) or {"onset", "offset"} <= {*roles}


def coded_rows(coding: Coding) -> tuple[Table, dict[str, int]]:
    """The rows that count, and each role's column."""
    numbers = {role: own for role, own in coding.columns.items() if isinstance(own, int)}
    has_header = numbers != coding.columns or not ("person" in numbers and has_times(numbers))

    def starts(cells: Row) -> bool:
        if not has_header:
            times = (cells[n - 1 : n] for role, n in numbers.items() if role in RIVALS[1])
            return all(own and own[0][:1].isdecimal() for own in times)
        roles = {role for role, own in roles_in(cells, coding).items() if own}
        # One that is misspelt under `columns` is named below.
        is_whole = "person" in roles and has_times(roles)
        return is_whole or len(roles & coding.columns.keys()) >= 2

    table = read_table(coding.file, starts, WANTED if has_header else "such times", has_header)
    found = roles_in(table.header, coding)
    filters = {name: places(table.header, name) for name in coding.only}
    for name in (*coding.columns.values(), *coding.only):
        if not places(table.header, name):
            advice = suggest(name, filter(None, table.header))
            raise UserError(f"{table.path}: there is no column '{name}'. {advice}")
    roles = single(table, found)
    if "person" not in roles or not has_times(roles):
        raise UserError(f"{table.path}: no row has {WANTED}.")
    if (coding.day is None) == roles.keys().isdisjoint(RIVALS[0]):
        raise UserError(
            f"{table.path}: give the age in one way: by a column `day` or `date`, or by "
            "`schedule.day`."
        )
    # Datavyu sets columns of different lengths side by side, which leaves rows with no look.
    own_columns = [column for role, column in roles.items() if role in ("person", *RIVALS[1])]
    rows = {n: row for n, row in table.rows.items() if any(row[c] for c in own_columns)}
    for name, column in single(table, filters).items():
        present = dict.fromkeys(row[column] for row in table.rows.values())
        wanted = {value.casefold(): value for value in coding.only[name]}
        for value in wanted.keys() - map(str.casefold, present):
            advice = suggest(value, filter(None, present))
            raise UserError(f"{table.path}: no row has '{wanted[value]}' as {name}. {advice}")
        rows = {n: row for n, row in rows.items() if row[column].casefold() in wanted}
    if not rows:
        raise UserError(f"{table.path}: no row is left that has a person and a time.")
    table = replace(table, rows=rows)
    used = {*roles.values(), *(own[0] for own in filters.values())}
    for column in set(range(len(table.header))) - used:
        check_is_not_mixed(table, column, "infant" in roles)
    return table, roles


def check_is_not_mixed(table: Table, column: int, has_infants: bool) -> None:
    """A column that is not read may show that the rows are of several infants, or not all faces."""
    header = table.header[column]
    is_infant = not has_infants and INFANTS.fullmatch(words_of(header))
    if not is_infant and not KINDS.fullmatch(words_of(header)):
        return
    if len(values := dict.fromkeys(filter(None, table.cells(column)))) > 1:
        cohort = f"If they are infants, add `columns: {{infant: {header}}}`. " * bool(is_infant)
        raise UserError(
            f"{table.path}: the column '{header}' has several values: {listing(values)}. {cohort}"
            f"Under `schedule`, `only: {{{header}: [...]}}` says which rows count."
        )
