"""A lesson's text as HTML: emphasis, code and `$…$` mathematics. Anything else stays the text that it is."""

import re
from collections.abc import Iterator
from functools import cache
from html import unescape
from itertools import pairwise
from typing import Any
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

_DEFINITION = re.compile(r"\\(def|(re)?new(command|environment)|DeclareMathOperator)")  # these can expand without end
_IN_BRACKETS = re.compile(r"\\\((.+?)\\\)|\\\[(.+?)\\\]")
_STRAY_TEX = re.compile(r"\\[A-Za-z]{2,}|[\b][a-z]+|\$[^$]*[_^][^$]*\$")  # [\b] is what "\beta" begins with
_LAYOUT = {  # so no links, styles, classes or colours
    *("xmlns", "display", "displaystyle", "scriptlevel", "mathvariant", "width", "linebreak", "linethickness"),
    *("accent", "fence", "form", "largeop", "movablelimits", "separator", "stretchy", "symmetric"),
    *("lspace", "rspace", "minsize", "maxsize", "columnalign", "columnspacing", "rowspacing"),
}
_BEFORE_A_SIGN = {*"=≈≠<>≤≥←→([,·⋅×"}
_ARGUMENTS = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "msubsup": 3, "mover": 2, "munder": 2, "munderover": 3}


@cache
def prose(text: str, has_mathematics: bool = True) -> Markup:
    """One paragraph, in which `η = 0.2` never breaks across lines."""
    return Markup(_markdown(has_mathematics).renderInline(" ".join(text.split()).replace(" = ", "\u00a0=\u00a0")))


def not_typeset(text: str, has_mathematics: bool = True) -> Iterator[str]:
    """Whatever looks like TeX but will be shown as it was typed."""
    for token in _markdown(has_mathematics).parseInline(" ".join(text.split()))[0].children or ():
        if token.type == "text":
            yield from _STRAY_TEX.findall(token.content)
        elif token.type.startswith("math") and not _mathml(token.content):
            yield token.markup + token.content + token.markup


@cache
def _markdown(has_mathematics: bool) -> MarkdownIt:
    # "zero" turns every rule off, so HTML, links and images are not read.
    markdown = MarkdownIt("zero").enable(["emphasis", "backticks", "escape"])
    if has_mathematics:
        markdown.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)  # spares prices
        markdown.inline.ruler.before("escape", "math_in_brackets", _read_brackets)
        for rule in ("math_inline", "math_inline_double"):
            markdown.add_render_rule(rule, _formula)
    return markdown


def _read_brackets(state: StateInline, silent: bool) -> bool:
    r"""LaTeX's `\(…\)` and `\[…\]` are read as `$…$`."""
    if not (found := _IN_BRACKETS.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("math_inline", "math", 0)
        token.content, token.markup = (found[1] or found[2]).strip(), "$"
    state.pos = found.end()
    return True


def _formula(_renderer: Any, tokens: Any, index: int, *_: Any) -> str:
    token = tokens[index]
    return _mathml(token.content) or str(escape(token.markup + token.content + token.markup))


def _mathml(tex: str) -> str | None:
    """None for TeX that is faulty, or that the converter would silently shorten, as it does at a `%`."""
    bare = re.sub(r"\\.", "", tex)
    if _DEFINITION.search(tex) or "%" in bare or bare.count("{") != bare.count("}"):
        return None
    try:
        math = convert_to_element(tex)
        return _written(math) if all(map(_is_sound, math.iter())) else None
    except Exception:  # the converter's errors have no common base
        return None


def _written(math: Element) -> str:
    r"""The converter's own writer unescapes everything, which would let `\text{<b>}` through as HTML."""
    for element in math.iter():
        element.text = unescape(element.text or "")
    for before, element in (pair for row in math.iter() for pair in pairwise(row)):
        if element.text == "−" and before.text in _BEFORE_A_SIGN:  # or browsers space it as a subtraction
            element.set("form", "prefix")
    return tostring(math, encoding="unicode")


def _is_sound(element: Element) -> bool:
    is_unknown_command = "\\" in (element.text or "")
    is_whole = len(element) == _ARGUMENTS.get(element.tag, len(element))
    return is_whole and not is_unknown_command and element.attrib.keys() <= _LAYOUT
