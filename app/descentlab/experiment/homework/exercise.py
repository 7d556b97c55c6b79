"""The keys of a step's `task`. Every page that lists the lessons reads them, so the rest of homework stays out."""

from functools import partial
from typing import Any

from descentlab.experiment.settings.declarations import SETTINGS
from descentlab.experiment.settings.file_keys import Key, Keys, list_of, of_kind, table_of, text
from descentlab.experiment.settings.parameter_types import Choice, Real, Whole
from descentlab.mathematics.running.run import Outcome
from descentlab.problems import BadInput, quoted

AIDS = ("marks", "tune", "maps", "cause", "expressions", "schedules", "theory", "shape", "exports")
_AID = Choice(AIDS[0], "", "", lambda: AIDS)
_WITHIN = Real(0.02, "", "", (1e-6, 0.5))
_COUNT = Whole(1, "", "", (1, 10**9))


def _expression(given: Any) -> str:
    if isinstance(given, bool) or not isinstance(given, str | int | float):
        raise BadInput("", f'{quoted(given)} should be a number, or an expression in quotes such as "2/L".')
    return str(given)


def _targets(given: Any) -> str | dict[str, str]:
    return table_of(_expression)(given) if isinstance(given, dict) else _expression(given)


def _outcome(given: Any) -> str:
    """It suggests no nearest word, since for "converged" that is "diverged"."""
    name, names = "-".join(str(given).lower().replace("_", " ").split()), [str(each) for each in Outcome]
    if name not in names:
        raise BadInput("", f"There is none called {quoted(given)}. Choose from {', '.join(names)}.")
    return name


def _share(given: Any) -> Any:
    try:
        return _WITHIN.read(given)
    except BadInput:
        raise BadInput("", f"{quoted(given)} should be a share from 0.000001 to 0.5, such as 0.05 for 5%.") from None


def _one_or_more(read: Any) -> Any:
    return lambda given: list_of(read)([given] if isinstance(given, str) else given)


class Exercise(Keys):
    required = ("free",)
    free = Key(None, _one_or_more(text(40)))
    outcome = Key("", _outcome)
    steps = Key(None, _COUNT.read)
    evaluations = Key(None, _COUNT.read)
    loss = Key(None, _expression)
    find = Key(None, _targets)
    within = Key(0.02, _share)
    points = Real(1.0, "Points", "What meeting the goal is worth.", (0, 1000))
    vary = Key({}, partial(of_kind, dict))
    allow = Key((), _one_or_more(_AID.read))
    solution = Key({}, partial(of_kind, dict))

    @classmethod
    def advice_on(cls, key: str) -> str:
        return "Move it into the step's settings = { … }." if key in SETTINGS else ""

    @property
    def targets(self) -> dict[str, str]:
        """The expression to find for each setting. One that stands alone is for the only free setting."""
        return {self.free[0]: self.find} if isinstance(self.find, str) else self.find or {}

    @property
    def judges_the_run(self) -> bool:
        return bool(self.outcome or self.steps or self.evaluations or self.loss)
