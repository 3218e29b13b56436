"""Commands that need a package which is not installed by default."""

from importlib.util import find_spec

from loop.values import BadInputError


def require(extra: str, module: str) -> None:
    if find_spec(module) is None:
        raise BadInputError("extra_missing", extra=extra)
