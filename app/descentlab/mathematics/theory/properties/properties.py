"""What holds on a surface. Each property is known, refuted, or only estimated; estimates license nothing."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.curvature import eigenvalues
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.theory.properties import refutations
from descentlab.mathematics.theory.properties.refutations import Search, Witness, first_proof
from descentlab.mathematics.theory.properties.survey import Survey, survey
from descentlab.numerals import at_least, at_most, numeral
from descentlab.tasks.pausable import Task
from descentlab.tasks.shared_cache import SharedCache

SYMBOLS = {"smooth": "L", "convex": "", "strongly convex": "μ", "PL": "μ", "bounded below": "f*"}
_IMPLIED = (("bounded below", "PL"), ("convex", "strongly convex"), ("PL", "strongly convex"))  # first by second


@dataclass(frozen=True)
class Property:
    name: str
    status: Literal["known", "refuted", "estimated"]
    value: float | None = None  # its constant: proved if known, or the best that fits the window if estimated
    witness: Witness | None = None
    because: str | None = None  # the weaker property whose failure refutes this one

    @property
    def symbol(self) -> str:
        return SYMBOLS[self.name]

    @property
    def label(self) -> str:
        """A bare "not smooth" would say that f has a corner, which x⁴ has not."""
        return "L-smooth" if self.name == "smooth" and self.status != "known" else self.name

    @property
    def standing(self) -> str:
        if self.status == "refuted":
            return "refuted"
        if self.value is None:
            return "known" if self.status == "known" else "neither proved nor refuted"
        if self.status == "known":
            return f"known, {self.symbol} = {numeral(self.value)}"
        limit = f"≥ {at_least(self.value)}" if self.symbol == "L" else f"≤ {at_most(self.value)}"
        return f"{self.symbol} {limit}, estimated on this window"


Properties = dict[str, Property]
_properties: SharedCache[Properties] = SharedCache(64)


def obstacle(holds: Properties, hypothesis: str, unknown: str) -> str:
    """Why a hypothesis is not met, as a clause. "Not known" is said only of what has not been refuted."""
    judged = holds.get(hypothesis)
    if judged and judged.status == "refuted":
        return f"f is not {judged.label}"
    return "f is a plane, with L = 0" if judged and judged.value == 0 and judged.symbol == "L" else unknown


def properties(objective: Objective, box: Box | None = None) -> Task[Properties]:
    """Estimates are for `box`, by default the surface's own. A proof found in the surface's own always stands."""
    found = yield from _properties.get(objective, objective.scale, lambda: _judged(objective, objective.scale, {}))
    if box is None or box == objective.scale:
        return found
    proofs = {name: each.witness for name, each in found.items() if each.witness}
    return (yield from _properties.get(objective, box, lambda: _judged(objective, box, proofs)))


def _known(objective: Objective) -> dict[str, float | None]:
    facts = objective.facts
    is_plane = objective.quadratic is not None and not facts.L
    holds = {
        "smooth": (facts.L or is_plane, facts.L or 0.0),
        "convex": (facts.convex, None),
        "strongly convex": (facts.strongly_convex, facts.mu),
        "PL": (facts.mu or (is_plane and facts.f_star is not None), facts.mu),  # a constant is PL with any μ
        "bounded below": (facts.f_star is not None or objective.rows, facts.f_star),  # no row's loss is negative
    }
    return {name: value for name, (is_known, value) in holds.items() if is_known}


def _judged(objective: Objective, box: Box, earlier: dict[str, Witness]) -> Task[Properties]:
    known, function = _known(objective), objective.function
    if objective.quadratic:
        proofs = refutations.from_hessian(objective.quadratic, function, box)
    else:
        proofs = refutations.from_bounded_gradient(objective) | (yield from refutations.from_degree(function, box))
    proofs |= earlier

    def verdicts() -> Properties:
        settled = {name: Property(name, "refuted", witness=witness) for name, witness in proofs.items()}
        for weaker, stronger in _IMPLIED:
            if weaker in settled and weaker not in known:
                settled.setdefault(stronger, Property(stronger, "refuted", because=weaker))
        return settled | {name: Property(name, "known", value) for name, value in known.items()}

    def refute(name: str, *searches: Search) -> Task[None]:
        if name not in verdicts() and (witness := (yield from first_proof(*searches))):
            proofs[name] = witness

    estimates: dict[str, float | None] = {}
    if objective.dimension > 2:  # no grid covers it, so nothing is estimated
        yield from refute("smooth", refutations.creases_on_a_few_lines(objective))
        yield from refute("convex", refutations.chords_at_a_few_points(objective))
    elif len(verdicts()) < len(SYMBOLS):
        grid = yield from survey(function, box)
        yield from refute("smooth", refutations.undefined_points(grid), refutations.creases(grid))
        yield from refute("convex", refutations.chords_below(grid))
        yield from refute("PL", refutations.high_level_spots(grid, objective.facts.f_star))
        yield from refute("strongly convex", refutations.straight_spots(grid, objective.variables))
        estimates = _estimates(grid, objective.facts.f_star)
    settled = verdicts()
    return {name: settled.get(name) or Property(name, "estimated", estimates.get(name)) for name in SYMBOLS}


def _estimates(grid: Survey, f_star: float | None) -> dict[str, float | None]:
    if not grid.sound.any():
        return {}
    with np.errstate(all="ignore"):
        curvatures = grid.curvatures[:, grid.sound]
        if grid.has_kinks:  # round points often lie on one, where the computed Hessian is neither side's
            nudge = (grid.box.sides * [1e-12, 0.7e-12][: len(grid.points)])[:, None]
            curvatures = eigenvalues(grid.function.hess(grid.points[:, grid.sound] + nudge))
        constants = {
            "smooth": abs(curvatures).max(),
            "strongly convex": curvatures.min(),
            "PL": grid.pl_ratios(f_star)[grid.sound].min(),
        }
    usable = {name: float(value) if 0 < value < np.inf else None for name, value in constants.items()}
    return usable | {"bounded below": grid.lowest}
