"""Commands that need a package which is not installed by default."""

import shlex
import sys
from importlib.util import find_spec

from loop.types import BadInputError


def require(extra: str, module: str) -> None:
    if find_spec(module) is None:
        # Only this interpreter's pip is sure to take `redraft` for the copy that is installed.
        raise BadInputError("extra_missing", extra=extra, python=shlex.quote(sys.executable))
