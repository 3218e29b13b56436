"""A model that is asked and answers through files, for one that has no endpoint."""

import json
from dataclasses import dataclass
from pathlib import Path

from bot.cli.console import tell
from bot.settings import load_settings
from bot.wiring import build_loop
from loop import Loop
from loop.model.base import Completion, Failure, FailureKind, Message, Request, Usage
from loop.model.schemas import for_strict_providers


@dataclass
class FileModel:
    folder: Path
    name: str
    calls: int = 0

    async def complete(self, request: Request) -> Completion | Failure:
        self.calls += 1
        stem = self.name if self.calls == 1 else f"{self.name}.{self.calls}"
        parts = [f"[{each.role}]\n{each.content}" for each in request.messages]
        if request.shape:
            parts.append(f"[schema]\n{json.dumps(for_strict_providers(request.shape.definition))}")
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / f"{stem}.prompt.txt").write_text("\n\n".join(parts), "utf-8")
        answer = self.folder / f"{stem}.answer.txt"
        if not answer.exists():
            return Failure(kind=FailureKind.EMPTY, model=stem)
        message = Message(role="assistant", content=answer.read_text("utf-8"))
        return Completion(message=message, usage=Usage(calls=1))


async def loop_for(folder: Path | None, case: str) -> Loop:
    """Without a folder, the models of the settings."""
    return Loop(FileModel(folder, case)) if folder else await build_loop(load_settings(), tell)
