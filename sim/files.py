"""Reading what users typed, and writing so that a file is either whole or not there."""

import hashlib
import io
import os
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

import ftfy
from filelock import FileLock, Timeout

from sim.errors import UserError

PAUSES = (0.01, 0.05, 0.2, 0.5, 1, 2)  # seconds


class Busy(UserError):
    """Another command holds the folder."""


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        if path.stat().st_size > most_bytes:
            raise UserError(f"{path}: this file is over the limit of {most_bytes / 1e6:g} MB.")
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}.") from None


def read_text(path: Path, most_bytes: int) -> str:
    """With each line ended by a line feed."""
    try:
        text, _ = ftfy.guess_bytes(read_bytes(path, most_bytes))
    except UnicodeDecodeError:
        raise UserError(f"{path}: this cannot be read as text. Save it again as UTF-8.") from None
    return io.StringIO(text.removeprefix("\ufeff"), newline=None).read()


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[BinaryIO]:
    """Write a file that takes the place of `path` only once it is all on the disk.

    Callers hold a lock on the path, so a draft left by a killed process is simply replaced. A
    `private` file is its owner's alone from the first byte.
    """
    draft = path.with_name(f".{path.name}.draft")
    draft.unlink(missing_ok=True)  # or it would keep its mode
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        patiently(partial(draft.replace, path))
    finally:
        discard(draft)


def patiently(change: Callable[[], object]) -> None:
    """Windows cannot replace or delete a file while anything reads it, so wait for that to end."""
    for pause in PAUSES:
        with suppress(PermissionError):
            change()
            return
        time.sleep(pause)
    change()


def discard(*paths: Path) -> None:
    """Delete files that are no longer needed. One that is still in use is left for next time."""
    for path in paths:
        with suppress(OSError):
            path.unlink()


def checksum(path: Path) -> str:
    """Empty if there is no such file."""
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_whole_archive(path: Path) -> bool:
    """torch and NumPy save zip files, whose checksums show whether anything has changed."""
    with path.open("rb") as file:
        try:
            return zipfile.ZipFile(file).testzip() is None
        except Exception:  # each way in which a file can be wrong has a kind of its own
            return False


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


@contextmanager
def locked(path: Path) -> Iterator[None]:
    try:
        lock = FileLock(path / ".lock").acquire(blocking=False)
    except Timeout:
        raise Busy(f"{path}: another command is working here. Wait for it to end.") from None
    with lock:
        yield
