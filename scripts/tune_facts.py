"""What the corpus cannot tell: the names poets use now, where the stanzas end, and which
poems everyone knows."""

# A heading that lost a rare character, gained a subject or is misprinted: what it should be.
MISPRINTED = {
    "菩萨": "菩萨蛮",
    "减兰十梅": "减兰",
    "一落萦": "一落索",
    "人娇": "殢人娇",
    "大": "大酺",
    "凌": "凌歊",
    "双": "双鸂鶒",
    "红": "鞓红",
    "乃词": "欸乃词",
}

# The corpus's heading: the name to use. The heading stays as an alias.
RENAMED = {
    "撷芳词": "钗头凤",
    "一翦梅": "一剪梅",
    "浪淘沙令": "浪淘沙",
    "诉衷情令": "诉衷情",
    "渔父": "渔歌子",
    "六么令": "六幺令",
    "琐寒窗": "琐窗寒",
    "归字谣": "十六字令",
    "苍梧谣": "十六字令",
    "归梧谣": "十六字令",
    "扫地游": "扫花游",
    "望江南": "忆江南",
}

# A tune, then other names for it. A poem so titled joins the tune only if it has its shape.
ALIASES = """
蝶恋花 鹊踏枝 凤栖梧 黄金缕 卷珠帘 一箩金
忆江南 梦江南 望江梅 江南好 谢秋娘
念奴娇 大江东去 百字令 酹江月 壶中天
水调歌头 水调歌 元会曲
玉楼春 木兰花 木兰花令
菩萨蛮 子夜歌 重叠金 菩萨鬘
相见欢 乌夜啼 上西楼 秋夜月
鹧鸪天 思佳客 思越人 半死桐
摸鱼儿 摸鱼子 迈陂塘 买陂塘
浪淘沙 卖花声
山花子 摊破浣溪沙 南唐浣溪沙
采桑子 丑奴儿 丑奴儿令 罗敷媚
减字木兰花 减兰
贺新郎 金缕曲 金缕歌 金缕词
钗头凤 折红英 惜分钗 玉珑璁 清商怨
雨霖铃 雨淋铃 雨霖铃慢
杨柳枝 柳枝
捣练子 捣练子令
如梦令 忆仙姿 宴桃源
长相思 双红豆 吴山青
卜算子 百尺楼 眉峰碧
清平乐 清平乐令 醉东风
河满子 何满子
满江红 上江虹
永遇乐 消息
沁园春 寿星明
八声甘州 潇潇雨
青玉案 横塘路
"""

# A tune, then for each length the characters before each stanza break. Tunes whose two stanzas
# are alike need no entry.
STANZAS = """
水调歌头 95:48
满江红 93:47
念奴娇 100:49
沁园春 114:56
贺新郎 116:57
满庭芳 95:48
水龙吟 102:52
菩萨蛮 44:24
点绛唇 41:20
清平乐 46:22
好事近 45:22
朝中措 48:24
鹧鸪天 55:28
谒金门 45:21
柳梢青 49:24
木兰花慢 101:50
洞仙歌 83:34
诉衷情 44:23
阮郎归 47:24
青玉案 67:33
一斛珠 57:27
摸鱼儿 116:57
瑞鹤仙 102:52
感皇恩 67:34
小重山 58:30
八声甘州 97:46
醉蓬莱 97:47
霜天晓角 43:21
喜迁莺 103:51 47:23
忆秦娥 46:21
齐天乐 102:51
定风波 62:30
少年游 50:25
汉宫春 96:47
永遇乐 104:52
千秋岁 71:35
声声慢 97:49
祝英台近 77:37
相见欢 36:18
望海潮 107:53
桂枝香 101:49
雨霖铃 103:51 102:51
扬州慢 98:50
暗香 97:49
疏影 110:54
兰陵王 130:48,90
西河 105:33,69
莺啼序 240:49,100,169
瑞龙吟 133:27,54
六州歌头 143:71
高阳台 100:50
解连环 106:53
画堂春 47:24
最高楼 81:36
太常引 49:24
"""

# How the best-known poems open, with the author where that leaves a doubt.
# Of two in one variant, the earlier is shown.
WELL_KNOWN = """
一曲新词酒一杯 明月几时有 彩袖殷勤捧玉 重过阊门万事非 郁孤台下清江水 小山重叠金明灭
大江东去浪淘尽 怒发冲冠 仙姥来时 夜饮东坡醒复醉 梦后楼台高锁 明月别枝惊鹊 花褪残红青杏小
伫倚危楼风细细 卖花担上买得 绿树听鹈 甚矣吾衰矣 孤馆灯青 蹴罢秋千 茅檐低小 别来春半
东城渐觉风光好 秦观:山抹微云 春花秋月何时了 春路雨添花 似花还似非花 楚天千里清秋 凤髻金泥带
塞下秋来风景异 平山阑槛倚晴空 韦庄:空相忆 晚晴风歇 缺月挂疏桐 驿外断桥边 我住长江头
何处望神州 雾失楼台 梳洗罢 多少恨昨夜 昨夜雨疏风骤 常记溪亭日暮 把酒祝东风且共 去年元夜时
岸草平沙 十年生死两茫茫 老夫聊发少年狂 纤云弄巧 黄庭坚:鸳鸯翡翠 少年不识愁滋味 群芳过后西湖好
天边金掌露成霜 当年万里觅封侯 拆桐花烂漫 东风夜放花千树 凌波不过横塘路 范成大:楼阴缺
苏轼:冰肌玉骨 晓妆初过 更能消几番风雨 林逋:吴山青 李煜:一重山 昨夜寒蛩不住鸣
对潇潇暮雨洒江天 脸霞红印枕 庾郎先自吟愁赋 渐亭皋叶下 杨柳丝丝弄轻柔 并刀如水 长安古道马迟迟
莫听穿林打叶声 宝钗分 玉炉香 寻寻觅觅 春已归来 张先:数声 水边沙外 千古江山 李清照:落日熔金
听风听雨过清明 红藕香残玉簟秋 一片春愁待酒浇 清夜无尘 萋萋芳草忆王孙 芦叶满汀洲 无言独上西楼
林花谢了春红 风住尘香花已尽 水调数声持酒听 柳永:东南形胜 落红铺尽水平池 昨夜风兼雨
李煜:深院静 薄雾浓云愁永昼 纷纷堕叶飘香砌 柳阴直 登临送目 望处雨收云断 菡萏香销翠叶残 红酥手
世情薄 寒蝉凄切 淮左名都 旧时月色 苔枝缀玉 碧云天黄叶地 醉里挑灯看剑 一轮秋影转金波 少年侠气
香冷金猊 残寒正欺病酒 周邦彦:章台路 佳丽地
"""


def aliases() -> dict[str, str]:
    rows = [row.split() for row in ALIASES.strip().splitlines()]
    return {alias: tune for tune, *others in rows for alias in others}


def stanzas() -> dict[tuple[str, int], list[int]]:
    stated = {}
    for tune, *entries in map(str.split, STANZAS.strip().splitlines()):
        for length, ends in (entry.split(":") for entry in entries):
            stated[tune, int(length)] = [int(end) for end in ends.split(",")]
    return stated
