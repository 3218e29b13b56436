"""A report's summary as worded tables, which the terminal and the page both draw."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from bot.catalogue import Words
from evaluation.folder import Report
from evaluation.generation.summary import REFERENCE, Change, GenerationSummary
from evaluation.judging.summary import JudgingSummary
from evaluation.labelled.summary import LabelledSummary
from evaluation.manifest import InputFile, Prompt, Setting
from evaluation.results import Example, Mark, Trouble
from evaluation.statistics import Coefficient, Rate
from loop.rubric import ASKED

NOTHING = "–"

Cell = str | int | Rate


@dataclass(frozen=True)
class Table:
    title: str
    header: tuple[str, ...]
    rows: list[tuple[Cell, ...]]
    note: str = ""
    is_matrix: bool = False


def title(words: Words, report: Report) -> str:
    run = report.run
    name, rows = run.sources["data"].name, run.rows // run.repeats
    return words(f"eval.kind.{run.kind}", name=name, count=rows)


def overview(words: Words, report: Report) -> list[str]:
    """The lines under the title: how the run came out, what it cost, and what was assumed."""
    summary, run = report.summary, report.run
    lines = []
    if summary.total < run.rows:
        lines.append(words("eval.unfinished", done=summary.total, rows=run.rows))
    if isinstance(summary, LabelledSummary):
        lines.append(_counts(summary))
        if summary.positive:
            lines.append(words("eval.positive", label=summary.positive))
        if summary.reasons_unrated and run.settings["evaluator"]:
            lines.append(words("eval.unrated", count=summary.reasons_unrated))
    elif summary.eval_failed:
        lines.append(words("eval.apart", count=summary.eval_failed))
    if summary.unsteady is not None:
        lines.append(words("eval.repeats", repeats=run.repeats, count=summary.unsteady))
    if isinstance(summary, GenerationSummary) and summary.mean_rounds:
        lines.append(words("eval.rounds", mean=summary.mean_rounds))
    lines.append(words("eval.usage", **dict(summary.usage)))
    if summary.rating_usage.calls:
        lines.append(words("eval.rating_usage", **dict(summary.rating_usage)))
    return lines + [words.notice(each) for each in run.notes]


def _counts(summary: LabelledSummary) -> str:
    counts = {"OK": summary.correct - summary.re}
    if summary.positive:
        counts |= {"FP": summary.fp, "FN": summary.fn}
    if len(summary.classes) > 2:
        counts["WRONG"] = summary.wrong
    counts |= {"RE": summary.re, "EVAL_FAILED": summary.eval_failed}
    return ", ".join(f"{mark} {count}" for mark, count in counts.items())


def tables(words: Words, report: Report) -> list[Table]:
    summary = report.summary
    if isinstance(summary, GenerationSummary):
        found = list(_of_generation(words, summary))
    elif isinstance(summary, LabelledSummary):
        found = [
            _rates(words, "results", _measures(words, summary.rates)),
            _matrix(words, summary.confusion),
            _by_class(words, summary),
            _rates(words, "details", summary.dimensions),
        ]
    else:
        assert isinstance(summary, JudgingSummary)
        found = list(_of_judging(words, summary))
    return [table for table in found if table.rows]


def meaning(words: Words, report: Report, mark: Mark) -> str:
    is_label = report.run.kind == "labelled" and mark is Mark.WRONG
    return words("eval.mark.wrong_label" if is_label else f"eval.mark.{mark}")


def shown_prompts(report: Report) -> dict[str, Prompt]:
    """The operator's own, then the packaged one that matters most to this kind of run."""
    run = report.run
    main = {"labelled": "evaluation/answer.md", "generation": "writer.md"}.get(run.kind, "judge.md")
    is_bare = run.kind == "generation" and not run.settings["rounds"]
    wanted = {"rubric"} if is_bare else {"rubric", f"prompts/{main}"}
    return {name: each for name, each in run.prompts.items() if each.own or name in wanted}


def criterion_name(words: Words, name: str) -> str:
    key = {ASKED: "standing.asked", REFERENCE: "eval.reference"}.get(name)
    return words(key) if key else name


def trouble_name(words: Words, trouble: Trouble) -> str:
    name = words(f"eval.trouble.{trouble.kind}", subject=trouble.subject)
    return words("eval.counted", name=name, count=trouble.count)


def comment_on(words: Words, example: Example) -> str:
    return example.comment if isinstance(example.comment, str) else words.fault(example.comment)


def trouble_advice(words: Words, trouble: Trouble) -> str:
    cause = words(f"eval.cause.{trouble.cause or trouble.kind}")
    return words("eval.change", cause=cause, file=trouble.file) if trouble.file else cause


def provenance(words: Words, report: Report) -> dict[str, str]:
    run = report.run
    sources = {name: _source(words, each) for name, each in run.sources.items()}
    settings = {name: setting(each) for name, each in run.settings.items() if each is not None}
    return run.models | settings | sources | {"version": run.version, "started": run.started}


def setting(value: Setting) -> str:
    return NOTHING if value is None else str(value)


def figure(rate: Rate) -> str:
    return NOTHING if rate.percent is None else f"{rate.percent}%"


def margins(rate: Rate) -> str:
    return f"{rate.count}/{rate.of} [{rate.low}–{rate.high}]" if rate.of else ""


def p_value(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def _measures(words: Words, rates: Mapping[str, Rate]) -> dict[str, Rate]:
    return {words(f"eval.measure.{name}"): rate for name, rate in rates.items()}


def _rates(words: Words, topic: str, rates: Mapping[str, Rate], note: str = "") -> Table:
    rows: list[tuple[Cell, ...]] = [(name, rate) for name, rate in rates.items() if rate.of]
    return Table(words(f"eval.title.{topic}"), ("", words("eval.column.rate")), rows, note)


def _by_class(words: Words, summary: LabelledSummary) -> Table:
    header = ("", words("eval.measure.precision"), words("eval.measure.recall"))
    rows: list[tuple[Cell, ...]] = [
        (label, each.precision, each.recall) for label, each in summary.classes.items()
    ]
    return Table(words("eval.title.classes"), header, rows)


def _matrix(words: Words, confusion: Mapping[str, Mapping[str, int]]) -> Table:
    rows: list[tuple[Cell, ...]] = [(true, *given.values()) for true, given in confusion.items()]
    header = (words("eval.column.true_given"), *confusion)
    return Table(words("eval.title.confusion"), header, rows, is_matrix=True)


def _of_judging(words: Words, summary: JudgingSummary) -> Iterator[Table]:
    note = words("eval.note.pairs") if "ties" in summary.rates else ""
    rates = list(summary.rates.items())
    # The baseline stands right under the accuracy that has to beat it.
    ordered = dict([*rates[:1], *summary.baselines.items(), *rates[1:]])
    yield _rates(words, "results", _measures(words, ordered), note)
    rows: list[tuple[Cell, ...]] = [
        (words(f"eval.measure.{name}"), coefficient(words, each))
        for name, each in summary.coefficients.items()
    ]
    note = words("eval.note.agreement")
    if "pearson" in summary.coefficients:
        scale = "scale" if summary.out_of else "no_scale"
        note += " " + words(f"eval.note.{scale}", out_of=summary.out_of)
    yield Table(words("eval.title.agreement"), (), rows, note)
    yield _matrix(words, summary.confusion)


def coefficient(words: Words, each: Coefficient | None) -> str:
    if each is None:
        return words("eval.undefined")
    interval = "" if each.low is None else f" [{each.low:z.2f}, {each.high:z.2f}]"
    return f"{each.value:z.2f}{interval}"


def _of_generation(words: Words, summary: GenerationSummary) -> Iterator[Table]:
    header = ("", *(words(f"eval.column.{each}") for each in ("first", "final", "rated_by")))

    def compared(changes: Mapping[str, Change]) -> list[tuple[Cell, ...]]:
        return [
            (name, each.first, each.final, words(f"eval.rated_by.{each.rated_by}"))
            for name, each in changes.items()
            if each.final.of
        ]

    rows = compared({words(f"eval.measure.{name}"): each for name, each in summary.rates.items()})
    judge = words(f"eval.rated_by.{summary.rated_by}")
    if summary.mean_score["final"] is not None:
        scores = (f"{each:g}" for each in summary.mean_score.values())
        rows.append((words("eval.measure.mean_score"), *scores, judge))
    yield Table(words("eval.title.results"), header, rows, words(f"eval.note.{summary.rated_by}"))
    criteria = {criterion_name(words, name): each for name, each in summary.criteria.items()}
    yield Table(words("eval.title.criteria"), header, compared(criteria))
    # In a flat rubric, each dimension is its one criterion over again.
    groups = {name: each for name, each in summary.dimensions.items() if criteria.get(name) != each}
    yield Table(words("eval.title.dimensions"), header, compared(groups))


def _source(words: Words, source: InputFile) -> str:
    described = f"{source.name}, {source.hash[:12]}"
    if source.commit is None:
        return described
    key = "eval.modified" if source.modified else "eval.committed"
    return words(key, source=described, commit=source.commit[:10])
