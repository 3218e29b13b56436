"""What the server of `forked` does once for all its children. It must leave no thread running."""

import asyncio
import gc
from importlib import import_module

import prosody
from bot.catalogue.words import entries
from bot.cli import main
from loop import Loop
from redraft.documents.decoding import decode
from tests.fakes.scripted import ScriptedModel, verdict

__all__ = ["main"]

for name in (
    *("bot.server", "bot.cli.evaluate.optimise", "storage.migrations"),
    "bot.durable.postgres_runner",
    *("anyio._backends._asyncio", "httpcore", "httpcore2", "pytest"),
):
    import_module(name)

# Patterns, dictionaries and catalogues are read on first use.
asyncio.run(Loop(ScriptedModel(writer="Hi.", verdict=verdict())).run("Say hello in 1 word."))
prosody.check("Cold rain", "haiku")
decode("set.csv", b"text,label")
for language in ("en", "zh"):
    entries(language)

gc.freeze()
