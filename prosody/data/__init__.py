"""The paths of the data files: those in this folder, and those inside installed packages."""

from importlib.util import find_spec
from pathlib import Path

DATA = Path(__file__).parent


def package_file(package: str, name: str) -> Path:
    """A data file of an installed package, found without the cost of importing it."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(package, name=package)
    return Path(spec.origin).parent / name
