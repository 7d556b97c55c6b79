"""A bound's promise beside what the run did."""

from dataclasses import dataclass

from descentlab.mathematics.arrays import Array
from descentlab.mathematics.running.run import Run
from descentlab.mathematics.theory.guarantees.bounds import Bound

_USUAL_FALL = 1e6


@dataclass(frozen=True, eq=False)
class Promise:
    """Steps until the bound's quantity has fallen by the factor `fall`."""

    bound: Bound
    fall: float
    promised: int | None  # None if the bound never gets there, or rounding hides the target
    measured: int | None  # None if the run ended first


def promises(run: Run, bounds: list[Bound], series: Array, rounding: float) -> list[Promise]:
    """The strongest first. `series` is the bounds' quantity along the run, and `rounding` its rounding level."""
    stops_on_it = run.recipe.stop == "gap" and 1e-300 < run.recipe.tol < 1 and all(b.quantity == "gap" for b in bounds)
    fall = 1 / run.recipe.tol if stops_on_it else _USUAL_FALL
    target = float(series[0]) * (run.recipe.tol if stops_on_it else 1 / fall)
    if not target > rounding:
        return [Promise(bound, fall, None, None) for bound in bounds]
    reached = series <= target
    measured = int(reached.argmax()) if reached.any() else None
    surely = target * (1 - 1e-9)  # where a bound meets the target exactly, rounding may cost the run one more step
    found = [Promise(bound, fall, bound.steps_to(surely), measured) for bound in bounds]
    return sorted(found, key=lambda each: (each.promised is None, each.promised))
