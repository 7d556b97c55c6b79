"""How many steps are suggested, and how many there is memory for."""

from descentlab.experiment.settings.declarations import MOST_NUMBERS, MOST_NUMBERS_ON_PAGE, MOST_STEPS, SHARED
from descentlab.mathematics.losses.objective import Objective
from descentlab.numerals import counted


def suggested_steps(objective: Objective, method: str) -> int:
    usual = objective.suggestions.get("all", {}).get("steps", SHARED["steps"].default)
    return int(objective.suggestions.get(method, {}).get("steps", usual))


def steps_allowed(most_steps: int, variables: int, runs: int) -> int:
    """Every iterate is kept, so many variables leave room for fewer steps. The page has a lower `most_steps`."""
    most_numbers = MOST_NUMBERS if most_steps == MOST_STEPS else MOST_NUMBERS_ON_PAGE
    return min(most_steps, most_numbers // (variables * runs))


def why_no_more_steps(most_steps: int, variables: int, runs: int) -> str:
    allowed, held = steps_allowed(most_steps, variables, runs), f"{counted(runs, 'run')} of {variables:,} variables"
    elsewhere = " The command line and Python take more." * (most_steps != MOST_STEPS)
    return f"There is memory for at most {allowed:,} steps with {held}.{elsewhere}"
