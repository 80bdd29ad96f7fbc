"""Days that are the same in several arms are lived by one of them, whose state the others take."""

from collections.abc import Callable
from contextlib import suppress

import torch

from sim.shared_work import has_room
from sim.study.execution.progress import save
from sim.study.life.life import Life
from sim.study.run import Run


def live_shared_days(run: Run, life: Life, live_until: Callable[[int], None]) -> None:
    """Bring a life to its last branch point, unless it is past that."""
    ahead = None  # the latest state that another run has reached

    def catch_up() -> None:
        if ahead:
            state = torch.load(ahead, "cpu", weights_only=True)
            life.load_state_dict(state | {"seconds": life.seconds})

    for day, name in run.branches.items():
        if day <= life.world.day:
            continue
        with run.shared.claim(name) as file:
            if file and file.exists():
                ahead = file
                continue
            catch_up()
            ahead = None
            live_until(day)
            with suppress(OSError):  # the others then live those days themselves
                if file and has_room(file):
                    save(life.state_dict(), file, private=True)  # it may hold a user's photos
    catch_up()
