"""What a check returns: frozen values, with faults as a code and its values, never sentences.

A tone pattern is a string of 平 (level), 仄 (oblique) and 中 (either), one mark a character.
A Chinese rhyme group is named as its book names it: 第四部 (词林正韵) or 十一尤 (平水韵).
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

Value = str | int | float

MOST_SUGGESTED = 10
_RHYME_WORDS = 40


class Aspect(StrEnum):
    """What a form constrains."""

    STRUCTURE = "structure"
    TONE = "tone"
    RHYME = "rhyme"
    METRE = "metre"


class FaultKind(StrEnum):
    """The aspect that a fault breaks, that there was no form to check, or a kind of advice."""

    STRUCTURE = "structure"
    TONE = "tone"
    RHYME = "rhyme"
    METRE = "metre"
    UNKNOWN_FORM = "unknown_form"
    PARALLELISM = "parallelism"
    BORROWED = "borrowed"
    REPEAT = "repeat"
    READING = "reading"


class Code(StrEnum):
    """Exactly what is wrong. Each comment lists the keys that `Fault.values` always has.

    `share` (0..1) is the part of the `poems` old poems that do as expected, and `departures` is
    the number that do not; all three are 0 where a rule or a user's pattern is the authority.
    """

    # Of kind unknown_form.
    UNKNOWN_FORM = "unknown_form"  # name, nearest (names joined by ", "; may be empty)

    # Of kind structure.
    NO_VERSE = "no_verse"  # language (zh|en): the text holds no verse in the form's language
    JAPANESE = "japanese"  # no values: it was not scanned; advice if the form has no one language
    LINE_COUNT = "line_count"  # expected, found
    LINE_TOO_LONG = "line_too_long"  # expected (0: the line is one too many), found (characters)
    LINE_TOO_SHORT = "line_too_short"  # expected, found (characters)
    STANZA_BREAK = "stanza_break"  # expected, found (the line that a stanza ends on)
    RARE_VARIANT = "rare_variant"  # expected, found (characters), usual, rare (poems); only advice
    REFRAIN = "refrain"  # expected (the words to repeat), source (their line)
    ACROSTIC = "acrostic"  # expected, found (the first letter or character)
    END_WORD = "end_word"  # expected, found; of kind rhyme where the rhyme words were set
    MISSING_WORD = "missing_word"  # expected: an end word that a sestina's envoi leaves out
    GIVEN_LINE = "given_line"  # expected: the 上联 as it was given
    STANZA_COUNT = "stanza_count"  # expected, found
    OLD_STYLE = "old_style"  # no values: the poem would pass as 古绝; only advice

    # Of kind tone. `expected` and `found` are 平 or 仄.
    WRONG_TONE = "wrong_tone"  # expected, found, share, poems, departures
    LONE_LEVEL = "lone_level"  # 孤平; expected, found
    THREE_LEVEL = "three_level"  # 三平尾; expected, found
    UNRESCUED = "unrescued"  # 拗 without 救; expected, found
    NOT_OPPOSED = "not_opposed"  # 失对; expected, found, source (the line to oppose)
    NOT_ADHERING = "not_adhering"  # 失粘; expected, found, source (the line to follow)
    THREE_OBLIQUE = "three_oblique"  # 三仄尾; no values; only advice
    UNKNOWN_CHARACTER = "unknown_character"  # no values; only advice

    # Of kind rhyme. `expected` and `found` are rhyme groups in Chinese, end words in English;
    # `partners` is the end words that it should rhyme with, joined by ", ".
    OFF_RHYME = "off_rhyme"  # expected, found, partners, share, poems, departures
    REPEATED_RHYME = "repeated_rhyme"  # source (the line that ends on the same word)
    NEAR_RHYME = "near_rhyme"  # partners: a slant, eye or neighbouring rhyme; only advice
    EYE_RHYME = "eye_rhyme"  # partners: it rhymes in one of its senses only; only advice
    UNWANTED_RHYME = "unwanted_rhyme"  # source (the line that it rhymes with)

    # Of kind metre.
    SYLLABLES = "syllables"  # expected, found, words (each with its count: "an(1) old(1)")
    STRESS = "stress"  # expected, found (x unstressed, / stressed); advice if the poem scans
    UNKNOWN_WORD = "unknown_word"  # syllables (the guess); only advice

    # Only advice, each of the kind that has its name.
    PARALLELISM = "parallelism"  # source (the couplet's first line): the two seem not to be 对仗
    BORROWED = "borrowed"  # author, title, changed (0 or 1 characters)
    REPEAT = "repeat"  # 重字; source (the line that has the character first)
    READING = "reading"  # 多音字; expected (the tone needed), sense (what it then means, or empty)


class Unit(StrEnum):
    """What a line's length is counted in."""

    CHARACTERS = "characters"
    SYLLABLES = "syllables"


class Family(StrEnum):
    """The kind of verse that a form belongs to."""

    CI = "ci"
    SHI = "shi"
    HAIKU = "haiku"  # and tanka
    SONNET = "sonnet"
    LIMERICK = "limerick"
    VILLANELLE = "villanelle"
    VERSE = "verse"  # any other English form, or only a metre or a rhyme
    DUILIAN = "duilian"  # 对联
    OLD_STYLE = "old style"  # 古体诗
    QU = "qu"
    FREE = "free verse"
    CUSTOM = "custom"  # a user's own pattern


@dataclass(frozen=True, slots=True)
class Fault:
    """One departure from the form."""

    kind: FaultKind
    code: Code
    line: int | None = None
    """`Line.number`; None for the whole poem."""
    column: int | None = None
    """Where `text` starts in `Line.text`, from 1; None for a whole line or poem."""
    text: str = ""
    """The offending character, word or line, as it was typed."""
    values: Mapping[str, Value] = field(default_factory=dict)
    suggest: Callable[[], tuple[str, ...]] = field(default=tuple, repr=False, compare=False)

    @property
    def suggestions(self) -> tuple[str, ...]:
        """Characters or words that would mend it, best first. They are found when asked for."""
        return self.suggest()


def line_count(expected: int, found: int) -> Fault:
    return Fault(
        FaultKind.STRUCTURE, Code.LINE_COUNT, values={"expected": expected, "found": found}
    )


def wrong_length(line: int, text: str, expected: int, found: int) -> Fault:
    """Of a Chinese line. With `expected` 0, the line is one too many."""
    code = Code.LINE_TOO_LONG if found > expected else Code.LINE_TOO_SHORT
    values = {"expected": expected, "found": found}
    return Fault(FaultKind.STRUCTURE, code, line, None, text, values)


def in_order(faults: Iterable[Fault]) -> tuple[Fault, ...]:
    """As a reader meets them: the whole poem's first, then line by line."""
    return tuple(sorted(faults, key=lambda fault: (fault.line or 0, fault.column or 0)))


@dataclass(frozen=True, slots=True)
class Need:
    """What a line must be to fit the rest of the poem as it stands. Empty means free."""

    length: int | None = None
    unit: Unit = Unit.CHARACTERS
    tones: str = ""
    stress: str = ""
    """The advised beat: x unstressed, / stressed."""
    rhyme: str = ""
    """The rhyme group (Chinese) or the word (English) that the line's end must match."""
    rhyme_partners: tuple[str, ...] = ()
    """The end words of the other lines that hold this rhyme."""
    refrain: str = ""
    """Words that the line must repeat."""
    initial: str = ""
    """The letter or character that an acrostic's line starts with."""
    find_rhymes: Callable[[], tuple[str, ...]] = field(default=tuple, repr=False, compare=False)
    final: str = ""
    """The word or character that the line must end on."""

    @property
    def rhyme_words(self) -> tuple[str, ...]:
        """End words that would do and that the poem has not used, commonest first."""
        return self.find_rhymes()[:_RHYME_WORDS]


@dataclass(frozen=True, slots=True)
class Line:
    """A line of verse; in Chinese, a clause. The title and the notes are not lines."""

    number: int
    """From 1."""
    text: str
    """Always `original[start:end]`, so that a caller can splice in a replacement."""
    start: int
    end: int
    """The span leaves out Markdown around the line and a Chinese clause's punctuation."""
    stanza: int = 1
    """From 1: the form's stanza, or the typed one where the form has none."""
    pattern: str = ""
    """What the form wants here, to show under the line: "中仄中平平仄仄", "10 A"."""
    need: Need = Need()
    heard: str = ""
    """The line as it sounds: 平, 仄 or 中 for each character, or x or / for each syllable."""
    groups: tuple[str, ...] = ()
    """The rhyme groups of a Chinese line's last character."""


@dataclass(frozen=True, slots=True)
class Report:
    """The result of checking one text against one form."""

    form: str | None
    """The canonical name, which `check` and `pattern` accept; None if no form fits."""
    variant: str = ""
    """Which shape of the form was used: "60字", "60字·2", "仄起首句入韵", "ABBAABBA CDECDE"."""
    title: str = ""
    lines: tuple[Line, ...] = ()
    faults: tuple[Fault, ...] = ()
    advice: tuple[Fault, ...] = ()
    """Never counts against the poem: stress, tones of thin tunes, unknown characters."""
    shares: Mapping[Aspect, float] = field(default_factory=dict)
    """The share of positions that are right (0..1, unscaled), for what could be measured."""
    poems: int = 0
    """How many old poems the pattern rests on; 0 where it rests on rules."""
    family: Family | None = None
    variant_share: float = 0.0
    """The part of the tune's old poems that take this variant (ci only)."""
    book: str = ""
    """The rhyme book that a Chinese poem was read by."""
    parallel: tuple[tuple[int, int], ...] = ()
    """The pairs of lines whose 对仗 was measured."""
    borrowed: float = 0.0
    """The share of the poem's characters that stand in lines by Tang or Song poets."""
    lifted: bool = False
    """Whether most of the poem is borrowed, though the form is no 集句."""

    @property
    def passed(self) -> bool:
        """Whether there is no fault at all."""
        return not self.faults


@dataclass(frozen=True, slots=True)
class LinePattern:
    """What a form wants of one line."""

    length: int | None = None
    """In the pattern's unit; None for any."""
    tones: str = ""
    stress: str = ""
    rhyme: str = ""
    """Lines with the same letter rhyme; empty for a line that need not."""
    repeats: int | None = None
    """The number of the earlier line whose words this one repeats (叠韵, a refrain)."""
    initial: str = ""
    mark: str = ""
    """The punctuation that usually follows a Chinese clause."""
    final: str = ""
    """The word or character that the line must end on."""
    ends_as: int | None = None
    """The number of the earlier line whose last word this one ends on too."""
    text: str = ""
    """The line itself, where it was given."""


@dataclass(frozen=True, slots=True)
class Pattern:
    """A form in its commonest variant, to show a writer.

    `stanzas` is empty where no one shape is meant: free verse, or "ci" and "shi" as families.
    """

    name: str
    family: Family
    language: str
    """Either "zh" or "en"; empty for any."""
    unit: Unit
    stanzas: tuple[tuple[LinePattern, ...], ...] = ()
    aliases: tuple[str, ...] = ()
    variant: str = ""
    variants: int = 1
    poems: int = 0
    thin: bool = False
    """Whether the pattern rests on so few poems that its tones are only advice."""
    parallel: tuple[tuple[int, int], ...] = ()
    """Pairs of line numbers, from 1, where 对仗 is wanted or customary."""
    book: str = ""
    group: str = ""
    """The rhyme group, where one was set."""
    metre: str = ""
    """The English metre's foot: iambic, loose iambic, trochaic, anapaestic or dactylic."""
    extensible: bool = False
    """Whether the poem may go on in the same way for more lines than are shown."""
    rhymed: bool | None = None
    """True: it must rhyme, and the letters shown are only one way. False: it must not rhyme."""
    example: str = ""
    """A well-known poem in this shape: its author and opening, or its title."""

    @property
    def lines(self) -> tuple[LinePattern, ...]:
        """Every line, in order."""
        return tuple(line for stanza in self.stanzas for line in stanza)


@dataclass(frozen=True, slots=True)
class RhymeSet:
    """Words that rhyme with one reading of a word, commonest first."""

    book: str
    """平水韵 (for shi), 词林正韵 (for ci), 中华新韵 or 中华通韵; empty in English."""
    group: str
    """The book's name for the group; in English the rhyming sound, in IPA."""
    tone: str
    """平 or 仄; empty in English."""
    words: tuple[str, ...]
    slant: bool = False
    """Whether the words are only near rhymes."""
    phrases: tuple[str, ...] = ()
    """Chinese words of two characters that end on one of `words`."""
