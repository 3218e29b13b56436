"""Redraft's loop, with the bot's defaults: it reads a brief, and compares its best drafts."""

from functools import partial

from benchmarks.peers.contenders.redraft import build
from benchmarks.peers.contenders.serving import serve

if __name__ == "__main__":
    serve(partial(build, brief=True, effort="careful"))
