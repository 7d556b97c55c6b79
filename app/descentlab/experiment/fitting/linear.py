"""`line-fit` and `logistic`, with what is proved of them."""

from dataclasses import replace
from typing import TypeAlias

import numpy as np

from descentlab.experiment.fitting.fit import Fit, FitSettings, Rows
from descentlab.experiment.fitting.framing import evened, frame
from descentlab.experiment.settings.parameter_types import Coordinates
from descentlab.mathematics.arrays import Array, Point
from descentlab.mathematics.formula.variables import numbered
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.curvature import eigenvalues
from descentlab.mathematics.losses.fits import LineFit, Logistic
from descentlab.mathematics.losses.objective import Facts, Objective, with_exact_facts
from descentlab.mathematics.losses.several_features import MultipleLineFit, MultipleLogistic
from descentlab.mathematics.losses.standardization import Standardization
from descentlab.mathematics.losses.window import Window
from descentlab.numerals import rounded
from descentlab.problems import BadInput

LinearLoss: TypeAlias = LineFit | Logistic | MultipleLineFit | MultipleLogistic


def linear_fit(rows: Rows, settings: FitSettings) -> Fit:
    sample = rows.training

    def make(u: Array, v: Array, l2: float) -> LinearLoss:
        if len(u) == 1:
            return Logistic(u[0], v, l2) if sample.labels else LineFit(u[0], v)
        return MultipleLogistic(u, v, l2) if sample.labels else MultipleLineFit(u, v)

    loss, held_out = rows.losses(make, settings.l2)
    other_units = sample.features if rows.scaling else Standardization.of(sample.features).apply(sample.features)
    other = make(other_units, sample.v, settings.l2)
    before, after = (other, loss) if rows.scaling else (loss, other)
    kappas = (before.L / before.mu, after.L / after.mu) if before.mu and after.mu else None
    scale, start, equal_scales = _framed(loss)
    objective = replace(_objective(sample.kind, loss, scale, start), held_out=held_out)
    return Fit(objective, rows, settings, is_linear=True, kappas=kappas, equal_scales=equal_scales)


def _framed(loss: LinearLoss) -> tuple[Box, Point, bool]:
    """With several features a fit starts from 0, as it does in practice."""
    if isinstance(loss, LineFit | Logistic):
        view = frame(loss)
        return Box.of(Window(*view.window)), view.start, view.equal_scales
    units = Standardization.of(loss.u)
    best = loss.minimum
    if best is None:  # some way along the direction in which f keeps falling
        penalized = MultipleLogistic(units.apply(loss.u), loss.v, 0.01).minimum
        assert penalized is not None
        best = units.coefficients(penalized)
    size = 1.0 if loss.has_signs else float(loss.v.std()) or abs(float(loss.v[0])) or 1.0
    sides, equal_scales = evened(2.6 * np.maximum(abs(best), size / np.append(units.deviation, 1.0)))
    return Box.around(best, sides), (0.0,) * len(best), equal_scales


def _objective(kind: str, loss: LinearLoss, scale: Box, start: Point) -> Objective:
    if not np.abs(scale).max() <= Coordinates.farthest:  # no link could hold its start
        raise BadInput("data", "The fit's coefficients are too large to show. Write the columns in other units.")
    weights = ["w"] if len(start) == 2 else [numbered("w", index) for index in range(1, len(start))]
    named = kind, kind, loss, loss.tex, scale, start, (*weights, "b")
    minima_curve = with_exact_facts(Objective(*named)).minima_curve if not loss.mu and len(start) == 2 else None
    is_unpenalised = not loss.is_quadratic and not loss.mu  # its valley is flatter, so it takes longer
    is_one_of_many = minima_curve or (len(start) > 2 and loss.is_quadratic and not loss.mu)
    return Objective(
        *named,
        facts=Facts(
            loss.L,
            loss.pl,
            convex=True,
            strongly_convex=loss.mu > 0,
            f_star=loss.f_star,
            bounded_gradient=is_unpenalised,
        ),
        minima=() if is_one_of_many or loss.minimum is None else (tuple(loss.minimum.tolist()),),
        minima_curve=minima_curve,
        suggestions={"all": {"steps": 2000 if is_unpenalised else 1000}, "sgd": {"eta": _sgd_step(loss, scale)}},
    )


def has_one_best(loss: LinearLoss) -> bool:
    if loss.minimum is None or loss.mu:
        return loss.minimum is not None
    return bool(np.ptp(loss.u)) if isinstance(loss, LineFit | Logistic) else loss.has_independent_features


def _sgd_step(loss: LinearLoss, scale: Box) -> float:
    """For SGD. In a round bowl GD's step would forget all but the last batch, so it is cut to average some ten."""
    flattest = eigenvalues(loss.hess(scale.centre))[0]
    longest = 0.8 if loss.is_quadratic else 0.2  # classes overlap, so their batches disagree far more
    longest /= len(scale.low) - 1  # one row's curvature is the sum over the features
    return rounded(1 / max(loss.L / longest, 10 * float(flattest if loss.mu else loss.L)), 2)
