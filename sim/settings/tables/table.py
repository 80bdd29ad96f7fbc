"""Find a table's header, and the rows under it."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path

from sim.errors import UserError, listing
from sim.settings.tables.cells import Sheet, UnclearQuote, sheets_of
from sim.settings.tables.numbers import PLAIN, decimal_marks, with_point
from sim.settings.units import tidy

TITLE_ROWS = 30
MOST_PROBLEMS = 10
MISSING = ("", "na", "n/a", "#n/a", "nan", "unknown", "-", "--", ".", "?")

Row = list[str]


@dataclass
class Table:
    """Columns are counted from 0, and every row has a cell in each."""

    path: Path
    header: list[str]
    rows: dict[int, Row]  # by line
    delimiter: str
    marks: dict[int, set[str]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows.values()]

    @cached_property
    def may_have_decimal_commas(self) -> bool:
        columns = map(self.cells, range(len(self.header)))
        return self.delimiter == ";" or any("," in decimal_marks(own) for own in columns)

    def plain(self, row: Row, column: int) -> str:
        """A cell, with any number that it starts with written as 1074.5."""
        if PLAIN.fullmatch(cell := row[column]):
            return cell
        if column not in self.marks:
            self.marks[column] = decimal_marks(self.cells(column))
        marks = self.marks[column]
        return with_point(cell, marks if marks or self.may_have_decimal_commas else {""})

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        """Note a ValueError as a problem on this line, to be raised by `check` with the others."""
        try:
            yield
        except ValueError as error:
            self.problems.append(f"{self.path}, line {line}: {error}.")
            if len(self.problems) >= MOST_PROBLEMS:
                self.check()

    def check(self) -> None:
        if self.problems:
            raise UserError("\n".join(self.problems))


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def words_of(header: str) -> str:
    """What two spellings of a header share: `Face_ID` and `face id` are one."""
    return " ".join(re.findall(r"[^\W_]+", tidy(header).casefold()))


def read_table(
    path: Path, starts: Callable[[Row], bool], wanted: str, has_header: bool = True
) -> Table:
    """`starts` knows the header or, without one, the first row. A title may stand above that."""
    found: list[tuple[Sheet, int, Row]] = []
    for sheet in sheets_of(path):
        with suppress(UnclearQuote):  # it is raised below, if this is the right delimiter
            tops = islice(sheet.rows(), TITLE_ROWS)
            found.extend((sheet, line, cells) for line, cells in tops if starts(cells))
    if not found:
        raise UserError(f"{path}: no row has {wanted}.")
    if len(names := dict.fromkeys(sheet.name for sheet, *_ in found)) > 1:
        raise UserError(
            f"{path}: the sheets {listing(names)} each hold such a table. Join them, or keep one."
        )
    first = min(line for _, line, _ in found)
    candidates = (top for top in found if has_header or top[1] == first)
    sheet, start, header = max(candidates, key=lambda top: sum(map(bool, top[2])))
    rows = {line: cells for line, cells in sheet.rows() if line >= start and any(cells)}
    if not has_header:
        header = [""] * max(map(len, rows.values()))
    spelt = [cell.casefold() for cell in header]
    for line, cells in list(rows.items()):
        if any(cells[len(header) :]):
            advice = f"Put quotes around a cell that holds {sheet.delimiter!r}."
            raise UserError(
                f"{path}, line {line}: there are more cells than columns. "
                + (advice if sheet.delimiter else "Give each column a header.")
            )
        cells = rows[line] = (cells + [""] * len(header))[: len(header)]
        if cells[0].casefold() == spelt[0] and [cell.casefold() for cell in cells] == spelt:
            del rows[line]
    if not rows:
        raise UserError(f"{path}: there are no rows under the header.")
    return Table(path, [*map(tidy, header)], rows, sheet.delimiter)


def columns_headed(header: Row, spellings: Mapping[str, tuple[str, ...]]) -> dict[str, list[int]]:
    """For each name, the columns with that header or, if there is none, with another spelling."""
    words, found = list(map(words_of, header)), {}
    for name, others in spellings.items():
        own = [column for column, word in enumerate(words) if word == name]
        if own := own or [column for column, word in enumerate(words) if word in others]:
            found[name] = own
    return found


def single(table: Table, columns: dict[str, list[int]]) -> dict[str, int]:
    for name, own in columns.items():
        if own[1:]:
            headers = " and ".join(repr(table.header[column]) for column in own)
            raise UserError(f"{table.path}: two columns could be `{name}`: {headers}. Rename one.")
    return {name: own[0] for name, own in columns.items()}
