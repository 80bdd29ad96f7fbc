"""Read the cells of a text table or of a workbook, all as text."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from datetime import datetime, time, timedelta
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

lazy import openpyxl

from sim.errors import UserError
from sim.files import read_bytes, read_text

MOST_BYTES = 50_000_000
MOST_UNPACKED = 200_000_000  # of a workbook
WORKBOOKS = (".xlsx", ".xlsm")
OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers", ".sav")
NUMBER = re.compile(r"[\s\"]*\d")

Lines = Iterator[tuple[int, list[str]]]  # each row, with the line on which it starts


class Sheet(NamedTuple):
    """One way to find rows in a file: a sheet of a workbook, or a delimiter of a text."""

    name: str
    delimiter: str
    rows: Callable[[], Lines]


class UnclearQuote(UserError):
    """A quoted cell takes in lines that look like rows."""


def sheets_of(path: Path) -> list[Sheet]:
    if path.suffix.lower() in OTHER_WORKBOOKS:
        raise UserError(f"{path}: save this as .xlsx or as CSV.")
    if path.suffix.lower() in WORKBOOKS:
        return workbook_sheets(path)
    lines = io.StringIO(read_text(path, MOST_BYTES)).readlines()
    return [Sheet("", mark, partial(text_rows, path, lines, mark)) for mark in ",;\t|"]


def text_rows(path: Path, lines: list[str], delimiter: str) -> Lines:
    read, start = partial(csv.reader, delimiter=delimiter, skipinitialspace=True), 0
    while start < len(lines):
        reader = read(map(lines.__getitem__, range(start, len(lines))), strict=True)
        try:
            cells, taken = next(reader), reader.line_num
        except csv.Error:  # a quote that nothing closes holds for its own line at most
            try:
                cells, taken = next(read([lines[start].rstrip("\n")])), 1
            except csv.Error as error:
                raise UserError(f"{path}, line {start + 1}: {error}.") from None
        if taken > 1 and holds_rows(cells, lines[start : start + taken], delimiter):
            raise UnclearQuote(
                f"{path}, line {start + 1}: a quote opens here and closes on line {start + taken}, "
                "and the lines between look like rows. Remove the quotes or the line breaks."
            )
        yield start + 1, [cell.strip() for cell in cells]
        start += taken


def holds_rows(cells: list[str], lines: list[str], delimiter: str) -> bool:
    """Whether two of one row's lines have its columns, and a number where it has one."""

    def is_a_row(own: list[str]) -> bool:
        has_columns = len(own) > max(plain, default=len(own))
        return has_columns and (not numbers or any(NUMBER.match(own[n]) for n in numbers))

    plain = [column for column, cell in enumerate(cells) if cell and "\n" not in cell]
    numbers = [column for column in plain if NUMBER.match(cells[column])]
    return sum(is_a_row(line.split(delimiter)) for line in lines) > 1


def workbook_sheets(path: Path) -> list[Sheet]:
    file = io.BytesIO(read_bytes(path, MOST_BYTES))
    try:
        if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MOST_UNPACKED:
            raise UserError(f"{path}: unpacked, this is over {MOST_UNPACKED / 1e6:g} MB.")
        sheets = []
        with warnings.catch_warnings(action="ignore"):  # about styles and the like
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some programs record them wrongly
                rows = [(n, [*map(as_shown, row)]) for n, row in enumerate(sheet.rows, 1) if row]
                sheets.append(Sheet(sheet.title, "", rows.__iter__))
        return sheets
    except UserError:
        raise
    except Exception:  # each way in which a workbook can be wrong has a kind of its own
        raise UserError(
            f"{path}: this cannot be read as a workbook. It may be damaged or have a password."
        ) from None


def as_shown(cell: Any) -> str:
    """A workbook's cell as it would be typed. Its format keeps the zeros of 007 and of 3.10."""
    value, form = cell.value, (cell.number_format or "").lower()
    if isinstance(value, time):
        value = datetime.combine(datetime.min, value) - datetime.min
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds(), 3), 60)
        # Excel takes a typed 12:30 for hours and minutes, which may not be what was meant.
        is_short = "s" not in form or (form == "[h]:mm:ss" and minutes >= 24 * 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}" + f":{seconds:06.3f}" * (not is_short)
    if type(value) in (int, float) and re.fullmatch(r"0+(\.0+)?", form):
        padded = f"{value:0{len(form)}.{len(form.partition('.')[2])}f}"
        if float(padded) == value:
            return padded
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value).strip()
