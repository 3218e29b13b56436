"""Old poems, as their authors wrote them."""

CI = (
    "花褪残红青杏小。燕子飞时，绿水人家绕。枝上柳绵吹又少。天涯何处无芳草。\n"
    "墙里秋千墙外道。墙外行人，墙里佳人笑。笑渐不闻声渐悄。多情却被无情恼。"
)
SHI = "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"
HAIKU = "An old silent pond\nA frog jumps into the pond\nSplash! Silence again"
LIMERICK = """There was an Old Man with a beard,
Who said, "It is just as I feared!
Two Owls and a Hen,
Four Larks and a Wren,
Have all built their nests in my beard!\""""
