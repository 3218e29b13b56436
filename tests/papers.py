"""Documents that several tests ask about."""

from random import Random

RENT = "The rent is £1,275 a month."
DEPOSIT = "The deposit of £1,471 is held by SafeHold."
DOGS = "No dogs may be kept at the property."
_WORDS = (
    "the tenant landlord shall keep every room window drain in good order and repair at all times"
)
_CHARACTERS = "甲乙双方应当按照约定履行义务并且保持房屋设施完好无损"


def padded(characters, *facts, chinese=False):
    """A dull text of about this length, with the facts spread evenly through it."""
    random, lines = Random(characters), []
    for _ in range(characters // (41 if chinese else 70)):
        words = (
            random.choices(_CHARACTERS, k=39) if chinese else random.choices(_WORDS.split(), k=12)
        )
        lines.append("".join(words) + "。" if chinese else " ".join(words) + ".")
    for place, fact in enumerate(facts, 1):
        lines.insert(len(lines) * place // (len(facts) + 1), fact)
    return "\n".join(lines)
