"""The models of a run, from the same settings as the bot's."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.cli.console import tell
from bot.settings import Settings
from bot.wiring import build_loop
from evaluation.running import Pace
from loop import Loop
from loop.types import BadInputError


@dataclass(frozen=True)
class Models:
    loop: Loop
    independent: Loop | None
    """The same loop with the final judge in it."""
    bare: bool

    def names(self, *, with_writer: bool, with_brief: bool) -> dict[str, str]:
        loop = self.loop
        roles = {
            "writer": loop.writer if with_writer else None,
            "judge": loop.judge,
            "brief": loop.brief_model if with_brief and not self.bare else None,
            "final_judge": self.independent.judge if self.independent else None,
        }
        names = {role: model.name for role, model in roles.items() if model}
        return names | (
            {"panel": ", ".join(each.name for each in loop.panel)} if loop.panel else {}
        )

    def paced(self, per_minute: float, concurrency: int) -> "Models":
        pace = Pace(per_minute)
        return self.changed(lambda loop: pace.applied(loop, concurrency))

    def changed(self, change: Callable[[Loop], Loop]) -> "Models":
        return Models(change(self.loop), self.independent and change(self.independent), self.bare)


async def build_models(
    settings: Settings, rounds: int | None, final_judge: str | None, *, with_writer: bool
) -> Models:
    if final_judge and settings.judge is None:
        raise BadInputError("eval_final_judge_hosted")
    if (
        settings.judge
        and final_judge
        and final_judge in (settings.judge.model, *settings.panel_models)
    ):
        raise BadInputError("eval_final_judge_same", model=final_judge)
    loop = await build_loop(settings if with_writer else _judge_only(settings), tell)
    loop = replace(loop, rounds=rounds or loop.rounds)
    independent = None
    if final_judge:
        other = await build_loop(_judge_only(settings, final_judge), tell)
        independent = replace(loop, judge=other.judge, panel=())
    return Models(loop, independent, bare=rounds == 0)


def with_model(settings: Settings, name: str | None, *, as_writer: bool) -> Settings:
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
