"""A study's folder: whose it is, where each run keeps its files, and the gathered tables."""

import glob
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import product
from operator import ne
from pathlib import Path
from typing import Any

from models.fingerprints import digest
from sim.errors import UserError
from sim.files import locked, patiently, write_text
from sim.results import FORMAT
from sim.results.about import Damaged, read_about, write_about
from sim.results.runs import (
    RESULT,
    check_files,
    clear_leftovers,
    place_of,
    read_result,
    run_folder,
    runs_with,
)
from sim.scenario.expansion import Study
from sim.scenario.loading import read_study
from sim.scenario.schema import Reference
from sim.scenario.writing import as_yaml
from sim.study.identity import identity, meaning_in_format_1, own_code, settings_of
from sim.study.inputs import Inputs
from sim.study.pools import pools_of
from sim.study.reference import reference_of
from sim.study.run import Run
from sim.version import MODEL_VERSION, __version__

ELSEWHERE = "Choose another folder with --out, or leave --out off."


class StudyFolder:
    def __init__(self, study: Study, files: Inputs, path: Path | None) -> None:
        inputs = list(map(files.fingerprint, study.variants))
        self.study, self.identity = study, identity(study, inputs)
        drawn = cache(lambda repeat: list(map(files.fingerprint, study.variants_in(repeat))))
        self.inputs = drawn if study.sample.sources else lambda repeat: inputs
        self.drawn_inputs = [digest(self.inputs(r)) for r in range(study.base.repeats)]
        self.suffix = suffix_of(self.identity)
        self.path = path or Path("results") / f"{study.name}-{self.suffix}"
        self.repeats, self.all_inputs = study.base.repeats, digest(sorted(set(inputs)))
        self.root, self.pools = self.path.resolve(), pools_of(study)
        self.settings = settings_of(study)

    @contextmanager
    def claimed(self, remarks: list[str]) -> Iterator[None]:
        """Hold the folder for this study, unless it holds anything else."""
        self.check_owner()
        try:
            self.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UserError(f"{self.path}: {error.strerror}. Choose another with --out.") from None
        with locked(self.path):
            about = self.check_owner()
            self.repeats = max(self.repeats, about.get("repeats", 0))
            about |= self.overview() | {"remarks": remarks}
            if self.study.sample.sources:
                self.drawn_inputs += about.get("drawn_inputs", [])[len(self.drawn_inputs) :]
                about["drawn_inputs"] = self.drawn_inputs
            write_about(self.path, about)
            write_text(self.path / "scenario.yaml", as_yaml(self.study, self.repeats))
            yield

    def check_owner(self) -> dict[str, Any]:
        """The folder's run.json. Raises UserError unless this study can go on here."""
        if not self.path.is_dir() or all(file.name[0] == "." for file in self.path.iterdir()):
            return {}
        try:
            about = read_about(self.path)
        except Damaged:
            if repeats := self.repeats_without_run_json():
                return {"repeats": repeats}
            if (self.path / "run.json").exists():
                problem = "this is damaged, and no result here is of this study"
                raise UserError(f"{self.path / 'run.json'}: {problem}. {ELSEWHERE}") from None
            raise UserError(
                f"{self.path}: this folder has other files in it. {ELSEWHERE}"
            ) from None
        if about["model"] != MODEL_VERSION:
            raise UserError(other_model(self.path, about))
        if what := self.difference(self.path, about):
            raise UserError(
                f"{self.path}: this folder holds a study with other {what}. {ELSEWHERE}"
            )
        return about

    def repeats_without_run_json(self) -> int:
        """The repeats begun here, if its name or a result shows the folder to be this study's."""
        is_ours = self.path.name.endswith(self.suffix)
        folders = runs_with(RESULT, self.root)
        for folder in folders:
            with suppress(Damaged):
                is_ours = is_ours or bool(read_result(folder, self.stamp))
        return is_ours * max([1, *(1 + place_of(folder)[1] for folder in folders)])

    def difference(self, folder: Path, about: dict[str, Any]) -> str:
        """In what a folder's study differs from this one, if in anything."""
        if about["format"] == 1:  # its fingerprint took in every default, and could not be split
            has_same_settings = stored_settings(folder) == settings_of(
                self.study, meaning_in_format_1
            )
            has_same_code = not own_code(self.study)
        else:
            has_same_settings = about["settings"] == self.settings
            has_same_code = about["code"] == own_code(self.study)
        drawn = map(ne, about.get("drawn_inputs", []), self.drawn_inputs, strict=False)
        if not has_same_settings:
            return "settings"
        if not has_same_code:
            return "plug-in code"
        is_same = about["format"] == 1 or about["study"] == self.identity
        return (
            ""
            if is_same and about["inputs"] == self.all_inputs and not any(drawn)
            else "input files"
        )

    def is_finished_by_another_model(self) -> bool:
        """Whether it holds all of this study already, so that no runs would have to be mixed."""
        if not (self.path / "run.json").exists():
            return False
        with suppress(Damaged):
            about = read_about(self.path)
            is_finished = (
                about.get("finished") == about["runs"] and about["repeats"] >= self.repeats
            )
            return (
                about["model"] != MODEL_VERSION
                and is_finished
                and not self.difference(self.path, about)
            )
        return False

    def earlier_studies(self) -> Iterator[str]:
        """Notes, for a default folder that is new, on this study's folders under other models."""
        for file in self.path.parent.glob(f"{glob.escape(self.study.name)}-*/run.json"):
            with suppress(UserError):
                about = read_about(file.parent)
                if about["model"] != MODEL_VERSION and not self.difference(file.parent, about):
                    yield (
                        f"{file.parent} holds this study from version {about['model']} of the "
                        f"model. It stays as it is, and version {MODEL_VERSION} starts anew."
                    )

    def mend(self) -> list[str]:
        """Make each run with a damaged file an unfinished one again. Returns notes on those."""
        notes, planned = [], {run.folder for run in self.runs_so_far()}
        for folder in runs_with(RESULT, self.root):
            if folder not in planned:
                raise Damaged(f"{folder}: this is not one of the study's runs. Move it away.")
            try:
                check_files(folder, read_result(folder, self.stamp)["files"])
                clear_leftovers(folder)
            except Damaged as error:
                notes.append(f"{error.problem} Its run starts again.")
                patiently((folder / RESULT).unlink)
        return notes

    @property
    def stamp(self) -> dict[str, Any]:
        return {"format": FORMAT, "model": MODEL_VERSION, "study": self.identity}

    def overview(self) -> dict[str, Any]:
        """What a report needs to know, so that it never has to load the scenario."""
        study = self.study
        probes = {n: p for v in study.variants_in(0) for n, p in v.scenario.probes.items()}
        return self.stamp | {
            "firstfaces": __version__,
            "settings": self.settings,
            "code": own_code(study),
            "inputs": self.all_inputs,
            "title": study.base.title,
            "question": study.base.question,
            "repeats": self.repeats,
            "runs": len(self.runs_so_far()),
            "design": design_of(study),
            "fixed": study.base.fixed,
            "threads": sorted({variant.scenario.threads for variant in study.variants}),
            "figure": study.base.figure and study.base.figure.model_dump(),
            "swept": {k: [*dict.fromkeys(v.swept[k] for v in study.variants)] for k in study.sweep},
            "sampled": [*study.sample.keys, *study.sample.labels],
            "sampled_as_text": study.sample.text_columns,
            "probes": {
                name: {"type": probe.type, "label": probe.label, "is_share": probe.is_share}
                for name, probe in probes.items()
            },
        }

    def describe(self, **facts: Any) -> None:
        write_about(self.path, read_about(self.path) | facts)

    def runs(self, repeats: int) -> list[Run]:
        """One whole repeat after another, so that a study cut short still has its pairs."""
        return [self.run(repeat, number) for repeat, number in self.study.runs(repeats)]

    def runs_so_far(self) -> list[Run]:
        """Those that this command or an earlier one asked for, or that an earlier one finished."""
        planned = set(self.study.runs(self.repeats))
        places = product(range(self.repeats), range(len(self.study.variants)))
        runs = {place: self.run(*place) for place in places}
        return [run for place, run in runs.items() if place in planned or run.result.exists()]

    def run(self, repeat: int, number: int) -> Run:
        variant, pool = self.study.variants_in(repeat)[number], self.pools[number]
        folder = run_folder(self.root, number, variant.arm, repeat)
        pool = pool and pool._replace(folder=self.root / "pools" / f"{pool.folder}-{repeat}")
        reference = reference_of(variant.scenario)
        weights = self.weights_of(reference) if reference else None
        return Run(
            variant, repeat, self.inputs(repeat)[number], folder, self.identity, pool, weights
        )

    def weights_of(self, reference: Reference) -> Path:
        """The user's own, or the study's copy of a trained one, numbered as they are named."""
        named = dict.fromkeys(repr(reference_of(v.scenario)) for v in self.study.variants)
        return reference.weights or self.root / f"reference-{[*named].index(repr(reference))}.pt"


def design_of(study: Study) -> str:
    """That which all its variants have. A study that mixes them is reported by age or by step."""
    names = {variant.scenario.design.name for variant in study.variants}
    return (
        names.pop()
        if len(names) == 1
        else "protocol"
        if names == {"diet", "protocol"}
        else "routines"
    )


def suffix_of(study: str) -> str:
    """What ends the name of a study's default folder. Each version of the model has its own."""
    return digest([study, MODEL_VERSION])[:8]


def stored_settings(folder: Path) -> str:
    """Empty where its scenario.yaml cannot be read, as when the files that it names have moved."""
    try:
        return settings_of(read_study(folder / "scenario.yaml"), meaning_in_format_1)
    except UserError:
        return ""


def other_model(folder: Path, about: dict[str, Any]) -> str:
    release = about.get("firstfaces", "0.1.0")  # format 1 does not say
    return (
        f"{folder}: this folder holds runs of version {about['model']} of the model. This is "
        f"version {MODEL_VERSION}, which gives other numbers, so the two are never mixed.\n"
        "To read what is there, use the `plot` command or sim.open_study.\n"
        "To run the study with this version, name a new folder with --out, or leave --out off.\n"
        f"To go on with it as it was begun, install First Faces {release}."
    )
