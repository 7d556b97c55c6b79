import re
from html import unescape

import pytest

import descentlab
from descentlab.session.parts.controls import control_parts
from descentlab.session.parts.glossary import GLOSSARY, own_letters
from descentlab.session.parts.pictures import picture_parts
from descentlab.session.session import Session

ANY_TERM = re.compile("|".join(f"({term.pattern})" for term in GLOSSARY))


def found(text):
    return [GLOSSARY[match.lastindex - 1].name for match in ANY_TERM.finditer(text)]


def test_each_term_finds_itself_and_is_one_sentence():
    for term in GLOSSARY:
        assert found(term.name) == [term.name]
        assert re.findall(r"\.(?:\s|$)", term.meaning) == ["."]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("f\xa0−\xa0f* ≤ |∇f|²/2μ", ["f − f*", "|∇f|", "μ"]),
        ("Learning rate η", ["η"]),
        ("Strongly convex, so it diverges above 2/L", ["strongly convex", "diverge", "2/L"]),
        ("Lessons of Rosenbrock don't take L2 glosses", []),
    ],
)
def test_the_longest_whole_term_is_meant(text, names):
    assert found(text) == names


def test_a_users_letters_are_left_alone():
    assert own_letters(descentlab.run(formula="(v-1)^2").objective) == ["v", "vk"]
    assert own_letters(descentlab.run(formula="β^2+w^2").objective).count("β") == 1


@pytest.mark.parametrize("view", ["loss", "step", "noise", "holds", "table"])
def test_every_greek_letter_and_operator_on_the_page_is_explained(view):
    session = Session()
    session.open(f"?surface=ellipse&method=sgd&steps=20&seeds=5&theory=true&view={view}")
    parts = control_parts(session)
    for more in picture_parts(session):
        parts |= more if isinstance(more, dict) else {}
    text = unescape(re.sub("<[^>]*>", " ", " ".join(html for name, html in parts.items() if name.startswith("html:"))))
    assert "η" in text
    assert re.findall("[Α-ω∇𝔼]", ANY_TERM.sub("", text)) == []
