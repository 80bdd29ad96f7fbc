"""Each run's own folder: its name, whether its files are whole, and what it no longer needs."""

import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from natsort import natsort_key as natural

from sim.files import checksum, discard
from sim.results.about import Damaged, model_of

RESULT, CHECKPOINT, NIGHT, PROGRESS = "result.json", "checkpoint.pt", "night.pt", "progress"
BRAIN, FACES = "brain.pt", "faces.npz"  # a user may delete such files, for room or for privacy
SHARED = ".shared"  # in the study's own folder, while its runs go on
REMAKE = "Run the study again to remake it, or delete it to read the rest."


def brain_file(day: int) -> str:
    return f"brain-{day:05}.pt"


def run_folder(root: Path, number: int, arm: str, repeat: int) -> Path:
    name = f"{number}-{re.sub(r'[^a-z0-9]+', '-', arm.lower())[:40]}".rstrip("-")
    return root / "runs" / name / f"repeat-{repeat}"


def place_of(folder: Path) -> tuple[int, int]:
    """A run's variant and repeat, as numbers."""
    return int(folder.parent.name.partition("-")[0]), int(folder.name.partition("-")[2])


def runs_with(name: str, root: Path) -> list[Path]:
    """The runs' folders that hold such a file, one whole repeat after another.

    A copy that a file manager has made, such as `repeat-0 (1)`, is none of them.
    """
    folders = [
        file.parent
        for file in root.glob(f"runs/*/*/{name}")
        if re.fullmatch(r"\d+[-a-z0-9]*/repeat-\d+", "/".join(file.parts[-3:-1]))
    ]
    return sorted(folders, key=lambda f: (natural(f.name), natural(f.parent.name)))


def read_result(folder: Path, about: dict[str, Any]) -> dict[str, Any]:
    """Raises Damaged unless it is whole, and of this study, this model and this very run."""
    file, root = folder / RESULT, folder.parents[2]
    try:
        result = json.loads(file.read_bytes())
        own = run_folder(root, place_of(folder)[0], result["arm"], result["repeat"])
        is_whole = {"swept", "machines"} <= result.keys() and result["tables"]["runs"][0]
    except ValueError, LookupError, TypeError, AttributeError:
        is_whole = False
    if not is_whole:
        raise Damaged(f"{file}: this file is damaged.", REMAKE)
    # Format 1 names neither the study nor the variant.
    is_ours = result.get("study", about["study"]) == about["study"]
    is_in_place = (
        own == folder and result.get("variant", place_of(folder)[0]) == place_of(folder)[0]
    )
    if not is_ours or not is_in_place or model_of(result) != about["model"]:
        raise Damaged(f"{file}: this is the result of another run, study or model.", REMAKE)
    return result


def read_results(root: Path, about: dict[str, Any]) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Each finished run's folder and result."""
    first: dict[str, Path] = {}
    for folder in runs_with(RESULT, root):
        result = read_result(folder, about)
        run = repr([result[key] for key in ("arm", "repeat", "swept")])
        if first.setdefault(run, folder) != folder:
            raise Damaged(f"{folder}: this is a copy of {first[run]}. Move one of them away.")
        yield folder, result


def check_files(folder: Path, checksums: dict[str, str]) -> None:
    """Raises Damaged if any is not as the run wrote it."""
    for name, expected in checksums.items():
        found = checksum(folder / name)
        if found != expected and (found or not name.startswith(("brain", FACES))):
            problem = f"{folder / name}: this file is missing, damaged or changed."
            raise Damaged(problem, "Run the study again to remake it.")


def clear_leftovers(folder: Path) -> None:
    """Of a finished run. A checkpoint, and any draft of one, may hold a user's photos."""
    discard(*(folder / name for name in (CHECKPOINT, NIGHT, PROGRESS)), *folder.glob(".*.draft"))


def clear_shared_work(root: Path) -> None:
    """In a study that no command is running. A brain's state there may hold a user's photos."""
    shutil.rmtree(root / SHARED, ignore_errors=True)
