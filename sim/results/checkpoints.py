"""Read checkpoints, and from them what a study's unfinished runs had reached."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

lazy import torch

from sim.errors import UserError
from sim.files import is_whole_archive
from sim.results.about import Damaged, model_of
from sim.results.runs import CHECKPOINT, RESULT, place_of, runs_with
from sim.results.tables import COLUMNS, Tables, as_texts, parse, with_keys
from sim.scenario.reading import read_file


def read_checkpoint(file: Path, study: str) -> dict[str, Any]:
    """Raises Damaged unless it is whole, and was saved by this run of this study."""
    try:
        saved = dict(torch.load(file, "cpu", weights_only=True)) if is_whole_archive(file) else {}
    except PermissionError, FileNotFoundError, MemoryError:
        raise
    except Exception:  # torch raises a different kind for each way in which a file can be wrong
        saved = {}
    if "machines" not in saved or not {"life", "night"} & saved.keys():
        raise Damaged(f"{file}: this checkpoint is damaged.")
    expected = dict(zip(("variant", "repeat"), place_of(file.parent), strict=True), study=study)
    if any(saved.get(key, value) != value for key, value in expected.items()):  # format 1 has none
        raise Damaged(f"{file}: this is the checkpoint of another run.")
    return saved


def unfinished_runs(root: Path) -> list[Path]:
    """The folders of those that have a checkpoint."""
    return [folder for folder in runs_with(CHECKPOINT, root) if not (folder / RESULT).exists()]


def reached(root: Path, about: dict[str, Any]) -> Tables:
    """Their `results` up to each one's last checkpoint, and `runs`, with the `days` lived."""
    parts: dict[str, list] = {"results": [], "runs": []}
    for folder, saved in checkpoints(root, about):
        life = saved["life"]
        rows = [dict(zip(COLUMNS["results"][2:], row, strict=True)) for row in life["rows"]]
        run = {
            "days": life.get("world", life)["day"],
            "folder": folder.relative_to(root).as_posix(),
        }
        run["precision"] = saved["machines"][-1]["precision"]
        for name, own in (("results", rows), ("runs", [run])):
            parts[name] += [with_keys(own, saved)] if own else []
    return {name: parse(text, about) for name, text in as_texts(parts, about).items()}


def checkpoints(root: Path, about: dict[str, Any]) -> Iterator[tuple[Path, dict[str, Any]]]:
    for folder in unfinished_runs(root):
        try:
            saved = read_checkpoint(folder / CHECKPOINT, about["study"])
        except FileNotFoundError:  # it has just finished
            continue
        if model_of(saved) != about["model"]:
            raise Damaged(f"{folder / CHECKPOINT}: this is from another version of the model.")
        yield folder, saved if "arm" in saved else saved | run_in_format_1(folder, about)


def run_in_format_1(folder: Path, about: dict[str, Any]) -> dict[str, Any]:
    """Its checkpoints do not say whose they are, so that is worked out from the folder's number."""
    points = [dict(zip(about["swept"], p, strict=True)) for p in product(*about["swept"].values())]
    (number, repeat), file = place_of(folder), folder.parents[2] / "scenario.yaml"
    # Without arms, a run is named after its way of learning.
    arms = list(read_file(file).data.get("arms") or [folder.parent.name.partition("-")[2]])
    arm, point = divmod(number, len(points))
    if arm >= len(arms):
        raise UserError(f"{folder}: {file.name} has no such run. Move the folder away.")
    return {"arm": arms[arm], "repeat": repeat, "swept": points[point]}
