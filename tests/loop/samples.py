"""Requests and drafts that several test modules share."""

from loop.rubric.model import Criterion, Dimension, Rubric

NOTE_REQUEST = """Describe the harbour at dawn.

Score it with this rubric; the pass mark is 80 out of 100.
1. Craft (60 points)
- Imagery (40 points): concrete pictures
- Diction (20 points): exact words
2. Effect (40 points)
- Feeling (30 points): earns its emotion
- Ending (10 points): does not explain itself
"""

CI_REQUEST = """写一首宋词，咏秋夜渡江。

按如下标准打分，80分（满分100）以上才算合格：
1. 格律规范 —— 40分
- 词牌结构（20分）：字数、分片与词牌一致。
- 平仄规范（10分）：平仄合谱。
- 押韵规则（10分）：不出韵。
2. 意境 —— 60分
- 意象选用（30分）：意象古雅而自洽。
- 情感共鸣（30分）：情感真挚。
"""

CI = """浣溪沙·秋渡

木落江空夜泊船，霜钟隐隐度前山。半篷残月照人寒。

旧约空随流水去，故园只在梦中看。一声孤雁过芦滩。"""
HAIKU = "Cold rain on the roof\nthe old dog dreams by the stove\nleaves drift past the door"


def flat_rubric(*points, **fields):
    dimensions = tuple(
        Dimension(name=f"D{n}", points=p, criteria=(Criterion(id=f"c{n}", name=f"C{n}", points=p),))
        for n, p in enumerate(points, 1)
    )
    return Rubric(**{"total": sum(points), "dimensions": dimensions} | fields)


JUEJU = """夜渡

野渡无人水自流，一灯摇影下孤舟。
篙声惊起沙边鹭，飞入芦花不肯休。"""
LUSHI = """还乡

十载归来认旧村，石桥西畔半开门。
苔封井口绳留迹，雨蚀墙头字有痕。
邻叟隔篱呼小字，家童绕膝问王孙。
夜深独对堂前月，犹照当年洗药盆。"""
LIMERICK = """A baker who lived in Dundee
Once proved all his dough out at sea
It rose with the tide
Till it spilled down the side
And the gulls had it toasted for tea"""
OTHER_HAIKU = "First frost on the sill\nthe kettle ticks as it cools\none cup, not yet washed"
THIRD_HAIKU = "Low tide at the pier\na rope still holding the shape\nof the boat it held"
