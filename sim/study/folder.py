"""A study's folder: whose it is, where each run keeps its files, and the gathered tables."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import product
from operator import ne
from pathlib import Path
from typing import Any

import yaml
from yamlcore import CoreDumper

from models.fingerprints import digest
from sim.errors import UserError
from sim.files import locked, write_text
from sim.report.results import read_about
from sim.scenario.expansion import Study
from sim.scenario.schema import Reference
from sim.study import FORMAT
from sim.study.gathering import finished_runs, gather
from sim.study.identity import identity
from sim.study.inputs import Inputs
from sim.study.pools import pools_of
from sim.study.run import Run
from sim.study.trials import gather_trials


class StudyFolder:
    def __init__(self, study: Study, files: Inputs, path: Path | None) -> None:
        inputs = list(map(files.fingerprint, study.variants))
        self.study, self.identity = study, identity(study, inputs)
        drawn = cache(lambda repeat: list(map(files.fingerprint, study.variants_in(repeat))))
        self.inputs = drawn if study.sample.sources else lambda repeat: inputs
        self.drawn_inputs = [digest(self.inputs(r)) for r in range(study.base.repeats)]
        self.path = path or Path("results") / f"{study.name}-{self.identity[:8]}"
        self.repeats, self.all_inputs = study.base.repeats, digest(sorted(set(inputs)))
        self.root, self.pools = self.path.resolve(), pools_of(study)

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
            self.describe(**self.overview(), remarks=remarks)
            if self.study.sample.sources:
                self.drawn_inputs += about.get("drawn_inputs", [])[len(self.drawn_inputs) :]
                self.describe(drawn_inputs=self.drawn_inputs)
            settings = json.dumps(self.study.resolved() | {"repeats": self.repeats}, default=str)
            text = yaml.dump(
                json.loads(settings),
                Dumper=CoreDumper,
                sort_keys=False,
                allow_unicode=True,
                default_flow_style=None,
            )
            write_text(self.path / "scenario.yaml", text)
            yield

    def check_owner(self) -> dict[str, Any]:
        advice = "Choose another folder with --out, or leave --out off."
        if not (self.path / "run.json").exists():
            if self.path.is_dir() and any(file.name[0] != "." for file in self.path.iterdir()):
                raise UserError(f"{self.path}: this folder has other files in it. {advice}")
            return {}
        about = read_about(self.path)
        changed = any(map(ne, about.get("drawn_inputs", []), self.drawn_inputs))
        if about["study"] != self.identity or changed:
            is_same = about["study"] == self.identity
            what = "input files" if about["inputs"] != self.all_inputs or is_same else "settings"
            raise UserError(f"{self.path}: this folder holds a study with other {what}. {advice}")
        return about

    def overview(self) -> dict[str, Any]:
        """What a report needs to know, so that it never has to load the scenario."""
        study = self.study
        probes = {n: p for v in study.variants_in(0) for n, p in v.scenario.probes.items()}
        return {
            "format": FORMAT,
            "study": self.identity,
            "inputs": self.all_inputs,
            "title": study.base.title,
            "question": study.base.question,
            "repeats": self.repeats,
            "runs": len(self.runs_so_far()),
            "protocol": all(variant.scenario.protocol for variant in study.variants),
            "diet": all(variant.scenario.is_diet for variant in study.variants),
            "recorded": all(variant.scenario.schedule for variant in study.variants),
            "fixed": study.base.fixed,
            "figure": study.base.figure and study.base.figure.model_dump(),
            "swept": {k: [*dict.fromkeys(v.swept[k] for v in study.variants)] for k in study.sweep},
            "sampled": [*study.sample.keys, *study.sample.labels],
            "probes": {
                name: {"type": probe.type, "label": probe.label, "is_share": probe.is_share}
                for name, probe in probes.items()
            },
        }

    def describe(self, **facts: Any) -> None:
        file = self.path / "run.json"
        about = read_about(self.path) if file.exists() else {}
        write_text(file, json.dumps(about | facts, indent=2, ensure_ascii=False) + "\n")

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
        name = f"{number}-{re.sub(r'[^a-z0-9]+', '-', variant.arm.lower())[:40]}".rstrip("-")
        folder = self.root / "runs" / name / f"repeat-{repeat}"
        pool = pool and pool._replace(folder=self.root / "pools" / f"{pool.folder}-{repeat}")
        reference = variant.scenario.reference
        weights = self.weights_of(reference) if reference else None
        return Run(variant, repeat, self.inputs(repeat)[number], folder, pool, weights)

    def weights_of(self, reference: Reference) -> Path:
        """The user's own, or the study's copy of a trained one, numbered as they are named."""
        named = dict.fromkeys(repr(v.scenario.reference) for v in self.study.variants)
        return reference.weights or self.root / f"reference-{[*named].index(repr(reference))}.pt"

    def gather(self) -> None:
        """Write the tables from every finished run."""
        tables, machines, finished = gather(self.path, list(self.study.sweep))
        for name, text in tables.items():
            write_text(self.path / f"{name}.csv", text)
        gather_trials(finished_runs(self.path), self.path / "trials.csv")
        threads = sorted({variant.scenario.threads for variant in self.study.variants})
        self.describe(finished=finished, machines=machines, threads=threads)
