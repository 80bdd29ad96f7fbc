"""Arrays that several runs need. Whichever asks first makes each, and the others read it."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from filelock import FileLock

from models.fingerprints import digest

RESERVE = 2e9  # bytes that are left free on the disk, for the results


@dataclass(frozen=True)
class SharedWork:
    """A key must hold all that its value depends on. Without a folder, nothing is shared."""

    folder: Path | None = None
    context: str = ""  # a part of every key

    def within(self, *context: object) -> SharedWork:
        return SharedWork(self.folder, digest([self.context, context]))

    def array(self, key: object, make: Callable[[], np.ndarray]) -> np.ndarray:
        if not self.folder:
            return make()
        if (found := read(self.folder / (name := digest([self.context, key])))) is not None:
            return found
        with self.claim(name) as file:
            if file and (found := read(file)) is not None:
                return found
            made = make()
            with suppress(OSError):
                if file and has_room(file):
                    with file.open("wb") as out:
                        np.savez(out, array=made)
            return made

    @contextmanager
    def claim(self, name: str) -> Iterator[Path | None]:
        """The file of that name, if there can be one. Others wait for it meanwhile."""
        with ExitStack() as held:
            file = None
            with suppress(OSError):  # a run can do without
                if self.folder:
                    path = self.folder / name
                    held.enter_context(FileLock(f"{path}.lock").acquire(poll_interval=0.002))
                    file = path
            yield file


def read(file: Path) -> np.ndarray | None:
    """None if it is missing or not yet whole, which a zip file's checksum shows."""
    with suppress(OSError, BadZipFile, EOFError, ValueError), file.open("rb") as stream:
        return np.load(stream)["array"]
    return None


def has_room(file: Path) -> bool:
    return shutil.disk_usage(file.parent).free > RESERVE


UNSHARED = SharedWork()
