"""Statistics and assumptions, put into sentences."""

from collections.abc import Iterator

import pandas as pd

from sim.results.stored import StoredResults
from sim.settings.units import MONTH

ALPHA = 0.05
FEW_ARMS = 4  # with more, only the contrasts with the first arm are put into words
EFFECTS = {"arm": "the arm", "people": "the number of people", "arm x people": "their interaction"}
ASSUMPTIONS = {
    "brain.labels": {
        "identity": "the brain is told who each face is",
        "encounter": "the brain knows only that one continuous track shows one person, and people "
        "whom it has formed from only a few tracks count for less in sleep",
    },
    "brain.sampling": {
        "equal": "sleep draws all people equally, however much they were seen",
        "exposure": "sleep draws people by how much they were seen",
    },
}
SPLITS = {
    "given": "as the train and test folders have them",
    "by clip": "with whole clips held out for testing",
    "by recording": "with whole recordings held out for testing, which the infant did not live",
    "by photo": "photo by photo, once, by seed",
}


def p_value(p: float) -> str:
    return "p < .001" if p < 0.001 else f"p = {p:.3f}".replace("0.", ".")


def place(results: StoredResults, row: pd.Series) -> str:
    return ", ".join([row["probe"], *(f"{key} = {row[key]}" for key in results.swept)])


def anova_sentences(results: StoredResults, anovas: pd.DataFrame) -> Iterator[str]:
    for _, lines in (
        anovas.groupby(["probe", *results.swept, "form"], sort=False) if len(anovas) else ()
    ):
        first = lines.iloc[0]
        form = "within repeats" if first["form"] == "within" else "in the paper's mixed form"
        effects = "; ".join(effect_words(line) for _, line in lines.iterrows())
        yield f"{place(results, first)}, ANOVA {form}, {first['repeats']} repeats: {effects}."


def effect_words(line: pd.Series) -> str:
    if pd.isna(line["F"]):
        return f"{EFFECTS[line['effect']]} cannot be tested, because the repeats do not vary"
    return (
        f"{EFFECTS[line['effect']]}, F({line['df']}, {line['df_error']}) = {line['F']:.2f}, "
        f"{p_value(line['p_greenhouse_geisser'])} (Greenhouse-Geisser, ε = {line['epsilon']:.2f}), "
        f"partial η² = {line['partial_eta_squared']:.2f}"
    )


def contrast_sentences(results: StoredResults, contrasts: pd.DataFrame) -> Iterator[str]:
    keys = ["probe", *results.swept, "arm", "against"]
    if results.layout.is_a_grid:
        return  # a sentence for each cell would bury the rest, so they stay in contrasts.csv
    for _, rows in contrasts.groupby(keys, sort=False) if len(contrasts) else ():
        last = rows.iloc[-1]
        if len(results.arms) > FEW_ARMS and last["arm"] != results.arms[0]:
            continue
        words = f"{place(results, last)}: on day {last['day']}, {contrast_words(last)}."
        if not results.layout.is_a_life:
            steps = rows.drop_duplicates("met", keep="last")
            found = ", ".join(map(str, steps.loc[steps["p_holm"] < ALPHA, "met"]))
            words += f" They differ at {found} people." if found else " No step shows a difference."
        yield words


def contrast_words(row: pd.Series) -> str:
    claim = f"{row['arm']} minus {row['against']} is {row['difference']:.3f}"
    if pd.isna(row["t"]):
        return f"{claim} in all {row['repeats']} repeats"
    return (
        f"{claim}, 95% interval {row['low']:.3f} to {row['high']:.3f}, "
        f"t({row['df']}) = {row['t']:.2f}, Holm-corrected {p_value(row['p_holm'])}, "
        f"dz = {row['dz']:.2f}"
    )


def regression_sentences(regressions: pd.DataFrame) -> Iterator[str]:
    for _, line in regressions.iterrows():
        yield (
            f"{line['series']}: {line['outcome']} on {line['predictor']}, over {line['cells']} "
            f"cells: adjusted R² = {line['r2_adjusted']:.2f}, residual variance "
            f"{line['residual_variance']:.2f}, slope {line['slope']:.2f}, {p_value(line['p'])}."
        )


def relation_sentences(results: StoredResults, relations: pd.DataFrame) -> Iterator[str]:
    for _, line in relations.iterrows():
        arm = f", {line['arm']}" * (len(results.arms) > 1)
        yield f"{place(results, line)}{arm}: {relation_words(line)}."


def relation_words(line: pd.Series) -> str:
    return (
        f"over {line['repeats']} repeats, it changes by {line['slope']:.2g} for each unit of "
        f"{line['sampled']} (95% interval {line['low']:.2g} to {line['high']:.2g}), "
        f"r = {line['r']:.2f}, {p_value(line['p'])}"
    )


def pair_sentences(tests: pd.DataFrame) -> Iterator[str]:
    keys = ["probe", "observer", "series"]
    for _, rows in tests.groupby(keys, sort=False) if len(tests) else ():
        anova, pairs = rows.iloc[0], rows.iloc[1:]
        if pd.isna(anova["F"]):
            continue
        alike = "; ".join(
            f"{row['pair']} and {row['against']} ({p_value(row['p_holm'])})"
            for _, row in pairs[pairs["p_holm"] >= ALPHA].iterrows()
        )
        yield (
            f"{', '.join(filter(None, anova[keys]))}: pair type, over stimuli, "
            f"F({anova['df']:.0f}, {anova['df_error']:.0f}) = {anova['F']:.2f}, "
            f"{p_value(anova['p_greenhouse_geisser'])} (Greenhouse-Geisser). By Holm's tests all "
            f"pair types differ{f' except {alike}' if alike else ''}."
        )


def assumptions(results: StoredResults) -> Iterator[str]:
    runs = results.labelled(results.runs)
    for key, meanings in ASSUMPTIONS.items():
        for value, rows in runs.groupby(key, sort=False) if key in runs else ():
            arms = "" if len(rows) == len(runs) else f" in {'; '.join(rows['variant'].unique())}"
            yield f"Assumed{arms}: {meanings[str(value)]} ({key}: {value})."


def materials(results: StoredResults) -> Iterator[str]:
    runs, people = results.runs, results.people
    if "split" in people:
        splits = "; and ".join(SPLITS[split] for split in people["split"].dropna().unique())
        yield (
            f"Photos were split {splits}. Each person had {span(people['train_photos'])} distinct "
            f"photos to learn and {span(people['test_photos'])} to be tested on."
        )
        for kind in runs.loc[runs["face_source"] == "photos", "stranger_source"].unique():
            yield {
                "photos": "Strangers were the people in the folders that the life did not use.",
                "rendered": "Fewer than two folders were spare, so any strangers were rendered.",
            }[kind]
    for probe in results.about["probes"]:
        if len(left_out := results.measure(probe, "people_left_out")):
            pairs = span(results.measure(probe, "pairs_left_out")["value"])
            yield (
                f"{probe}: {span(left_out['value'])} people from the infant's diet, and their "
                f"{pairs} pairs, were left out."
            )
    if changed := runs["changed_on_resume"].ne("").sum():
        yield f"{changed} runs were resumed on other hardware or versions; runs.csv says which."


def span(values: pd.Series) -> str:
    low, high = (int(values.min()), int(values.max())) if len(values) else (0, 0)
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def age(day: float) -> str:
    return (
        f"day {day:.0f}" if day < 30 else f"{round(day / MONTH, 1):g} month" + "s" * bool(day > 31)
    )
