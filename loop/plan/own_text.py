"""Cuts the user's own poem or text out of their message, so that no model's copy stands in."""

import re

import prosody
from loop.text.quotes import locate
from prosody import FaultKind

_OPINION = re.compile(
    r"\b(?:my|scans?|check|fix|proper)\b|看看|合律|出[韵韻]|改改|[润潤]色|[点點][评評]|我[的写寫]",
    re.IGNORECASE,
)
_LONGEST_POEM = 2000
_LONGEST_LEAD_IN = 120
_LEAD_IN = re.compile(r"[:：]\s*|\n\s*|(?<=[一-鿿？?])\s+(?=[一-鿿])")
_LAST_QUESTION = re.compile(r"(?<=[\n。])[^\n。]{1,80}[?？]\Z")


def between(begins: str, ends: str, message: str) -> str:
    """From the first of these words to the last. The user's question may quote either too."""
    first = locate(begins, message)
    if first is None:
        return ""
    opening = re.escape(message[slice(*first)])
    start = re.search(rf"(?m)(?:^|[:：])[^\w\n\"“]*?({opening})", message)
    rest = message[start.start(1) if start else first[0] :]
    # With the punctuation that closes it, which a model may leave out.
    closing = f"{re.escape(ends.strip())}[。！？.!?]?"
    for pattern in (rf"(?m){closing}(?=[^\w\n]*$)", closing) if ends.strip() else ():
        if found := list(re.finditer(pattern, rest)):
            return rest[: found[-1].end()].strip()
    return rest.strip()


def own_poem(message: str, form: str | None = None) -> str:
    """The poem in a message, without the words around it; empty if there is none."""
    message = message.strip()
    if len(message) > _LONGEST_POEM or len(re.findall(r"[\n，。]+", message)) < (1 if form else 2):
        return ""
    starts = [found.end() for found in _LEAD_IN.finditer(message[:_LONGEST_LEAD_IN])][:3]
    question = _LAST_QUESTION.search(message)
    fits = []
    for end in (len(message), *([question.start()] if question else [])):
        for start in (*starts, 0):
            report = prosody.check(message[start:end], form)
            if report.form and report.lines:
                broken = sum(fault.kind is FaultKind.STRUCTURE for fault in report.faults)
                # What stands above the poem is its title, unless it reads as words to us.
                above = message[start : start + report.lines[0].start]
                talks = bool(_OPINION.search(above) or re.search("[:：]", above))
                text = message[start:end].strip()
                fits.append((broken, talks, len(report.faults), -end, start, text))
    return min(fits)[-1] if fits else ""
