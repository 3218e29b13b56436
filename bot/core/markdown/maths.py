"""Shows LaTeX as readable text, since Telegram cannot typeset it.

pylatexenc reads it and knows the symbols. On one line, though, a fraction, a root or a power
needs brackets that it does not give: without them (a+b)/2 would become a+b/2.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from pylatexenc import latex2text, latexwalker
from pylatexenc.macrospec import MacroSpec

FORMULA = r"""
      (?<![A-Za-z0-9/\\'"^]) \\\( (?:(?!\\[()]).){1,2000}+ \\\)
    | (?<!\\) \\\[ (?:(?!(?<!\\)\\[\[\]])[\s\S]){1,4000}+ \\\]
    | \$\$ [^$]{1,4000}+ \$\$
    | (?<![A-Za-z0-9\\$]) \$ (?![\s{(]) [^$\n`]{1,500}+ (?<!\s) \$ (?![A-Za-z0-9_{])
"""

# Prices and shell variables stand between dollars too, and citations in escaped brackets.
_LOOKS_LIKE_MATHS = re.compile(r"\\[A-Za-z]{2}|[\w)}][\^_][\w{*-]|\w *[=<>] *-?\w|\A[A-Za-z]\Z")
_SCRIPTS = {
    "^": dict(zip("0123456789+-=()nixT∘", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱˣᵀ°", strict=True)),
    "_": dict(zip("0123456789+-=()aeijkmnx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑᵢⱼₖₘₙₓ", strict=True)),
}
_ONE_TERM = re.compile(r"\d+(?:\.\d+)?|√?[^\W\d][⁰¹²³⁴-⁹₀-₉ⁿᵢₙ!]*|√\d+|[∞*]|\([^()]*\)")


def _term(text: str) -> str:
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _script(sign: str, text: str) -> str:
    small, bare = _SCRIPTS[sign], text.replace(" ", "")
    return "".join(map(small.__getitem__, bare)) if set(bare) <= set(small) else sign + _term(text)


def _fraction(above: str, below: str) -> str:
    return f"{_OPENS}{_term(above)}/{_term(below)}{_CLOSES}"


# A fraction's ends, until it is known whether a factor stands beside it.
_OPENS, _CLOSES = "\ue000", "\ue001"
_INNERMOST = re.compile(f"{_OPENS}([^{_OPENS}{_CLOSES}]*){_CLOSES}")
_MACROS: dict[str, tuple[str, Callable[..., str]]] = {
    **dict.fromkeys(("frac", "dfrac", "tfrac", "cfrac"), ("{{", _fraction)),
    **dict.fromkeys(("boxed", "operatorname"), ("{", str)),
    "sqrt": ("[{", lambda degree, of: f"{_script('^', degree)}√{_term(of)}"),
    "binom": ("{{", "C({}, {})".format),
    "overline": ("{", lambda text: "".join(f"{each}\u0305" for each in text)),
    "pmod": ("{", "(mod {})".format),
    "superscript": ("{", lambda text: _script("^", text)),
    "subscript": ("{", lambda text: _script("_", text)),
}
_SYMBOLS = {"implies": "⇒", "iff": "⇔", "|": "‖"} | dict.fromkeys(
    ("left", "right", "big", "Big", "bigl", "bigr", "displaystyle", "limits"), ""
)


def readable(formula: str) -> str | None:
    """Given it with its delimiters. None where it is no formula, or cannot be read."""
    edge = 2 if formula.startswith(("\\", "$$")) else 1
    latex = formula[edge:-edge].strip()
    if not (formula.startswith(r"\(") or _LOOKS_LIKE_MATHS.search(latex)):
        return None
    latex = re.sub(r"(?<!\\)%", r"\\%", latex)
    latex = re.sub(r"(?<!\\)_", r"\\subscript ", re.sub(r"(?<!\\)\^", r"\\superscript ", latex))
    parsing, writer = _converters()
    try:
        text: str = writer.latex_to_text(latex, latex_context=parsing, tolerant_parsing=False)
    except Exception:  # It fails in many ways on what is malformed, and then the source is shown.
        return None
    while _INNERMOST.search(text):
        text = _INNERMOST.sub(_bracketed, text)
    return "\n".join(" ".join(line.split()) for line in text.splitlines() if line.strip()) or None


def _bracketed(fraction: re.Match[str]) -> str:
    before, after = fraction.string[: fraction.start()], fraction.string[fraction.end() :].lstrip()
    beside = before[-1:].isalnum() or before.rstrip().endswith(("/", "÷"))
    beside |= after[:1].isalnum() or after.startswith(("(", "√", "^", _OPENS))
    return f"({fraction[1]})" if beside else fraction[1]


@cache
def _converters() -> tuple[Any, Any]:
    # Those would make a quotation mark of f''.
    parsing = latexwalker.get_default_latex_context_db().filter_context(
        exclude_categories=["nonascii-specials"]
    )
    specs = [MacroSpec(name, arguments) for name, (arguments, _) in _MACROS.items()]
    parsing.add_context_category("one line", macros=specs, prepend=True)
    writing = latex2text.get_default_latex_context_db()
    shown = [latex2text.MacroTextSpec(name, _written) for name in _MACROS]
    shown += [latex2text.MacroTextSpec(name, symbol) for name, symbol in _SYMBOLS.items()]
    writing.add_context_category("one line", macros=shown, prepend=True)
    writing.set_unknown_macro_spec(latex2text.MacroTextSpec("", _as_it_stands))
    spaces = {"between-macro-and-chars": False, "between-latex-constructs": True}
    return parsing, latex2text.LatexNodes2Text(writing, strict_latex_spaces=spaces)


def _written(node: Any, l2tobj: Any) -> str:
    arguments = (l2tobj.nodelist_to_text([each]).strip() for each in node.nodeargd.argnlist)
    return _MACROS[node.macroname][1](*arguments)


def _as_it_stands(node: Any, l2tobj: Any) -> str:
    """The library would drop a macro that it has no symbol for."""
    arguments = l2tobj.nodelist_to_text(node.nodeargd.argnlist) if node.nodeargd else ""
    return str(arguments or f" {node.macroname} ")
