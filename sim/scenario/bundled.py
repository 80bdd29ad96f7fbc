"""The scenarios that come with First Faces."""

from functools import cache
from pathlib import Path


@cache
def bundled() -> dict[str, Path]:
    # An installed wheel has the scenarios inside the package, and a checkout has them beside it.
    package = Path(__file__).parent.parent
    files = [*package.glob("bundled/*.yaml")] or package.parent.glob("scenarios/*.yaml")
    return {file.stem: file for file in sorted(files)}
