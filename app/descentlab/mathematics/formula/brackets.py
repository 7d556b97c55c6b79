"""Pairing brackets and bars, which a grammar alone could neither do for |…| nor explain well."""

from dataclasses import dataclass, field, replace

from descentlab.mathematics.formula.limits import refusal
from descentlab.mathematics.formula.tokens import Token
from descentlab.mathematics.formula.vocabulary import TAKE_SEVERAL
from descentlab.problems import quoted

_PARTNER = {"(": ")", "[": "]", "{": "}"}
_ENDS_A_VALUE = ("NUMBER", "NAME", "CLOSE")
_STARTS_A_VALUE = ("NUMBER", "NAME", "OPEN", "FUNCTION", "ROOT", "FRAC")
_EDGE = Token("EDGE", "", 0, 0)


@dataclass
class _Level:
    """The inside of one pair of brackets, as places in the list of tokens."""

    opening: int
    bars: list[int] = field(default_factory=list)
    commas: list[int] = field(default_factory=list)


def paired(typed: list[Token]) -> list[Token]:
    """The tokens with each bar marked as opening or closing."""
    tokens = [_EDGE, _EDGE, *typed, _EDGE]  # so that every token has neighbours
    levels = [_Level(1)]
    for place, token in enumerate(tokens):
        if token.kind == "OPEN":
            levels.append(_Level(place))
        elif token.kind == "BAR":
            levels[-1].bars.append(place)
        elif token.kind == "COMMA":
            levels[-1].commas.append(place)
        elif token.kind == "CLOSE":
            if len(levels) == 1:
                raise refusal(f"This “{token.text}” closes nothing. Remove it, or open a bracket earlier.", token.start)
            opening = tokens[levels[-1].opening].text
            if token.text != _PARTNER[opening]:
                raise refusal(f"Close “{opening}” with “{_PARTNER[opening]}”, not with “{token.text}”.", token.start)
            _finish(levels.pop(), tokens)
    if len(levels) > 1:
        token = tokens[levels[-1].opening]
        raise refusal(f"This “{token.text}” is never closed. Add “{_PARTNER[token.text]}”.", token.start)
    _finish(levels[0], tokens)
    return tokens[2:-1]


def _finish(level: _Level, tokens: list[Token]) -> None:
    _check_commas(level, tokens)
    for place, closes in zip(level.bars, _which_bars_close(level.bars, tokens), strict=True):
        tokens[place] = replace(tokens[place], kind="CLOSE_BAR" if closes else "OPEN_BAR")


def _check_commas(level: _Level, tokens: list[Token]) -> None:
    caller = tokens[level.opening - 1]
    takes_several = caller.text in TAKE_SEVERAL
    for place in level.commas:
        left, comma, right = tokens[place - 1 : place + 2]
        in_a_number = left.kind == right.kind == "NUMBER" and left.end + 1 == right.start
        if in_a_number and not (takes_several and len(level.commas) == 1):
            other = f"{left.text}, {right.text}" if takes_several else left.text + right.text
            reason = f"For a decimal, write {quoted(f'{left.text}.{right.text}')} with a point"
            is_possible = takes_several or (len(right.text) == 3 and left.text != "0")
            raise refusal(f"{reason}; otherwise write {quoted(other)}." if is_possible else f"{reason}.", comma.start)
        if not takes_several:
            reason = f"{caller.text} takes one input." if caller.kind == "FUNCTION" else "A comma cannot go here."
            raise refusal(f"{reason} Commas belong only in min(a, b), max(a, b) and pow(a, b).", comma.start)


def _which_bars_close(bars: list[int], tokens: list[Token]) -> tuple[bool, ...]:
    """Of the readings in which all bars pair up, the one that closes them soonest."""
    readings: dict[tuple[int, bool], tuple[bool, ...]] = {(0, True): ()}  # by bars open, and whether the last closed
    for place in bars:
        earlier, before, _, after = tokens[place - 2 : place + 2]
        may_open = after.kind in (*_STARTS_A_VALUE, "SIGN", "BAR")
        # Nobody means |2| in |2|x| − 1|.
        is_coefficient = earlier.kind == "BAR" and before.kind == "NUMBER" and after.kind in _STARTS_A_VALUE
        extended: dict[tuple[int, bool], tuple[bool, ...]] = {}
        for (depth, closed), reading in readings.items():
            may_close = depth > 0 and (closed if before.kind == "BAR" else before.kind in _ENDS_A_VALUE)
            for closes in (False, True) if is_coefficient else (True, False):
                if may_close if closes else may_open:
                    extended.setdefault((depth + (-1 if closes else 1), closes), (*reading, closes))
        readings = extended
    if (0, True) not in readings:
        reason = "The bars | | do not pair up around a value. Add what is missing, or write abs(…)."
        raise refusal(reason, tokens[bars[-1]].start)
    return readings[0, True]
