"""Find a scenario, and read it with the files that it extends and the command line's overrides."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from sim.errors import UserError, gathering, suggest
from sim.scenario.bundled import bundled
from sim.scenario.comparisons import review
from sim.scenario.expansion import Study, expand
from sim.scenario.merging import merge
from sim.scenario.reading import Document, Origin, read_file, read_value
from sim.settings.units import as_written, tidy


def find(name: str | Path, folder: Path, asked_by: Path | None = None) -> Path:
    path = folder / Path(name).expanduser()
    for file in (path, Path(f"{path}.yaml")):
        # A user's own headcam.yaml may extend the bundled headcam.
        if file.is_file() and not (file != path and asked_by and file.samefile(asked_by)):
            return file
    if shipped := bundled().get(str(name).removesuffix(".yaml")):
        return shipped
    raise UserError(f"'{name}' is no file and no bundled scenario. {suggest(path.stem, bundled())}")


def read_with_parents(path: Path, children: tuple[Path, ...] = ()) -> Document:
    document, parent = read_file(path), Document()
    if (extends := document.data.pop("extends", None)) is not None:
        try:
            file = find(str(as_written(extends)), path.parent, path)
            if any(file.samefile(child) for child in (*children, path)):
                loop = " extends ".join(step.name for step in (*children, path, file))
                raise UserError(f"this makes a loop: {loop}. Remove one `extends`")
        except UserError as error:
            raise UserError(document.problem(("extends",), str(error))) from None
        parent = read_with_parents(file, (*children, path))
    return merge(parent, document)


def read_override(override: str) -> Document:
    key, equals, text = override.partition("=")
    key, origin = tidy(key), Origin(f"--set {override}", None, Path.cwd())
    if not equals or not key or not text.strip():
        raise UserError(f"{origin}: write it as KEY=VALUE, as in --set brain.learning=naive.")
    if key == "extends":
        raise UserError(f"{origin}: only a file can extend another.")
    return Document({key: read_value(text, origin)}, {(): origin})


def load(source: str | Path, overrides: Iterable[str] = ()) -> Study:
    """Read a scenario file or a bundled name. `overrides` are KEY=VALUE, as for --set."""
    study = read_study(source, overrides)
    return replace(study, remarks=study.remarks + review(study))


def read_study(source: str | Path, overrides: Iterable[str] = ()) -> Study:
    """The study as it is written, whether or not its comparisons are worth running."""
    path = find(source, Path())
    whole = read_with_parents(path)
    whole.origins[()] = Origin(str(path), 1, path.parent)
    whole.data.setdefault("title", path.stem)
    whole.data.setdefault("probes", {"recognition": {"every": "2 weeks"}})
    if layers := list(map(read_override, overrides)):
        whole = merge(whole, *layers)
    steps: list[Callable[[], Any]] = [partial(expand, path.stem, whole), whole.check_duplicates]
    return gathering(steps)[0]
