"""A loopback Bot API server that refuses what Telegram would, and fails when told to.

with BotAPI() as api:               # point REDRAFT_TELEGRAM_API_URL at api.url, with TOKEN
    chat = api.private()
    reply = chat.ask("hello", expect="Hi")
    chat.press(reply, "Verdicts")
    assert not api.refusals
"""

import json
import re
import threading
import time
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from itertools import count
from urllib.parse import urlsplit

from tests.fakes import bot_api_rules as rules
from tests.fakes.bot_api_chat import BOT, Chat, Shown, person
from tests.fakes.bot_api_http import HangUp, serve
from tests.fakes.bot_api_rules import Refusal, SendLimits, require

__all__ = ["BOT", "TOKEN", "BotAPI", "Call", "Outage", "SendLimits", "person"]

TOKEN = f"{BOT['id']}:loopback-token-0123456789-abcdefghijk"


@dataclass
class Call:
    at: float
    method: str
    parameters: dict
    status: int | None = None
    description: str = ""


@dataclass
class Outage:
    """How one call goes wrong. With no status, it gets no answer for `stall` seconds."""

    status: int | None = None
    description: str = "Internal Server Error"
    retry_after: int = 1
    stall: float = 0
    arrives: bool = False
    """The call takes effect although the caller is not told so."""

    def strike(self):
        time.sleep(self.stall)
        if self.status == 429:
            raise rules.flood(self.retry_after)
        raise Refusal(self.status, self.description) if self.status else HangUp()


class BotAPI:
    def __init__(self, *, limits: SendLimits | None = None, chaos=None):
        """`chaos` is given each call, and returns an `Outage` or None."""
        self.limits, self.chaos, self.token = limits, chaos, TOKEN
        self.changed = threading.Condition()
        self.chats: dict[int, Chat] = {}
        self.calls: list[Call] = []
        self.refusals: list[Call] = []
        """Calls that broke one of Telegram's rules; injected outages are not among them."""
        self.unconfirmed: list[dict] = []
        self.files, self.menus, self.descriptions, self.toasts = {}, {}, {}, {}
        self.inline_answers = {}
        self.webhook = None
        self.update_ids, self._chat_ids = count(1000), count(7_000_000_001)
        self._outages, self._poller, self._closed = [], None, False

    def __enter__(self):
        self._server = serve(self)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._feed_webhook, daemon=True).start()
        return self

    def __exit__(self, *_):
        with self.changed:
            self._closed = True
            self.changed.notify_all()
        self._server.shutdown()
        self._server.server_close()

    def private(self, user_id=None, *, language="en", username=None):
        user = person(user_id or next(self._chat_ids), language, username)
        return self.chats.setdefault(user["id"], Chat(self, user["id"], "private", user))

    def group(self, chat_id=None, user=None, *, kind="supergroup", forum=False, admins=()):
        chat_id, user = chat_id or -next(self._chat_ids), user or person(next(self._chat_ids))
        self.chats[chat_id] = Chat(self, chat_id, kind, user, forum=forum, admins=admins)
        return self.chats[chat_id]

    def push(self, **update):
        with self.changed:
            update = {"update_id": next(self.update_ids)} | update
            self.unconfirmed.append(update)
            self.changed.notify_all()
            return update

    def fail(self, method, outage, *, chat=None, times=1):
        with self.changed:
            self._outages += [(method, chat and chat.id, outage)] * times

    def calls_to(self, *methods, chat=None):
        return [
            call
            for call in self.calls
            if call.method in methods and (not chat or call.parameters.get("chat_id") == chat.id)
        ]

    def wait_until(self, condition, timeout=60, describe=lambda: "the condition"):
        with self.changed:
            result = self.changed.wait_for(condition, timeout)
        assert result, f"waited {timeout} s for {describe()}; refused: {self.refusals[-3:]}"
        return result

    def answer(self, token, method, parameters):
        call = Call(time.monotonic(), method, parameters)
        try:
            with self.changed:
                self.calls.append(call)
                outage = self._outage_for(call)
                if not outage or outage.arrives:
                    result = self._perform(token, call)
                self.changed.notify_all()
            if outage:
                outage.strike()
            call.status = 200
            return result
        except Refusal as refusal:
            call.status, call.description = refusal.status, refusal.description
            raise
        finally:
            with self.changed:
                self.changed.notify_all()

    def _outage_for(self, call):
        for index, (method, chat_id, _) in enumerate(self._outages):
            if method == call.method and chat_id in (None, call.parameters.get("chat_id")):
                return self._outages.pop(index)[2]
        return self.chaos and self.chaos(call)

    def _perform(self, token, call):
        if token != self.token:
            raise Refusal(401, "Unauthorized")
        try:
            rules.check_parameters(call.method, call.parameters)
            given = dict(call.parameters)
            if "chat_id" in given:
                given["chat"] = self._chat(given.pop("chat_id"))
            if self.limits and call.method in rules.SENDS:
                self.limits.admit(given["chat"].id, call.at)
            name = re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", call.method)
            return getattr(self, f"_{name}")(**given)
        except Refusal as refusal:
            if refusal.status in (400, 404, 429) and "not modified" not in refusal.description:
                self.refusals.append(call)
            raise

    def _chat(self, chat_id):
        require(chat := self.chats.get(chat_id), "chat not found")
        if chat.blocked:
            raise Refusal(403, "Forbidden: bot was blocked by the user")
        if chat.moved_to:
            upgraded = "Bad Request: group chat was upgraded to a supergroup chat"
            raise Refusal(400, upgraded, migrate_to_chat_id=chat.moved_to)
        return chat

    def _get_me(self):
        return BOT | {"can_join_groups": True, "can_read_all_group_messages": False}

    def _get_updates(self, offset=0, limit=100, timeout=0, **_):
        if self.webhook:
            raise Refusal(409, "Conflict: can't use getUpdates method while webhook is active")
        # By position, not by size: update ids can start again from a lower number.
        ids = [update["update_id"] for update in self.unconfirmed]
        if offset - 1 in ids:
            del self.unconfirmed[: ids.index(offset - 1) + 1]
        self._poller = me = object()
        self.changed.notify_all()
        self.changed.wait_for(
            lambda: self.unconfirmed or self._poller is not me or self._closed, timeout
        )
        if self._poller is not me:
            raise Refusal(409, "Conflict: terminated by other getUpdates request")
        return self.unconfirmed[:limit]

    def _set_webhook(self, url, secret_token="", drop_pending_updates=False, **_):
        require(urlsplit(url).hostname == "127.0.0.1", "bad webhook: only loopback is served")
        require(re.fullmatch(r"[\w-]{0,256}", secret_token), "secret token is not allowed")
        self._delete_webhook(drop_pending_updates)
        self.webhook = (url, secret_token)
        return True

    def _delete_webhook(self, drop_pending_updates=False):
        self.webhook = None
        if drop_pending_updates:
            self.unconfirmed.clear()
        return True

    def _get_webhook_info(self):
        url, pending = self.webhook[0] if self.webhook else "", len(self.unconfirmed)
        return {"url": url, "has_custom_certificate": False, "pending_update_count": pending}

    def post_to_webhook(self, update, secret):
        """The status that the bot's webhook answers with, or None where it does not."""
        url = urlsplit(self.webhook[0])
        headers = {"Content-Type": "application/json", "X-Telegram-Bot-Api-Secret-Token": secret}
        connection = HTTPConnection(url.hostname, url.port, timeout=30)
        try:
            connection.request("POST", url.path or "/", json.dumps(update), headers)
            return connection.getresponse().status
        except (OSError, HTTPException):
            return None
        finally:
            connection.close()

    def _feed_webhook(self):
        while True:
            with self.changed:
                self.changed.wait_for(lambda: self._closed or (self.webhook and self.unconfirmed))
                if self._closed:
                    return
                update, secret = self.unconfirmed[0], self.webhook[1]
            if self.post_to_webhook(update, secret) != 200:
                time.sleep(0.2)
                continue
            with self.changed:
                self.unconfirmed.remove(update)
                self.changed.notify_all()

    def _write(self, chat, shown, text, entities, reply_markup, document=None):
        require(document or text.strip(), "message text is empty")
        rules.check_text(text, entities, 1024 if document else 4096)
        rules.check_buttons(reply_markup or {})
        content = (text, list(entities), (reply_markup or {}).get("inline_keyboard", []), document)
        before = (shown.text, shown.entities, shown.keyboard, shown.document)
        require(content != before, "message is not modified: the content is exactly the same")
        shown.text, shown.entities, shown.keyboard, shown.document = content
        shown.history.append((time.monotonic(), text))
        return chat.as_json(shown)

    def _send_message(self, chat, text, entities=(), reply_markup=None, document=None, **given):
        topic = given.get("message_thread_id", 0)
        require(not topic or (topic != 1 and chat.json.get("is_forum")), "message thread not found")
        require(topic not in chat.deleted_topics, "message thread not found")
        reply_to = given.get("reply_parameters", {}).get("message_id")
        shown = Shown(chat.next_message_id(), topic, reply_to)
        result = self._write(chat, shown, text, entities, reply_markup, document)
        chat.messages.append(shown)
        return result

    def _send_document(self, chat, document, caption="", caption_entities=(), **given):
        require(document[1], "file must be non-empty")
        return self._send_message(chat, caption, caption_entities, document=document, **given)

    def _send_photo(self, chat, photo, **given):
        return self._send_document(chat, ("photo.png", photo[1]), **given)

    def _find(self, chat, message_id, action):
        require(message_id not in chat.said, "message can't be edited")
        shown = next((each for each in chat.messages if each.id == message_id), None)
        require(shown, f"message to {action} not found")
        return shown

    def _edit_message_text(self, chat, message_id, text="", entities=(), reply_markup=None, **_):
        shown = self._find(chat, message_id, "edit")
        require(not shown.document, "there is no text in the message to edit")
        return self._write(chat, shown, text, entities, reply_markup)

    def _edit_message_media(self, chat, message_id, media, reply_markup=None):
        caption = media.get("caption", ""), media.get("caption_entities", ())
        shown = self._find(chat, message_id, "edit")
        return self._write(chat, shown, *caption, reply_markup, media["media"])

    def _edit_message_reply_markup(self, chat, message_id, reply_markup=None):
        shown = self._find(chat, message_id, "edit")
        return self._write(chat, shown, shown.text, shown.entities, reply_markup, shown.document)

    def _delete_message(self, chat, message_id):
        if message_id in chat.said:  # Telegram allows it in a private chat, and to an admin.
            chat.said.remove(message_id)
            chat.deleted.append(message_id)
        else:
            chat.deleted.append(shown := self._find(chat, message_id, "delete"))
            chat.messages.remove(shown)
        return True

    def _send_chat_action(self, **_):
        return True

    def _answer_callback_query(self, callback_query_id, text="", **_):
        require(len(text) <= 200, "MESSAGE_TOO_LONG")
        self.toasts[callback_query_id] = text
        return True

    def _answer_inline_query(self, inline_query_id, results, **given):
        require(len(results) <= 50, "RESULTS_TOO_MUCH")
        for each in results:
            require(each["title"] and 1 <= len(each["id"].encode()) <= 64, "RESULT_ID_INVALID")
            content = each["input_message_content"]
            rules.check_text(content["message_text"], content.get("entities", ()), 4096)
        self.inline_answers[inline_query_id] = given | {"results": results}
        return True

    def _set_my_description(self, description="", language_code=""):
        require(len(description) <= 512, "BOT_DESC_INVALID")
        self.descriptions[language_code] = description
        return True

    def _set_my_commands(self, commands, language_code="", **_):
        for each in commands:
            require(re.fullmatch("[a-z0-9_]{1,32}", each["command"]), "BOT_COMMAND_INVALID")
            require(1 <= len(each["description"]) <= 256, "command description is invalid")
        self.menus[language_code] = {each["command"]: each["description"] for each in commands}
        return True

    def _get_file(self, file_id):
        require(file_id in self.files, "invalid file_id")
        require(len(self.files[file_id]) <= 20 * 2**20, "file is too big")
        return {"file_id": file_id, "file_unique_id": file_id, "file_path": f"documents/{file_id}"}

    def _get_chat_member(self, chat, user_id):
        role = {"status": "creator", "is_anonymous": False} if user_id in chat.admins else {}
        return {"user": person(user_id), "status": "member"} | role
