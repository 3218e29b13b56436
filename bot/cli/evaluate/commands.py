"""The arguments and help of the `redraft eval` commands.

`run`, `judge` and `optimise` hand their parameters on by name, as the fields of `Options`.
"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli.console import RUBRIC_HELP, AsJson, require_extra

app = typer.Typer(
    help="Run a data set, compare runs, test the judge, or improve a prompt.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Data = Annotated[str, typer.Argument(metavar="DATA", help="A CSV, TSV, JSON, JSONL or XLSX file.")]
Out = Annotated[
    Path, typer.Option(metavar="DIR", help="The run's folder; the same command resumes it.")
]
Rubric = Annotated[
    str | None, typer.Option(metavar="R", help=f"{RUBRIC_HELP} A row's own rubric wins.")
]
TaskFile = Annotated[
    str | None,
    typer.Option(metavar="PROMPT_FILE", help="What to do with each row; {text} marks its place."),
]
Positive = Annotated[
    str | None, typer.Option(metavar="LABEL", help="The label that FP and FN are about.")
]
Labels = Annotated[
    str | None, typer.Option(metavar="A,B", help="Every label; by default, the data's.")
]
Rounds = Annotated[
    int | None, typer.Option(metavar="N", help="The most drafts; 0 runs the bare model.")
]
Effort = Annotated[
    Literal["quick", "careful", "best"] | None,
    typer.Option(help="How hard the loop tries.", case_sensitive=False),
]
Model = Annotated[
    str | None, typer.Option(metavar="NAME", help="The model to test, at the usual endpoint.")
]
FinalJudge = Annotated[
    str | None,
    typer.Option(metavar="MODEL", help="Another model at the judge's endpoint, to rate results."),
]
Evaluator = Annotated[bool, typer.Option(help="Have the reasons for labels rated.")]
Limit = Annotated[int | None, typer.Option(metavar="N", min=1, help="Only the first N rows.")]
Repeats = Annotated[int, typer.Option(metavar="N", min=1, max=100, help="Try each row N times.")]
OutOf = Annotated[
    float | None,
    typer.Option(metavar="N", min=0.01, help="The top of the true scores' scale."),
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
ReferenceColumn = Annotated[
    str | None, typer.Option(metavar="NAME", help="Reference answers, which only the judge sees.")
]


@app.command()
def run(
    context: typer.Context,
    data: Data,
    out: Out,
    task: TaskFile = None,
    rubric: Rubric = None,
    positive: Positive = None,
    labels: Labels = None,
    rounds: Rounds = None,
    effort: Effort = None,
    model: Model = None,
    final_judge: FinalJudge = None,
    evaluator: Evaluator = True,
    limit: Limit = None,
    repeats: Repeats = 1,
    id_column: Column = None,
    text_column: Column = None,
    label_column: Column = None,
    reference_column: ReferenceColumn = None,
    concurrency: Concurrency = None,
    rate: Rate = None,
    fail_under: FailUnder = None,
    as_json: AsJson = False,
) -> None:
    """Run a data set, and write a report as JSON, HTML and CSV."""
    from bot.cli.evaluate.inputs import Inputs, Options
    from bot.cli.evaluate.run import run_set

    run_set(Inputs.read(Options(**context.params), tests_judge=False))


@app.command()
def judge(
    context: typer.Context,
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
    out_of: OutOf = None,
    model: Model = None,
    limit: Limit = None,
    repeats: Repeats = 1,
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
    from bot.cli.evaluate.inputs import Inputs, Options
    from bot.cli.evaluate.run import run_set

    run_set(Inputs.read(Options(**context.params), tests_judge=True))


@app.command()
def optimise(
    context: typer.Context,
    data: Data,
    out: Out,
    task: Annotated[
        str | None,
        typer.Option(metavar="PROMPT_FILE", help="The task; it is improved, unless --prompt is."),
    ] = None,
    prompt: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="One of Redraft's prompt files, such as writer.md or judge.md."
        ),
    ] = None,
    budget: Annotated[
        int, typer.Option(metavar="CALLS", min=1, help="The most model calls, the test included.")
    ] = 500,
    rubric: Rubric = None,
    positive: Positive = None,
    labels: Labels = None,
    rounds: Rounds = None,
    effort: Effort = None,
    model: Model = None,
    final_judge: FinalJudge = None,
    evaluator: Annotated[bool, typer.Option(help="Have wrong labels explained.")] = True,
    out_of: OutOf = None,
    limit: Limit = None,
    id_column: Column = None,
    text_column: Column = None,
    response_column: Column = None,
    label_column: Column = None,
    reference_column: ReferenceColumn = None,
    concurrency: Concurrency = None,
    rate: Rate = None,
    as_json: AsJson = False,
) -> None:
    """Search for a better prompt, and test it on rows that the search never saw.

    With --prompt judge.md, DATA is a set for `eval judge`. Exits 1 if there is no gain.
    """
    require_extra("optimise", "gepa")

    from bot.cli.evaluate.inputs import Options
    from bot.cli.evaluate.optimise import optimise_prompt

    optimise_prompt(Options(**context.params))


@app.command()
def compare(
    before: Annotated[Path, typer.Argument(metavar="A", help="The earlier run's folder.")],
    after: Annotated[
        list[Path], typer.Argument(metavar="B...", help="Later runs, each compared with A.")
    ],
    page: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The page to write; by default, in the last run's folder."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Pair runs by row: what was fixed, what broke, and whether it is more than noise."""
    from bot.cli.evaluate.run import compare_runs

    compare_runs([before, *after], page, as_json=as_json)


@app.command()
def export(
    out: Annotated[Path, typer.Option(help="The file to write.")] = Path("misses.jsonl"),
    only: Annotated[
        Literal["disliked", "short"] | None, typer.Option(help="One kind of miss alone.")
    ] = None,
    days: Annotated[int, typer.Option(min=1, max=36500, help="How far back to look.")] = 365,
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="The latest so many.")] = 500,
    force: Annotated[bool, typer.Option("--force", help="Replace the file.")] = False,
) -> None:
    """Turn the replies that were disliked or fell short into a data set for `eval run`."""
    from bot.cli.evaluate.export import export_misses

    export_misses(out, only, days, limit, force=force)
