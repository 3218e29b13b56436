"""A rubric's names and figures on one line, so that a table of examples stays readable."""

from loop.rubric.parse import Unsure


def summary(rubric):
    """`total/pass mark: Name points (Part points, …) <levels>; …`, with `!` for must-pass."""
    if isinstance(rubric, Unsure):
        return "unsure"
    parts = [*map(_dimension, rubric.dimensions), *map(_rule, rubric.deductions + rubric.caps)]
    head = "/".join(_figure(each) for each in (rubric.total, rubric.pass_mark) if each is not None)
    return f"{head or 'checklist'}: " + "; ".join(parts + [each.code for each in rubric.warnings])


def _figure(value):
    return f"{value.normalize():f}"


def _dimension(dimension):
    if [each.name for each in dimension.criteria] == [dimension.name]:
        return _criterion(dimension.criteria[0])
    parts = ", ".join(map(_criterion, dimension.criteria))
    return f"{dimension.name} {_figure(dimension.points)} ({parts})"


def _criterion(criterion):
    text = criterion.name + "!" * criterion.must_pass
    if criterion.points:
        text += f" {_figure(criterion.points)}"
    bands = ["-".join(map(_figure, sorted({each.low, each.high}))) for each in criterion.levels]
    return f"{text} <{' '.join(bands)}>" if bands else text


def _rule(rule):
    figures = rule.model_dump(exclude={"name", "field"}, exclude_none=True)
    return " ".join([rule.field, *(f"{key}={_figure(value)}" for key, value in figures.items())])
