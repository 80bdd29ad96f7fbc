"""Read a CSV file as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice, zip_longest
from pathlib import Path

from sim.errors import UserError
from sim.files import read_text

MOST_BYTES = 50_000_000
TITLE_ROWS = 20

Columns = tuple[str, ...]
Rows = Iterator[tuple[int, dict[str, str]]]


def table(path: Path, all_of: Columns, any_of: Columns) -> Rows:
    """The rows of a file with all of some columns and any of others, headed in any case."""

    def is_header(cells: list[str]) -> bool:
        return set(all_of) <= set(cells) and bool(set(any_of) & set(cells))

    wanted = f"the headers {any_of[0]} (or {' or '.join(any_of[1:])}), {' and '.join(all_of)}"
    return rows_under(path, is_header, wanted, str.lower, all_of + any_of)


def rows_under(
    path: Path,
    is_header: Callable[[list[str]], bool],
    wanted: str,
    spelt: Callable[[str], str],
    used: Columns = (),
) -> Rows:
    """Each row under the header, with its line. A title may stand above the header."""
    text = read_text(path, MOST_BYTES)
    headers = [
        (line, delimiter, names)
        for delimiter in ",;\t"
        for line, cells in islice(rows_of(path, text, delimiter), TITLE_ROWS)
        if is_header(names := list(map(spelt, cells)))
    ]
    if not headers:
        raise UserError(f"{path}: no row has {wanted}.")
    start, delimiter, header = max(headers, key=lambda found: sum(map(bool, found[2])))
    for column in used or filter(None, header):
        if [name.lower() for name in header].count(column.lower()) > 1:
            raise UserError(f"{path}, line {start}: two columns are headed '{column}'.")
    for line, cells in rows_of(path, text, delimiter):
        if line <= start or not any(cells) or list(map(spelt, cells)) == header:
            continue
        if any(cells[len(header) :]):
            raise UserError(
                f"{path}, line {line}: there are more cells than columns. "
                f"Put quotes around a cell that holds {delimiter!r}."
            )
        yield line, dict(zip_longest(header, cells[: len(header)], fillvalue=""))


def rows_of(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise UserError(f"{path}, line {reader.line_num}: {error}.") from None


def number(row: dict[str, str], column: str) -> float:
    text = row[column]
    if not re.fullmatch(r"\+?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?", text):
        raise ValueError(f"`{column}` must be a number of 0 or more, such as 12, and not {text!r}")
    return float(text.replace(",", "."))
