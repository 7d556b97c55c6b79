"""A loss typed as J(w, b) = … keeps its letter, and one typed as its derivative is asked for."""

import re

import pytest
from sessions import opened

from descentlab.mathematics.formula import Formula
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.methods.rules import METHODS
from descentlab.pictures.update_rule import rule_lines
from descentlab.problems import BadInput
from descentlab.session.parts.fields import Field
from descentlab.session.parts.glossary import GLOSSARY, own_letters
from descentlab.session.parts.markup import typeset


@pytest.mark.parametrize(
    ("link", "line"),
    [
        ("J(w,b)=w^2%2Bb^2", r"(w, b)_{k+1} = (w, b)_{k} - \eta\, \nabla J(w_{k}, b_{k})"),
        ("L(w)=w^4&method=newton", r"w_{k+1} = w_{k} - \eta\, L'(w_{k}) / L''(w_{k})"),
        ("g(x)=x^2&method=sgd", r"\tilde{g}_k \approx g'(x_{k})"),
        ("x(t)=t^2", r"t_{k+1} = t_{k} - \eta\, x'(t_{k})"),
        ("k(x)=x^2", r"x_{k+1} = x_{k} - \eta\, f'(x_{k})"),
    ],
)
def test_the_rule_uses_the_letter(link, line):
    assert Field(opened(f"?formula={link}"), "method").equations[-1] == line


@pytest.mark.parametrize("letter", "JgvHφ")
def test_every_rule_can_be_typeset_and_keeps_no_f(letter):
    for method in METHODS.values():
        for line in rule_lines(Recipe(method, 1), "wb", letter):
            assert not re.search(r"\\|<mi>f</mi>", typeset(line)), line


def test_a_loss_called_l_is_not_explained_as_a_curvature():
    session = opened("?formula=L(w)=w^2")
    assert session.plane.names[1] == "loss L"
    assert "L" in own_letters(session.experiment.objective)
    for text, name in (("L′", "f′"), ("|∇L|", "|∇f|")):
        assert next(term.name for term in GLOSSARY if re.match(term.pattern, text)) == name


@pytest.mark.parametrize("typed", ["f'(x) = 2x", "f’(x)=2x", "y′ = 2x"])
def test_a_derivative_is_not_taken_for_the_loss(typed):
    """Told only to remove the prime, a student would descend the slope itself."""
    with pytest.raises(BadInput, match="Type the loss itself"):
        Formula(typed)
