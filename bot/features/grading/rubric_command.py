"""/rubric: show the chat's rubric, set it, pick one, save it, export it or turn it off."""

import re
from collections.abc import Awaitable, Callable

from sqlmodel import Session

from bot.core.cards import File, card_of
from bot.core.keys import number_in
from bot.core.visit import Visit
from bot.features.grading import chat_rubric
from bot.features.grading.chat_rubric import require_admin, require_settled
from bot.features.grading.rubric_cards import PART, active_card
from bot.features.grading.rubric_kind import RubricKind, alternatives_of
from loop.plan import is_pleasantry
from loop.rubric import BUILT_IN_NAMES
from loop.rubric.parse import Found, Unsure, export_rubric, may_hold_rubric
from loop.types import BadInputError
from storage import rubrics
from storage.tables import ActiveRubric, SavedRubric

_VERBS = {
    "列表": "list",
    "导出": "export",
    "关闭": "off",
    "保存": "save",
    "删除": "delete",
    "题目": "assignment",
    "task": "assignment",
}
_FIRST_WORD = re.compile(r"([^\s:：]*)[\s:：]*(.*)", re.DOTALL)
_LABEL = re.compile(r"\w+[:：]")
_LONE_NAME = re.compile(r"[\w-]{1,6}|[a-zA-Z0-9_-]{1,40}")

MAX_SAVED = 30
MAX_NAME_CHARACTERS = 40


async def _list(visit: Visit) -> None:
    await chat_rubric.offer_choice(visit, "rubrics.choose")


async def run(visit: Visit, text: str) -> None:
    verb, rest = _split(text)
    quoted = visit.quoted
    if verb in _ACTIONS and not rest:
        await _ACTIONS[verb](visit)
    elif verb in {"save", "delete"} and "\n" not in rest:
        await (_save if verb == "save" else _delete)(visit, " ".join(rest.split()))
    elif file := visit.file or (quoted.file if quoted else None):
        chat_rubric.require_admin(visit)
        await chat_rubric.adopt(visit, await chat_rubric.from_file(file), _as_assignment(text))
    elif text or (quoted and quoted.text and not quoted.card_key):
        chat_rubric.require_admin(visit)
        await chat_rubric.adopt(visit, *await _meant(visit, text))
    elif (turn := await visit.quoted_turn()) and (
        drawn_up := await chat_rubric.pasted_in(turn.reply)
    ):
        await chat_rubric.adopt(visit, Found(rubric=drawn_up.rubric, task=""))
    else:
        await _show(visit)


async def press(visit: Visit, argument: str) -> None:
    action, _, which = argument.partition(":")
    if action in _ACTIONS:
        return await _ACTIONS[action](visit)
    if action == "option":
        turn_id, _, place = which.partition(":")
        asked = await visit.turn(turn_id)
        names = {str(number): name for number, name in enumerate(alternatives_of(asked))}
        if place not in names:
            raise BadInputError("stale_button")
        return await chat_rubric.choose(visit, asked, names[place])
    prompts = visit.services.loop.prompts
    if action == "built" and (rubric := prompts.rubric(which, visit.words.language)):
        return await chat_rubric.adopt(visit, Found(rubric=rubric, task=""))
    own = await visit.read(lambda db: rubrics.saved(db, visit.chat.id))
    saved = next((each for each in own if each.id == number_in(which)), None)
    if action != "saved" or saved is None:
        raise BadInputError("rubric_gone")
    return await chat_rubric.adopt(visit, Found(rubric=saved.rubric, task=saved.assignment))


async def claim(visit: Visit, text: str) -> bool:
    """Take a rubric that comes on its own, since that is no request."""
    if visit.file:
        return False
    found = await chat_rubric.pasted_in(text, whole=False)
    if found is None or found.task:
        return False
    await chat_rubric.adopt(visit, await chat_rubric.from_text(text))
    return True


async def claim_correction(visit: Visit, text: str) -> bool:
    """A reply in words to the card of a rubric corrects it, or chooses among several."""
    key, turn = visit.quoted and visit.quoted.card_key, await visit.quoted_turn()
    shows_rubric = turn.kind == RubricKind.name if turn else (key or "").endswith(f":{PART}")
    if not shows_rubric or visit.file or is_pleasantry(text) or await chat_rubric.pasted_in(text):
        return False
    if turn and alternatives_of(turn):
        await chat_rubric.choose(visit, turn, text)
    elif await visit.read(lambda db: rubrics.active(db, visit.chat.id)):
        await chat_rubric.correct(visit, text)
    else:
        return False
    return True


def _split(text: str) -> tuple[str, str]:
    word, rest = _FIRST_WORD.findall(text)[0]
    return _VERBS.get(word.lower(), word.lower()), rest


def _as_assignment(text: str) -> str:
    verb, rest = _split(text)
    return rest if verb == "assignment" else text


async def _show(visit: Visit) -> None:
    if active := await visit.read(lambda db: rubrics.active(db, visit.chat.id)):
        await visit.show(active_card(visit.words, active.rubric, active.assignment), PART)
    else:
        await chat_rubric.offer_choice(visit, "rubrics.none")


async def _meant(visit: Visit, text: str) -> tuple[Found | Unsure, str]:
    """The rubric that the words name, hold or reply to, and any assignment given beside it."""
    if named := await _named(visit, text):
        return named
    if pasted := await chat_rubric.pasted_in(text):
        return pasted, ""
    verb, rest = _split(text)
    quote = visit.quoted.text if visit.quoted and not visit.quoted.card_key else ""
    # A rubric in prose may open with "Assignment:" too.
    if verb == "assignment" and not (_LABEL.match(text) and may_hold_rubric(text)):
        active = await visit.read(lambda db: _active_in(db, visit))
        return Found(rubric=active.rubric, task=rest or quote), ""
    if quote:
        return await chat_rubric.from_text(quote), text
    if _LONE_NAME.fullmatch(text):
        raise BadInputError("no_rubric_named", name=text, names=", ".join(BUILT_IN_NAMES))
    return await chat_rubric.from_text(text), ""


async def _named(visit: Visit, text: str) -> tuple[Found, str] | None:
    """A name alone, or on the line above an assignment. Above a rubric, it is only a title."""
    name, _, rest = text.partition("\n")
    found = await chat_rubric.by_name(visit, " ".join(name.split())) if name else None
    if found and rest.strip() and await chat_rubric.pasted_in(text):
        return None
    return (found, _as_assignment(rest.strip())) if found else None


def _active_in(db: Session, visit: Visit) -> ActiveRubric:
    if active := rubrics.active(db, visit.chat.id):
        return active
    raise BadInputError("no_active_rubric")


async def _save(visit: Visit, name: str) -> None:
    if _split(name)[0] in {*_ACTIONS, *_VERBS.values()}:  # It could never be chosen by name.
        raise BadInputError("rubric_name_taken", name=name[:MAX_NAME_CHARACTERS])
    require_admin(visit)
    if not 0 < len(name) <= MAX_NAME_CHARACTERS:
        raise BadInputError("rubric_needs_name", limit=MAX_NAME_CHARACTERS)
    replaced = await visit.once(lambda db: _store(db, visit, name))
    await visit.say("rubrics.replaced" if replaced else "rubrics.saved", name=name)


def _store(db: Session, visit: Visit, name: str) -> bool:
    require_settled(db, visit)
    active, earlier = _active_in(db, visit), rubrics.named(db, visit.chat.id, name)
    if earlier is None and len(rubrics.saved(db, visit.chat.id)) >= MAX_SAVED:
        raise BadInputError("too_many_saved_rubrics", limit=MAX_SAVED)
    saved = earlier or SavedRubric(chat_id=visit.chat.id)
    saved.name, saved.rubric, saved.assignment = name, active.rubric, active.assignment
    db.add(saved)
    return earlier is not None


async def _delete(visit: Visit, name: str) -> None:
    require_admin(visit)

    def remove(db: Session) -> None:
        saved = rubrics.named(db, visit.chat.id, name)
        if saved is None:
            raise BadInputError("no_saved_rubric", name=name[:MAX_NAME_CHARACTERS])
        db.delete(saved)

    await visit.once(remove)
    await visit.say("rubrics.deleted", name=name)


async def _export(visit: Visit) -> None:
    rubric = (await visit.read(lambda db: _active_in(db, visit))).rubric
    stem = "-".join(re.findall(r"\w+", rubric.name))[:MAX_NAME_CHARACTERS] or "rubric"
    file = File(name=f"{stem}.json", content=export_rubric(rubric).encode(errors="replace"))
    await visit.show(card_of([visit.words("rubrics.exported")], file=file))


async def _turn_off(visit: Visit) -> None:
    require_admin(visit)

    def remove(db: Session) -> bool:
        require_settled(db, visit)
        return rubrics.turn_off(db, visit.chat.id)

    await visit.say("rubrics.off" if await visit.once(remove) else "rubrics.none")


_ACTIONS: dict[str, Callable[[Visit], Awaitable[None]]] = {
    "list": _list,
    "export": _export,
    "off": _turn_off,
}
