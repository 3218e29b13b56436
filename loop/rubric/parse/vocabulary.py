"""The words by which the readers know a rubric and its parts, in English and Chinese."""

import re

from loop.rubric.figures import DIGITS, HAN, POINTS


def pattern(source: str) -> re.Pattern[str]:
    """Letter boundaries are ASCII, so that an English word may touch Chinese ones."""
    return re.compile(source, re.IGNORECASE | re.ASCII)


# Names a rubric and nothing else.
RUBRIC = pattern(
    r"\brubrics?\b|\b(?:mark(?:ing)?|grading|scoring) (?:scheme|guide|sheet|key)\b|\bscore ?sheet\b"
    r"|\b(?:grading|scoring|marking|judging|assessment|evaluation) (?:criteria|checklist)\b"
    r"|[评評][分审審价價判选選阅閱奖][标標][准準]"
    r"|[评評]分(?:[细細][则則]|[规規][则則]|量表|表|要[点點]|[维維]度)"
    r"|打分(?:[标標][准準]|[规規][则則]|表)|[评評][价價]量[表规規]|量[规規]"
)
# These two speak of scoring something, which need not be a piece of writing.
JUDGED = pattern(
    r"\b(?:(?:will be|is|are|be) )?(?:graded|scored|marked|judged|assessed|evaluated|rated) "
    r"(?:on|by|against|as|like|out|for|according|using|with)\b"
    r"|\b(?:grade|score|mark|judge|assess|evaluate|rate) "
    r"(?:it|this|them|yourself|the \w+|your \w+) "
    r"(?:on|by|against|as|like|out|according|using|with)\b"
    r"|[评評打计]分(?![为是]?\d)|[标標][准準](?:如下|[:：])"
    r"|(?:以下|如下|下列|下面)的?[标標][准準]"
)
SCORING = pattern(
    rf"{RUBRIC.pattern}|{JUDGED.pattern}|\b(?:criteria|scoring|grading|marking|judging)\b"
)
# What writing is judged for.
QUALITY = pattern(
    r"\b(?:accura|analys|argument|audience|character|citation|clarity|clear|coheren|cohes|concis"
    r"|conclusion|content|convention|craft|creativ|depth|detail|develop|dialogue|diction|emotion"
    r"|ending|evidence|feeling|fluen|focus|form\b|format|gramma|hook|humou?r|idea|image|impact"
    r"|introduction|language|length|logic|mechanics|met(?:er|re)\b|opening|organi[sz]|original"
    r"|persua|plot|presentation|punctuation|relevan|rhym|rhythm|sound|sources|spelling|structure"
    r"|style|syllable|theme|thesis|title|tone|vocabulary|voice|word choice"
    r"|atmospher|authentic|brevity|cadence|complete(?:ness)?\b|correct|empath|engag|flow\b|fresh"
    r"|funny|insight|kigo|metaphor|mood|musical|pac(?:e|ing)\b|point of view|polite|readab"
    r"|reasoning|resonan|season(?:al| word)|setting\b|simpl(?:e|icity)\b|surprise|suspense"
    r"|transition|twist|vivid|warmth|wit\b|wording|wordplay)"
    r"|[内內]容|[结結][构構]|[语語][言句法]|表[达達]|立意|主[题題旨]|中心|文采|[创創][意新]"
    r"|意[境象]|情感|感情|格律|平仄|[韵韻]|[逻邏][辑輯]|[书書][写寫]|卷面"
    r"|[论論][点點据據证證]|修[辞辭]|用[词詞]"
    r"|[选選]材|思想|[发發]展|切[题題]|[标標][题題]|字[数數]|格式|[对對]仗"
    r"|[画畫]面|[节節]奏|[余餘]味|[开開][头頭]|[结結]尾|文[笔筆]|原[创創]|情[节節]|[细細][节節]"
    r"|描[写寫]|比喻|[构構]思|想象|[风風]格|感染力|[说說]服力|流[畅暢]|[简簡][洁潔]|[准準][确確]"
)
# Opens a sentence that asks for a text.
ASKS = pattern(
    r"(?:(?:now|please|then|so|can you|could you),? ){0,3}"
    r"(?:write|compose|draft|create|rewrite|give me|(?:topic|task|assignment|prompt) ?:)"
    r"|(?:现在|請|请|你|帮我|幫我|给我|据此|，){0,4}"
    r"(?:(?:[写寫]|[创創]作|撰写|填|作)一?[首篇封段个份]|以.{1,30}[为為]主?[题題]|[题題]目[:：])"
)
LEVEL_NAME = pattern(
    r"(?:excellent|outstanding|exemplary|exceptional|superior|(?:very )?(?:good|poor|weak)|strong"
    r"|proficient|accomplished|advanced|competent|(?:un)?satisfactory|(?:in)?adequate|fair|basic"
    r"|(?:above |below )?average|(?:un)?acceptable|developing|emerging|beginning|beginner|novice"
    r"|limited|minimal|needs (?:work|improvement)|(?:exceeds|meets|approach(?:es|ing)|below)"
    r"(?: expectations| standards?)?|(?:full|partial|no)(?: marks| credit)?|none|missing|pass|fail"
    r"|merit|distinction|(?:level|band|score|grade) ?(?:\d|[a-f])|[a-f][+-]?"
    r"|第?[一二三四五六1-6a-f甲乙丙丁] ?(?:等|[类類]|[档檔]|[级級])[文卷]?|[优優][秀]?|良好?"
    r"|中等?|一般|[较較很][好差]|好|差|不?[及合]格|待[改提][进進高]|需努力)"
)
STANDARD_LEVEL = pattern(
    r"meets(?: expectations| standards?)?|proficient|competent|satisfactory|adequate|acceptable"
    r"|pass|[及合]格"
)
NOTE = pattern(r"^(?:notes?|n\.?b\.?|注意?|备注|[说說]明|注意事项) ?[:：] ?")
MUST_PASS = pattern(
    r"[(（\[【] ?(?:must[- ]pass|must|required|mandatory|pass ?/ ?fail"
    r"|必[须須需](?:通[过過]|[满滿]足|[达達][标標到])?"
    r"|必[过達达备][项項]?|一票否[决決][项項]?|硬性要求) ?[)）\]】]"
    r"|[,，;；—–-] ?(?:must[- ]pass|required|mandatory|必[须須]通[过過]|一票否[决決])(?=[)）]|\.?$)"
    r"|^(?:must[- ](?:pass|haves?)|required|mandatory|必[须須](?:通[过過]|[满滿]足)"
    r"|必[过达备][项項]|一票否[决決][项項]?|硬性(?:要求|指标))"
    r"(?: items| criteria| requirements)? ?(?:[:：]|$)"
)
SCORE_FIGURE = pattern(
    rf"(?:{DIGITS}|\b(?:a|one|two|three|four|five|ten|half|no|full|zero) ) ?-?{POINTS}"
    r"(?! (?:of view|about|from the|per paragraph)\b)"
    rf"|{HAN}分(?![一-鿿])|零分|扣[^人题題住紧緊，。]{{0,4}}分|加.{{0,3}}分(?![析别])"
)
# Either of these, left over after reading, means that a rule was not understood.
CHANGES_SCORE = pattern(
    rf"{SCORE_FIGURE.pattern}|[满滿总總减]分|及格|合格[线線]|不通[过過]|不[得给給计予]分|否[决決]"
    r"|平均|四舍五入|取整|\b(?:the|their|weighted) (?:mean|average)\b(?! [a-z]+er\b)|\baveraged\b"
    r"|\bround(?:ed)? (?:up|down|to the)\b|\bletter grade|\bdays? late\b"
    r"|\blate (?:work|essays?|subm)"
    r"|\bin (?:half )?bands\b|[迟遲]交|降[一二]个等"
    r"|取消.{0,4}[资資]格|降[一二]?[档檔等]|[权權]重|[双两]倍|[最更]重要|淘汰|\d%[及或]?以[上下](?![的是为])"
    r"|\b(?:deduct|(?<!death )penal[it]|bonus|extra credit|disqualif|capped|to pass\b|must[- ]pass"
    r"|pass(?:ing)? (?:mark|score|grade)|fails?(?= ?(?:[.,;]|$|if\b|outright|automatically))"
    r"|(?:scores?|gets?|earns?|receives?) (?:an? |only )?(?:zero|0|no more than|at most|max)"
    r"|(?:marks?|points?) (?:is |are |will be )?(?:lost|taken|added|awarded)|(?:one|two|\d) off\b"
    r"|(?:is|are) weighted|weigh(?:s|ting)\b|weight(?:ed)?:? ?x?\d|(?:most|less|least) important:"
    r"|(?:counts?|worth|weighted) (?:double|twice|half|more|less)|twice as|out of \d"
    r"|\d{1,3} ?%? (?:or|and) (?:above|higher|better)\b|\d{1,3} ?% or more\b(?! of)"
    r"|(?:below|under|less than) \d+ ?%? (?:is|are|will|means)\b"
    r"|at least (?:good|proficient|satisfactory|level \d)(?=[.,;]|$)"
    r"|(?:scored?|rated?|scale|marked)\b[^.\n]{0,20}\d ?(?:to|-|–) ?\d)"
    r"|(?<![a-z])[x×] ?\d\b(?! ?[a-z])|\b\d ?[x×](?![a-z])|(?:^|[ (（:：])[-+]\d|\b\d ?= ?\S"
)


_FILLER = pattern(
    r"\b(?:please|it|this|these|the|an?|my|our|your|will|be|is|are|here|s|use|using"
    r"|follow(?:ing|s)?|below|as|and|with|on|by|to|against|according|you|i|ll|we|must|should"
    r"|needs?|have|has|get|scoring|anything|entry|entries|answers?|essays?|poems?|stor(?:y|ies)"
    r"|work|pieces?|students?|marked|scored?|graded|required?|overall|points|marks|in|of|for)\b"
    r"|如果|[请請]|按照?|根[据據]|依[据照]|如下|以下|下列|下面|要求|(?:[创創]作|[写寫])的.."
    r"|必[须需]|[标標][准準]|本[题卷文]|作文|作品|文章|进行|[的在是来为需要须]"
)


def is_filler(text: str) -> bool:
    """Whether nothing is lost with it: "An entry needs", once the pass mark is taken out."""
    return not any(character.isalnum() for character in _FILLER.sub("", text))
