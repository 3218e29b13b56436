"""Options that several commands take."""

from typing import Annotated

import typer

RUBRIC_HELP = "A rubric file, or the name of a built-in one."

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]
