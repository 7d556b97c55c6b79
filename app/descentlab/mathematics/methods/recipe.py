"""Everything that decides a run, apart from the surface and the start."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import repeat

from descentlab.mathematics.arrays import PerPoint
from descentlab.mathematics.methods.method import Method
from descentlab.mathematics.methods.schedules import SCHEDULES

_MOST_DOUBLINGS = 900  # keeps B within what a float holds


@dataclass(frozen=True)
class Recipe:
    """Plain numbers, with nothing left to suggest.

    For a batch of runs, `eta`, `seed` and the method's own settings may be arrays of shape `(n,)`.
    """

    method: Method
    steps: int
    stop: str = "budget"
    tol: float = 0.0
    eta: PerPoint = 1.0
    beta: PerPoint = 0.0
    beta2: PerPoint = 0.0
    c: PerPoint = 0.5
    shrink: PerPoint = 0.5
    sigma: float = 0.0
    batch: int | None = None  # None: one draw of noise, or every row of data
    seed: PerPoint = 0
    schedule: str = "constant"
    period: int = 1
    warmup: int = 0
    clip: float | None = None
    weight_decay: float = 0.0
    sampling: str = "replacement"  # how a batch's rows are drawn
    patience: int = 1  # steps without a lower held-out loss, for the rule that stops on it
    eta_of_k: Callable[[int], float] | None = None  # where η was given as an expression in k; `eta` is then its first
    label: str = ""  # this and the next only name the run
    origin: str = ""  # its start in words, if the runs beside it start elsewhere

    @property
    def decays(self) -> bool:
        """Or changes otherwise, by a rule that the user wrote."""
        return self.eta_of_k is not None or self.schedule not in ("constant", "grow-batch")

    @property
    def is_scheduled(self) -> bool:
        return self.eta_of_k is not None or self.schedule != "constant"

    @property
    def penalty(self) -> float:
        """The weight decay that is added to the gradient, and so to the curvature."""
        return 0.0 if self.method.decouples_decay else self.weight_decay

    def draws_rows(self, rows: int | None, k: int = 0) -> bool:
        return rows is not None and self.batch is not None and self.batch_at(k) < rows

    def is_noisy(self, rows: int | None, k: int = 0) -> bool:
        return self.sigma > 0 or self.draws_rows(rows, k)

    def eta_at(self, k: int) -> PerPoint:
        warmth = min(1.0, (k + 1) / self.warmup) if self.warmup else 1.0
        return (self.eta_of_k(k) if self.eta_of_k else self.eta) * (
            SCHEDULES[self.schedule].factor(k, self.period, self.steps) * warmth
        )

    def batch_at(self, k: int) -> int:
        doublings = min(k // self.period, _MOST_DOUBLINGS) if self.schedule == "grow-batch" else 0
        return (self.batch or 1) << doublings

    def etas(self) -> Iterator[PerPoint]:
        if self.decays or self.warmup:
            return map(self.eta_at, range(self.steps))
        return repeat(self.eta, self.steps)
