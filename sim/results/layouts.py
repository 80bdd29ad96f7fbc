"""How the results of each design of study are laid out: by age, by people known, or by diet."""

import pandas as pd

from sim.settings.units import MONTH

REACH = 0.045  # the share of a life that a test is painted to either side: a year's months join up


class ByAge:
    is_a_life = True  # with days that differ, ties, and people whose names mean something
    is_a_grid = False  # of one-day diets, with no trajectory
    x_label = "Age (months)"
    first_x: float | None = 0

    def __init__(self, source: str) -> None:
        self.source = source  # of the infant's people, in words

    def along_x(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(x=rows["day"] / MONTH)

    def reach(self, days: float) -> float:
        """How far along x a test may stand for, in a life of so many days."""
        return max(0.5, REACH * days) / MONTH


class ByPeople(ByAge):
    is_a_life, x_label, first_x = False, "People known", None

    def along_x(self, rows: pd.DataFrame) -> pd.DataFrame:
        return by_step(rows).assign(x=lambda steps: steps["met"])

    def reach(self, days: float) -> float:
        return 0.5


class ByDiet(ByPeople):
    is_a_grid = True


LAYOUTS = {
    "routines": ByAge("routines and social ties"),
    "recorded": ByAge("a recorded schedule"),
    "tracks": ByAge("the tracks of head-camera recordings, in their real order"),
    "protocol": ByPeople("a scripted protocol"),
    "diet": ByDiet("a scripted protocol"),
}


def by_step(rows: pd.DataFrame) -> pd.DataFrame:
    """Of a protocol's rows, the last for each number of people."""
    last = rows.groupby(["variant", "repeat", "met"])["day"].transform("max")
    return rows[rows["day"] == last]
