"""A study's tables. Each run's result.json is the record, and the CSV files are made from those."""

import hashlib
import io
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from sim.files import checksum, patiently, replacing
from sim.results.about import Damaged, read_about, write_about
from sim.results.runs import RESULT, check_files, read_results, runs_with

COLUMNS = {
    "results": ["arm", "repeat", "day", "met", "probe", "condition", "person", "value", "n"],
    "encounters": [
        *("arm", "repeat", "day", "person", "place"),
        *("minutes", "face_minutes", "distance", "frames"),
    ],
    "people": ["arm", "repeat", "person", "first_met", "frames"],
    "ties": ["arm", "repeat", "person", "other", "strength"],
    "events": ["arm", "repeat", "day", "event", "person", "change"],
    "runs": ["arm", "repeat"],
    "looking": [
        *("arm", "repeat", "infant", "day", "probe", "phase", "trial"),
        *("stimulus", "role", "side", "seconds", "trial_seconds", "excluded"),
    ],
}
OPTIONAL = ("looking",)  # it has no file where it has no rows
# Read as text even if they look like numbers or like NA.
TEXT = (
    *("arm", "probe", "condition", "person", "place"),
    *("other", "event", "folder", "changed_on_resume", "stimulus"),
)

Tables = dict[str, pd.DataFrame]


class Gathered(NamedTuple):
    texts: dict[str, str]  # each table as CSV
    trials: dict[Path, dict[str, str]]  # each run's files of trials, with their checksums
    facts: dict[str, Any]  # for run.json


def gather(root: Path, about: dict[str, Any]) -> Gathered:
    parts: dict[str, list[pd.DataFrame]] = {name: [] for name in COLUMNS}
    machines: list[dict[str, str]] = []
    trials = {}
    for folder, result in read_results(root, about):
        machines += [machine for machine in result["machines"] if machine not in machines]
        result["tables"]["runs"][0]["folder"] = folder.relative_to(root).as_posix()
        for name, rows in result["tables"].items():
            parts[name] += [with_keys(rows, result)] if rows else []
        if "files" not in result:  # format 1 lists none
            found = sorted(folder.glob("trials-[0-9]*-[0-9][0-9][0-9].csv"))
            result["files"] = {file.name: checksum(file) for file in found}
        trials[folder] = {n: c for n, c in result["files"].items() if n.startswith("trials-")}
    facts = {"finished": len(parts["runs"]), "machines": machines}
    return Gathered(as_texts(parts, about), trials, facts)


def with_keys(rows: list[dict[str, Any]], run: dict[str, Any]) -> pd.DataFrame:
    keys = {"arm": run["arm"], "repeat": run["repeat"]}
    return pd.DataFrame([keys | row | run["swept"] for row in rows])


def as_texts(parts: dict[str, list[pd.DataFrame]], about: dict[str, Any]) -> dict[str, str]:
    empty = {name: pd.DataFrame(columns=[*own, *about["swept"]]) for name, own in COLUMNS.items()}
    return {n: as_csv(pd.concat(parts[n]) if parts.get(n) else empty[n]) for n in COLUMNS}


def parse(source: Path | str, about: dict[str, Any]) -> pd.DataFrame:
    """A table from its file, or from its text."""
    text = [*TEXT, *(key for key, values in about["swept"].items() if str in map(type, values))]
    text += about.get("sampled_as_text", [])
    table = pd.read_csv(
        source if isinstance(source, Path) else io.StringIO(source),
        dtype=dict.fromkeys(text, str),
        keep_default_na=False,
        na_values="",
    )
    return table.fillna(dict.fromkeys(text, ""))


def are_current(root: Path, about: dict[str, Any], names: Iterable[str]) -> bool:
    """Whether some CSV files are as they were written, and no run has finished since."""
    written = about.get("checksums", {})
    is_behind = len(runs_with(RESULT, root)) > about.get("finished", -1)
    return not is_behind and all(checksum(root / name) == written.get(name) for name in names)


def read_tables(root: Path, about: dict[str, Any]) -> tuple[Tables, dict[str, Any]]:
    """The tables of every finished run, and run.json as it would be with them."""
    absent = [name for name in OPTIONAL if f"{name}.csv" not in about.get("checksums", {})]
    files = {name: root / f"{name}.csv" for name in COLUMNS if name not in absent}
    empty = {
        name: parse(text, about) for name, text in as_texts({}, about).items() if name in absent
    }
    if are_current(root, about, (file.name for file in files.values())):
        return empty | {name: parse(file, about) for name, file in files.items()}, about
    has_tables = files["results"].exists() and "finished" in about
    try:
        texts, _, facts = gather(root, about)
        if not has_tables or facts["finished"] >= about["finished"]:
            return {name: parse(text, about) for name, text in texts.items()}, about | facts
    except Damaged:
        if not has_tables or "checksums" in about or not are_current(root, about, ()):
            raise
    return empty | without_results(files, about), about


def without_results(files: dict[str, Path], about: dict[str, Any]) -> Tables:
    """The CSV files alone, where runs have lost their results. Format 1 has no checksums."""

    def refuse(name: str) -> Damaged:
        return Damaged(
            f"{files[name]}: this is not as First Faces wrote it, and some of the results that it "
            "was made from are gone. Restore it from a copy, or run the study again."
        )

    tables, written = {}, about.get("checksums", {})
    for name, file in files.items():
        if not file.exists() or written.get(file.name, checksum(file)) != checksum(file):
            raise refuse(name)
        try:
            tables[name] = parse(file, about)
        except ValueError:
            raise refuse(name) from None
        if not {*COLUMNS[name], *about["swept"]} <= set(tables[name]):
            raise refuse(name)
    keys = ["arm", "repeat", *about["swept"]]
    for name in ("runs", "people", "results"):
        if len(tables[name][keys].drop_duplicates()) != about["finished"]:
            raise refuse(name)
    return tables


def write_tables(root: Path) -> list[str]:
    """Bring the CSV files up to date, in a folder that is locked. Returns notes for the user."""
    about = read_about(root)
    texts, trials, facts = gather(root, about)
    contents: dict[str, Callable[[], Iterable[bytes]]] = {
        f"{name}.csv": partial(map, str.encode, [text])
        for name, text in texts.items()
        if name not in OPTIONAL or text.count("\n") > 1
    }
    for folder, files in trials.items():
        check_files(folder, files)
    if parts := [folder / name for folder, files in trials.items() for name in files]:
        contents["trials.csv"] = partial(joined, parts)
    notes, checksums = [], {}
    for name, content in contents.items():
        new, file = hashlib.sha256(), root / name
        for part in content():
            new.update(part)
        checksums[name] = new.hexdigest()
        if (found := checksum(file)) == checksums[name]:
            continue
        # With no checksum to go by, it should have been the same if no run has finished since.
        unchanged = found if about.get("finished") != facts["finished"] else ""
        if found and found != about.get("checksums", {}).get(name, unchanged):
            notes.append(
                f"{file} had been changed, and is remade. Yours is {set_aside(file).name}."
            )
        with replacing(file) as draft:
            draft.writelines(content())
    write_about(root, about | facts | {"checksums": checksums})
    return notes


def joined(parts: list[Path]) -> Iterator[bytes]:
    """CSV files under one header, a file at a time, as trials can run to millions."""
    for number, part in enumerate(parts):
        yield part.read_bytes().partition(b"\n")[2] if number else part.read_bytes()


def set_aside(file: Path) -> Path:
    names = (file.with_stem(f"{file.stem}-changed-{number}") for number in count(1))
    free = next(name for name in names if not name.exists())
    patiently(partial(file.rename, free))
    return free


def as_csv(table: pd.DataFrame, digits: int = 10) -> str:
    return table.to_csv(index=False, float_format=f"%.{digits}g", lineterminator="\n")
