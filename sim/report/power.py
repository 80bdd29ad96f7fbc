"""Write a study's power against the number of infants, from its saved results."""

import matplotlib as mpl
import pandas as pd

from sim.errors import UserError
from sim.files import write_text
from sim.report.figures.looking import power_curves
from sim.report.figures.saving import save_figures
from sim.report.figures.style import SETTINGS
from sim.report.statistics.power import curves
from sim.report.text.looking import power_text
from sim.results.stored import StoredResults
from sim.results.tables import as_csv


def power_table(results: StoredResults, alpha: float) -> pd.DataFrame:
    if not 0 < alpha < 1:
        raise UserError(f"alpha must lie between 0 and 1, as 0.05 does, and is {alpha:g}.")
    if not results.probes_of("looking"):
        raise UserError(
            f"{results.folder}: this study has no `looking` probe. Other probes have none of the "
            "noise of a real visit, so they would promise too much. docs/looking.md has an example."
        )
    if not len(table := curves(results, alpha)):
        raise UserError(
            f"{results.folder}: power needs a group with two finished infants who were not "
            "always excluded. Run the study with --repeats 24."
        )
    return table


def write_power(results: StoredResults, alpha: float) -> str:
    """Returns what to print."""
    table = power_table(results, alpha)
    write_text(file := results.folder / "power.csv", as_csv(table, 6))
    with mpl.rc_context(SETTINGS):
        ((figure, *_),) = save_figures([power_curves(results, table)], results.folder / "figures")
    return f"{power_text(results, table)}\nThe curves are in {file} and {figure}."
