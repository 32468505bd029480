"""Markdown with maths and pictures, as HTML that runs no script and loads nothing."""

import html
import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any
from xml.etree.ElementTree import tostring

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

BLOCKS = "p h1 h2 h3 h4 h5 h6 ul ol blockquote table"
TYPED = f"{BLOCKS} li thead tbody tr th td br hr b i u s em strong sub sup code pre details summary"
MATHML = (
    "math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder munderover "
    "mtable mtr mtd mstyle mpadded mphantom menclose"
)
MATHML_ATTRIBUTES = (
    "display displaystyle scriptlevel mathvariant stretchy fence form accent movablelimits "
    "linethickness columnalign minsize maxsize lspace rspace width"
)
# Any other "<" is shown as it was typed, so that an average such as <r> is not taken for a tag.
NOT_A_TAG = re.compile(rf"<(?!/?({TYPED.replace(' ', '|')})\s*/?>)", re.IGNORECASE)
PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp|bmp|svg\+xml);base64,")
STAND_IN = re.compile(r'(?<=<img) src="data:,(\d+)"')
LONGEST_FORMULA = 5000


def to_html(markdown: str, pictures: Mapping[str, str] | None = None) -> Markup:
    """`pictures` gives the data: URI for each address that the text uses. No other is shown."""
    shown: list[str] = []
    text = _parser().render(markdown, {"pictures": pictures or {}, "shown": shown})
    # The pictures go in last, since cleaning them would take longer than all the rest.
    filled = STAND_IN.sub(lambda found: f' src="{shown[int(found[1])]}"', _cleaner().clean(text))
    return Markup(filled)


@cache
def _parser() -> MarkdownIt:
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.disable("reference")  # it would hide a line such as "[1]: Dayan"
    parser.disable("html_block")  # it would leave the maths and pictures after a tag unread
    parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    parser.use(amsmath_plugin)
    for kind in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(kind, _maths)
    parser.add_render_rule("html_inline", _typed_html)
    parser.add_render_rule("image", _picture)
    return parser


@cache
def _cleaner() -> nh3.Cleaner:
    attributes = {tag: set(MATHML_ATTRIBUTES.split()) for tag in MATHML.split()}
    return nh3.Cleaner(
        tags={*TYPED.split(), *MATHML.split(), "a", "img"},
        attributes=attributes | {"a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}},
        attribute_filter=lambda tag, _, value: (
            None if tag == "a" and value[:5] == "data:" else value
        ),
        set_tag_attribute_values={tag: {"dir": "auto"} for tag in BLOCKS.split()}
        | {"a": {"target": "_blank"}},
        url_schemes={"http", "https", "data"},
    )


def _maths(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    return _formula(tokens[index].content, inline=tokens[index].type == "math_inline")


@lru_cache(maxsize=4096)
def _formula(tex: str, inline: bool) -> str:
    from latex2mathml.converter import convert_to_element

    as_typed = f"<code>{html.escape(tex)}</code>"
    if len(tex) > LONGEST_FORMULA:
        return as_typed
    try:
        maths = convert_to_element(tex, display="inline" if inline else "block")
        for element in maths.iter():
            element.text = element.text and html.unescape(element.text)
            if element.text and (style := element.get("mathvariant")):
                element.text = "".join(_styled(letter, style) for letter in element.text)
        return tostring(maths, encoding="unicode")
    except Exception:  # the converter's errors share no narrower class
        return as_typed


def _styled(letter: str, style: str) -> str:
    """Unicode's own bold or script letter, since Chromium ignores MathML's styles."""
    name = re.sub(r"^(LATIN|GREEK) | LETTER", "", unicodedata.name(letter, ""))
    for family in ("MATHEMATICAL ", ""):
        with suppress(KeyError):
            return unicodedata.lookup(f"{family}{style.replace('bold-', 'bold ')} {name}")
    return letter


def _typed_html(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    return NOT_A_TAG.sub("&lt;", tokens[index].content)


def _picture(_: Any, tokens: Sequence[Token], index: int, __: Any, env: Any) -> str:
    address, alt = str(tokens[index].attrs["src"]), html.escape(tokens[index].content)
    source = env["pictures"].get(address, address)
    if PICTURE.match(source):
        env["shown"].append(html.escape(source))
        return f'<img src="data:,{len(env["shown"]) - 1}" alt="{alt}">'
    return f"<em>[A picture that was not included: {alt} {html.escape(address[:200])}]</em>"
