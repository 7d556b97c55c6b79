"""A method's update rule in the letters of the loss that it runs on."""

import re
from collections.abc import Sequence

from descentlab.mathematics.formula import StepExpression
from descentlab.mathematics.formula.grammar import read_plainly
from descentlab.mathematics.formula.typesetting import tex_of
from descentlab.mathematics.formula.variables import tex_of_name
from descentlab.mathematics.methods.recipe import Recipe

_TOKEN = re.compile(r"\\text\{[^}]*\}|\\[a-zA-Z]+|(f\()?x_(k|\{k[-+]1\})|[a-zA-Z]")
_SYMBOL = re.compile(r"\\text\{[^}]*\}|\\[a-zA-Z]+|[a-zA-Z]")
_NUMBERED_POINT = re.compile(r"(f\()?(?<![a-z])x_(\{[0-9]+\})")
_SIDE_BY_SIDE = re.compile(r", (?:\\;\\;|\\quad) ")
_MOST_LISTED = 2  # three would not fit the column
_FOR_ONE_VARIABLE = {
    r"\nabla^2 f(x_k)^{+}\, \nabla f(x_k)": r"f'(x_k) / f''(x_k)",
    r"(\nabla^2 f(x_k) + \rho I)^{-1}\, \nabla f(x_k)": r"f'(x_k) / (f''(x_k) + \rho)",
    r"\|\nabla f\|": "(f')",
    r"\nabla f": "f'",
}


def rule_lines(recipe: Recipe, variables: Sequence[str], letter: str = "f") -> list[str]:
    """LaTeX, with one equation to a line so that each fits the column. `letter` is the loss's."""
    lines = [each for line in recipe.method.equations for each in _SIDE_BY_SIDE.split(line)]
    for general, single in _FOR_ONE_VARIABLE.items() if len(variables) == 1 else ():
        lines = [line.replace(general, single) for line in lines]
    if isinstance(eta := recipe.eta_of_k, StepExpression):
        lines = [line.replace(r"\eta", r"\eta_k") for line in lines]
    if tuple(variables) != ("x", "y"):  # where x is the whole point, as in the textbooks
        names = _names(variables)
        lines = [_TOKEN.sub(lambda token: _renamed(token, names), line) for line in lines]
    if letter != "f":
        loss = tex_of_name(letter)
        renamed = {loss: rf"\tilde{{{loss}}}", "f": loss}
        lines = [_SYMBOL.sub(lambda token: renamed.get(token[0], token[0]), line) for line in lines]
    if lines and isinstance(eta, StepExpression):
        lines.append(rf"\displaystyle \eta_k = {tex_of(read_plainly(eta.text, (*dict(eta.constants), 'k')))}")
    return lines


def with_named_point(line: str, variables: Sequence[str]) -> str:
    """A worked step's line, in which the point is x with the step's number."""
    if tuple(variables) == ("x", "y"):
        return line
    names = _names(variables)
    return _NUMBERED_POINT.sub(lambda token: _renamed(token, names), line)


def _names(variables: Sequence[str]) -> list[str]:
    """Too many to list are the entries of one vector: their common letter, or else θ."""
    names = [tex_of_name(name) for name in variables]
    if len(names) <= _MOST_LISTED - any("_" in name for name in names):  # a subscript and a step take twice the room
        return names
    first, last = (tex_of_name(name).partition("_")[0] for name in (variables[0], variables[-1]))
    letter = first if first == last and len({name[0] for name in variables}) == 1 else r"\theta"
    return [f"{letter}_1", f"{letter}_2"]


def _renamed(token: re.Match[str], names: Sequence[str]) -> str:
    """The point gets the variables' names, and any other letter that is one of them gets a tilde."""
    letters = list(dict.fromkeys(name.partition("_")[0] for name in names))
    if not token[2]:
        return rf"\tilde{{{token[0]}}}" if token[0] in letters and token[0] not in "fk" else token[0]
    call, step = token[1] or "", token[2].strip("{}")
    at = f"^{{({step})}}" if any("_" in name for name in names) else f"_{{{step}}}"  # θ₁ is an entry, not a step
    if len(letters) == 1:
        return f"{call}{names[0] if len(names) == 1 else letters[0]}{at}"
    return call + ", ".join(name + at for name in names) if call else f"({', '.join(names)}){at}"
