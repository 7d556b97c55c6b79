import tomllib
from html import unescape
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given
from hypothesis import strategies as st

from descentlab.experiment.course.lessons import checked_lesson, lessons
from descentlab.experiment.settings.file_keys import Faults
from descentlab.session.actions.lessons import open_lesson
from descentlab.session.parts.lessons import lesson_parts
from descentlab.session.parts.prose import prose
from descentlab.session.session import Session

MATHML = "{http://www.w3.org/1998/Math/MathML}"


def paragraph(text):
    return fromstring(f"<p>{prose(text)}</p>")


def lesson_of(notice, first_line="format = 2"):
    return checked_lesson(tomllib.loads(f"{first_line}\ntitle = 'A'\n[[step]]\nnotice = {notice}"), Path("own.toml"))


@pytest.mark.parametrize(
    ("text", "tag", "read"),
    [
        (r"$x_{k+1} = x_k - \eta f'(x_k)$", "msub", "xk+1=xk−ηf′(xk)"),
        (r"$$\frac12$$", "mfrac", "12"),
        (r"So \( x^2 \) or \[y\], `\(z\)`", "msup", r"So x2 or y, \(z\)"),
        (r"$x^* < y^*$", "msup", "x*<y*"),
        (r"$5 for $2x^2$", "msup", "$5 for 2x2"),
        (r"$\left\| \hat y \right\|_2$", "mover", "‖y^‖2"),
        (r"$\min_w \sum_{i=1}^n \sqrt{w}$", "msqrt", "minw∑i=1nw"),
        (r"$\begin{pmatrix} 1 & 2 \end{pmatrix}$", "mtable", "(12)"),
        (r"$\mathbb{R} \quad 5\%$", "mspace", "ℝ5%"),
        (r"$\text{<b>a</b>}$", "mtext", "<b>a</b>"),
    ],
)
def test_mathematics_is_typeset(text, tag, read):
    assert paragraph(text).find(f"{MATHML}math//{MATHML}{tag}") is not None
    assert "".join(paragraph(text).itertext()) == read


@pytest.mark.parametrize(
    "text",
    [
        *("$5 and $10", "$5-$10", "from $5,$10", "5$ or 10$", "$", "a $ b $ c"),
        *("$x^$", r"$\frac{1}$", r"$\frac{1}{2$", r"$\etta$", r"$\left(x$", "$5% x$", "$<b>^$"),
        *(r"$\href{a.html}{x}$", r"$\style{position:fixed}{x}$", r"$\class{verdict}{x}$", r"$\def\a{\a\a}\a$"),
    ],
)
def test_prices_and_faulty_or_hostile_tex_stay_as_typed(text):
    assert "<" not in prose(text)
    assert unescape(str(prose(text))) == text


def test_a_sign_is_not_spaced_as_a_subtraction():
    minuses = [each for each in paragraph("$x = -3 - (-6) - 1$").iter() if each.text == "−"]
    assert [each.get("form") for each in minuses] == ["prefix", None, "prefix", None]


def test_code_and_escaped_dollars_are_not_mathematics():
    assert prose(r"`$x$` \$y\$") == "<code>$x$</code> $y$"


PIECES = [*"{}^_$&<>\"' x", r"\text{", r"\hspace{", r"\operatorname{", r"\left", r"\big", "<img src=x>", "&#x3C;b>"]


@given(st.lists(st.sampled_from(PIECES), max_size=8))
def test_no_tex_makes_anything_but_mathml(pieces):
    _, *made = paragraph(f"${''.join(pieces)}$").iter()
    assert all(each.tag.startswith(f"{MATHML}m") and "src" not in each.attrib for each in made)


@pytest.mark.parametrize(("first_line", "is_typeset"), [("format = 2", True), ("", False)])
def test_a_file_with_no_format_keeps_its_dollar_signs(monkeypatch, first_line, is_typeset):
    monkeypatch.setitem(lessons(), "own", lesson_of("'Pay $x$.'", first_line))
    open_lesson(session := Session(), "own")
    html = lesson_parts(session)["html:lesson"]
    assert ("<math" in html, "Pay $x$." in html) == (is_typeset, not is_typeset)


@pytest.mark.parametrize("tex", [r"\beta", r"1 + \frac12", r"\theta_0", r"\rho", r"\nabla f"])
def test_backslashes_that_double_quotes_swallow_are_reported(tex):
    with pytest.raises(Faults) as raised:
        lesson_of(f'"So ${tex}$."')
    assert [str(each) for each in raised.value.problems] == [
        "step 1, notice: Double quotes swallow a formula's backslashes. Use 'single quotes'."
    ]
    assert "<math" in prose(lesson_of(f"'''So $x$,\n\tand ${tex}$.'''").step[0].notice)
    assert lesson_of(f'"So ${tex}$."', first_line="").format == 1
