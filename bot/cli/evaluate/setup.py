"""Builds a run's models from the bot's settings, and with them its trial and its manifest."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any, Self

from bot.cli.console import complain, local_words, start, tell
from bot.cli.evaluate.inputs import Inputs
from bot.doors.terminal.screen import printable
from bot.settings import Settings
from bot.wiring import build_loop
from evaluation.folder import Folder
from evaluation.generation.dataset import RequestSet
from evaluation.generation.trial import GenerationTrial
from evaluation.judging.dataset import JudgingSet
from evaluation.judging.trial import JudgingTrial
from evaluation.labelled.trial import LabelledTrial
from evaluation.manifest import PACKAGED, Manifest, Setting, input_file, prompt_files
from evaluation.results import Trial
from evaluation.running import RateLimit
from loop import Loop
from loop.rubric import Rubric
from loop.rubric.parse import Unsure
from loop.types import BadInputError

_CONCURRENCY = 4


@dataclass(frozen=True)
class Setup:
    """A command's inputs together with its models, from which a trial and its manifest are made."""

    inputs: Inputs
    settings: Settings
    loop: Loop
    independent: Loop | None
    """The same loop, but with `--final-judge` as its judge."""
    concurrency: int

    def with_loops(self, change: Callable[[Loop], Loop]) -> Self:
        independent = self.independent and change(self.independent)
        return replace(self, loop=change(self.loop), independent=independent)

    async def read_rubrics(self, folder: Folder) -> dict[Unsure, Rubric]:
        """Have a model read the rubrics that code could not. Prints every rubric's warnings."""
        read = [(each, await folder.read_rubric(each, self.loop)) for each in self.inputs.rubrics]
        warnings = (local_words().notice(each) for _, rubric in read for each in rubric.warnings)
        for warning in dict.fromkeys(warnings):
            complain(printable(warning))
        return {given: rubric for given, rubric in read if isinstance(given, Unsure)}

    def trial(self, read: Mapping[Unsure, Rubric]) -> Trial[Any]:
        data, options, loop = self.inputs.data, self.inputs.options, self.loop
        bare, task_file = options.is_bare, options.task or ""
        if isinstance(data, JudgingSet):
            return JudgingTrial(data, loop, read, options.with_checks, options.out_of)
        if isinstance(data, RequestSet):
            return GenerationTrial(data, loop, read, self.independent, bare, task_file)
        given = next(iter(self.inputs.rubrics), None)
        rubric = read[given] if isinstance(given, Unsure) else given
        evaluator = (self.independent or loop) if options.evaluator else None
        return LabelledTrial(data, loop, evaluator, bare, rubric, task_file)

    def manifest(self) -> Manifest:
        inputs, options, settings = self.inputs, self.inputs.options, self.settings
        rows = len(inputs.row_ids)
        used: dict[str, Setting] = {
            "temperature": settings.temperature,
            "max_tokens": settings.max_tokens,
            "limit": rows if rows < len(inputs.data.rows) else None,
            "repeats": options.repeats if options.repeats > 1 else None,
        }
        if inputs.needs_writer:
            used["rounds"] = 0 if options.is_bare else self.loop.rounds
            used["effort"] = None if options.is_bare else settings.effort
            used["search"] = None if options.is_bare else settings.search
        files = prompt_files(settings.prompts_dir, self.loop.prompts)
        folder = input_file(settings.prompts_dir or PACKAGED, self.loop.prompts.digest)
        return Manifest(
            kind=inputs.data.kind,
            rows=rows * options.repeats,
            rows_hash=inputs.data.digest,
            sources=inputs.sources | {"prompts": folder},
            models=self._model_names(),
            settings=used | inputs.settings,
            version=version("redraft"),
            started=datetime.now(UTC).isoformat(timespec="seconds"),
            prompts=inputs.prompts | {f"prompts/{name}": each for name, each in files.items()},
            notes=inputs.notes,
        )

    def _model_names(self) -> dict[str, str]:
        inputs, loop = self.inputs, self.loop
        has_brief = inputs.data.kind == "generation" or inputs.options.with_checks
        roles = {
            "writer": loop.writer if inputs.needs_writer else None,
            "judge": loop.judge_model,
            "brief": loop.brief_model if has_brief else None,
            "final_judge": self.independent.judge_model if self.independent else None,
        }
        names = {role: model.name for role, model in roles.items() if model}
        if loop.panel:
            names["panel"] = ", ".join(each.name for each in loop.panel)
        return names


async def set_up(inputs: Inputs) -> Setup:
    """Load the models that the bot's settings name, as the command's options change them."""
    for note in inputs.notes:
        complain(printable(local_words().notice(note)))
    options, final_judge = inputs.options, inputs.options.final_judge
    settings = _with_model(start(), options.model, as_writer=inputs.needs_writer)
    settings = settings.model_copy(update={"effort": options.effort or settings.effort})
    if final_judge and settings.judge is None:
        raise BadInputError("eval_final_judge_hosted")
    if (
        final_judge
        and settings.judge
        and final_judge in (settings.judge.model, *settings.panel_models)
    ):
        raise BadInputError("eval_final_judge_same", model=final_judge)
    loop = await build_loop(settings if inputs.needs_writer else _judge_only(settings), tell)
    loop = replace(loop, rounds=options.rounds or loop.rounds)
    independent = None
    if final_judge:
        other = await build_loop(_judge_only(settings, final_judge), tell)
        independent = replace(loop, judge=other.judge_model, panel=())
    hosted = settings.writer if inputs.needs_writer else settings.judge
    concurrency = options.concurrency or (_CONCURRENCY if hosted else 1)
    setup = Setup(inputs, settings, loop, independent, concurrency)
    if options.rate:
        limit = RateLimit(options.rate)
        return setup.with_loops(lambda each: each.wrapped(limit.pace))
    return setup


def _with_model(settings: Settings, name: str | None, *, as_writer: bool) -> Settings:
    """Another model under test. A new writer keeps the old judge, so that runs can be compared."""
    if not name:
        return settings
    if not (settings.writer if as_writer else settings.judge):
        return settings.model_copy(update={"local_model": name})
    if not as_writer:
        return settings.model_copy(update={"judge_model": name})
    judge = settings.judge_model or settings.writer_model
    return settings.model_copy(update={"writer_model": name, "judge_model": judge})


def _judge_only(settings: Settings, name: str | None = None) -> Settings:
    """The judge's endpoint serves every role, so that no embedded writer is loaded for nothing."""
    judge = settings.judge
    if judge is None or not (name := name or judge.model):
        return settings
    endpoint = {"openai_base_url": judge.base_url, "openai_api_key": judge.api_key}
    return settings.model_copy(update=endpoint | {"writer_model": name, "judge_model": name})
