"""The versions of the code that produces results."""

import platform
from importlib.metadata import version

from sim.version import __version__

PACKAGES = ("torch", "torchvision", "numpy", "numba", "scipy", "scikit-learn", "mesa", "pillow")


def versions() -> dict[str, str]:
    own = {"firstfaces": __version__, "python": platform.python_version()}
    return own | {package: version(package) for package in PACKAGES}
