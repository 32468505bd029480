"""Markdown, maths and pictures as safe HTML."""

import re

import pytest

from autograder.prose import to_html

DOT = "data:image/png;base64,AAAA"


def test_maths_becomes_mathml_and_prices_stay_text():
    page = to_html("So $x<y$ costs $5 or $6.\n\n$$\\frac{a}{b}$$")
    assert "<mi>x</mi><mo>&lt;</mo><mi>y</mi>" in page
    assert "costs $5 or $6." in page
    assert '<math display="block"><mrow><mfrac>' in page


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("the mean <r> is", "the mean &lt;r&gt; is"),
        ("log<sub>2</sub>", "log<sub>2</sub>"),
        ("<!-- aside -->", "aside"),
        ("[1]: Dayan", "[1]: Dayan"),
        ("$\\frac{$", "<code>\\frac{</code>"),
        ("$\\text{a<b c}$", "a&lt;b"),
        ("שלום", '<p dir="auto">שלום'),
    ],
)
def test_no_typed_text_is_lost(typed, shown):
    assert shown in to_html(typed)


def test_only_pictures_that_came_with_the_text_are_shown():
    page = to_html("![a](picture:1) ![b](https://example.invalid/b.png)", {"picture:1": DOT})
    assert re.findall(r'src="(.*?)"', page) == [DOT]
    assert "not included: b" in page


@pytest.mark.parametrize(
    "typed",
    [
        "<script>go()</script>",
        "<img src=x onerror=go()>",
        "<b onclick=go()>b</b>",
        "[a](javascript:go())",
        "$\\href{javascript:go()}{a}$",
        "$\\text{<script>go()</script>}$",
        '![" onerror="go()](picture:1)',
    ],
)
def test_text_never_becomes_active(typed):
    tags = "".join(re.findall(r"<[^>]*>", to_html(typed, {"picture:1": DOT})))
    assert not re.search(r"script|\bon\w+=|href", re.sub(r'alt="[^"]*"', "", tags))


@pytest.mark.parametrize("tag", ["center", "p", "details"])
def test_maths_and_pictures_inside_a_tag_are_shown(tag):
    page = to_html(f"<{tag}>\n![a](picture:1)\n$x^2$\n</{tag}>", {"picture:1": DOT})
    assert DOT in page and "<msup>" in page


def test_styled_letters_look_different_from_plain_ones():
    page = to_html(r"$\mathbf v \mathbf{a1} \boldsymbol\theta \mathcal N \mathbb R \mathrm d$")
    assert re.sub("<.*?>", "", page).strip() == "𝐯𝐚𝟏𝜽𝒩ℝd"  # noqa: RUF001
