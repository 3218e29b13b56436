"""Builds small sets, and runs them as the command does."""

import json
import re

from evaluation.folder import Folder
from evaluation.labelled.dataset import read_labelled
from evaluation.labelled.trial import LabelledTrial
from evaluation.manifest import InputFile, Manifest
from evaluation.running import report_of, run_rows
from evaluation.sheet import Sheet, Task
from loop import Loop


def sheet(content, **chosen):
    """From CSV text, or from rows for a JSONL file."""
    if isinstance(content, str):
        return Sheet("set.csv", content.encode(), chosen)
    return Sheet("set.jsonl", "\n".join(map(json.dumps, content)).encode(), chosen)


def labelled(model, truths, *, bare=True, evaluator=True, task="Label it.", **options):
    """`truths` maps each text, which is also its id, to its label."""
    rows = [{"id": text, "text": text, "label": label} for text, label in truths.items()]
    data, loop = read_labelled(sheet(rows), Task(task), **options), Loop(model)
    return LabelledTrial(data, loop, loop if evaluator else None, bare, task_file="task.md")


def by_text(entries):
    """Scripts a model by the row's text. In a request for a label, a string is that label."""

    def entry(asked):
        found = entries[re.search(r"<text[^>]*>\n(.*?)\n</text", asked.text, re.DOTALL)[1]]
        return {"label": found, "reason": "Because."} if isinstance(found, str) else found

    return entry


def manifest(trial, kind="labelled", **settings):
    positive = getattr(trial.data, "positive", None)
    return Manifest(
        kind=kind,
        rows=len(trial.ids),
        rows_hash=trial.data.digest,
        sources={"data": InputFile(name="set.jsonl", hash="0")},
        models={"judge": "scripted"},
        settings={"positive": positive, "evaluator": True} | settings,
        version="0",
        started="",
    )


async def run(trial, path, kind="labelled", concurrency=1):
    folder = Folder(path, manifest(trial, kind))
    await run_rows(trial, folder, concurrency, lambda result: None)
    return report_of(trial, folder)


def statuses(report):
    return {each.id: each.status for each in report.details}
