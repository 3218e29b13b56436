"""The words around a demand that say no more than that the whole reply must meet it."""

_NOUN = r"(?:answer|response|reply|output|text|essay|poem|story)"
THE_REPLY = rf"(?:your|the) (?:entire |whole )?{_NOUN}"
REPLY = rf"(?:it|{THE_REPLY})"
OBJECT = rf"(?: {REPLY})?"
ANYWHERE = rf"(?: (?:(?:anywhere )?in|throughout) {REPLY})?"

MUST = r"(?:(?:must|should|has to|needs to) )?"
POLITE = (
    r"(?:(?:please|also|explicitly|(?:make|be) sure(?: to| that| you)?|ensure(?: that)?"
    r"|remember to|you (?:must|should|need to)) )*"
)
SUBJECT = rf"{POLITE}(?:{REPLY} )?{MUST}"
NEVER = (
    r"(?:(?:do(?:es)? )?not|don't|doesn't|never|cannot|can't|shouldn't|mustn't"
    r"|you are not allowed to)"
)
FORBID = (
    rf"(?:{NEVER} (?:use|include|contain|have)s?|avoids?(?: using)?|(?:without|refrain from) using)"
)

ZH_SUBJECT = r"请?(?:全文|文中|文章|回答|回复|输出)?中?(?:必须|务必|需要?|应该?|要|须)?"
ZH_FORBID = rf"{ZH_SUBJECT}(?:不[要得能许可]?|禁止|别)(?:使用|出现|包含|用)"
