"""What a run has fitted, in the data's own units whether or not the feature was standardized."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from descentlab.experiment.catalogue import LoadedSurface
from descentlab.mathematics.arrays import Array, Point
from descentlab.mathematics.losses.fits import LineFit, Logistic
from descentlab.numerals import numeral

if TYPE_CHECKING:  # so that results may import this module
    from descentlab.experiment.results import Result


@dataclass(frozen=True, eq=False)
class Fitted:
    """`w` and `b` are where the run ended, and `path` holds them for every step."""

    model: str
    w: float
    b: float
    best: Point | None  # None unless exactly one fit is best
    path: Array = field(repr=False)
    penalty: float = 0.0  # logistic's λ, which pulls the best fit towards 0
    standardized: bool = False  # so the run's own path is in other units

    def __str__(self) -> str:
        best = "no single fit is best" if self.best is None else f"the best fit has {_pair(*self.best)}"
        units = " in the data's own units" * self.standardized
        penalized = f"under the penalty λ = {numeral(self.penalty)}, " * bool(self.penalty)
        return f"{self.model}, with {_pair(self.w, self.b)}{units}; {penalized}{best}"


def fitted(result: "Result") -> Fitted | None:
    """None for a surface that is not made from data."""
    loaded = result.experiment.loaded
    if not loaded.sample:
        return None
    path = loaded.in_data_units(result.path.T).T
    w, b = map(float, path[-1])
    return Fitted(model(loaded), w, b, best_fit(loaded), path, penalty(loaded), loaded.units is not None)


def penalty(loaded: LoadedSurface) -> float:
    fit = loaded.objective.function
    return fit.l2 if isinstance(fit, Logistic) else 0.0


def model(loaded: LoadedSurface) -> str:
    """What w and b stand for, in the columns' own names."""
    assert loaded.sample
    (feature, target), labels = loaded.sample.names, loaded.sample.labels
    return f"{f'log-odds of {target} = {labels[1]}:' if labels else f'{target} ='} w·{feature} + b"


def best_fit(loaded: LoadedSurface) -> Point | None:
    fit = loaded.objective.function
    assert isinstance(fit, LineFit | Logistic)
    if fit.minimum is None or not (fit.mu or fit.u.min() < fit.u.max()):
        return None
    w, b = loaded.in_data_units(fit.minimum)
    return float(w), float(b)


def _pair(w: float, b: float) -> str:
    return f"w = {numeral(w, 4)} and b = {numeral(b, 4)}"
