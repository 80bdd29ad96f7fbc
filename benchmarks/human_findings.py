"""Our side of each human finding in docs/development.md, from finished studies.

python benchmarks/human_findings.py FOLDER ...

Each folder is a study of lab, cataract or other_race, whole or with fewer arms. Where the home
group is swept, a repeat's value is the mean of its directions. Each swept effort is shown apart.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

import sim
from sim.report.results import Results
from sim.report.text.summary import estimate

Finding = tuple[str, pd.Series]
EFFORT = "sleep.effort"
DAYS = {1: 30, 3: 91, 4: 122, 6: 182, 9: 274, 12: 365}


def by_repeat(
    results: Results, arm: str, probe: str, months: int = 12, kind: str = ""
) -> pd.Series:
    rows = results.measure(probe, kind)
    rows = rows[(rows["arm"] == arm) & (rows["day"] == DAYS[months])]
    return rows.groupby("repeat")["value"].mean()


def lab(results: Results) -> Iterator[Finding]:
    of = partial(by_repeat, results, "replay")
    for name, photo in (("across poses", ""), ("in one photo", " photo")):
        upright, inverted = of(f"upright{photo}", 4), of(f"inverted{photo}", 4)
        yield f"novelty at 4 months {name}, upright", upright
        yield "  inverted", inverted
        yield "  difference", upright - inverted
    for kind in ("", "familiar", "unfamiliar_mixed", "familiar_mixed"):
        yield f"piles {kind}", of("sorting", kind=kind)


def cataract(results: Results) -> Iterator[Finding]:
    of = partial(by_repeat, results)
    for arm in ("sudden", "gradual"):
        losses = [
            of("typical", "spacing", 12, k) - of(arm, "spacing", 12, k) for k in ("", "features")
        ]
        yield f"{arm}: loss on spacing", losses[0]
        yield "  on features", losses[1]
        yield "  difference", losses[0] - losses[1]
    for probe in ("verification", "blurred"):
        yield (
            f"{probe}: blurred start minus sharp",
            of("typical", probe) - of("sharp from birth", probe),
        )


def other_race(results: Results) -> Iterator[Finding]:
    of = partial(by_repeat, results)
    for months in (1, 3, 6, 9, 12):
        for probe in ("own", "other", "third", "own pairs", "other pairs"):
            yield f"no contact, {months} months: {probe}", of("none", probe, months)
        yield "  own minus other", of("none", "own", months) - of("none", "other", months)
    yield "books minus none, other, 9 months", of("books", "other", 9) - of("none", "other", 9)
    for arm, against in (("early", "none"), ("late", "none"), ("early", "late")):
        yield (
            f"{arm} minus {against}, other pairs",
            of(arm, "other pairs") - of(against, "other pairs"),
        )


def show(results: Results) -> None:
    for probe, findings in (("upright", lab), ("spacing", cataract), ("third", other_race)):
        for name, values in findings(results) if probe in results.about["probes"] else ():
            if len(values := values.dropna()):
                above = f"{(values > 0).sum()} of {len(values)} repeats above 0"
                print(f"  {name:<48}{estimate(values, 4)}  ({above})")


if __name__ == "__main__":
    for results in map(sim.open_study, sys.argv[1:]):
        table = results.results
        for effort, rows in table.groupby(EFFORT) if EFFORT in table else [("its own", table)]:
            print(f"{results.about['title']}, at an effort of {effort}")
            show(replace(results, results=rows))
