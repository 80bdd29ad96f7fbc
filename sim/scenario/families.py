"""Read a table of families: a row for each repeat, with its settings and its covariates."""

import re
from collections import Counter
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from sim.errors import UserError, listing
from sim.scenario.reading import Document, Origin, read_value
from sim.scenario.sampling import Draw
from sim.scenario.schema import Scenario
from sim.settings.tables.table import Table, is_missing, read_table, words_of
from sim.settings.units import as_text

BARE_SETTINGS = ("duration", "seed")
SUMMARIES = ("total", "totals", "grand total", "sum", "mean", "average", "median", "sd")
IDENTIFIER = re.compile(
    r"(.+ )?(id|code|name)|(family|infant|baby|child|subject|participant|dyad)( ?(id|no|number))?"
)
NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})?(\.\d+)?(?<=\d)([eE][-+]?\d{1,2})?")  # but not 007
WANTED = "a dotted key as a header, such as routines.home.hours"


def is_setting(header: str) -> bool:
    """A misspelt section counts too, so that it gets a message. `birth.weight` does not."""
    section, dot, _ = header.lower().partition(".")
    if not dot:
        return section in BARE_SETTINGS
    return bool(get_close_matches(section.strip(), Scenario.model_fields, cutoff=0.8))


def read_families(path: Path, name: str, scenario: dict[str, Any]) -> tuple[list[Draw], list[str]]:
    """Each row, and notes on the table. An empty cell leaves the scenario's own value."""
    table = read_table(path, lambda cells: any(map(is_setting, cells)), WANTED)
    headers = {column: header for column, header in enumerate(table.header) if header}
    keys = {column: as_spelt(own, scenario) for column, own in headers.items() if is_setting(own)}
    for key, count in Counter(keys.get(c, own.lower()) for c, own in headers.items()).items():
        if count > 1:
            raise UserError(f"{path}: two columns are headed '{key}'.")
    settings: dict[int, Document] = {}
    for line, row in table.rows.items():
        with table.at(line):
            origin = Origin(str(path), line, path.parent)
            cells = {key: table.plain(row, c) for c, key in keys.items() if not is_missing(row[c])}
            if not cells or row[0].lower().strip(":") in SUMMARIES:
                raise ValueError("this row sets nothing, or sums up the others. Remove it")
            values = {key: read_value(cell, origin) for key, cell in cells.items()}
            settings[line] = Document(values, {(): origin})
    labels: dict[str, dict[int, Any]] = {f"{name}.line": {line: line for line in table.rows}}
    notes: list[str] = []
    for column in (column for column in headers if column not in keys):
        labels[f"{name}.{headers[column].lower()}"] = covariate(table, column, notes)
    table.check()
    if dotted := [own for column, own in headers.items() if "." in own and column not in keys]:
        notes.append(f"{path}: these are no settings, and only go to runs.csv: {listing(dotted)}.")
    rows = [
        Draw(own, {key: v[line] for key, v in labels.items()}) for line, own in settings.items()
    ]
    return rows, notes


def covariate(table: Table, column: int, notes: list[str]) -> dict[int, float | str | None]:
    """A whole column as numbers or, if it names something or holds any other text, as text."""
    header, values = table.header[column], dict[int, Any].fromkeys(table.rows)
    cells = {line: row[column] for line, row in table.rows.items() if not is_missing(row[column])}
    numbers: dict[int, float] = {}
    for line in () if IDENTIFIER.fullmatch(words_of(header)) else cells:
        with table.at(line):
            if NUMBER.fullmatch(text := table.plain(table.rows[line], column)):
                numbers[line] = float(text)
    others, spelt = [line for line in cells if line not in numbers], dict[float, str]()
    why = f"{cells[others[0]]!r} on line {others[0]} is no number" if others else ""
    for line, value in numbers.items():
        # In the first column, 3.1 and 3.10 are more likely to be two families than one number.
        if spelt.setdefault(value, cells[line]) != cells[line] and not column:
            why = f"it has both {spelt[value]} and {cells[line]}"
    if why and 2 * len(numbers) >= len(cells):
        notes.append(f"{table.path}: '{header}' is text, and not in relations.csv, as {why}.")
    return values | ({line: as_text(cell) for line, cell in cells.items()} if why else numbers)


def as_spelt(dotted: str, holder: Any) -> str:
    """A header in the case in which the scenario has its names. Other steps are lower case."""
    steps = []
    for step in map(str.strip, dotted.split(".")):
        names = holder if isinstance(holder, dict) else {}
        if step not in names:
            step = next((n for n in names if n.casefold() == step.casefold()), step.lower())
        steps.append(step)
        holder = names.get(step)
    return ".".join(steps)
