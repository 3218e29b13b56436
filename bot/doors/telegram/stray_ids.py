"""Chooses the message id at which to look next for a stray status.

A bot's private chats and basic groups draw their ids from one sequence, so most ids in a gap are
other chats'. Each supergroup has a sequence of its own, as has every chat on some other servers.
"""

from collections.abc import Iterator
from heapq import merge

from bot.core.keys import turn_of
from bot.doors.telegram.update_fields import message_id_in
from storage.delivery.doubts import Gap

MOST_PROBES = 16
MOST_PROBES_TO_COVER_A_GAP = 32
_SUPERGROUPS_BELOW = -(10**12)


def next_suspect(gap: Gap) -> int | None:
    """None when no id is left that is worth a call. It is never one that the chat has on record."""
    gap = gap._replace(after_id=max(gap.after_id, _request_id(gap)))
    if not gap.after_id:  # Nothing would keep the probes out of the chat's past.
        return None
    places = {(each.chat_id, each.message_id) for each in gap.known}
    places |= {(each.chat_id, at) for each in gap.received if (at := message_id_in(each.key))}
    chats = _in_same_sequence(gap.chat_id, places)
    ruled_out = {message_id for chat_id, message_id in places if chat_id in chats} | set(gap.probed)
    left = gap.before_id - gap.after_id - 1 - sum(_is_inside(gap, each) for each in ruled_out)
    if len(gap.probed) >= MOST_PROBES and len(gap.probed) + left > MOST_PROBES_TO_COVER_A_GAP:
        return None
    # The first send followed the request and the card before; the last preceded the one on record.
    earlier = [each for each in gap.known if each.card_id < gap.card_id and each.chat_id in chats]
    anchors = [gap.before_id, gap.after_id, *([max(earlier).message_id] if earlier else [])]
    nearest_first = merge(*(_outwards(gap, anchor) for anchor in anchors))
    return next((suspect for _, suspect in nearest_first if suspect not in ruled_out), None)


def _request_id(gap: Gap) -> int:
    """The message that began the card's turn, or 0. Its receipt holds the turn's id."""
    turn_id = turn_of(gap.card_key)
    own = [each for each in gap.received if (each.chat_id, each.result) == (gap.chat_id, turn_id)]
    return min(filter(None, (message_id_in(each.key) for each in own if turn_id)), default=0)


def _in_same_sequence(chat_id: int, places: set[tuple[int, int]]) -> set[int]:
    """A chat is alone if it is a supergroup, or if one id in two chats shows that all are."""
    sharing = [(chat, message_id) for chat, message_id in places if chat > _SUPERGROUPS_BELOW]
    is_shared = len(sharing) == len({message_id for _, message_id in sharing})
    if is_shared and chat_id > _SUPERGROUPS_BELOW:
        return {chat_id, *(chat for chat, _ in sharing)}
    return {chat_id}


def _outwards(gap: Gap, anchor: int) -> Iterator[tuple[int, int]]:
    """The gap's ids, each after its distance from `anchor`."""
    anchor = min(max(anchor, gap.after_id), gap.before_id)
    for distance in range(gap.before_id - gap.after_id):
        for message_id in (anchor + distance, anchor - distance):
            if _is_inside(gap, message_id):
                yield distance, message_id


def _is_inside(gap: Gap, message_id: int) -> bool:
    return gap.after_id < message_id < gap.before_id
