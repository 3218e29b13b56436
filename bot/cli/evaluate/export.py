"""`redraft eval export`: the bot's own misses, as a data set."""

import asyncio
import json
from contextlib import closing
from datetime import timedelta
from itertools import accumulate
from pathlib import Path
from typing import Any

import typer
from sqlmodel import Session

from bot.cli.console import Exit, start, tell
from bot.features.chat.reply import ReplyKind
from bot.features.feedback.recall import recall, row_of
from bot.wiring import history_tokens
from loop import Prompts
from loop.types import MAX_FILE_BYTES, BadInputError, Notice
from storage import Database
from storage.columns import now
from storage.feedback import votes


def export_misses(out: Path, only: str | None, days: int, limit: int, *, force: bool) -> None:
    if out.suffix.lower() != ".jsonl":
        raise BadInputError("misses_not_jsonl")
    if out.exists() and not force:
        raise BadInputError("misses_file_exists", path=str(out))
    rows = _read(only, days, limit)
    if not rows:
        tell(Notice(code="misses_none", values={"days": days}))
        raise typer.Exit(Exit.NOT_PASSED)
    written = _write(out, rows)
    if written < len(rows):
        tell(Notice(code="misses_cut", values={"count": len(rows) - written}))
    tell(Notice(code="misses_exported", values={"count": written, "path": str(out)}))


def _read(only: str | None, days: int, limit: int) -> list[dict[str, Any]]:
    settings, since = start(), now() - timedelta(days=days)
    tokens = history_tokens(settings)
    prompts = Prompts(settings.prompts_dir)
    wanted = {"disliked": only != "short", "short": only != "disliked"}

    def rows(db: Session) -> list[dict[str, Any]]:
        found = votes.misses(db, ReplyKind.name, since, most=limit, **wanted)
        return [
            row_of(turn.id, recall(db, turn, tokens, prompts), votes.dislikes(db, turn.id))
            for turn in found
        ]

    with closing(Database(settings.database_url.get_secret_value())) as database:
        if database.file and not database.file.exists():  # Migrating would make an empty one.
            raise BadInputError("misses_no_database", path=database.place)
        database.migrate()
        return asyncio.run(database.read(rows))


def _write(out: Path, rows: list[dict[str, Any]]) -> int:
    """Write the latest rows, as many as `eval run` can read in one file. Returns their number."""
    lines = [f"{json.dumps(row, ensure_ascii=False)}\n".encode() for row in rows]
    fitting = sum(size <= MAX_FILE_BYTES for size in accumulate(map(len, reversed(lines))))
    try:
        out.unlink(missing_ok=True)  # A file that is there would keep its own permissions.
        out.touch(mode=0o600)
        out.write_bytes(b"".join(lines[len(lines) - fitting :]))
    except OSError as error:
        raise BadInputError(
            "misses_unwritable", path=str(out), detail=error.strerror or ""
        ) from None
    return fitting
