"""The memory that this process may use. In a container or a job that is less than the machine's."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import psutil

SYSTEM = Path("/")
# For versions 2 and 1 of Linux's control groups: their folder, the limit, and what is in use.
CONTROL_GROUPS = {
    "": ("sys/fs/cgroup", "memory.max", "anon"),
    "memory": ("sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"),
}


class Limit(NamedTuple):
    total: float  # bytes
    free: float
    owner: str


def memory_limit() -> Limit:
    machine = psutil.virtual_memory()
    limits = [Limit(machine.total, machine.available, "this machine"), *slurm(), *control_groups()]
    return min(limits, key=lambda limit: limit.total)._replace(free=min(x.free for x in limits))


def slurm() -> Iterator[Limit]:
    """Some clusters enforce it by watching the job, and not through a control group."""

    def number(name: str) -> int:
        return int(text) if (text := os.environ.get(f"SLURM_{name}", "")).isdecimal() else 0

    if megabytes := number("MEM_PER_NODE") or number("MEM_PER_CPU") * number("CPUS_ON_NODE"):
        total = megabytes * 2**20
        yield Limit(total, total - psutil.Process().memory_info().rss, "this Slurm job")


def control_groups() -> Iterator[Limit]:
    """That of this process's group, and of each above it. A container sees its own at the top."""
    membership = SYSTEM / "proc/self/cgroup"
    for line in membership.read_text().splitlines() if membership.exists() else ():
        _, controllers, name = line.split(":", 2)
        for kind in CONTROL_GROUPS.keys() & controllers.split(","):
            top, limit, in_use = CONTROL_GROUPS[kind]
            group = PurePosixPath(name.lstrip("/"))
            for folder in (SYSTEM / top / part for part in (group, *group.parents)):
                with suppress(OSError, ValueError):  # it is out of sight, or its limit is "max"
                    total = int((folder / limit).read_text())
                    yield Limit(total, total - used(folder, in_use), "this container or job")


def used(group: Path, name: str) -> int:
    """Cached files do not count, as they make way."""
    file = group / "memory.stat"
    lines = file.read_text().splitlines() if file.exists() else []
    return int(dict(line.split() for line in lines).get(name, 0))
