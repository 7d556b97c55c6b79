"""Questions about a run's end, with yes or no for an answer, that the verdicts and the page share."""

from descentlab.experiment.settings.step_counts import suggested_steps
from descentlab.mathematics.judging.trends import FAR, boxes_away
from descentlab.mathematics.running.run import SHORTEST_TREND, Breakdown, Outcome, Run
from descentlab.mathematics.theory.guarantees.rounding import value_error


def could_go_on(run: Run) -> bool:
    """More steps would show something new."""
    creeps = run.outcome is Outcome.HELD_BY_DECAY and run.recipe.method.decouples_decay
    return (
        run.stopped_by == "budget"
        and not stands_still(run)
        and (run.outcome is Outcome.UNFINISHED or creeps or is_yet_to_fall(run))
    )


def did_as_asked(run: Run) -> bool:
    """It took a number of steps that the user chose, or got the loss as low as they wanted."""
    # Every link states the steps, so a chosen number is known by being none that the lab would suggest.
    suggested = {suggested_steps(run.objective, method) for method in ("all", *run.objective.suggestions)}
    is_chosen = run.recipe.steps not in suggested
    if run.recipe.stop == "loss":
        return run.stopped_by == "loss"
    return run.stopped_by == "budget" and (is_chosen or run.recipe.stop == "budget")


def stands_still(run: Run) -> bool:
    return run.steps >= SHORTEST_TREND and bool((run.path[-SHORTEST_TREND:] == run.path[-1]).all())


def is_yet_to_fall(run: Run) -> bool:
    """Theory says that it will leave the saddle, but it is still higher than the saddle is."""
    saddle = run.objective.quadratic.saddle if run.objective.quadratic else None
    if run.outcome is not Outcome.UNBOUNDED or saddle is None or run.stopped_by == Breakdown.NO_LINE_MINIMUM:
        return False
    return bool(run.loss[-1] > run.objective.function.value(saddle))


def is_lost_in_rounding(run: Run) -> bool:
    is_far = boxes_away(run.objective, run.path[-1], run.path[0]) > FAR
    return bool(is_far and value_error(run.objective.function, run.path[-1]) > max(abs(run.loss[[0, -1]])))
