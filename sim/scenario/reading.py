"""Read YAML as plain values that remember where they were written."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from yamlcore import CoreLoader

from sim.errors import UserError
from sim.files import read_text
from sim.settings.units import tidy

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

    def part(self, key: Key) -> "Document":
        data = self.data
        for step in key:
            data = data[step]
        inner = {k[len(key) :]: o for k, o in self.origins.items() if k[: len(key)] == key}
        return Document(data, {(): self.origin(key)} | inner)


def read_file(path: Path) -> Document:
    document = read_yaml(read_text(path, MOST_BYTES), Origin(str(path), 1, path.parent))
    if not isinstance(document.data, dict) or not document.data:
        raise UserError(f"{path}, line 1: a scenario is lines of `key: value`, such as `people:`.")
    return document


def read_value(text: str, origin: Origin) -> Any:
    """One value as it is typed on the command line or in a spreadsheet's cell."""
    # Only a list, a map or a quoted text needs YAML's syntax. Other text may hold # or :.
    is_text = text.strip()[0] not in "[{'\"" and any(c in text for c in "#:*&!%@`|>")
    if is_text:
        return text
    document = read_yaml(text, Origin(str(origin), None, origin.folder))
    document.check_duplicates()
    return document.data


def read_yaml(text: str, start: Origin) -> Document:
    document = Document(origins={(): start})
    duplicates = document.duplicates

    def at(mark: yaml.Mark) -> Origin:
        return start._replace(line=mark.line + 1) if start.line else start

    def build(node: yaml.Node, key: Key, origin: Origin) -> Any:
        document.origins[key] = origin
        if len(key) > MOST_DEPTH or len(document.origins) > MOST_VALUES:
            raise RecursionError
        if isinstance(node, yaml.SequenceNode):
            return [build(n, (*key, i), at(n.start_mark)) for i, n in enumerate(node.value)]
        if isinstance(node, yaml.ScalarNode):
            # A name with nothing after it means "with the defaults". Only `null` deletes.
            return loader.construct_object(node) if node.value or node.style else {}
        mapping: dict[str, Any] = {}
        for name_node, value in node.value:
            if not isinstance(name_node, yaml.ScalarNode):
                raise UserError(f"{at(name_node.start_mark)}: a key must be a plain name.")
            name, here = tidy(name_node.value), at(name_node.start_mark)
            if name in mapping:
                first = document.origins[(*key, name)].line
                duplicates.append(f"{here}: '{name}' is already on line {first}. Keep one of them.")
            mapping[name] = build(value, (*key, name), here)
        return mapping

    try:
        loader = CoreLoader(text.replace("\N{NO-BREAK SPACE}", " "))  # as pasted from a page
        root = loader.get_single_node()
        document.data = build(root, (), start) if root else {}
    except yaml.MarkedYAMLError as error:
        where = at(error.problem_mark) if error.problem_mark else start
        opened = error.context_mark and f", {error.context} from line {error.context_mark.line + 1}"
        raise UserError(
            f"{where}: {error.problem}{opened or ''}. Check the brackets, indent with spaces, "
            "and put quotes around text that holds a colon."
        ) from None
    except RecursionError:
        raise UserError(
            f"{start.source}: over the limit of {MOST_DEPTH} levels or {MOST_VALUES:,} values."
        ) from None
    except (yaml.YAMLError, ValueError, KeyError) as error:
        raise UserError(f"{start.source}: this cannot be read as YAML: {error}") from None
    return document
