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

    def within(self, *context: object) -> "SharedWork":
        return SharedWork(self.folder, digest([self.context, context]))

    def array(self, key: object, make: Callable[[], np.ndarray]) -> np.ndarray:
        with self.claim(key) as file:
            # A file that is missing or cut short is made again; a zip file's checksum shows which.
            with suppress(OSError, BadZipFile, EOFError, ValueError):
                if file:
                    with file.open("rb") as stream, np.load(stream) as saved:
                        return saved["array"]
            made = make()
            with suppress(OSError):
                if file and has_room(file):
                    with file.open("wb") as out:
                        np.savez(out, array=made)
            return made

    @contextmanager
    def claim(self, key: object) -> Iterator[Path | None]:
        """The key's file, if there can be one. Others wait for it meanwhile."""
        with ExitStack() as held:
            file = None
            with suppress(OSError):  # a run can do without
                if self.folder:
                    path = self.folder / digest([self.context, key])
                    held.enter_context(FileLock(f"{path}.lock").acquire(poll_interval=0.002))
                    file = path
            yield file


def has_room(file: Path) -> bool:
    return shutil.disk_usage(file.parent).free > RESERVE


UNSHARED = SharedWork()
