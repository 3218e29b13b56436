"""Rewrites a document's markup where the library would read it otherwise than a person sees it.

The library keeps hidden text, but tells of struck-out text: so hidden text is struck out here.
It does not tell of superscripts, but of italics: so those, and nothing else, become italic.
It drops tabs, empty paragraphs and layout: so they become characters that no text may hold.
"""

import io
import re
import zipfile
from collections.abc import Callable
from typing import Any

from lxml import etree

from redraft.documents.file_types import Kind

TAB, BLANK, CENTRED, INDENT = "\ufdd0\ufdd1\ufdd2\ufdd3"

_OFF = {"0", "false", "off"}
_UNFILLED = {None, "auto", "FFFFFF", "ffffff"}
_TINY_HALF_POINTS = {"1", "2", "3", "4"}
_ODF = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}"
_ODF_TEXT, _ODF_STYLE, _ODF_OFFICE = (_ODF % each for each in ("text", "style", "office"))
# An escaped backslash is matched first, so that the text after it is not taken for a command.
_RTF_WORD = re.compile(rb"\\\\|\\(v|deleted|tab|par|i|super|nosupersub)(\d*)(?![a-zA-Z]) ?")
_RTF_RENAMED = {
    b"v": b"strike",
    b"deleted": b"strike",
    b"i": b"b",
    b"super": b"i",
    b"nosupersub": b"i0",
}
# Fields that Word draws itself: characters under a phonetic guide, and a sign of the Symbol font.
_RTF_FIELD = re.compile(
    rb"(?s)\{\\field(?:(?!\\fldrslt).){0,2000}?"
    rb'(?:\\\\up ?\d+\([^()]*\)[,;](?P<base>[^()]*)\)|SYMBOL (?P<sign>\d+) \\\\f "Symbol")'
)
# The Symbol font's signs, from code 32 and from code 160.
_SYMBOLS = (
    dict(
        enumerate(
            " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"
            "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
            32,
        )
    )
    | dict(
        enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑", 160)
    )
    | {242: "∫"}
)


def prepared(content: bytes, kind: Kind) -> bytes:
    if kind is Kind.RTF:
        return _RTF_WORD.sub(_rtf_word, _RTF_FIELD.sub(_rtf_field, content))
    if kind is Kind.ODT:
        return _rewritten(content, r"content\.xml|styles\.xml", _open_document)
    return _rewritten(content, r"word/(?:document|styles)\d*\.xml", _word)


def _rewritten(content: bytes, names: str, change: Callable[[Any], None]) -> bytes:
    buffer = io.BytesIO()
    parser = etree.XMLParser(resolve_entities=False)
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(buffer, "w") as new:
        for name in set(old.namelist()):
            part = old.read(name)
            if re.fullmatch(names, name):
                change(root := etree.fromstring(part, parser))
                part = etree.tostring(root, encoding="utf-8")
            new.writestr(name, part)
    return buffer.getvalue()


def _rtf_field(found: re.Match[bytes]) -> bytes:
    """The library passes over such a field, so what it shows is put before it."""
    if found["sign"]:
        return b"{\\uc0\\u%d }" % ord(_symbol(int(found["sign"]))) + found[0]
    return b"{%s}" % re.sub(rb"(?<!\\)[{}]", b"", found["base"]) + found[0]


def _symbol(code: int) -> str:
    return _SYMBOLS.get(code % 256, "\ufffd")


def _rtf_word(found: re.Match[bytes]) -> bytes:
    if found[1] in _RTF_RENAMED:
        return b"\\%s%s " % (_RTF_RENAMED[found[1]], found[2])
    if found[1] == b"tab":
        return b"{\\uc0\\u%d }" % ord(TAB)
    return b"{\\uc0\\u%d }\\par " % ord(BLANK) if found[1] else found[0]


def _open_document(root: Any) -> None:
    etree.strip_elements(root, f"{_ODF_OFFICE}annotation", with_tail=False)
    for style in root.iter(f"{_ODF_STYLE}text-properties"):
        is_raised = re.match(r"super|[1-9]", style.get(f"{_ODF_STYLE}text-position", ""))
        style.set(f"{_ODF % 'xsl-fo-compatible'}font-style", "italic" if is_raised else "normal")
    for tab in root.iter(f"{_ODF_TEXT}tab"):
        tab.tag, tab.text = f"{_ODF_TEXT}span", TAB
    for element in root.iterfind(f".//*[@{_ODF_TEXT}display='none']"):
        if element.tag == f"{_ODF_STYLE}text-properties":
            element.set(f"{_ODF_STYLE}text-line-through-style", "solid")
        else:
            for paragraph in element.iter(f"{_ODF_TEXT}p", f"{_ODF_TEXT}h"):
                paragraph.set(f"{_ODF_TEXT}style-name", "hidden by Redraft")
    for styles in root.iter(f"{_ODF_OFFICE}automatic-styles"):
        names = {f"{_ODF_STYLE}name": "hidden by Redraft", f"{_ODF_STYLE}family": "paragraph"}
        style = etree.SubElement(styles, f"{_ODF_STYLE}style", names)
        struck = {f"{_ODF_STYLE}text-line-through-style": "solid"}
        etree.SubElement(style, f"{_ODF_STYLE}text-properties", struck)


def _word(root: Any) -> None:
    # Strict files have another namespace.
    w = f"{{{etree.QName(root).namespace}}}"
    # The library drops a row or a cell that is in a content control.
    etree.strip_elements(root, f"{w}sdtPr", f"{w}sdtEndPr", with_tail=False)
    etree.strip_tags(root, f"{w}sdt", f"{w}sdtContent")
    _without_pinyin(root, w)
    _strike_hidden(root, w)
    _show_signs(root, w)
    for tag, character in (("tab", TAB), ("ptab", TAB), ("noBreakHyphen", "-")):
        for sign in root.findall(f".//{w}r/{w}{tag}"):
            sign.tag, sign.text = f"{w}t", character
    # From the last, so that a run of deleted paragraph marks gathers in one paragraph.
    for paragraph in reversed(list(root.iter(f"{w}p"))):
        if not _joined_to_next(paragraph, w):
            _mark_layout(paragraph, w)
        _move_boxes_to_end(paragraph, w)


def _value(element: Any, path: str, w: str, attribute: str = "val") -> str | None:
    found = element.find("/".join(w + step for step in path.split("/")))
    return None if found is None else str(found.get(w + attribute, ""))


def _without_pinyin(root: Any, w: str) -> None:
    """The library would drop the characters together with the reading above them."""
    for ruby in root.iter(f"{w}ruby"):
        characters = "".join(text.text or "" for text in ruby.iterfind(f"{w}rubyBase//{w}t"))
        ruby.addnext(text := etree.Element(f"{w}t"))
        text.text = characters


def _show_signs(root: Any, w: str) -> None:
    """Superscripts, and the signs of the Symbol font."""
    etree.strip_elements(root, f"{w}i", f"{w}iCs", with_tail=False)
    for position in root.findall(f".//{w}vertAlign[@{w}val='superscript']"):
        position.tag = f"{w}i"
        position.attrib.clear()
    for run in root.iter(f"{w}r"):
        if _value(run, "rPr/rFonts", w, "ascii") == "Symbol":
            for text in run.iterfind(f"{w}t"):
                text.text = "".join(
                    _symbol(ord(c)) if c < "\u0100" or c >= "\uf000" else c for c in text.text or ""
                )
    for sign in root.findall(f".//{w}sym"):
        code = int(sign.get(f"{w}char", "0"), 16) if sign.get(f"{w}font") == "Symbol" else 0
        sign.tag, sign.text = f"{w}t", _symbol(code)


def _strike_hidden(root: Any, w: str) -> None:
    for strike in list(root.iter(f"{w}strike")):
        if strike.get(f"{w}val") in _OFF:
            strike.getparent().remove(strike)
    for vanish in root.iter(f"{w}vanish"):
        vanish.tag = f"{w}strike"
    plain_page = root.find(f"{w}background") is None
    for run in root.iter(f"{w}r"):
        tiny = _value(run, "rPr/sz", w) in _TINY_HALF_POINTS
        if tiny or (plain_page and _is_white_on_white(run, w)):
            etree.SubElement(run.find(f"{w}rPr"), f"{w}strike")


def _is_white_on_white(run: Any, w: str) -> bool:
    """A table, a text box or a style may have a colour that is not stated beside the text."""
    if (_value(run, "rPr/color", w) or "").upper() != "FFFFFF":
        return False
    paragraph = next(run.iterancestors(f"{w}p"), run)
    fills = {_value(run, "rPr/shd", w, "fill"), _value(paragraph, "pPr/shd", w, "fill")}
    return (
        fills <= _UNFILLED
        and _value(run, "rPr/highlight", w) in (None, "none", "white")
        and not re.match("Title|Heading", _value(paragraph, "pPr/pStyle", w) or "")
        and next(run.iterancestors(f"{w}tc", f"{w}txbxContent"), None) is None
    )


def _joined_to_next(paragraph: Any, w: str) -> bool:
    """Accept the tracked deletion of its paragraph mark, if there is one."""
    gone = any(_value(paragraph, f"pPr/rPr/{tag}", w) is not None for tag in ("del", "moveFrom"))
    following = next(paragraph.itersiblings(f"{w}p", f"{w}tbl"), None) if gone else None
    if following is None or following.tag != f"{w}p":
        return False
    start = int(following.find(f"{w}pPr") is not None)
    following[start:start] = [child for child in paragraph if child.tag != f"{w}pPr"]
    paragraph.getparent().remove(paragraph)
    return True


def _mark_layout(paragraph: Any, w: str) -> None:
    marks = ""
    if not any(text.text and text.text.strip() for text in paragraph.iter("{*}t")):
        marks = BLANK
    elif _value(paragraph, "pPr/jc", w) == "center":
        marks = CENTRED
    # "List Bullet 2" is a list of its own, whose depth shows only in its name.
    elif nested := re.fullmatch(r"List\D+([2-5])", _value(paragraph, "pPr/pStyle", w) or ""):
        marks = INDENT * (int(nested[1]) - 1)
    if marks:
        run = etree.Element(f"{w}r")
        etree.SubElement(run, f"{w}t").text = marks
        paragraph.insert(int(paragraph.find(f"{w}pPr") is not None), run)


def _move_boxes_to_end(paragraph: Any, w: str) -> None:
    """A text box is anchored anywhere, also in mid-sentence."""
    for run in paragraph.findall(f"{w}r"):
        for shape in [each for each in run if each.find(f".//{w}txbxContent") is not None]:
            etree.SubElement(paragraph, f"{w}r").append(shape)
