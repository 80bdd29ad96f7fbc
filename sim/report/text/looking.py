"""Looking-time results and their power, in words."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from sim.report.statistics import looking, power
from sim.report.text.sentences import age, p_value
from sim.results.stored import StoredResults

MODELS_EFFECT = (
    "These effects are the model's, and real infants may show smaller ones, or none. "
    "Plan also for the smallest effect that would matter to you."
)


def group_name(results: StoredResults, where: Mapping[Any, Any], prefix: str = "") -> str:
    """Its arm and its point of the sweep, where there are several, and its age."""
    parts = [where[f"{prefix}arm"]] * (len(results.arms) > 1)
    parts += [f"{key} = {where[prefix + key]}" for key in results.swept if key != "duration"]
    return ", ".join([*parts, age(where[f"{prefix}day"])])


def test_sentences(results: StoredResults) -> Iterator[str]:
    for where, rows in looking.groups(results):
        line = looking.against_chance(rows["preference"].dropna())
        reasons = rows.loc[rows["excluded"] != "no", "excluded"].value_counts()
        said = [f"n = {line['n']}"]
        if len(reasons):
            said[0] += f" (excluded: {', '.join(f'{n} for {why}' for why, n in reasons.items())})"
        if line["n"]:
            said.append(f"mean {line['mean']:.3f}")
        if pd.notna(line["t"]):
            said += [f"SD {line['sd']:.3f}", f"t({line['df']}) = {line['t']:.2f}"]
            said += [p_value(line["p"]), f"d = {line['d']:.2f}"]
        yield f"{where['probe']}, {group_name(results, where)}: {', '.join(said)}."


def difference_sentences(results: StoredResults, differences: pd.DataFrame) -> Iterator[str]:
    for _, line in differences.dropna().iterrows():
        yield (
            f"{effect_name(results, line)}: the difference is {line['difference']:.3f}, "
            f"{line['test']} t({line['df']:.3g}) = {line['t']:.2f}, "
            f"uncorrected {p_value(line['p'])}."
        )


def effect_name(results: StoredResults, line: pd.Series) -> str:
    has_other = pd.notna(line.get("against_day"))
    other = group_name(results, dict(line), "against_") if has_other else "chance"
    return f"{line['probe']}, {group_name(results, dict(line))} against {other}"


def power_text(results: StoredResults, curves: pd.DataFrame) -> str:
    rows = []
    for _, curve in curves.groupby("effect"):
        line, counts = curve.iloc[0], [power.needed(curve, wanted) for wanted in power.WANTED]
        row = {"": effect_name(results, line), "d": f"{line['d']:.2f} ± {line['d_margin']:.2f}"}
        is_clear = abs(line["d"]) > line["d_margin"]
        for wanted, count in zip(power.WANTED, counts, strict=True):
            size = str(count or f"over {power.INFANTS[-1]}")
            row[f"n for {wanted:.0%}"] = size if is_clear else "unclear"
        to_test = math.ceil(counts[0] / (1 - line["excluded"])) if counts[0] and is_clear else ""
        row["to test"] = str(to_test)
        rows.append(row)
    return "\n".join(
        [
            f"Infants in each group, for a two-sided t test at {curves['alpha'].iloc[0]:g}:\n",
            pd.DataFrame(rows).set_index("").rename_axis(None).to_string(),
            f"\n'To test' allows for exclusions, at {power.WANTED[0]:.0%} power. Two groups are "
            "taken to be different infants.",
            "± is the 95% interval of d, which more --repeats would narrow. Where it includes 0, "
            "the effect is unclear.",
            MODELS_EFFECT,
        ]
    )
