"""What a run has fitted, in the data's own units whether or not the features were standardized."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike

from descentlab.experiment.catalogue import LoadedSurface
from descentlab.experiment.data import Sample, in_order
from descentlab.experiment.fitting import Fit
from descentlab.experiment.fitting.linear import LinearLoss, has_one_best
from descentlab.mathematics.arrays import Array, Point
from descentlab.mathematics.losses.curve_fit import CurveFit
from descentlab.mathematics.losses.fits import probability
from descentlab.numerals import counted, in_a_sentence, numeral
from descentlab.problems import BadInput, quoted

if TYPE_CHECKING:  # so that results may import this module
    from descentlab.experiment.results import Result

MOST_LISTED = 12  # parameters: a model with more is not spelled out


@dataclass(frozen=True, eq=False)
class Fitted:
    """`parameters` are where the run ended, and `path` holds them for every step.

    Only a linear model's can be put into the data's own units; `predict` works in those for every model.
    """

    model: str
    parameters: dict[str, float]
    best: Point | None  # None unless exactly one fit is proved best
    path: Array = field(repr=False)
    penalty: float  # λ, which pulls the best fit towards 0
    standardized: bool  # so the run's own path is in other units
    _fit: Fit = field(repr=False)
    _end: Array = field(repr=False)

    @property
    def is_linear(self) -> bool:
        return self._fit.is_linear

    @property
    def w(self) -> Any:
        """The slope; with several features, a tuple of them."""
        *weights, _ = self._coefficients
        return weights[0] if len(weights) == 1 else tuple(weights)

    @property
    def b(self) -> float:
        return self._coefficients[-1]

    @property
    def _coefficients(self) -> list[float]:
        if not self.is_linear:
            raise AttributeError("Only line-fit and logistic have w and b. Use parameters.")
        return [*self.parameters.values()]

    @property
    def accuracy(self) -> float | None:
        """For classes, the share of the training rows that are on the right side."""
        return self._accuracy(self._fit.rows.training)

    @property
    def held_out_accuracy(self) -> float | None:
        return self._accuracy(self._fit.rows.held_out)

    def _accuracy(self, sample: Sample | None) -> float | None:
        if not (sample and sample.labels):
            return None
        return _correct(self._fit, self._end, sample) / sample.rows

    def predict(self, rows: ArrayLike) -> Array:
        """The target or, for classes, the chance of the one that is predicted.

        A row holds a number for each feature. The columns of a frame or dict are found by name.
        """
        training = self._fit.rows.training
        features, count = training.names[:-1], len(training.features)
        refusal = BadInput("rows", f"Each needs {counted(count, 'number')}: {', '.join(features)}.")
        try:
            given = np.array(in_order(rows, features), float, ndmin=1)
        except BadInput:
            raise
        except (TypeError, ValueError):  # words, or rows of unequal length
            raise refusal from None
        if given.ndim > 2 or (given.shape[-1] != count and (count > 1 or given.ndim > 1)):
            raise refusal
        outputs = self._fit.predict(self._end, given.reshape(-1, count).T)
        return probability(outputs) if training.labels else outputs

    def __str__(self) -> str:
        names, values = zip(*self.parameters.items(), strict=True)
        found = f", with {_spelled(names, values)}" * (len(names) <= MOST_LISTED or self.is_linear)
        right = "" if self.accuracy is None else f"; {self.accuracy:.1%} of the training rows are classified correctly"
        right += "" if self.held_out_accuracy is None else f", and {self.held_out_accuracy:.1%} of those held out"
        if not self.is_linear:
            return self.model + found + right
        best = "no single fit is best" if self.best is None else f"the best fit has {_spelled(names, self.best)}"
        units = " in the data's own units" * self.standardized
        penalized = f"under the penalty λ = {numeral(self.penalty)}, " * bool(self.penalty)
        is_scored = len(names) > 2 or self.held_out_accuracy is not None
        return f"{self.model}{found}{units}; {penalized}{best}{right * is_scored}"


def fitted(result: "Result") -> Fitted | None:
    """None for a surface that is not made from data."""
    loaded = result.experiment.loaded
    if not (fit := loaded.fit):
        return None
    path = loaded.in_data_units(result.path.T).T
    parameters = dict(zip(loaded.objective.variables, path[-1].tolist(), strict=True))
    standardized = fit.settings.standardize
    return Fitted(
        model(loaded), parameters, best_fit(loaded), path, penalty(loaded), standardized, fit, result.path[-1]
    )


def score(loaded: LoadedSurface, end: Array) -> str:
    """How well the model classes the rows when a run ends, which its loss does not tell. Empty for other losses."""
    if not (loaded.fit and (training := loaded.fit.rows.training).labels):
        return ""
    said = f"It ends with {_correct(loaded.fit, end, training):,} of {training.rows:,} rows classified correctly"
    if held_out := loaded.fit.rows.held_out:
        return f"{said}, and {_correct(loaded.fit, end, held_out):,} of the {held_out.rows:,} held out."
    return f"{said}."


def _correct(fit: Fit, x: Array, sample: Sample) -> int:
    with np.errstate(all="ignore"):
        return int(np.sum(sample.v * fit.predict(x, sample.features) > 0))


def penalty(loaded: LoadedSurface) -> float:
    return loaded.fit.settings.l2 if loaded.fit else 0.0


def model(loaded: LoadedSurface) -> str:
    """What the parameters stand for, in the columns' own names."""
    assert loaded.sample
    assert loaded.fit
    labels, settings = loaded.sample.labels, loaded.fit.settings
    # Or else a column called b would give b = w·a + b.
    *features, target = (quoted(name) if name in loaded.objective.variables else name for name in loaded.sample.names)
    head = f"log-odds of {target} = {labels[1]}:" if labels else f"{target} ="
    if loaded.fit.is_linear:
        return f"{head} {' + '.join(map('{}·{}'.format, loaded.objective.variables, features))} + b"
    inputs = ", ".join(features) + ", standardized" * settings.standardize
    if isinstance(function := loaded.objective.function, CurveFit):
        return f"{head} {function.model.understood}{f', where x is {inputs}' * (inputs != 'x')}"
    layers = settings.hidden.replace(",", " + ")
    size = counted(loaded.objective.dimension, "parameter")
    return f"{head} a network of {layers} {settings.activation} units ({size}) on {inputs}"


def best_fit(loaded: LoadedSurface) -> Point | None:
    """Of the training rows."""
    loss = cast(LinearLoss, loaded.objective.function)
    if not (loaded.fit and loaded.fit.is_linear and has_one_best(loss) and loss.minimum is not None):
        return None
    return tuple(loaded.in_data_units(loss.minimum).tolist())


def _spelled(names: tuple[str, ...], values: Point) -> str:
    return in_a_sentence(f"{name} = {numeral(value, 4)}" for name, value in zip(names, values, strict=True))
