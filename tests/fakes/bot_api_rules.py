"""What the Bot API refuses: unknown methods and parameters, and anything over its limits."""

from collections import defaultdict
from math import ceil
from urllib.parse import urlsplit

_SENDING = (
    "business_connection_id chat_id! message_thread_id direct_messages_topic_id "
    "disable_notification protect_content allow_paid_broadcast message_effect_id "
    "suggested_post_parameters reply_parameters reply_markup parse_mode "
)
_EDITING = "business_connection_id chat_id message_id inline_message_id reply_markup "
# A name that ends in ! is required.
METHODS = {
    "getMe": "",
    "getUpdates": "offset limit timeout allowed_updates",
    "setWebhook": "url! certificate ip_address max_connections allowed_updates "
    "drop_pending_updates secret_token",
    "deleteWebhook": "drop_pending_updates",
    "getWebhookInfo": "",
    "sendMessage": _SENDING + "text! entities link_preview_options",
    "sendDocument": _SENDING
    + "document! thumbnail caption caption_entities disable_content_type_detection",
    "sendPhoto": _SENDING + "photo! caption caption_entities has_spoiler show_caption_above_media",
    "editMessageText": _EDITING + "text parse_mode entities link_preview_options rich_message",
    "editMessageMedia": _EDITING + "media!",
    "editMessageReplyMarkup": _EDITING,
    "deleteMessage": "chat_id! message_id!",
    "sendChatAction": "business_connection_id chat_id! message_thread_id action!",
    "answerCallbackQuery": "callback_query_id! text show_alert url cache_time",
    "answerInlineQuery": "inline_query_id! results! cache_time is_personal next_offset button",
    "setMyCommands": "commands! scope language_code",
    "setMyDescription": "description language_code",
    "getFile": "file_id!",
    "getChatMember": "chat_id! user_id!",
}
SENDS = {
    *("sendMessage", "sendPhoto", "sendDocument"),
    *("editMessageText", "editMessageMedia", "editMessageReplyMarkup"),
}
ENTITY_TYPES = {
    *("mention", "hashtag", "cashtag", "bot_command", "url", "email", "phone_number", "bold"),
    *("italic", "underline", "strikethrough", "spoiler", "blockquote", "expandable_blockquote"),
    *("code", "pre", "text_link", "text_mention", "custom_emoji", "date_time"),
}


class Refusal(Exception):
    def __init__(self, status, description, **parameters):
        super().__init__(description)
        self.status, self.description, self.parameters = status, description, parameters


def require(condition, description):
    if not condition:
        raise Refusal(400, f"Bad Request: {description}")


def flood(seconds):
    return Refusal(429, f"Too Many Requests: retry after {seconds}", retry_after=seconds)


def units(text):
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def check_parameters(method, given):
    if method not in METHODS:
        raise Refusal(404, "Not Found")
    known = METHODS[method].split()
    unknown = set(given) - {name.rstrip("!") for name in known}
    require(not unknown, f"unknown parameters {sorted(unknown)}")
    missing = {name[:-1] for name in known if name.endswith("!")} - set(given)
    require(not missing, f"missing parameters {sorted(missing)}")


def check_text(text, entities, limit):
    require(units(text) <= limit, "message is too long")
    require(len(entities) <= 100, "ENTITIES_TOO_LONG")
    edges = {0, end := 0}
    for character in text if entities else "":
        edges.add(end := end + units(character))
    for entity in entities:
        start, length = entity["offset"], entity["length"]
        require(entity["type"] in ENTITY_TYPES, "can't parse entities: unsupported type")
        require(length > 0 and {start, start + length} <= edges, "ENTITY_BOUNDS_INVALID")
        if entity["type"] == "text_link":
            require(urlsplit(entity.get("url", "")).scheme, "entity URL is invalid")


def check_buttons(markup):
    for row in markup.get("inline_keyboard", []):
        for button in row:
            require(button.get("text"), "text buttons are unallowed in the inline keyboard")
            size = len(button.get("callback_data", "").encode())
            require("url" in button or 1 <= size <= 64, "BUTTON_DATA_INVALID")


class SendLimits:
    """One send a second in a chat (in bursts of `burst`), 20 a minute in a group, 30 in all."""

    def __init__(self, burst=3):
        self._burst = burst
        self._rested_at = defaultdict(float)
        self._in_group = defaultdict(list)
        self._overall = []

    def admit(self, chat_id, now):
        self._overall = [at for at in self._overall if at > now - 1]
        group = self._in_group[chat_id] = [at for at in self._in_group[chat_id] if at > now - 60]
        rested_at = max(self._rested_at[chat_id], now)
        if len(group) >= 20:
            raise flood(ceil(group[0] + 60 - now))
        if len(self._overall) >= 30 or rested_at - now > self._burst - 1:
            raise flood(1)
        self._rested_at[chat_id] = rested_at + 1
        self._overall.append(now)
        if chat_id < 0:
            group.append(now)
