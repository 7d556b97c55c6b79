"""What every fit has: its settings, its rows split for training, and a way to predict."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeVar, cast

import numpy as np

from descentlab.experiment.data import Sample
from descentlab.mathematics.arrays import Array
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.losses.standardization import Standardization
from descentlab.mathematics.seeds import HELD_OUT_ROWS, random_stream
from descentlab.problems import BadInput

_Loss = TypeVar("_Loss")


class FitSettings(NamedTuple):
    """Those that a kind of fit does not have keep these values."""

    positive: str = ""
    standardize: bool = False
    holdout: float = 0.0
    l2: float = 0.0
    model: str = ""
    hidden: str = ""
    activation: str = ""
    seed: int | None = None  # None where nothing is drawn, so that all seeds share one surface
    is_on_page: bool = False  # where networks must be smaller

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "FitSettings":
        own = cls(**{name: settings[name] for name in cls._fields if name in settings})
        seed = settings.get("seed", 0) if own.holdout or own.hidden else None
        return own._replace(seed=seed, is_on_page=own.is_on_page and bool(own.hidden))


@dataclass(frozen=True, eq=False)
class Rows:
    training: Sample
    held_out: Sample | None
    scaling: Standardization | None  # of the features. It knows the training rows alone
    target_scaling: Standardization | None

    @classmethod
    def of(cls, sample: Sample, settings: FitSettings) -> "Rows":
        training, held_out = _split(sample, settings.holdout, settings.seed or 0)
        scaling = Standardization.of(training.features) if settings.standardize else None
        # A network's outputs begin near 0, and reach a target in the thousands only by saturating every unit.
        scales_target = settings.standardize and sample.kind == "neural-net" and not sample.labels
        return cls(training, held_out, scaling, Standardization.of(training.v) if scales_target else None)

    def scaled(self, features: Array) -> Array:
        return self.scaling.apply(features) if self.scaling else features

    def losses(self, make: Callable[[Array, Array, float], _Loss], l2: float) -> tuple[_Loss, _Loss | None]:
        """`make(features, targets, l2)` on the training rows, and with no penalty on those held out."""

        def on(sample: Sample, l2: float) -> _Loss:
            v = self.target_scaling.apply(sample.v) if self.target_scaling else sample.v
            return make(self.scaled(sample.features), v, l2)

        return on(self.training, l2), on(self.held_out, 0.0) if self.held_out else None


class _Model(Protocol):
    def outputs(self, x: Array, u: Array) -> Array: ...


@dataclass(frozen=True, eq=False)
class Fit:
    objective: Objective
    rows: Rows
    settings: FitSettings
    is_linear: bool = False  # a point is (w, b)
    kappas: tuple[float, float] | None = None  # L/μ before and after standardizing, where μ > 0
    equal_scales: bool = True

    def predict(self, x: Array, features: Array) -> Array:
        """The target or, for classes, the log-odds, of shape `(*batch, rows)`. Both sides are in the data's units."""
        with np.errstate(all="ignore"):
            outputs = cast(_Model, self.objective.function).outputs(x, self.rows.scaled(features))
            target = self.rows.target_scaling
            return outputs * target.deviation + target.mean if target else outputs


def _split(sample: Sample, share: float, seed: int) -> tuple[Sample, Sample | None]:
    """A larger share holds out the same rows and more. Each side has at least one."""
    if not share:
        return sample, None
    if sample.rows < 2:
        raise BadInput("holdout", "There is only one row, and training needs it. Use 0, or a larger table.")
    place = random_stream(seed, HELD_OUT_ROWS).permutation(sample.rows)
    is_held = place < min(max(round(share * sample.rows), 1), sample.rows - 1)
    return sample.only(~is_held), sample.only(is_held)
