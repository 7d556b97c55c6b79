"""How a run ends and why, in words that a first-year student can act on.

The headline says what was seen, or what `mathematics/judging` has shown. Causes are checked, and advice has been tried.
"""

from collections.abc import Sequence
from typing import NamedTuple

from descentlab.experiment.verdicts.advice import Advice, advise
from descentlab.experiment.verdicts.endings import ending
from descentlab.experiment.verdicts.regularised import held_out
from descentlab.experiment.verdicts.stop_words import why_it_stopped
from descentlab.mathematics.running.run import Outcome, Run
from descentlab.numerals import numeral
from descentlab.tasks.pausable import finish


class Verdict(NamedTuple):
    headline: str
    cause: str
    advice: Sequence[Advice]
    stop: str  # why the run stopped, and whether that misled

    def __str__(self) -> str:
        return " ".join(filter(None, (self.headline, self.cause, *(each.sentence for each in self.advice), self.stop)))


def verdict(run: Run, name: str | None = None, advice: Sequence[Advice] | None = None) -> Verdict:
    """Finding `advice` takes reruns, so a caller that must not wait finds it itself."""
    headline, *causes = ending(run)
    if run.recipe.clip is not None:
        causes.append(f"Gradients are clipped at {numeral(run.recipe.clip)}.")
    if run.outcome not in (Outcome.STOPPED_EARLY, Outcome.DIVERGED, Outcome.UNDEFINED):
        causes += held_out(run)
    advice = finish(advise(run)) if advice is None else advice
    headline = f"{name or run.recipe.method.label} {headline}."
    return Verdict(headline, " ".join(filter(None, causes)), advice, why_it_stopped(run))
