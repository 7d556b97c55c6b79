"""Where each stopping rule would have ended the selected run."""

from dataclasses import dataclass

import numpy as np

from descentlab.mathematics.arrays import Array
from descentlab.mathematics.running.stopping import STOPPING_RULES, first_firings
from descentlab.numerals import numeral
from descentlab.pictures.charts.chart import Chart, Dots, Line, Mark
from descentlab.pictures.progress import effort
from descentlab.pictures.scene import Scene

# In a sentence. On the chart, where room is short, each is called as its setting is.
_NAMES = {"gradient": "small gradient", "change": "small change", "step": "small step", "gap": "small gap"}
_NAMES |= {"loss": "low loss", "holdout": "no better held-out loss"}


@dataclass(frozen=True)
class Stops:
    steps: dict[str, int | None]  # by rule, the earliest first; None if it has not fired when the run ends
    tol: float
    last: int

    @property
    def by_step(self) -> dict[int | None, str]:
        """The names of the rules that fire together."""
        return {
            step: ", ".join(_NAMES.get(rule, rule) for rule, own in self.steps.items() if own == step)
            for step in self.steps.values()
        }

    @property
    def sentence(self) -> str:
        fired = [f"{names} at step {step:,}" for step, names in self.by_step.items() if step is not None]
        said = f"Stopping rules with tolerance {numeral(self.tol)}: {'; '.join(fired) or 'none fires'}."
        return said + (f" Not by step {self.last:,}: {self.by_step[None]}." if fired and None in self.by_step else "")


def stops_of(scene: Scene) -> Stops:
    """Rules that need f* or μ come with theory, unless the run itself stops by one."""
    run, recipe = scene.run, scene.run.recipe
    fired = first_firings(run)
    known = [
        name
        for name, rule in STOPPING_RULES.items()
        if name != "budget"
        and rule.suits(run.objective)
        and (not rule.needs or scene.viewing.theory or name in (recipe.stop, "holdout"))
    ]
    known.sort(key=lambda name: fired.get(name, np.inf))
    return Stops({name: fired.get(name) for name in known}, recipe.tol, run.steps)


def stop_marks(scene: Scene, stops: Stops, chart: Chart, series: Array) -> list[Mark]:
    """A ring on the run's `series` for each, and an upright line that carries its name clear of the others."""
    marks: list[Mark] = []
    fired = [step for step in stops.by_step if step is not None]
    for rank, step in enumerate(fired):
        names = ", ".join(rule for rule, own in stops.steps.items() if own == step)
        if not (x := float(effort(scene, scene.run)[step])) and chart.x.scale == "log":
            continue
        y = series[min(step, len(series) - 1)]  # no step leaves the last iterate, so it has no step size
        top = chart.y.value_at(chart.y.high - (chart.y.high - chart.y.low) * (0.05 + 0.11 * rank))
        marks += [
            Line([x, x], [y, top], "muted", alpha=0.5, width=1),
            Dots([x], [y], "ink", radius=3.5, shape="ring"),
            Dots([x], [top], "ink", f"{step:,}: {names}", radius=1.5),
        ]
    return marks
