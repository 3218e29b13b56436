"""The arguments and help of `redraft eval run`, `judge` and `compare`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli.arguments import RUBRIC_HELP, AsJson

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


def run(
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
    from bot.cli.evaluate.conduct import Conduct, conduct
    from bot.cli.evaluate.plans import Sources, naming_rows, writing_plan

    how = Conduct(
        out,
        concurrency,
        rate,
        fail_under,
        as_json,
        rounds,
        final_judge,
        model,
        limit,
        repeats,
        effort,
    )
    columns = {
        "id": id_column,
        "text": text_column,
        "request": text_column,
        "label": label_column,
        "reference": reference_column,
    }
    with naming_rows():
        sources = Sources(data, columns, task, rubric)
        plan = writing_plan(sources, labels, positive, evaluator)
    conduct(plan, sources, how)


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
    from bot.cli.evaluate.conduct import Conduct, conduct
    from bot.cli.evaluate.plans import Sources, judging_plan, naming_rows
    from loop.types import BadInputError

    how = Conduct(
        out, concurrency, rate, fail_under, as_json, model=model, limit=limit, repeats=repeats
    )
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
        plan = judging_plan(sources, positive, with_checks, out_of)
    if plan.kind == "scores" and fail_under is not None:
        raise BadInputError("eval_no_rate")
    conduct(plan, sources, how)


def optimise(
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
    from bot.cli.extras import require
    from loop.types import BadInputError

    require("optimise", "gepa")
    if not (task or prompt):
        raise BadInputError("eval_nothing_to_optimise")

    from bot.cli.evaluate.conduct import Conduct
    from bot.cli.evaluate.optimisation import Job, conduct_search
    from bot.cli.evaluate.plans import Sources, judging_plan, naming_rows, writing_plan

    how = Conduct(
        out, concurrency, rate, None, as_json, rounds, final_judge, model, limit, effort=effort
    )
    name = prompt and prompt.removeprefix("prompts/")
    columns = {
        "id": id_column,
        "text": text_column,
        "request": text_column,
        "response": response_column,
        "label": label_column,
        "truth": label_column,
        "reference": reference_column,
    }
    with naming_rows():
        sources = Sources(data, columns, task, rubric)
        if name and name.startswith("judge"):
            plan = judging_plan(sources, positive, with_checks=False, out_of=out_of)
        else:
            plan = writing_plan(sources, labels, positive, evaluator)
    conduct_search(Job(plan, sources, how, out, name or None, budget))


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
    from bot.cli.evaluate.conduct import compare_runs

    compare_runs([before, *after], page, as_json=as_json)
