"""run.json, which says what study a folder holds."""

import json
from pathlib import Path
from typing import Any

from sim.errors import UserError
from sim.files import write_text
from sim.results import FORMAT
from sim.version import MODEL_VERSION

NEEDED = {"study", "title", "repeats", "runs", "swept", "sampled", "probes"}
NEEDED |= {"inputs", "question", "fixed", "figure", "remarks"}


class Damaged(UserError):
    """One of a study's files is cut short, was changed, or belongs somewhere else."""

    def __init__(self, problem: str, advice: str = "") -> None:
        super().__init__(f"{problem} {advice}".strip())
        self.problem = problem


def read_about(folder: Path) -> dict[str, Any]:
    file = folder / "run.json"
    if not file.is_file():
        raise Damaged(f"{folder}: this is not a study's folder; it has no run.json.")
    try:
        about = json.loads(file.read_bytes())
        is_newer, is_whole = about["format"] > FORMAT, about.keys() >= NEEDED
        is_whole = is_whole and (
            about["format"] == 1 or about.keys() >= {"model", "settings", "code", "design"}
        )
    except ValueError, KeyError, TypeError:
        is_newer = is_whole = False
    if is_newer:
        raise UserError(f"{folder}: a newer First Faces wrote this study. Upgrade to open it.")
    if not is_whole:
        raise Damaged(
            f"{file}: this is damaged, or is not a study's.",
            "Restore it from a copy, or run the study into this folder again.",
        )
    # Format 1 has a flag for each design but that of routines.
    flagged = (name for name in ("diet", "protocol", "recorded") if about.get(name))
    return {"model": model_of(about), "design": next(flagged, "routines")} | about


def model_of(saved: dict[str, Any]) -> int:
    """The model's version in run.json, a result or a checkpoint. Format 1 had only the first."""
    return saved.get("model", 1)


def write_about(folder: Path, about: dict[str, Any]) -> None:
    write_text(folder / "run.json", json.dumps(about, indent=2, ensure_ascii=False) + "\n")


def model_notes(about: dict[str, Any]) -> list[str]:
    if about["model"] == MODEL_VERSION:
        return []
    return [
        f"These results are from version {about['model']} of the model, and this is version "
        f"{MODEL_VERSION}. CHANGELOG.md says which results differ."
    ]
