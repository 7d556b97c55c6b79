"""How a rule explains one of its steps, from the parts that it yielded."""

import math
import re
from collections.abc import Mapping
from operator import attrgetter
from types import SimpleNamespace
from typing import Any

import numpy as np

from descentlab.mathematics.arrays import Array, PerPoint

_BLANK = re.compile(r"<(1-)?([\w.]+)(?::(\d))?>")
_MOST_ENTRIES = 2  # a line has room for so many rows, so of a longer vector only the first is written


class Parts(SimpleNamespace):
    """A step's own parts, with `k`, its start `x`, `eta`, the rule's settings, and the last step's parts as `old`."""


class Explanation:
    """`lines` are the rule's equations as LaTeX, the last giving the new point.

    In them `<v>` stands for that part, `<v:6>` for it to six figures, and `<1-v>` for one minus it. The step is the
    `carried` arrow minus `rate` times the gradient; or else a move along the gradient's line, and then a `turn`.
    """

    def __init__(
        self,
        *lines: str,
        rate: PerPoint | None = None,
        pull: str = "gradient’s pull",
        carried: tuple[str, Array] | None = None,
        turn: str = "sideways",
        trials: Array | None = None,  # the points that backtracking tried, one to a row, the accepted one last
        decay: Array | None = None,  # a further arrow, where the rule itself shrinks the point
        model: Array | None = None,  # the Hessian of the quadratic model whose level spot the step aims at
        values: Mapping[str, Any] | None = None,  # for blanks that are not parts
    ) -> None:
        self.lines, self.rate, self.pull, self.carried, self.turn = lines, rate, pull, carried, turn
        self.trials, self._values = np.empty((0, 1)) if trials is None else trials, values or {}
        self.decay, self.model = decay, model

    def worked(self, parts: Parts) -> list[str]:
        known = Parts(**vars(parts), **self._values)

        def filled(blank: re.Match[str]) -> str:
            value = attrgetter(blank[2])(known)
            return as_tex(1 - value if blank[1] else value, int(blank[3] or (4 if blank[2] == "x" else 3)))

        numbered = (line.replace("{k+1}", f"{{{parts.k + 1}}}").replace("{k}", f"{{{parts.k}}}") for line in self.lines)
        return [_BLANK.sub(filled, line) for line in numbered]


def as_tex(value: PerPoint, figures: int = 3) -> str:
    """A number, a column or a matrix."""
    if np.size(value) == 1:
        if np.ndim(value):  # bracketed like a longer one, or a product with a negative entry would read as a difference
            return f"({as_tex(np.asarray(value).item(), figures)})"
        value = float(value)
    else:
        cut = len(value) > _MOST_ENTRIES
        corner = np.reshape(value, (len(value), -1))[: _MOST_ENTRIES - cut, : _MOST_ENTRIES - cut]
        more = r" & \cdots" * (cut and np.ndim(value) > 1)
        shown = [" & ".join(as_tex(each, figures) for each in row) + more for row in corner] + [r"\vdots"] * cut
        return r"\begin{bmatrix} " + r" \\ ".join(shown) + r" \end{bmatrix}"
    if not math.isfinite(value):
        return r"\text{undefined}" if math.isnan(value) else "{" + "-" * int(value < 0) + r"\infty}"
    mantissa, _, exponent = f"{value + 0.0:.{figures}g}".partition("e")
    if exponent and 0 < int(exponent) < 6:
        return f"{{{value:.0f}}}"
    return rf"{{{mantissa} {{\cdot}} 10^{{{int(exponent)}}}}}" if exponent else f"{{{mantissa}}}"
