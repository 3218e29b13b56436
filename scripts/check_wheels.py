"""Checks that the pinned packages install with no compiler, on each Python and platform.

    python -m scripts.check_wheels [REQUIREMENTS_FILE ...]

It needs `uv` on the PATH, and a package index. It fails where a pin has no wheel, or needs a
package that is not pinned. The files named are checked together with requirements.txt.
"""

import argparse
import os
import re
import shutil
import subprocess
from itertools import product
from pathlib import Path

PYTHONS = ("3.11", "3.12", "3.13", "3.14")
PLATFORMS = (
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
)
OLDEST_MACOS = "14.0"
SOURCE_ONLY = "gruut-lang-en"
"""It has no wheel, and needs none: it is a dictionary, with no code to compile."""


def pins(requirements: str) -> set[str]:
    found = re.findall(r"^[\w.-]+==[\w.]+", requirements, re.MULTILINE)
    return {pin.lower().replace("_", "-") for pin in found}


def problem(files: list[Path], python: str, platform: str) -> str | None:
    command = ["uv", "pip", "compile", "--quiet", *map(str, files)]
    command += ["--only-binary", ":all:", "--no-binary", SOURCE_ONLY]
    command += ["--python-version", python, "--python-platform", platform]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    resolved = subprocess.run(command, capture_output=True, text=True, env=environment)
    if resolved.returncode:
        return resolved.stderr.strip()
    pinned = pins("\n".join(file.read_text(encoding="utf-8") for file in files))
    unpinned = pins(resolved.stdout) - pinned
    return f"not pinned: {', '.join(sorted(unpinned))}" if unpinned else None


def main() -> int:
    parser = argparse.ArgumentParser(description="Check that every pinned package has wheels.")
    parser.add_argument("files", nargs="*", type=Path, help="such as requirements-dev.txt")
    files = [Path(__file__).parents[1] / "requirements.txt", *parser.parse_args().files]
    if not shutil.which("uv"):
        parser.error("uv is not on the PATH: pip install uv")
    failed = False
    for platform, python in product(PLATFORMS, PYTHONS):
        found = problem(files, python, platform)
        print(f"{platform:24} {python}  {found or 'ok'}")
        failed |= bool(found)
    return int(failed)


if __name__ == "__main__":
    raise SystemExit(main())
