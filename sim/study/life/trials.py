"""Single trials. They can run to millions, so they go straight to files and never pile up."""

import numpy as np
import pandas as pd

from models.fingerprints import digest
from sim.files import checksum, write_text
from sim.probes.lab.rows import Row
from sim.results.tables import as_csv
from sim.study.run import Run

COLUMNS = [
    "arm",
    "repeat",
    "day",
    "probe",
    "condition",
    "trial",
    "shown",
    "other",
    "score",
    "value",
]


def write_trials(run: Run, files: dict[str, str], day: int, probe: str, rows: list[Row]) -> None:
    """One test's trials, whose file and checksum join `files`. A resumed run writes them again."""
    tables = []
    for row in rows:
        if trials := row.trials() if callable(row.trials) else row.trials:
            trials = {"shown": row.person} | trials
            arrays = map(np.ravel, np.broadcast_arrays(*trials.values()))
            table = pd.DataFrame(dict(zip(trials, arrays, strict=True))).astype({"value": float})
            tables.append(table.assign(condition=row.condition, trial=table.index))
    if tables:
        where = {"arm": run.variant.arm, "repeat": run.repeat, "day": day, "probe": probe}
        table = pd.concat(tables).assign(**where).reindex(columns=COLUMNS)
        text = as_csv(table.assign(**run.variant.swept), 6)
        file = run.folder / f"trials-{day:05}-{digest(probe)[:8]}.csv"
        write_text(file, text)
        files[file.name] = checksum(file)
