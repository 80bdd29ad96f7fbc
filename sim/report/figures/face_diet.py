"""The simulated face diet, beside what head cameras have recorded."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from sim.probes.headcam import ADULTS
from sim.report.figures.style import COLOURS, GREY, CaptionedFigure, colour, panels
from sim.results.stored import StoredResults
from sim.settings.growth import waking_hours
from sim.settings.recorded.sightings import UNNAMED
from sim.settings.units import MONTH

FACE_TIME = {1: 15, 11: 5}  # minutes an hour at so many months; Jayaraman, Fausey & Smith (2015)
EARLY_SHARES = {"Female": 0.70, "Adult": 0.81}  # Sugden, Mohamed-Ali & Moulson (2014)
EARLY = 3.5 * MONTH  # they recorded at 1 and 3 months


def face_diet(results: StoredResults) -> Iterator[CaptionedFigure]:
    runs = results.labelled(results.runs)
    variant = runs.iloc[0]["variant"]
    lengths = runs.loc[runs["variant"] == variant, "days"]
    encounters, people = (
        table[table["variant"] == variant]
        for table in map(results.labelled, (results.encounters, results.people))
    )
    if not encounters["face_minutes"].any():
        return
    days = lengths.max()
    calendar, width = pd.RangeIndex(days), 7 if days >= 28 else 1
    daily = encounters.pivot_table("face_minutes", "day", "person", "sum").reindex(calendar)
    daily = daily[daily.sum().sort_values(ascending=False).index].fillna(0)
    if len(daily.columns) > len(COLOURS):
        others = daily.iloc[:, len(COLOURS) - 1 :].sum(axis=1).rename("everyone else")
        daily = pd.concat([daily.iloc[:, : len(COLOURS) - 1], others], axis=1)
    # Days left over at the end join the last whole week, since weekdays and weekends differ.
    period = np.minimum(calendar // width, days // width - 1)
    hours = pd.Series([waking_hours(day) * (lengths > day).sum() for day in calendar])
    if is_part := "hours_recorded" in encounters and encounters["hours_recorded"].notna().all():
        recorded = encounters.drop_duplicates(["repeat", "day"]).groupby("day")["hours_recorded"]
        hours = recorded.sum().reindex(calendar)
    rates = daily.groupby(period).sum().div(hours.groupby(period).sum(), axis=0).fillna(0)
    months = np.append(rates.index * width, days) / MONTH

    figure, (time, who) = panels(2, 4, width_ratios=[2.2, 1])
    layers = np.vstack([rates, rates.iloc[-1]]).T
    areas = time.stackplot(
        months, layers, colors=list(map(colour, range(len(layers)))), step="post"
    )
    ages = [month for month in FACE_TIME if month <= months[-1]]
    stars = time.plot(ages, [FACE_TIME[m] for m in ages], "*", c="w", mec="k", ms=13, clip_on=False)
    label = f"Face time (minutes per {'recorded' if is_part else 'waking'} hour)"
    time.set(xlabel="Age (months)", ylabel=label, xlim=(0, months[-1]))
    figure.legend([*stars, *areas], ["published", *daily.columns], loc="outside right upper")

    shares = shares_of(encounters, people)
    who.bar_label(
        who.bar(list(shares), list(shares.values()), color="#c9c9c9"),
        fmt="%.2f",
        label_type="center",
    )
    known = [name for name in EARLY_SHARES if name in shares]
    who.plot(known, [EARLY_SHARES[name] for name in known], "*", c="w", mec="k", ms=13)
    who.set(ylim=(0, 1), ylabel="Share of face time")
    who.tick_params(axis="x", length=0, color=GREY)
    caption = (
        f"The face diet ({variant}). Stars are published values: Jayaraman, Fausey & Smith (2015) "
        "for face time, and Sugden, Mohamed-Ali & Moulson (2014) for the female and adult shares, "
        "which here cover the first 3.5 months and count ages 18 to 49 as adult."
        + " Times without a recorded face are left blank."
        * bool(is_part)
    )
    yield CaptionedFigure("face diet", caption, figure)


def shares_of(encounters: pd.DataFrame, people: pd.DataFrame) -> dict[str, float]:
    minutes = encounters.groupby(["repeat", "person"])["face_minutes"].sum()
    named = minutes.drop(UNNAMED, level="person", errors="ignore").groupby("repeat")
    top = named.agg(lambda own: own.nlargest(3).sum()) / minutes.groupby("repeat").sum()
    shares = {"Top three\npeople": top.fillna(0).mean()}
    early = encounters[encounters["day"] < EARLY].merge(people, on=["repeat", "person"])
    if (
        early["face_minutes"].any() and "folder" not in people
    ):  # nothing says who is in a folder of photos
        for name, chosen in (
            ("Female", early["sex"] == "female"),
            ("Adult", early["age"].between(*ADULTS, inclusive="left")),
        ):
            shares[name] = np.average(chosen, weights=early["face_minutes"])
    return shares
