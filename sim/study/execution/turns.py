"""Keep every worker busy to the end, where the runs do not divide evenly among them."""

from dataclasses import replace

from sim.scenario.cost import core_seconds
from sim.study.run import Options, Run

SHORTEST_TURN = 5  # seconds, as stopping and going on again takes about one


def in_turns(runs: list[Run], workers: int, options: Options) -> list[Run]:
    """The same runs, with the last few cut in two. Three on two workers then take 1.5 rounds."""
    left_over = len(runs) % workers
    if not 0 < 2 * left_over <= workers < len(runs) or any(options.parts.values()):
        return runs  # a user's parts go through a checkpoint only when they must
    whole, cut = runs[: -workers - left_over], runs[-workers - left_over :]
    lives = [run.variant.scenario for run in cut]
    if any(own.design.is_scripted or core_seconds(own) < 2 * SHORTEST_TURN for own in lives):
        return runs
    return [*whole, *(replace(run, pause=run.variant.scenario.days // 2) for run in cut), *cut]
