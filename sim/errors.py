"""Mistakes that a user can put right, and help in naming the fix."""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches

MOST_LISTED = 20
MOST_MISTAKES = 50


class UserError(Exception):
    """The message is all that the user needs; the command line prints it and exits with 2."""


def gathering[T](steps: Iterable[Callable[[], T]]) -> list[T]:
    """What each step returns or, if any fails, all their mistakes at once."""
    done: list[T] = []
    mistakes: dict[str, None] = {}
    for step in steps:
        try:
            done.append(step())
        except UserError as error:
            mistakes |= dict.fromkeys(str(error).splitlines())
            if len(mistakes) > MOST_MISTAKES:
                raise UserError("\n".join([*mistakes, "There may be more."])) from None
    if mistakes:
        raise UserError("\n".join(sorted(mistakes, key=place)))
    return done


def place(mistake: str) -> tuple[str, int]:
    found = re.match(r"(.*?), line (\d+)", mistake)
    return (found[1], int(found[2])) if found else ("", 0)


def listing(names: Iterable[object]) -> str:
    texts = [str(name) for name in names]
    more = f" and {len(texts) - MOST_LISTED:,} more" if len(texts) > MOST_LISTED else ""
    return (", ".join(texts[:MOST_LISTED]) or "none") + more


def suggest(wrong: object, valid: Iterable[str]) -> str:
    names = {name.casefold(): name for name in valid}
    close = get_close_matches(str(wrong).casefold(), names, n=1)
    guess = f"Did you mean '{names[close[0]]}'? " if close else ""
    return f"{guess}The choices are: {listing(names.values())}."


def check_arms(named: Iterable[str], arms: list[str]) -> None:
    for arm in named:
        if arm not in arms:
            raise UserError(f"There is no arm '{arm}'. {suggest(arm, arms)}")
