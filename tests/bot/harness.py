"""The real conversation, loop and database, between a recording channel and a scripted model.

All is wired as for the default settings. Unless a test scripts another brief, the model reads every
message as chat, which a rubric in the message makes a request for a piece.
"""

import pickle
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import count

from bot.core.cards import Card
from bot.core.conversation import Conversation
from bot.core.ports import Address, Incoming, Press, Quoted, Sender, Urgency
from bot.doors.telegram.render import render
from bot.settings import Settings
from bot.wiring import build_conversation
from loop import Loop
from loop.calls import run_plainly
from storage import turns
from tests.fakes.scripted import ScriptedModel, brief, verdict

ANN = Sender(id=7_000_000_001, username="Ann", language="en")
PRIVATE = Address(platform="telegram", chat_id=ANN.id)
GROUP = Address(platform="telegram", chat_id=-1_001_234_567_890)
NEVER_CALLED = "http://127.0.0.1:9/v1"
"""With a provider named, the services are those for a hosted model."""
CHAT, WRITE, REVISE = brief("chat"), brief("write", slight=True), brief("revise")
REQUEST = """Describe a harbour at dawn.

Rubric (pass mark 80):
- Imagery: 60 points
- Rhythm: 40 points"""


def with_length(quote, **bounds):
    """The brief for a short piece with a limit on its words."""
    return WRITE | {"limits": [{"quote": quote, "kind": "count", "unit": "words", **bounds}]}


async def unfinished(database, platform="telegram"):
    found = await database.read(lambda db: turns.unfinished_on(db, platform))
    return [turn.id for turn, _ in found]


@dataclass
class Shown:
    address: Address
    key: str
    card: Card
    urgency: Urgency
    reply_to: int | None

    @property
    def text(self):
        return self.card.text

    @property
    def buttons(self):
        return {button.label: button.data for row in self.card.buttons for button in row}

    @property
    def messages(self):
        return len(render(self.card))


class Journal:
    """A step runner that records results and replays them, as a durable one does."""

    def __init__(self):
        self.results = {}

    async def __call__(self, name, work):
        if name not in self.results:
            self.results[name] = pickle.dumps(await work())
        return pickle.loads(self.results[name])


class Harness:
    def __init__(self, database):
        self.database = database
        self.model = ScriptedModel(writer="A reply.", verdict=verdict(), brief=CHAT)
        self.cards = {}
        self.shown = []
        self.queue, self.cancelled = [], []
        self.time = datetime(2030, 1, 1, tzinfo=UTC)
        self._keys = count(1)
        settings = Settings(allowed_users="*", user_daily_tokens=0, openai_base_url=NEVER_CALLED)
        wired = build_conversation(settings, database, Loop(self.model), self, self)
        self.commands = wired.commands
        self.services = replace(wired.services, now=lambda: self.time)

    def configure(self, **changes):
        self.services = replace(self.services, **changes)

    @property
    def conversation(self):
        """A new one for every call, as if each went to another process."""
        return Conversation(self.services, self.commands)

    @property
    def last(self):
        return self.shown[-1]

    async def show(self, address, key, card, *, urgency=Urgency.REPLY, reply_to=None):
        before = self.cards.get((address, key))
        if urgency is Urgency.REPLY or before is None or before.urgency is Urgency.PROGRESS:
            self.cards[address, key] = Shown(address, key, card, urgency, reply_to)
            self.shown.append(self.cards[address, key])

    async def submit(self, turn_id):
        if turn_id not in self.queue:
            self.queue.append(turn_id)

    async def cancel(self, turn_id):
        self.cancelled.append(turn_id)

    def message(self, text, *, at=PRIVATE, sender=ANN, replying_to=None, **more):
        number = next(self._keys)
        if replying_to:
            more["quoted"] = Quoted(text=replying_to.text, card_key=replying_to.key)
        where = {"address": at, "sender": sender, "in_group": at.chat_id < 0}
        return Incoming(key=f"m{number}", message_id=number, text=text, **where, **more)

    async def send(self, text, **how):
        """Deliver a message, and leave its turn in the queue."""
        await self.conversation.receive(self.message(text, **how))
        return self.last

    async def ask(self, text, *, read_as=None, **how):
        """Deliver a message and answer it. `read_as` is the model's brief for this one alone."""
        if read_as:
            self.model.script(brief=[read_as, CHAT])
        await self.send(text, **how)
        return await self.work()

    async def work(self):
        while self.queue:
            await self.conversation.run_turn(self.queue.pop(0), run_plainly)
        return self.last

    async def press(self, shown, label, **how):
        return await self.forge(shown.buttons[label], at=shown.address, card_key=shown.key, **how)

    async def forge(self, data, *, at=PRIVATE, sender=ANN, card_key=None):
        where = {"address": at, "sender": sender, "in_group": at.chat_id < 0}
        press = Press(key=f"p{next(self._keys)}", data=data, card_key=card_key, **where)
        return await self.conversation.press(press)

    async def verdicts(self, section, **how):
        """The page of /verdicts behind that button."""
        await self.press(await self.send("/verdicts", **how), section)
        return self.last

    async def two_rounds(self, **how):
        self.model.script(
            writer=["Boats sit on the water.", "Boats doze on the pewter water."],
            verdict=[
                verdict(c1={"rating": "C", "gap": "Nothing is seen.", "evidence": ["Boats sit"]}),
                verdict(),
            ],
        )
        return await self.ask(REQUEST, **how)

    @property
    def writer_saw(self):
        return self.model.asked("writer")[-1].text
