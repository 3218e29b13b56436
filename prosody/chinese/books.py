"""The rhyme books: how 词林正韵 regroups 平水韵, what our copy of 平水韵 gets wrong, and the
groups of the two Mandarin books."""

# The nineteen groups. A rhyme that the book splits stands with the half not named in HALVES.
GROUPS = (
    "东冬董肿送宋",
    "江阳讲养绛漾",
    "支微齐灰纸尾荠贿寘未霁队",
    "鱼虞语麌御遇",
    "佳蟹泰卦",
    "真文轸吻震问",
    "元寒删先阮旱潸铣愿翰谏霰",
    "萧肴豪篠筱巧皓啸效号",
    "歌哿个",
    "麻马祃",
    "庚青蒸梗迥敬径",
    "尤有宥",
    "侵寝沁",
    "覃盐咸感琰豏勘艳陷",
    "屋沃",
    "觉药",
    "质陌锡职缉",
    "物月曷黠屑叶",
    "合洽",
)

# Rhyme: the group that its other half joins, and that half's characters.
HALVES = {
    "佳": (10, "佳涯娃哇洼娲蜗蛙緺騧"),
    "灰": (
        5,
        "开哀埃台苔该才材财裁来莱栽哉灾猜胎孩骀垓陔騋徕毸皑欸絯崃郲唉鲐炱荄邰颏能儓薹侅咍抬咳偲鳃"
        "呆铠腮",
    ),
    "元": (
        6,
        "魂浑裈温孙门尊存蹲敦墩暾屯豚村盆奔论坤昏婚阍痕根恩吞啍焞昆琨鲲缊扪荪飧惇芚贲仑惛跟垠鷷抡"
        "蕴鞎樠鼲沄溷辒璊虋亹嶟炖蜳饨臀庉湓喷纯沌囤锟騉髡煇涽馄狲瘟蕰樽鵾飡",
    ),
    "贿": (5, "改采彩海在宰醢载铠恺待怠殆倍寀绐诒蓓鼐骀欸亥乃凯闿胲阂僾迨叆叇睬"),
    "阮": (6, "本损衮遁稳阃梱壸鲧悃捆辊绲鳟撙很恳垦畚盾刌混沌噂焜棍浑緷滚锟笨懑龈忖囤腯狠"),
    "泰": (3, "外会最贝沛兑绘桧脍浍狯侩襘旝郐禬荟霈蜕濊翙哕酹狈茷昧旆眛沬梖駾鲙"),
    "卦": (10, "卦挂画罣诖絓繣话"),
    "队": (
        5,
        "塞爱代载态菜碍戴贷黛赉逮岱埭溉慨忾铠赛耐暧在再欬叆睐徕襶裁叇儗采栽鼐袋玳阂概僾瀣薆劾",
    ),
    "愿": (6, "论恨寸困顿遁钝闷逊嫩溷巽潠喷艮敦坌慁褪揾诨奔鐏焌腯"),
}
IN_BOTH_HALVES = "佳涯倍蓓外"

# Neighbouring groups of the entering tone, which the Song poets rhymed together freely.
MIXED_ENTERING = (("第十五部", "第十六部"), ("第十七部", "第十八部"), ("第十八部", "第十九部"))

# Characters that the table has only under an old form (啼 as 嗁), or lacks in this reading.
# Each entry is a rhyme, then the characters that join it.
ADDITIONS = """
东葱 冬锺咚疼 江舡 支敧醿鸶 鱼馀 虞炉粗癯菇蝴葡菩 齐啼堤珪恓樨 灰腮 真珉 文忻 元樽鵾飡
寒圞搬 先胭燃鳊 萧飚幺徭 肴抄 歌挲玻麽它 麻拿槎 阳昂糖糠罡岗螂嫦 庚粳 青咛鞓棂 蒸姮稜 尤勾
侵沉芯 覃惭 盐恹粘拈 肿垅塚 纸嘴 语钜 麌坞睹 贿睬 阮坂狠 旱懒碗浣赶 潸盏 皓扫稿 哿躲麽
马这 养晌 送粽 御觑着 遇做裤 泰鲙 队珮 翰熳 霰遍 效棹 号扫灶 个做 祃咤 漾账
径迳亘另秤凭 宥嗅勾 屋倏曝阿 质戌蟋侄 月袜 曷撒茉辣 屑鴂桔 药着礴 陌迹 锡幂阒 职鶒 缉涩
叶碟
"""

# Each entry is a rhyme, then the characters that the table wrongly has in it.
REMOVALS = "寒禅"

# A pinyin final, without its glide: its group in 中华新韵 (2005), and in 中华通韵 (2019).
# -i is the vowel of zhi and si, and v is ü.
FINALS = {
    "a": ("一麻", "一啊"),
    "o": ("二波", "二喔"),
    "e": ("二波", "三鹅"),
    "ie": ("三皆", "三鹅"),
    "ai": ("四开", "七哀"),
    "ei": ("五微", "八欸"),
    "ao": ("六豪", "九熬"),
    "ou": ("七尤", "十欧"),
    "an": ("八寒", "十一安"),
    "en": ("九文", "十二恩"),
    "ang": ("十唐", "十三昂"),
    "eng": ("十一庚", "十四英"),
    "ong": ("十一庚", "十五雍"),
    "i": ("十二齐", "四衣"),
    "er": ("十二齐", "十六儿"),
    "v": ("十二齐", "六迂"),
    "-i": ("十三支", "四衣"),
    "u": ("十四姑", "五乌"),
}
# The spellings that hide their final. Any other syllable has the longest final that it ends in.
SPELLINGS = {
    "[zcs]h?i|ri": "-i",
    "[jqxy]u": "v",
    "ye|.*[uv]e": "ie",
    ".*ui": "ei",
    ".*iu": "ou",
    ".*[iuv]n": "en",
    ".*ing": "eng",
}
