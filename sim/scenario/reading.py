"""Read YAML as plain values that remember where they were written."""

import re
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from yamlcore import CoreLoader

from sim.errors import UserError
from sim.files import read_text
from sim.settings.units import Written, tidy

Key = tuple[str | int, ...]

MOST_BYTES = 1_000_000
MOST_VALUES = 200_000  # after aliases are followed
MOST_DEPTH = 20


class Origin(NamedTuple):
    source: str  # a file, or an option on the command line
    line: int | None
    folder: Path  # where a relative path written here starts

    def __str__(self) -> str:
        return f"{self.source}, line {self.line}" if self.line else self.source


@dataclass
class Document:
    data: Any = field(default_factory=dict)
    origins: dict[Key, Origin] = field(default_factory=dict)
    duplicates: list[str] = field(default_factory=list)  # reported with all other mistakes

    def origin(self, key: Key) -> Origin:
        """Where `key` was written or, if it was left out, what should have held it."""
        return self.origins[key] if key in self.origins else self.origin(key[:-1])

    def problem(self, key: Key, message: str) -> str:
        dotted = ".".join(part for part in key if isinstance(part, str))
        return f"{self.origin(key)}: {dotted + ': ' if dotted else ''}{message.rstrip('.')}."

    def check_duplicates(self) -> None:
        if self.duplicates:
            raise UserError("\n".join(self.duplicates))

    def part(self, key: Key) -> Document:
        data = self.data
        for step in key:
            data = data[step]
        inner = {k[len(key) :]: o for k, o in self.origins.items() if k[: len(key)] == key}
        return Document(data, {(): self.origin(key)} | inner)


def read_file(path: Path) -> Document:
    document = read_yaml(read_text(path, MOST_BYTES), Origin(str(path), 1, path.parent))
    if not isinstance(document.data, dict) or not document.data:
        raise UserError(f"{path}, line 1: a scenario is lines of `key: value`, such as `people:`.")
    # These are places to keep what aliases and `<<` refer to.
    document.data = {k: v for k, v in document.data.items() if not k.startswith(("x-", "."))}
    return document


def read_value(text: str, origin: Origin) -> Any:
    """One value as it is typed on the command line or in a spreadsheet's cell."""
    # Only a list, a map or a quoted text needs YAML's syntax. Other text may hold # or :.
    is_text = text.strip()[0] not in "[{'\"" and any(c in text for c in "#:*&!%@`|>")
    if is_text or re.match(r"\{\w+(:\d+)?\}", text):  # the start of a layout
        return text
    document = read_yaml(text, Origin(str(origin), None, origin.folder))
    document.check_duplicates()
    return document.data


def scalar(value: Any, node: yaml.Node) -> Any:
    if type(value) not in (int, float) or str(value) == node.value:
        return value
    number = Written(value)
    number.text = node.value
    return number


def read_yaml(text: str, start: Origin) -> Document:
    document = Document(origins={(): start})
    duplicates, steps = document.duplicates, count()

    def at(mark: yaml.Mark) -> Origin:
        return start._replace(line=mark.line + 1) if start.line else start

    def entries_of(node: yaml.Node, depth: int) -> list[tuple[yaml.Node, yaml.Node]]:
        """A map's own entries, after those that `<<` brings in and that it does not override."""
        if depth > MOST_DEPTH or next(steps) > MOST_VALUES:
            raise RecursionError
        if not isinstance(node, yaml.MappingNode):
            raise UserError(f"{at(node.start_mark)}: `<<` takes a map, as in `<<: *weekly`.")
        own, merged = [], dict[str, tuple[yaml.Node, yaml.Node]]()
        for name, value in node.value:
            if not isinstance(name, yaml.ScalarNode):
                raise UserError(f"{at(name.start_mark)}: a key must be a plain name.")
            if name.value != "<<" or name.style:
                own.append((name, value))
                continue
            for source in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                for entry in entries_of(source, depth + 1):
                    merged.setdefault(tidy(entry[0].value), entry)
        names = {tidy(name.value) for name, _ in own}
        return [entry for name, entry in merged.items() if name not in names] + own

    def build(node: yaml.Node, key: Key, origin: Origin) -> Any:
        document.origins[key] = origin
        if len(key) > MOST_DEPTH or len(document.origins) > MOST_VALUES:
            raise RecursionError
        if isinstance(node, yaml.SequenceNode):
            return [build(n, (*key, i), at(n.start_mark)) for i, n in enumerate(node.value)]
        if isinstance(node, yaml.ScalarNode):
            # A name with nothing after it means "with the defaults". Only `null` deletes.
            return scalar(loader.construct_object(node), node) if node.value or node.style else {}
        mapping: dict[str, Any] = {}
        for name_node, value in entries_of(node, 0):
            name, here = tidy(name_node.value), at(name_node.start_mark)
            if name in mapping:
                first = document.origins[(*key, name)].line
                duplicates.append(f"{here}: '{name}' is already on line {first}. Keep one of them.")
            mapping[name] = build(value, (*key, name), here)
        return mapping

    try:
        loader = CoreLoader(text.replace("\N{NO-BREAK SPACE}", " "))  # as pasted from a page
        roots = (loader.get_node() for _ in iter(loader.check_node, False))
        for number, root in enumerate(r for r in roots if r and (r.value != "" or r.style)):
            if number:
                raise UserError(f"{at(root.start_mark)}: a second document starts. Remove `---`.")
            document.data = build(root, (), start)
    except yaml.MarkedYAMLError as error:
        where = at(error.problem_mark) if error.problem_mark else start
        opened = error.context_mark and f", {error.context} from line {error.context_mark.line + 1}"
        raise UserError(
            f"{where}: {error.problem}{opened or ''}. Check the brackets, indent with spaces, "
            "and put quotes around text that holds a colon or starts with a bracket or a star."
        ) from None
    except RecursionError:
        raise UserError(
            f"{start.source}: over the limit of {MOST_DEPTH} levels or {MOST_VALUES:,} values."
        ) from None
    except (yaml.YAMLError, ValueError, KeyError) as error:
        raise UserError(f"{start.source}: this cannot be read as YAML: {error}") from None
    return document
