"""The wordings, in English and in Chinese, that show what a limit is said of.

They read lower-case sentences whose full-width marks are made plain. A limit counts only in a
wording that is listed here, so an unforeseen one gives no check and never a wrong one.
"""

_POLITE = (
    r"(?:(?:please|kindly|now|just|also|and|but|so|only|(?:can|could|would|will) you"
    r"|(?:make|be) sure(?: to| that)?|ensure(?: that)?|remember to|you (?:must|should|need to)"
    r"|i(?: want| need| would like|'d like) you to|help me),? )*"
)
_WRITE = (
    r"(?:write|draft|compose|create|generate|produce|give|provide|craft|tell|make(?! sure| it)"
    r"|(?:i need|i want|i'd like)(?! to))"
)
_DISCUSS = (
    r"(?:explain|describe|summari[sz]e|sum up|answer|reply|respond|rewrite|rephrase|paraphrase"
    r"|define|compare|discuss|introduce|condense|shorten|expand|translate|list|say|argue|review"
    r"|recommend|suggest|thank)"
)
_REPLY = r"(?:your|the) (?:(?:entire|whole|final|full|total) )?(?:answer|response|reply|output)"
_PIECE = (
    r"(?:it|this|yourself|(?:the |your )?(?:(?:entire|whole|total) )?(?:essay|text|poem|story|post"
    r"|summary|e-?mail|letter|article|piece|message|speech|draft|note|length|word count|thing"
    r"|answer|response|reply|output))"
)
_IS = (
    r"(?:(?:must|should|shall|needs? to|has to|is to) )?"
    r"(?:be|is|are|ha(?:ve|s)|(?:contain|use|include|stay|run|fit)s?|consists? of)"
    r"(?: written| kept)?(?: in| to)?(?: the form of)?"
)
_SHAPE = r"(?:keep|make|write|give|provide|put|format|organi[sz]e|structure|present)"
_ONLY = r"(?:(?:only|just|a total of) )?"
_ZH_POLITE = r"(?:请|請|麻烦|你|您|帮我|帮忙|给我|为我|替我|能否|能|可以|并|且|但是?|也)*"
_ZH_IS = (
    r"(?:要求|必须|务必|需|应该?|应当|须|要|请|严格|控制|限制|限定|保持|在|为|是|有|共"
    r"|分|分成|写|用"
    r"|使用|包含|只|:| )*"
)
_ZH_WRITE = r"(?:写|寫|撰写|创作|起草|生成|编|来)"
_ZH_DISCUSS = (
    r"(?:回答|回复|作答|概括|总结|介绍|解释|说明|描述|形容|简述|概述|阐述|评价|说说|讲|告诉|谈)"
)


def _named(subject: str) -> str:
    shaped = rf"{_SHAPE} {subject}(?: to| in| as| into| contain)?"
    return rf"{_POLITE}(?:{subject}(?: {_IS}|:)?|{shaped}) {_ONLY}"


CLAUSE_BREAK = r"[,;()—、]|(?<=\D): | [-–]+ | (?:and|but) "
"""Where a clause may start."""

NAMES_THE_REPLY = rf"{_named(_REPLY)}|{_ZH_POLITE}把?(?:你的)?(?:回答|回复|答案){_ZH_IS}"
"""A lead-in that can only mean the whole reply: "your answer must be"."""

NAMES_THE_PIECE = (
    rf"{_named(_PIECE)}|{_POLITE}(?:(?:there )?{_IS}|write|using|keep|aim for|in|with|written in"
    rf"|(?:answer|reply|respond)(?: in| with| using)?) {_ONLY}|{_POLITE}{_ONLY}"
    rf"|{_ZH_POLITE}把?(?:全文|全篇|全诗|文章|作文|正文|内容)?(?:的?总?(?:字数|篇幅|长度))?{_ZH_IS}"
)
"""A lead-in that means the whole reply where one thing is asked for: "keep it", or none."""

ENDS_THERE = (
    r"(?: (?:long|in (?:total|length|all)|total|overall|only|please|altogether"
    r"|in (?:your|the) (?:entire |whole )?(?:answer|response|reply)|in (?:the )?markdown[\w ]*"
    r"|(?:each )?separated\b.*"
    r"|(?:using|with|in) (?:the )?(?:following|markdown|format)\b.*))* ?"
    r"(?:之间|即可|就好|就行|就可以|为宜|为限|吧|哦)?"
)
"""What may stand between a limit and the end of its clause."""

TASK = (
    rf"{_POLITE}(?:briefly )?(?:{_WRITE}|{_DISCUSS})\b"
    rf"|{_ZH_POLITE}(?:(?:以|就|根据|围绕|把|将|用)[^,]{{1,30}}?)?"
    rf"(?:{_ZH_WRITE}|{_ZH_DISCUSS}|改写|缩写|扩写|压缩|缩减|精简|翻译)(?!了|的|过|得)"
)
"""The start of a clause that asks for a piece of writing."""

ANY_ORDER = (
    rf"{_POLITE}(?!(?:i|we|you|he|she|they|it|that|can|could|did|do|are|were|have|had|got|saw|read"
    r"|for|from|in|on|at|to|with|by|about|after|before|when|while|why|how|because|all|like)\b)"
    r"[a-z]+(?<!ing)(?<![^e]ed)(?<![^su]s)(?= (?:me|us|the|an?|this|my|our|again|to|it)\b)"
)
"""The verb of any other command, as in "praise the sea" or "apologise to a customer"."""

OBJECT_OF_TASK = rf"{_POLITE}(?:{_WRITE}|list)(?: me| us)?(?: an?)? {_ONLY}"
"""A lead-in such as "write a", after which the limit describes the thing to write."""

_ENDS_A_NAME = r"(?:about|on|of|for|to|in|with|from|that|which|and|by|where|as|an?|the|my|our)\b"
KIND_OF_PIECE = (
    rf"{_POLITE}(?:write|draft|compose)(?: me| us)? an? "
    rf"(?:(?!{_ENDS_A_NAME})[\w+-]+ ){{0,4}}?(?P<kind>[a-z]+)"
    rf"(?= (?!and ){_ENDS_A_NAME}| [a-z]+(?:ing|ed)\b|[,.?!]|$)"
)
"""A task, up to the noun for what is to be written."""

OTHER_KINDS = r"essay|poem|story|post|summary|e-?mail|letter|article|message|speech|note|answer"
"""What "the …" may call the reply, unless the task makes it a thing that the reply is about."""

GOES_ON_AS_TOPIC = r" (?:about|on|explaining|describing|summari[sz]ing|comparing|to)\b"
ATTACHED_TO_TASK = (
    r"(?:\b(?:in|using|as|into|down to)|(?:that|which) (?:is|has|contains)"
    r"|(?P<loose>\bof|\bwith|\bto))"
    rf" {_ONLY}$"
)
"""How a limit is tied to the end of a task: "explain tides in"."""

CHINESE_TASK = (
    rf"{_ZH_POLITE}(?:(?:以|就|根据|围绕)[^,]{{1,30}}?)?{_ZH_WRITE}"
    r"(?:一?[篇段个封则份首条](?:[^,的]{1,20}的"
    r"|[^,的]{0,10}(?:文|信|故事|邮件|介绍|总结))?)?(?:字数)?在?§"
    r"(?!诗|代码)[^,]*"
    rf"|{_ZH_POLITE}(?:只?用|以|在|分)§的?(?:话|篇幅|文字)?(?:来|简单|简要|简洁)?地?(?:向我|给我)?"
    rf"(?:{_ZH_DISCUSS}|写)[^,]*"
    rf"|{_ZH_POLITE}(?:[把将][^,]{{1,20}})?"
    r"(?:缩写|扩写|改写|压缩|缩减|精简|概括|总结)[到成为至]§[^,]*"
    rf"|{_ZH_POLITE}§{_ZH_DISCUSS}[^,]*"
    rf"|{_ZH_POLITE}(?:简单|简要)?{_ZH_DISCUSS}[^,]*§"
)
"""A whole clause that asks for one piece, with § in the limit's place."""

NOT_AN_ORDER = (
    r"\b(?:said|says|told|wrote|asked|asks|wants|insists|claims?|if|unless|whether|otherwise|either"
    r"|ideally|preferably|maybe|perhaps|optional(?:ly)?|usually|typically|normally|ignore|forget"
    r"|deduct\w*|penal\w+|loses?|lost|minus|bonus|capped|(?:points?|marks?) off|no longer(?! than)"
    r"|from now on|next time|last time|for example|for instance)\b"
    r"|如果|假如|若(?!干)|要是|否则|是否|是不是|扣|减\d|加\d|的,|的话,|者,|最好|尽量|一般"
    r"|通常|不必|不用|无需|不需要"
    r"|(?:老师|他|她|们|人|编辑|老板)(?:说|要求|让|规定)|我写了|忽略|例如|比如|上次"
)
"""Reported speech, a condition, a deduction or a mere wish, anywhere in the sentence."""

DESCRIBES = (
    r"(?!.*\b(?:at most|at least|exactly|no \w+ than|between)\b)"
    r"(?:it|this|there|(?:your|the)(?: \w+){1,2}) (?:is|are|has|ends|starts|begins|contains|uses)\b"
    r"|(?:全文|文章|作文|正文|字数|(?:你的)?回[答复])(?:已|超过|少于|有|共|只有)"
)
"""The start of a sentence that says how a text is, not how it must be."""

COMES_FIRST = r"\bfirst\b.*\bthen\b|\bat the (?:very )?(?:beginning|start)\b|\bbefore you\b"
SECOND_THOUGHTS = (
    r"actually|scratch that|never mind|on second thought|just kidding|no,|wait\b|算了|不对|改成"
)

EACH = r"\b(?:each(?! separated)|every|per|apiece|both|respectively)\b|每|各(?![位种国地])|分别"
TITLE = (
    r"\b(?:title|headline|heading|subject line|caption|(?:an?|the|its) name|tagline)s?\b"
    r"|标题|题目|名字"
)
PART = (
    r"\b(?:(?:intro(?:duction)?|conclusion|opening|ending|section|abstract|footer|quote"
    r"|hook|body)s?"
    r"|(?:first|second|third|last|final|closing) (?:paragraph|sentence|line|stanza|part|one)"
    r"|(?:start|begin|end|finish|close|open)s? with (?:an?|one)|add|append|followed by|then|plus"
    r"|(?:short|long|simple|using|use|keep|with) (?:the |all )?"
    r"(?:sentence|paragraph|line|bullet)s)\b"
    r"|开头|结尾|结语|引言|第[一二三四五\d]|最后|然后|接着|附|[短长]句|再(?:写|用|给)|其中"
)
SEVERAL = (
    r"\b(?:[2-9]|\d\d|two|three|four|five|six|seven|eight|nine|ten|several|some|a few)"
    r" (?!(?:[a-z]+ )?(?:word|character|line|sentence|paragraph|stanza|bullet)s?\b)"
    r"(?:[a-z-]+ ){0,2}?[a-z]+s\b|\b(?:tweets|slogans|captions|versions|options|examples|ideas)\b"
    r"|(?:[2-9两二三四五六七八九十几]|\d0)"
    r"(?:[篇首则封份种]|[个条](?!字|单词|句子|要点|段|自然段|汉字))"
)
ANOTHER_PIECE = (
    r"\b(?:and|or|with|including) (?:an?|one|another|two|three|\d+)\b"
    r"|[和及并或]再?写?一[个篇段首句]"
)
CODE = (
    r"\b(?:function|script|program|regex|query|code|class|method|validator|formula|prompt|command"
    r"|schema|password|field|rubric|checklist|guideline|handler|endpoint|api|html|latex|chart)s?\b"
    r"|接口|函数|代码|程序|脚本|正则|密码|提示词|评分标准"
)
"""Things that have limits of their own, so that a limit beside them is not the reply's."""

EACH_PART = (
    r"(?:\b(?:no|any) (?:single )?(?:line|sentence|paragraph|stanza|bullet)"
    r"|(?:[,;]|\bwith) (?:line|sentence|paragraph|stanza|bullet)s) (?:[a-z]+ )?$"
)
"""What a limit is said of, just before it: "no line over 6 words"."""

SUBORDINATE = (
    r"\b(?:who|whom|whose|where|how to|how i|that|which|not|never|without|someone|can|cannot|can't"
    r"|don't|why (?:\w+ ){1,6}(?:should|must)|about (?:writ|speak|say|tell)ing"
    r"|to (?:write|say|answer))\b"
)
HAS_AN_ACTOR = rf"{SUBORDINATE}|\b(?:why|how|when|what|to|[a-z]{{2,}}ing)\b"
"""A task that speaks of somebody's doing, to which a manner at its end may belong."""

HAS_A_TOPIC = rf"{HAS_AN_ACTOR}|\b(?:about|on|of|for|from|with|recommend|suggest|list)\b"
"""A task that is more than "write a toast", so that a manner at its end may describe a thing."""

FINDS = rf"{_POLITE}(?:recommend|suggest)\b"
"""A task after which "it" is the thing found, not the reply."""

TELLS_OF_SOMETHING = rf"{SUBORDINATE}|\b(?:why|how|when|what|no)\b"
RELENTS = r"^(?:except|apart from)\b|\b(?:is|are) (?:fine|ok|okay)\b|\b(?:translation|version)\b"
"""A sentence that makes an exception to the one before."""

ANOTHER_TEXT = (
    r"\b(?:an? (?:\w+ )?(?:summary|story|essay|reply|answer|response|bio|post|poem|report|review)"
    r"|summaries|stories|essays|replies|answers|responses|entries|submissions|posts|poems) $"
)
"""A text that the piece is only to speak of, just before a limit: "asking for a summary in"."""

ASKS_FOR_ADVICE = (
    r"\bhow (?:(?:do|can|should|would) (?:i|we)|to) "
    r"(?:write|start|begin|plan|cut|shorten|structure)"
    r"|\b(?:any|some|me) (?:tips|advice|ideas)\b|\boutline\b|\bwhat (?:should|can|could) i write\b"
    r"|\bis (?:that|this|it) (?:too|enough|ok|fair|normal|reasonable|good advice)"
    r"|\bhow (?:many|long)\b"
    r"|(?:怎么|如何|怎样)(?:写|凑|构思)|提纲|大纲|思路|怎么办|合理吗|多少字"
)
"""The request is about some other text, whose limits these are."""
