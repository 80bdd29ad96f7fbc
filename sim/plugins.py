"""Load a user's own parts, and notice when their code changes."""

import copyreg
import hashlib
import runpy
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import CodeType, EllipsisType, FunctionType, LazyImportType, ModuleType, NoneType
from typing import Any

from sim.errors import UserError


def load_plugin(file: Path) -> None:
    """Run a Python file that the user has named. A scenario can never name one."""
    if not file.is_file():
        raise UserError(f"{file}: there is no such file for --plugin.")
    try:
        # Under a name that cannot be imported, so that what it defines is sent to workers whole.
        runpy.run_path(str(file), run_name="plugin")
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(file)]
        where = f"{file}, line {lines[-1]}" if lines else file
        raise UserError(f"{where}: {type(error).__name__}: {error}") from None
    check_unpatched()


def check_unpatched() -> None:
    """Runs happen in new processes, so a change made to our own code would silently be lost."""
    ours = {n: m for n, m in sys.modules.items() if n.partition(".")[0] in ("sim", "models")}
    for name, module in ours.items():
        classes = [c for c in vars(module).values() if isinstance(c, type) and c.__module__ == name]
        for value in (own for holder in (module, *classes) for own in vars(holder).values()):
            if isinstance(value, type | FunctionType) and value.__module__ in (
                "plugin",
                "__main__",
            ):
                raise UserError(
                    f"Your {value.__name__} replaces a part of {name}, and no run would use it. "
                    "Define a loss or a brain of your own, as docs/own-rules.md shows."
                )


def explained(error: Exception) -> str:
    """An error in a user's part, with the last line of their own that it came through."""
    frames = traceback.walk_tb(error.__traceback__)
    own = [(f, line) for f, line in frames if is_own(f.f_globals.get("__name__"), "plugin")]
    where = f" ({own[-1][0].f_code.co_filename}, line {own[-1][1]})" if own else ""
    return f"{type(error).__name__}: {error}{where}"


def contents(part: Any) -> object:
    """All that a class or a function holds, as plain values, for telling when it changes.

    It follows the user's own helpers and constants, and knows a library's by name alone. Compiled
    code serves where there is no source, as in a notebook, and ignores comments.
    """
    definitions: dict[int, int] = {}  # each is spelt out once, and after that has a number

    def plain(thing: object, within: tuple[int, ...]) -> object:
        if isinstance(thing, str | int | float | complex | NoneType | EllipsisType):
            return repr(thing)
        if isinstance(thing, bytes | bytearray):
            return hashlib.sha256(thing).hexdigest()
        if id(thing) in definitions or id(thing) in within:
            return definitions.get(id(thing))
        if isinstance(thing, type | FunctionType) and is_own(thing.__module__, part.__module__):
            definitions[id(thing)] = len(definitions)
        inner = [plain(own, (*within, id(thing))) for own in parts_of(thing, part.__module__)]
        return [type(thing).__name__, sorted(inner, key=str) if isinstance(thing, Set) else inner]

    return plain(part, ())


def parts_of(thing: Any, home: str) -> Iterable[object]:
    if isinstance(thing, CodeType):
        return thing.co_code, thing.co_names, thing.co_consts
    if isinstance(thing, ModuleType):
        return [thing.__name__]
    if isinstance(thing, type | FunctionType):
        if not is_own(thing.__module__, home):
            # A name may move within its package. A decorator may wrap a function of the user's.
            package = str(thing.__module__).partition(".")[0]
            return package, thing.__qualname__, vars(thing).get("__wrapped__")
        return parts_of_class(thing) if isinstance(thing, type) else parts_of_function(thing, home)
    if isinstance(thing, Mapping):
        return [*thing.items(), getattr(thing, "default_factory", None)]
    if isinstance(thing, Set | list | tuple):
        return thing
    if (torch := sys.modules.get("torch")) and torch.is_tensor(thing):  # its pickle has its address
        return [thing.detach().cpu().double().numpy()]
    for attribute in ("__wrapped__", "fget"):  # a cached function, a static method or a property
        if wrapped := getattr(thing, attribute, None):
            return [wrapped]
    if isinstance(thing, cached_property):
        return [thing.func]
    try:  # whatever pickle would keep of any other object
        reduce = copyreg.dispatch_table.get(type(thing))
        pickled = reduce(thing) if reduce else thing.__reduce_ex__(4)
    except Exception:  # an open file or a lock, which holds nothing that was typed
        return []
    parts = [pickled] if isinstance(pickled, str) else pickled
    return [list(part) if isinstance(part, Iterator) else part for part in parts]


def parts_of_class(kind: type) -> list[object]:
    own = {k: v for k, v in vars(kind).items() if k[:2] != "__" or callable(v)}
    own.pop("__annotate_func__", None)  # it holds the whole class, with its line in the file
    fields = getattr(kind, "model_fields", {}).items()
    defaults = {name: [field.default, field.default_factory] for name, field in fields}
    return [kind.__bases__, dict(sorted(own.items())), defaults]


def parts_of_function(function: FunctionType, home: str) -> list[object]:
    names = sorted(set(names_in(function.__code__)))
    used = list(named_in(function.__globals__, names))
    for thing in used:  # which grows, as in helpers.SCALE
        if isinstance(thing, ModuleType) and is_own(thing.__name__, home):
            found = named_in(vars(thing), names)
            used += [each for each in found if not any(each is other for other in used)]
    enclosed = []
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # it is empty
            enclosed.append(cell.cell_contents)
    return [function.__code__, function.__defaults__, function.__kwdefaults__, enclosed, used]


def named_in(space: dict[str, Any], names: list[str]) -> Iterator[object]:
    """A lazy import is carried out, so that its code counts and it can be sent to a worker."""
    for name in filter(space.__contains__, names):
        if isinstance(space[name], LazyImportType):
            space[name] = space[name].resolve()
        yield space[name]


def is_own(module: str | None, home: str) -> bool:
    """Whether code is the user's: from the plug-in's module, or any that is not installed."""
    if module == home:
        return True
    if not module or module.partition(".")[0] in {"sim", "models", *sys.stdlib_module_names}:
        return False
    file = getattr(sys.modules.get(module), "__file__", None)
    return bool(file) and not {"site-packages", "dist-packages"} & set(Path(str(file)).parts)


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        yield from names_in(constant) if isinstance(constant, CodeType) else ()
