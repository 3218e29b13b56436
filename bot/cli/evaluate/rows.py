"""What is shown of each row, on the page and in the spreadsheet."""

from bot.catalogue import Words
from bot.cli.evaluate.summary import criterion_name
from bot.core.cards import shortened
from evaluation.folder import Report
from evaluation.generation import Assessment, GenerationResult
from evaluation.judging import JudgingResult
from evaluation.labelled import LabelledResult
from evaluation.results import Example, Result, Trouble
from redraft.documents import write_csv

Fields = dict[str, str | float | None]

HEADING = 90
"""The characters of its input that head a row on the page."""
_GIVEN = ("input", "expected", "reference", "text")


def fields(words: Words, result: Result) -> Fields:
    """By name, which the catalogues word under `eval.field`."""
    shown: Fields = {"input": result.input}
    if isinstance(result, LabelledResult):
        shown |= _of_labelled(result)
    elif isinstance(result, GenerationResult):
        shown |= _of_text(words, "first", result.first) | _of_text(words, "final", result.final)
        shown["rounds"] = result.rounds or None
    elif isinstance(result, JudgingResult):
        shown |= _of_judging(result)
    failure = words.failure(result.failure) if result.failure else None
    shown["error"] = words.notice(result.problem) if result.problem else failure
    if isinstance(result, GenerationResult):
        shown["reference"] = "\n".join(result.references)
        brief = result.brief
        shown["brief"] = ", ".join(filter(None, (brief.intent, brief.form))) if brief else ""
        shown["unchecked"] = ", ".join(result.unchecked)
    return shown


def output(words: Words, result: Result) -> Fields:
    """What a run made of a row, without what every run of it shares."""
    shared = (*_GIVEN, "first", "final_status")
    found = fields(words, result).items()
    return {
        name: each for name, each in found if each not in (None, "") and not name.startswith(shared)
    }


def given(words: Words, result: Result) -> Fields:
    """What every run of a row shares, but for an input that the row's heading shows whole."""
    is_whole = shortened(result.input, HEADING) == result.input
    found = (fields(words, result) | ({"input": ""} if is_whole else {})).items()
    return {name: each for name, each in found if each and name.startswith(_GIVEN)}


def spreadsheet(words: Words, report: Report) -> bytes:
    rows = [
        {"id": each.id, "status": each.status}
        | fields(words, each)
        | dict(each.usage + each.rating_usage)
        for each in report.details
    ]
    return write_csv([rows[0] if rows else ("id", "status"), *(row.values() for row in rows)])


def trouble_name(words: Words, trouble: Trouble) -> str:
    name = words(f"eval.trouble.{trouble.kind}", subject=trouble.subject)
    return words("eval.counted", name=name, count=trouble.count)


def comment_on(words: Words, example: Example) -> str:
    return example.comment if isinstance(example.comment, str) else words.fault(example.comment)


def trouble_advice(words: Words, trouble: Trouble) -> str:
    cause = words(f"eval.cause.{trouble.cause or trouble.kind}")
    return words("eval.change", cause=cause, file=trouble.file) if trouble.file else cause


def _of_labelled(result: LabelledResult) -> Fields:
    details = [f"{'✓' if passed else '✗'} {name}" for name, passed in result.details.items()]
    return {
        "expected": result.expected,
        "predicted": result.predicted,
        "reason": result.reason,
        "details": "\n".join(details),
        "analysis": result.analysis,
        "reply": "" if result.predicted else result.reply,
    }


def _of_text(words: Words, which: str, rated: Assessment | None) -> Fields:
    if rated is None:
        return dict.fromkeys([which, f"{which}_status", f"{which}_score", f"{which}_findings"])
    gaps = [
        f"{criterion_name(words, each.name)}: {each.gap}" for each in rated.criteria if each.gap
    ]
    return {
        which: rated.text,
        f"{which}_status": {True: "PASS", False: "FAIL", None: None}[rated.passed],
        f"{which}_score": rated.score,
        f"{which}_findings": "\n".join([*map(words.fault, rated.faults), *gaps]),
    }


def _of_judging(result: JudgingResult) -> Fields:
    shown: Fields = {"expected": result.expected, "predicted": result.predicted}
    for place, text in enumerate(result.texts):
        suffix = f"_{place + 1}" if len(result.texts) > 1 else ""
        shown[f"text{suffix}"] = "" if text == result.input else text
        shown[f"score{suffix}"] = result.scores[place] if result.scores else None
        shown[f"reasoning{suffix}"] = result.reasoning[place] if result.reasoning else ""
    return shown | {"invented_quotes": result.invented_quotes or None}
