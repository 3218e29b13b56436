"""What kind of message a request is, as far as its wording shows. In doubt, ordinary chat."""

import re

_SHORT = 300
"""Characters. A longer message brings matter of its own, so it is no mere follow-up."""


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_PLEASANTRY = _any_of(
    r"\b(?:hi|hello|hey|there|thanks?|thx|cheers|ok(?:ay)?|great|nice|lovely|good|cool|perfect|wow"
    r"|beautiful|wonderful|bye|morning|evening|night|lol|yes|no|you|so|very|much|a lot|i|love|like"
    r"|it|that|this|that['’]?s|is|one|really|got|job|well done|amazing|awesome|see|later|poem)\b",
    r"[你您]好|[谢謝]+[你您]?|多[谢謝]|感[谢謝]|辛苦|再[见見]|[早晚]安|早上好|不[错錯]|[写寫]得|喜[欢歡]"
    r"|收到|明白|厉害|[很真太挺]|[好棒美赞]|[的了啦啊呀吧哦嗯哈我]",
    r"[\W_]",
)
_QUESTION = _any_of(
    r"^\W*(?:what|why|who|when|where|which|how|is|are|was|were|do|does|did)\b(?! about| if)",
    r"\b(?:explain|translate|tell me|summari[sz]e)\b",
    r"什[么麼]|为何|怎[么麼样]|如何|[谁誰哪]|多少|几点|解[释釋]|翻[译譯]|[赏賞]析|介[绍紹]|告[诉訴]我",
)
_WRITE = _any_of(
    r"(?:^|[.!?,:;\n]|\b(?:please|you|and|now|then|me|to))\s{0,4}"
    r"(?:write|draft|compose|create|prepare|produce)\b",
    r"\b(?:give me|i need|i want|i'd like) an?\b",
    r"(?<![怎么麼何缩縮大小])[写寫](?![得的了法过過])|[创創]作|起草|[拟擬]一|[填作来來]一?[首篇阕]",
)
_PIECE = _any_of(
    r"\b(?:essay|story|letter|e-?mail|report|article|speech|toast|proposal|review|blog|post|plan"
    r"|abstract|press release|script|eulogy|résumé|resume|pitch|announcement|statement)s?\b",
    r"作文|文章|散文|[议議][论論]文|[记記][叙敘]文|故事|小[说說]|封.{0,12}信|[邮郵]件|[报報]告|演[讲講]|稿|方案"
    r"|[计計][划劃]|文案|[总總][结結]|通知|[读讀观觀][后後]感|致[辞辭]|[评評][论論]",
)
_CODE = _any_of(
    r"\b(?:python|bash|shell|javascript|sql|function|regex)\b|代[码碼]|[脚腳]本|函[数數]"
)
_LENGTH = _any_of(
    r"\b(?:short(?:er|en)|longer|lengthen|brief(?:er)?|expand|condense|trim)\b",
    r"[短长長][一点點些]|[缩縮加][短长長写寫]|[扩擴][写寫充]|精[简簡]|太[短长長]|更[短长長]",
)
_COMPARATIVES = (
    r"sadd|happi|dark|light|soft|gentl|warm|cold|simpl|funni|sweet|bold|calm|strong|tight|bett"
    r"|rich|plain|bright|deep|kind|nic|clear|sharp|quiet|friendli|angri|gloomi|silli|scari|subtl"
)
_REVISE = _any_of(
    _LENGTH.pattern,
    rf"\b(?:{_COMPARATIVES})er\b",
    r"\b(?:make|keep|turn|do|try|fix|change|improve|polish|tweak|end|start)\s+(?:it|that|this)\b",
    r"^\W*(?:(?:and|but|now|please|ok|can you|could you|maybe|a bit|a little|much|even)\W+)*"
    r"(?:more|less|fewer|too|not so|without|add|remove|drop|cut|change|replace|swap|fix|use"
    r"|mention|include|another|again|same|make the)\b",
    r"\b(?:rewrite|revise|redo|rework|rephrase|try again|instead|one more)\b",
    r"\b(?:first|second|third|last|final|opening|closing) (?:line|stanza|couplet|paragraph)\b",
    r"[改换換删刪]|重[写寫来來新]|再[来來写寫填作试試]|[润潤]色|去掉|加[上入]|不要|[别別]用"
    r"|[再更].{1,8}(?:[点點些]|$)|一[点點些]\W*$|太.{1,6}了|[上下][片阕闋]|[结結]尾|[开開][头頭]",
)
_NEW_SUBJECT = _any_of(
    r"^\W*(?:i|we)(?:['’]m|['’]re| am| are| was| were| feel| felt| had| have| got)\b",
    r"^\W*我?[今昨明][天晚]",
    r"\b(?:write|draft|compose|create|give)(?: me| us)? (?:an?|some|two|three)\b",
    r"(?<![再重改新])[写寫填作]一?[首篇封个個份段]",
)


def is_pleasantry(request: str) -> bool:
    return len(request) <= _SHORT and not _PLEASANTRY.sub("", request)


def is_small_talk(request: str) -> bool:
    """A greeting, thanks or a question: nothing that a rubric for writing could fairly score."""
    is_question = _QUESTION.search(request[:_SHORT]) is not None
    return is_pleasantry(request) or (is_question and not _commission(request))


def is_follow_up(request: str) -> bool:
    """Whether it asks for the last reply again, with a change."""
    if len(request) > _SHORT or is_small_talk(request) or _NEW_SUBJECT.search(request):
        return False
    return bool(_REVISE.search(request))


def changes_length(request: str) -> bool:
    return bool(_LENGTH.search(request))


def is_substantial(request: str) -> bool:
    """Whether it commissions a piece of writing that deserves criteria of its own."""
    commission = _commission(request)
    return bool(_PIECE.search(commission)) and not _CODE.search(commission)


def _commission(request: str) -> str:
    """The words from "write" on, unless they are part of a question about writing."""
    verb = _WRITE.search(request)
    if verb is None or _QUESTION.search(request[max(0, verb.start() - 40) : verb.end()]):
        return ""
    return request[verb.start() : verb.end() + 100]
