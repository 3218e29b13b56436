"""What users read of a reply's claims: the quiet line under it, and each with its evidence."""

from collections import Counter

from bot.catalogue import Words
from bot.core.cards import Block, joined, quote, shortened, titled
from bot.core.markdown import unmarked
from loop.records import Claim, Outcome, Verdict


def evidence_line(words: Words, outcome: Outcome) -> str:
    """Empty for a reply that has no claims and no code, such as small talk or fiction."""
    best = outcome.best
    if best is None or best.aside:
        return ""
    verdict = best.verdict
    # A tick would read as a pass of the whole, beside a claim that is false.
    tick = "" if any(each.on_evidence for each in verdict.faults) else "✓ "
    verified = _verified(words, verdict)
    parts = [
        *([tick + verified[0], *verified[1:]] if verified else []),
        _unchecked(words, verdict, alone=not verified),
        _corrected(words, verdict) if best.number > 1 else "",
    ]
    return " · ".join(filter(None, parts))


def _verified(words: Words, verdict: Verdict) -> list[str]:
    claims = [each for each in verdict.claims if each.is_verified]
    counts = {
        "claims.computed": sum(each.is_computed for each in claims),
        "claims.tested": sum(each.is_test for each in claims),
    }
    found = Counter(each.source for each in claims if not each.value)
    return [
        *(words(key, count=count) for key, count in counts.items() if count),
        *(
            words("claims.found", count=count, source=_source(words, name))
            for name, count in found.items()
        ),
    ]


def _unchecked(words: Words, verdict: Verdict, *, alone: bool) -> str:
    left = [e for e in verdict.claims if not (e.is_verified or e.is_fault or e.is_test)]
    parts = []
    if left and alone:
        recalled = all(not each.program and each.basis in {"", "memory"} for each in left)
        parts.append(words("claims.from_memory" if recalled else "claims.none_checked"))
    elif left:
        parts.append(words("claims.unchecked", count=len(left)))
    if verdict.has_code and not any(each.is_test and each.value for each in verdict.claims):
        parts.append(words("claims.not_run"))
    return " · ".join(parts)


def _corrected(words: Words, verdict: Verdict) -> str:
    if named := [shortened(each, 40) for each in verdict.corrected if each]:
        return words("claims.corrected", what=words.listed(named[:3]))
    return words("claims.corrected_unnamed") if verdict.corrected else ""


def _source(words: Words, name: str) -> str:
    return shortened(name, 40) or words("claims.your_words")


def claim_heading(words: Words, claim: Claim) -> str:
    """Its status, and what was claimed."""
    if claim.is_test:
        said = words("claims.case", program=claim.program, stated=claim.stated)
        return words(f"claims.status.{claim.status}", claim=said)
    said = words("claims.quoted", text=unmarked(claim.quote))
    return words(f"claims.status.{claim.status}", claim=said)


def claim_grounds(words: Words, claim: Claim) -> list[tuple[str, str]]:
    """Each piece of its evidence: a label, and the words or the program that it introduces."""
    grounds = []
    if claim.evidence:
        grounds.append((words("claims.says", source=_source(words, claim.source)), claim.evidence))
    if claim.program:
        label = words("claims.gave", value=claim.value) if claim.value else words("claims.no_proof")
        grounds.append((label, "" if claim.is_test else claim.program))
    if own := claim.defence:
        grounds.append((words("claims.defended", value=own.value), own.program))
    return grounds


def claims_block(words: Words, verdict: Verdict) -> Block:
    """For /verdicts. Empty where there are no claims."""
    return titled(words("claims.title"), [_claim(words, each) for each in verdict.claims])


def _claim(words: Words, claim: Claim) -> Block:
    grounds = [joined([[label], [quote(text)]]) for label, text in claim_grounds(words, claim)]
    return joined([[claim_heading(words, claim)], *grounds])
