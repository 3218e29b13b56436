"""The ordinary turn: a request goes through the loop, and the best draft is the reply."""

from dataclasses import replace

from pydantic import field_serializer
from sqlmodel import Session

from bot.catalogue import Words
from bot.core.cards import Card
from bot.core.links import links_in
from bot.core.turn_kind import REPLY, Run, TurnKind
from bot.features.chat import history, pieces, shelf, sources
from bot.features.chat.answer_card import answer_card, attached_word_file
from bot.features.chat.links import open_links
from bot.features.grading.class_record import class_record
from loop import Loop, Prompts
from loop.checks import language_of
from loop.model import Image, Message
from loop.plan import Shelf, verdict_note
from loop.records import (
    Arrival,
    Brief,
    Injection,
    Intent,
    ListedPiece,
    Outcome,
    Piece,
    Reader,
    Round,
    Status,
)
from loop.rubric import PLAIN, Origin, Rubric, demands_of, with_checks, with_demands
from loop.types import Effort, Frozen
from storage import memories, outcomes, photos, rubrics, turns
from storage.tables import Turn


class ReplyInput(Frozen):
    about: int | None = None
    """The turn whose reply the request replies to."""
    quote: str = ""
    """Other text that it replies to."""
    revises: int | None = None
    """The turn whose best draft and rubric it starts from."""
    own_text: bool = False
    """The quote is the user's own writing, which was graded and is now to be revised."""
    standing: tuple[str, ...] = ()
    """The criteria of the chat's rubric at the time, by name, to know that rubric by later."""
    assignment: str = ""
    """The one that went with that rubric."""

    understood: Brief | None = None
    """What a button or a command asks for, so that the request needs no reading."""
    effort: Effort | None = None
    """In place of the chat's."""
    photos: int = 0
    """How many came with it."""
    timezone: str = ""
    """That of its /daily, which serves where the chat has set none."""
    left_out: int = 0
    """Earlier turns that the loop was not given, word for word or summarised."""
    sources: tuple[int, ...] = ()
    """The numbers of those that came with it."""

    @field_serializer("understood")
    def _whole(self, brief: Brief | None) -> object:
        """An input is stored without its defaults, and a check's `kind` is one."""
        return brief and brief.model_dump(mode="json")

    def assignment_under(self, rubric: Rubric | None) -> str:
        return self.assignment if _starts_with(rubric, self.standing) else ""


class Prepared(Frozen):
    request: str
    history: tuple[Message, ...]
    piece: Piece | None
    turn_id: int
    listed: tuple[ListedPiece, ...]
    current: int
    """The number of `piece` among those."""
    understood: Brief | None
    effort: Effort | None
    rubric: Rubric | None
    start_from: Round | None
    standing_rubric: Rubric | None = None
    assignment: str = ""
    injections: tuple[Injection, ...] = ()
    language: str | None = None
    """For the judge's comments, where the request does not show it."""
    images: tuple[Image, ...] = ()
    sources: dict[int, Arrival] = {}


class ReplyKind(TurnKind[Prepared]):
    name = REPLY

    def prepare(self, db: Session, turn: Turn, loop: Loop, history_tokens: int) -> Prepared:
        given = ReplyInput.model_validate(turn.input)
        revised = turns.find(db, turn.chat_id, given.revises) if given.revises else None
        earlier = turns_before(db, turn)
        active = rubrics.active(db, turn.chat_id)
        standing = active.rubric if active else None
        if revised:
            assignment = given.assignment_under(revised.rubric)
        else:
            assignment = active.assignment if active else ""
            terms = {"standing": names_in(standing), "assignment": assignment}
            turn.input = given.model_copy(update=terms).model_dump(
                mode="json", exclude_defaults=True
            )
        own_request = given.own_text and loop.prompts.render("revise_own.md")
        named = given.understood.piece if given.understood and not revised else 0
        source = shelf.last_turn_on(db, turn, named) if named else None
        source = source or revised or (earlier[-1] if earlier else None)
        piece = _under_current_rubric(db, turn, pieces.take_up(db, turn, source, earlier))
        listed, current = shelf.listed_for(db, turn)
        remembered = history.history_of(db, turn, earlier, history_tokens, loop.prompts)
        turn.input = turn.input | {"left_out": remembered.left_out}
        return Prepared(
            request=own_request or turn.request,
            history=_with_photos(db, turn, earlier, remembered.messages),
            images=photos.of_turn(db, turn) if given.photos else (),
            sources=sources.arrivals(db, turn, earlier, given.sources),
            piece=piece,
            turn_id=turn.id,
            listed=listed,
            current=current,
            understood=_as_revision(revised) if revised else given.understood,
            effort=given.effort,
            rubric=revised.rubric if revised else None,
            start_from=outcomes.outcome_of(db, revised).best if revised else None,
            standing_rubric=_pending_rubric(db, earlier) or standing,
            assignment=assignment,
            injections=(
                *(
                    Injection(source="memory", content=text)
                    for text in memories.of_chat(db, turn.chat_id)
                ),
                *_verdict_notes(db, earlier, loop.prompts),
                *class_record(db, turn, loop.prompts),
            ),
            language=language_of(given.quote) if given.own_text else None,
        )

    async def run(self, run: Run, prepared: Prepared) -> Outcome:
        language = run.loop.language or prepared.language
        effort = prepared.effort or run.loop.effort

        async def load(number: int) -> Piece | None:
            return await run.database.read(lambda db: _other_piece(db, prepared.turn_id, number))

        linked, unread = await open_links(run, prepared.turn_id, links_in(prepared.request))
        return await replace(run.loop, language=language, effort=effort).run(
            prepared.request,
            history=prepared.history,
            rubric=prepared.rubric,
            standing_rubric=prepared.standing_rubric,
            piece=prepared.piece,
            shelf=Shelf(prepared.listed, prepared.current, load),
            understood=prepared.understood,
            assignment=prepared.assignment,
            start_from=prepared.start_from,
            injections=prepared.injections,
            images=prepared.images,
            sources=await sources.load(run.database, prepared.sources | linked),
            unread=unread,
            on_event=run.on_event,
            on_text=run.on_text,
            step=run.step,
        )

    def keep(self, db: Session, turn: Turn, outcome: Outcome) -> None:
        # With the writer's question, which the next message may answer.
        turn.reply = "\n\n".join(filter(None, [outcome.reply, outcome.question]))
        pieces.keep(db, turn, outcome)

    def card(self, words: Words, turn: Turn, outcome: Outcome) -> Card:
        card = answer_card(words, turn.id, outcome, turn.version)
        return history.with_what_was_left_out(card, words, outcome, turn.input.get("left_out", 0))

    async def follow_up(self, run: Run, turn_id: int, history_tokens: int) -> None:
        await history.summarise(run, turn_id, history_tokens)

    def attachment(self, words: Words, outcome: Outcome) -> Card | None:
        return attached_word_file(words, outcome)


def names_in(rubric: Rubric | None) -> tuple[str, ...]:
    return tuple(each.name for each in rubric.criteria) if rubric else ()


def _starts_with(rubric: Rubric | None, names: tuple[str, ...]) -> bool:
    """Whether its first criteria have these names. The loop adds its own at the end."""
    return bool(names) and names_in(rubric)[: len(names)] == names


def _as_revision(revised: Turn) -> Brief:
    """More rounds on what that turn made. Its limits and its form are in its rubric."""
    was = revised.brief or Brief(intent=Intent.WRITE)
    intent = Intent.CHAT if was.intent is Intent.CHAT else Intent.REVISE
    kept = was.model_dump(include={"lines", "sources", "search", "reads_all"})
    return Brief(intent=intent, reader=Reader.BUTTON, **kept)


def _other_piece(db: Session, turn_id: int, number: int) -> Piece | None:
    turn = db.get(Turn, turn_id)
    source = turn and shelf.last_turn_on(db, turn, number)
    if turn is None or source is None:
        return None
    return _under_current_rubric(db, source, shelf.as_found_by(db, turn, source))


def _under_current_rubric(db: Session, turn: Turn, piece: Piece | None) -> Piece | None:
    """If the piece was begun under a rubric that the chat has since changed, use the new one."""
    active = rubrics.active(db, turn.chat_id)
    standing = active.rubric if active else None
    began = turns.find(db, turn.chat_id, turn.piece_id or 0)
    if piece is None or began is None or began.kind != REPLY:
        return piece
    current, then = piece.current, ReplyInput.model_validate(began.input).standing
    if not _starts_with(current.rubric, then) or then == names_in(standing):
        return piece
    rubric = with_checks(standing or PLAIN, current.rubric.checks)
    rubric = with_demands(rubric, demands_of(current.rubric))
    versions = (
        each.model_copy(update={"rubric": rubric}) if each is current else each
        for each in piece.versions
    )
    return piece.model_copy(update={"versions": tuple(versions)})


def _pending_rubric(db: Session, earlier: list[Turn]) -> Rubric | None:
    """The last turn's own rubric, if the writer only asked a question, so it is still to be met."""
    last = earlier[-1] if earlier else None
    if last is None or last.rubric is None or last.rubric.origin is Origin.BUILT_IN:
        return None
    return last.rubric if all(each.aside for each in outcomes.rounds_of(db, last.id)) else None


def _verdict_notes(db: Session, earlier: list[Turn], prompts: Prompts) -> list[Injection]:
    """For "why did it fail?" about the last answer, which is no piece."""
    judged = [
        each
        for each in earlier[-1:]
        if each.brief and each.brief.intent is Intent.CHAT and each.status is Status.MAX_ROUNDS
    ]
    bests = (outcomes.outcome_of(db, each).best for each in judged)
    return [verdict_note(prompts, best.draft, best.verdict) for best in bests if best]


def turns_before(db: Session, turn: Turn) -> list[Turn]:
    """A request that is answered again is read in the conversation as it stood the first time."""
    given = ReplyInput.model_validate(turn.input)
    origin, about = (
        turns.find(db, turn.chat_id, each) if each else None
        for each in (turn.origin_id, given.about)
    )
    most = 0 if given.own_text else history.MOST_TURNS
    earlier = turns.answered_before(db, origin or turn, most)
    return [*(each for each in earlier if each.id != about.id), about] if about else earlier


def _with_photos(
    db: Session, turn: Turn, earlier: list[Turn], messages: tuple[Message, ...]
) -> tuple[Message, ...]:
    """Add the photos of the last message, or of the one that began the piece, to the history."""
    near = [each for each in earlier if each is earlier[-1] or each.id == turn.piece_id]
    source = next((each for each in reversed(near) if each.input.get("photos")), None)
    if source is None or not messages:
        return messages
    return (messages[0].model_copy(update={"images": photos.of_turn(db, source)}), *messages[1:])
