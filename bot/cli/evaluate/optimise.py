"""`redraft eval optimise`: picks the prompt, runs the search, and writes what it found."""

import json
import signal
from asyncio import Runner
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import typer
from rich.console import Console
from rich.progress import TimeElapsedColumn
from rich.text import Text

from bot.catalogue import Words
from bot.cli.console import Exit, complain, local_words, print_json
from bot.cli.evaluate.comparison import ComparedRuns, change
from bot.cli.evaluate.files import COMPARISON, comparison_page, write_reports
from bot.cli.evaluate.inputs import Inputs, Options
from bot.cli.evaluate.setup import Setup, set_up
from bot.cli.evaluate.terminal import progress_bar
from bot.doors.terminal.screen import printable
from evaluation.folder import Folder
from evaluation.judging.trial import JudgingTrial
from evaluation.labelled.trial import ANSWER_PROMPT
from evaluation.manifest import Manifest, prompt_diff
from evaluation.optimising.candidates import (
    Budget,
    BudgetSpentError,
    Candidate,
    Candidates,
    short_hash,
)
from evaluation.optimising.search import Optimised, Split, least_calls, optimise, split_rows
from evaluation.results import Result
from loop import Prompts
from loop.rubric import Rubric
from loop.rubric.parse import Unsure
from loop.types import BadInputError, Notice

_SUMMARY = "optimisation.json"
_OF_THE_LOOP = {
    "labelled": ("writer", "feedback"),
    "generation": (
        "writer",
        "feedback",
        "brief",
        "choose",
        "form",
        "pattern",
        "repair",
        "tool_",
        "examples/",
        "prosecutor.md",
    ),
}
"""For each kind of set, how the names begin of the loop's prompts that affect its answers."""


def optimise_prompt(options: Options) -> NoReturn:
    if not (name := options.prompt_file or options.task):
        raise BadInputError("eval_nothing_to_optimise")
    words = local_words()
    inputs = Inputs.read(options, tests_judge=options.prompt_file.startswith("judge"))
    split = split_rows({row: inputs.data.rows[row].split_key for row in inputs.row_ids})
    least = least_calls(split, inputs.data.kind, inputs.settings, _least_calls_a_row(inputs))
    if least > options.budget:
        raise BadInputError("eval_budget_too_small", budget=options.budget, least=least)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with Runner() as runner:
            candidates, found = _search(runner, inputs, split)
    except KeyboardInterrupt:
        complain(words("eval.stopped", path=options.out))
        raise typer.Exit(Exit.INTERRUPTED) from None
    except BudgetSpentError:
        raise BadInputError("eval_budget_spent", budget=options.budget) from None
    conclusion = list(_conclusion(words, inputs.data.kind, found, len(split.held_out)))
    files = _write_prompt(name, options, candidates, found) | _write_runs(found, conclusion)
    summary = _summary(split, candidates, found, files)
    candidates.folder.write(_SUMMARY, json.dumps(summary, indent=2, ensure_ascii=False).encode())
    if options.as_json:
        print_json(summary)
    else:
        diff = prompt_diff(name, candidates.original, found.prompt)
        spent = words("eval.search.spent", calls=candidates.budget.spent, budget=options.budget)
        written = [words(f"eval.search.file.{kind}", path=path) for kind, path in files.items()]
        if found.is_better and options.prompt_file:
            written.append(words("eval.search.adopt", name=options.prompt_file))
        print(printable("\n".join([diff, *conclusion, spent, *written]).lstrip()))
    raise typer.Exit(Exit.PASSED if found.is_better else Exit.NOT_PASSED)


def _least_calls_a_row(inputs: Inputs) -> int:
    reviewed = inputs.needs_writer and not inputs.options.is_bare
    return 1 + reviewed + (inputs.data.kind in {"generation", "pairs"})


def _search(runner: Runner, inputs: Inputs, split: Split) -> tuple[Candidates, Optimised]:
    options = inputs.options
    assert options.out
    setup = runner.run(set_up(inputs))
    manifest = setup.manifest()
    original = _original(inputs, manifest)
    tuned = {"optimised": options.prompt_file or "task"}
    folder = Folder(
        options.out, manifest.model_copy(update={"settings": manifest.settings | tuned})
    )
    budget = Budget(options.budget, folder)
    setup = setup.with_loops(lambda loop: loop.wrapped(budget.gate))
    rubrics = runner.run(setup.read_rubrics(folder))
    trial = setup.trial(rubrics)
    if inputs.data.kind == "scores" and isinstance(trial, JudgingTrial) and not trial.scales:
        raise BadInputError("eval_scale_needed")
    with _progress(local_words(), budget, split) as (show, tell):
        candidates = Candidates(
            original,
            is_template=bool(options.prompt_file),
            prepare=partial(_candidate, setup, folder, rubrics),
            proposer=setup.independent or setup.loop,
            folder=folder,
            budget=budget,
            concurrency=setup.concurrency,
            on_result=show,
        )
        return candidates, optimise(runner, candidates, split, tell)


def _original(inputs: Inputs, manifest: Manifest) -> str:
    name = inputs.options.prompt_file
    if not name:
        return inputs.task.text
    files = [each.removeprefix("prompts/") for each in manifest.prompts if each.endswith(".md")]
    usable = [each for each in files if _bears_on(inputs, each)]
    if name not in usable:
        raise BadInputError("eval_prompt_unused", name=name, names=", ".join(usable) or "--task")
    return manifest.prompts[f"prompts/{name}"].text


def _bears_on(inputs: Inputs, name: str) -> bool:
    """Whether a prompt file can change the answers to this set, and not merely their rating."""
    if name.startswith("judge"):
        return not inputs.needs_writer
    if name.startswith("evaluation/"):
        return name == ANSWER_PROMPT and inputs.data.kind == "labelled"
    return not inputs.options.is_bare and name.startswith(_OF_THE_LOOP.get(inputs.data.kind, ()))


def _candidate(
    setup: Setup, folder: Folder, rubrics: Mapping[Unsure, Rubric], text: str
) -> Candidate:
    if not (prompt_file := setup.inputs.options.prompt_file):
        setup = replace(setup, inputs=setup.inputs.with_task(text))
    else:
        own = {name: each.text for name, each in folder.manifest.prompts.items() if each.own}
        place = f"tried/{short_hash(text)}"
        for name, written in (own | {f"prompts/{prompt_file}": text}).items():
            if name.startswith("prompts/"):
                folder.write(f"{place}/{name}", written.encode())
        overrides = folder.path / place / "prompts"
        prompts = Prompts(overrides)
        setup = replace(
            setup, settings=setup.settings.model_copy(update={"prompts_dir": overrides})
        )
        setup = setup.with_loops(lambda loop: replace(loop, prompts=prompts))
    return Candidate(setup.trial(rubrics), setup.manifest())


def _conclusion(words: Words, kind: str, found: Optimised, rows: int) -> Iterator[str]:
    tested = found.held_out
    if tested is None:
        yield words("eval.search.nothing_found" if found.proposals else "eval.search.nothing_tried")
        return
    yield words(f"eval.search.{'better' if found.is_better else 'no_gain'}", rows=rows)
    measure = words(f"eval.search.measure.{kind}")
    figures = {"before": tested.before, "after": tested.after, "change": change(tested)}
    yield words(
        "eval.search.held_out", measure=measure, rose=tested.rose, fell=tested.fell, **figures
    )
    yield words("eval.search.chosen_on", before=found.merits[0], after=found.merits[1])


def _write_prompt(
    own_name: str, options: Options, candidates: Candidates, found: Optimised
) -> dict[str, Path]:
    if found.prompt == candidates.original:
        return {}
    folder = candidates.folder
    home = f"{'better' if found.is_better else 'unproven'}-{short_hash(found.prompt)}"
    name = f"{home}/{options.prompt_file or Path(own_name).stem + '.md'}"
    diff = prompt_diff(own_name, candidates.original, found.prompt)
    for place, text in ((name, found.prompt), (f"{name}.diff", diff)):
        if not (folder.path / place).exists():  # It may have been edited since.
            folder.write(place, text.encode())
    return {"prompt": folder.path / name, "diff": folder.path / f"{name}.diff"}


def _write_runs(found: Optimised, conclusion: Sequence[str]) -> dict[str, Path]:
    for report, folder in found.runs:
        write_reports(report, folder)
    with suppress(BadInputError):  # No row may have an answer under both prompts.
        compared = ComparedRuns(local_words(), [(str(f.path), report) for report, f in found.runs])
        if compared.later:
            folder = found.runs[-1][1]
            page = comparison_page(compared, conclusion, "better" if found.is_better else "noise")
            folder.write(COMPARISON, page.encode())
            return {"page": folder.path / COMPARISON}
    return {}


def _summary(
    split: Split, candidates: Candidates, found: Optimised, files: Mapping[str, Path]
) -> dict[str, Any]:
    return {
        "better": found.is_better,
        "held_out": found.held_out and found.held_out.model_dump(mode="json"),
        "chosen_on": dict(zip(("before", "after"), found.merits, strict=True)),
        "proposals": found.proposals,
        "calls": candidates.budget.spent,
        "budget": candidates.budget.calls,
        "files": {kind: str(path) for kind, path in files.items()},
        "runs": [str(folder.path) for _, folder in found.runs],
        "split": split.model_dump(mode="json"),
    }


@contextmanager
def _progress(
    words: Words, budget: Budget, split: Split
) -> Iterator[tuple[Callable[[Result], None], Callable[[Notice], None]]]:
    """A line for each step of a search, above a bar of its budget if this is a terminal."""
    console = Console(stderr=True, highlight=False, soft_wrap=True)
    console.print(Text(words("eval.search.split", **{name: len(rows) for name, rows in split})))
    if budget.spent:
        console.print(Text(words("eval.search.resuming", calls=budget.spent)))
    with progress_bar(console, TimeElapsedColumn()) as bar:
        task = bar.add_task("", total=budget.calls, completed=budget.spent)

        def show(result: Result) -> None:
            bar.update(task, completed=budget.spent)

        def tell(notice: Notice) -> None:
            console.print(Text(f"[{budget.spent}/{budget.calls}] {words.notice(notice)}"))

        yield show, tell
