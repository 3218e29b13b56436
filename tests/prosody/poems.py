"""Poems for the tests: classics in the public domain, and a few written for the purpose."""

BUTTERFLY = (
    "庭院深深深几许，杨柳堆烟，帘幕无重数。玉勒雕鞍游冶处，楼高不见章台路。\n\n"
    "雨横风狂三月暮，门掩黄昏，无计留春住。泪眼问花花不语，乱红飞过秋千去。"
)
DREAM = "昨夜雨疏风骤，浓睡不消残酒。试问卷帘人，却道海棠依旧。知否，知否？应是绿肥红瘦。"
BODHISATTVA = (
    "平林漠漠烟如织，寒山一带伤心碧。暝色入高楼，有人楼上愁。\n"
    "玉阶空伫立，宿鸟归飞急。何处是归程？长亭更短亭。"
)
HAIRPIN = (
    "红酥手，黄縢酒，满城春色宫墙柳。东风恶，欢情薄。一怀愁绪，几年离索。错、错、错。\n"
    "春如旧，人空瘦，泪痕红浥鲛绡透。桃花落，闲池阁。山盟虽在，锦书难托。莫、莫、莫！"
)
SOUTH = "江南好\n风景旧曾谙\n日出江花红胜火\n春来江水绿如蓝\n能不忆江南"

TOWER = "白日依山尽，黄河入海流。\n欲穷千里目，更上一层楼。"
GRASS = (
    "离离原上草，一岁一枯荣。野火烧不尽，春风吹又生。"
    "远芳侵古道，晴翠接荒城。又送王孙去，萋萋满别情。"
)
GORGES = "朝辞白帝彩云间，千里江陵一日还。两岸猿声啼不住，轻舟已过万重山。"

HAIKU = "Cold rain on the roof\nthe kettle begins to sing\nnobody comes home"
LIMERICK = """There once was a cat from Peru
Who slept every night in a shoe.
When asked if it hurt,
He was terribly curt,
And said it was nothing to you."""
SONNET = """Shall I compare thee to a summer's day?
Thou art more lovely and more temperate:
Rough winds do shake the darling buds of May,
And summer's lease hath all too short a date:
Sometime too hot the eye of heaven shines,
And often is his gold complexion dimm'd,
And every fair from fair sometime declines,
By chance, or nature's changing course untrimm'd:
But thy eternal summer shall not fade,
Nor lose possession of that fair thou ow'st,
Nor shall death brag thou wander'st in his shade,
When in eternal lines to time thou grow'st,
So long as men can breathe, or eyes can see,
So long lives this, and this gives life to thee."""
QUATRAIN = "The lamp is low\nThe night is long\nThe rivers flow\nWithout a song"

_FIRST, _SECOND = "The tide goes out and leaves the shore", "I will not count the waves once more"
VILLANELLE = "\n\n".join(
    "\n".join(stanza)
    for stanza in (
        (_FIRST, "The gulls have given up the day", _SECOND),
        ("A boat lies down beside its oar", "The harbour lights are far away", _FIRST),
        ("The wind is trying every door", "And has no other word to say", _SECOND),
        ("The sand is level as a floor", "The sky has settled into grey", _FIRST),
        ("I knew the reason once before", "But could not make the water stay", _SECOND),
        ("Far off I hear the breakers roar", "Beyond the shelter of the bay", _FIRST, _SECOND),
    )
)


def marks(faults):
    return [(fault.code.value, fault.line, fault.text) for fault in faults]


def on_form(report):
    """Its advice on the form itself: every classic is, of course, also borrowed."""
    return [each for each in report.advice if each.kind in ("structure", "tone", "rhyme", "metre")]
