"""The arguments and help of `redraft eval run`, `judge` and `compare`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.arguments import RUBRIC_HELP, AsJson

Data = Annotated[str, typer.Argument(metavar="DATA", help="A CSV, TSV, JSON, JSONL or XLSX file.")]
Rubric = Annotated[
    str | None, typer.Option(metavar="R", help=f"{RUBRIC_HELP} A row's own rubric wins.")
]
TaskFile = Annotated[
    str | None,
    typer.Option(metavar="PROMPT_FILE", help="What to do with each row; {text} marks its place."),
]
Concurrency = Annotated[
    int | None,
    typer.Option(
        metavar="N", min=1, max=256, help="Rows at a time: 4, or 1 with the embedded model."
    ),
]
Rate = Annotated[
    float | None, typer.Option(metavar="N", min=0.01, help="The most model calls a minute.")
]
FailUnder = Annotated[
    float | None,
    typer.Option(
        metavar="PERCENT", min=0, max=100, help="Exit 1 if accuracy or the pass rate is lower."
    ),
]
Column = Annotated[
    str | None, typer.Option(metavar="NAME", help="Where the name is unusual; a.b looks inside a.")
]


def run(
    data: Data,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The run's folder; the same command resumes it.")
    ],
    task: TaskFile = None,
    rubric: Rubric = None,
    positive: Annotated[
        str | None, typer.Option(metavar="LABEL", help="The label that FP and FN are about.")
    ] = None,
    labels: Annotated[
        str | None, typer.Option(metavar="A,B", help="Every label; by default, the data's.")
    ] = None,
    rounds: Annotated[
        int | None, typer.Option(metavar="N", help="The most drafts; 0 runs the bare model.")
    ] = None,
    final_judge: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL", help="Another model at the judge's endpoint, to rate results."
        ),
    ] = None,
    evaluator: Annotated[bool, typer.Option(help="Have the reasons for labels rated.")] = True,
    id_column: Column = None,
    text_column: Column = None,
    label_column: Column = None,
    concurrency: Concurrency = None,
    rate: Rate = None,
    fail_under: FailUnder = None,
    as_json: AsJson = False,
) -> None:
    """Run a data set, and write a report as JSON, HTML and CSV."""
    from bot.cli.evaluate.conduct import Conduct, conduct
    from bot.cli.evaluate.plans import Sources, generation_plan, labelled_plan, naming_rows
    from loop.limits import MAX_ROUNDS
    from loop.values import BadInputError

    if rounds is not None and not 0 <= rounds <= MAX_ROUNDS:
        raise BadInputError("eval_rounds", found=rounds, limit=MAX_ROUNDS)
    columns = {"id": id_column, "text": text_column, "request": text_column, "label": label_column}
    with naming_rows():
        sources = Sources(data, columns, task, rubric)
        plan = (
            labelled_plan(sources, labels, positive, evaluator)
            if positive or labels or sources.sheet.has_labels(with_task=bool(task))
            else generation_plan(sources)
        )
    conduct(
        plan, sources, Conduct(out, concurrency, rate, fail_under, as_json, rounds, final_judge)
    )


def judge(
    data: Data,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep the report here; the same command resumes it."),
    ] = None,
    task: TaskFile = None,
    rubric: Rubric = None,
    positive: Annotated[
        str | None, typer.Option(metavar="LABEL", help="The label of a pass, if it is unusual.")
    ] = None,
    with_checks: Annotated[
        bool,
        typer.Option("--with-checks", help="Also check stated limits in code, as the loop does."),
    ] = False,
    id_column: Column = None,
    request_column: Column = None,
    response_column: Column = None,
    first_column: Column = None,
    second_column: Column = None,
    label_column: Column = None,
    concurrency: Concurrency = None,
    rate: Rate = None,
    fail_under: FailUnder = None,
    as_json: AsJson = False,
) -> None:
    """Test the judge on pass/fail rows, better-of-two pairs, or scores."""
    from bot.cli.evaluate.conduct import Conduct, conduct
    from bot.cli.evaluate.plans import Sources, judging_plan, naming_rows
    from loop.values import BadInputError

    columns = {
        "id": id_column,
        "request": request_column,
        "response": response_column,
        "first": first_column,
        "second": second_column,
        "truth": label_column,
    }
    with naming_rows():
        sources = Sources(data, columns, task, rubric)
        plan = judging_plan(sources, positive, with_checks)
    if plan.kind == "scores" and fail_under is not None:
        raise BadInputError("eval_no_rate")
    conduct(plan, sources, Conduct(out, concurrency, rate, fail_under, as_json))


def compare(
    before: Annotated[Path, typer.Argument(metavar="A", help="The earlier run's folder.")],
    after: Annotated[Path, typer.Argument(metavar="B", help="The later run's folder.")],
    as_json: AsJson = False,
) -> None:
    """Pair two runs by row: what was fixed, what broke, and whether it is more than noise."""
    from bot.cli.console import local_words, print_json
    from bot.cli.evaluate.terminal import print_comparison
    from evaluation import comparison
    from evaluation.folder import Report

    compared = comparison.compare(Report.read(before), Report.read(after))
    if as_json:
        print_json(compared.model_dump(mode="json"))
    else:
        print_comparison(local_words(), compared)
