"""How the step size and the batch size change along a run."""

import math
from collections.abc import Callable
from typing import NamedTuple


class Schedule(NamedTuple):
    label: str
    factor: Callable[[int, int, int], float]  # of η, from the step k, the period τ and the budget
    has_period: bool = True


SCHEDULES = {
    "constant": Schedule("Constant", lambda k, period, steps: 1.0, has_period=False),
    "inverse": Schedule("η / (1 + k/τ)", lambda k, period, steps: 1 / (1 + k / period)),
    "inverse-sqrt": Schedule("η / √(1 + k/τ)", lambda k, period, steps: 1 / math.sqrt(1 + k / period)),
    "halving": Schedule("Halve η every τ", lambda k, period, steps: math.ldexp(1.0, -(k // period))),
    "cosine": Schedule("Cosine to 0", lambda k, period, steps: (1 + math.cos(math.pi * k / steps)) / 2, False),
    "grow-batch": Schedule("Double B every τ", lambda k, period, steps: 1.0),
}
