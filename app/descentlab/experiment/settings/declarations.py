"""Every setting of an experiment, declared once. Links, the command line, Python, the page and the docs read these."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Any

import param

from descentlab.experiment.data import Reading
from descentlab.experiment.data.reading import DECIMAL_MARKS, ENCODINGS
from descentlab.experiment.settings.parameter_types import (
    Choice,
    Coordinates,
    Expression,
    Label,
    Real,
    Rectangle,
    Setting,
    Share,
    StepSize,
    Switch,
    Whole,
    Widths,
)
from descentlab.experiment.settings.slices import Starts, VariablePair
from descentlab.experiment.settings.table_types import (
    Columns,
    Data,
    DecimalMark,
    Encoding,
    HeaderLine,
    Lines,
)
from descentlab.mathematics.losses.from_formula import TYPED
from descentlab.mathematics.losses.network import ACTIVATIONS
from descentlab.mathematics.losses.own_function import OWN
from descentlab.mathematics.methods.draws import SAMPLINGS
from descentlab.mathematics.methods.method import Method
from descentlab.mathematics.methods.own_rules import own_method
from descentlab.mathematics.methods.rules import METHODS
from descentlab.mathematics.methods.schedules import SCHEDULES
from descentlab.mathematics.running.stopping import STOPPING_RULES
from descentlab.problems import BadInput, collecting, quoted, suggestion

MOST_STEPS = 1_000_000
MOST_STEPS_ON_PAGE = 100_000
MOST_NUMBERS, MOST_NUMBERS_ON_PAGE = 250_000_000, 12_000_000  # in all the paths: steps × variables × runs
MOST_RUNS = 8


class MethodChoice(Choice):
    """A built-in method's name or, from Python, a rule of one's own."""

    def read(self, given: Any) -> Method:
        if isinstance(given, Method):
            return given
        return own_method(given) if callable(given) else METHODS[super().read(given)]

    def write(self, value: Any) -> str:
        return str(value.name)


class SurfaceChoice(Choice):
    """A typed formula is held as a surface too, but is asked for by giving `formula`. So is a Python function."""

    def needs_no_reading(self, value: Any) -> bool:
        return isinstance(value, str) and value in (TYPED, OWN)

    def read(self, given: Any) -> Any:
        if str(given) == OWN and OWN not in self.options():
            mend = "Open it in Python with function= and gradient=, or ask for the .py export."
            raise self.refuse(f"This was made with a Python function, which no link or JSON file holds. {mend}")
        return super().read(given)


class Holder(param.Parameterized):
    """An object whose attributes are settings."""

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)  # type: ignore[no-untyped-call]


def _surface_names() -> list[str]:
    from descentlab.experiment.catalogue import surface_names  # its files are checked against the settings below

    return surface_names()


class SurfaceSettings(Holder):
    """The settings that make the surface."""

    surface = SurfaceChoice("bowl", "Surface", "The loss surface.", _surface_names)
    formula = Setting("", "Formula", "Any f(x, y, …), in place of a named surface.")
    kappa = Real(
        25.0, "Condition κ", "The condition number L/μ of ellipse and spectrum.", (1, 1e6), (1, 1e6), logarithmic=True
    )
    L = Real(9.0, "Curvature L", "The bound on the curvature.", (1e-6, 1e6), (0.1, 100), logarithmic=True)
    dim = Whole(10, "Variables n", "How many variables spectrum and worst-case have.", (2, 1000), (2, 1000), True)
    angle = Real(0.0, "Angle", "How far the ellipse is turned anticlockwise, in degrees.", (-360, 360), (-90, 90))
    delta = Real(0.1, "Width δ", "Where Huber's parabola turns straight.", (1e-9, 1e3), (1e-3, 2), logarithmic=True)
    data = Data("", "Data", "The rows that a model is fitted to.")
    columns = Columns("", "Columns", "The features, then the target; by default the first two that suit.")
    positive = Setting("", "Class", "The class to predict, against all the rest.")
    standardize = Switch(
        False, "Standardize", "Rescale each feature, and a network's numeric target, to mean 0 and deviation 1."
    )
    holdout = Share(0.0, "Held out", "The share of the rows that is kept out of training.", (0, 0.9))
    model = Setting("a*exp(-b*x)", "Model", "For curve-fit: a formula in the feature x. Other letters are parameters.")
    hidden = Widths("16", "Hidden layers", "For neural-net: the number of units in each hidden layer.")
    activation = Choice("tanh", "Activation", "What a hidden unit does to its sum.", lambda: ACTIVATIONS)
    l2 = Real(
        0.0,
        "L2 weight λ",
        "The penalty on the parameters of logistic and neural-net; none unless given.",
        (0, 1e6),
        (0, 0.3),
    )


class FileSettings(Holder):
    """How a table's file is read. They are used as it is opened, and the table remembers them."""

    header = HeaderLine("", "Names on line", "The line of the file that names the columns.")
    skip = Lines("", "Leave out lines", "Lines of the file to leave out.")
    keep = Lines("", "Keep lines", "Lines of the file to fit although they look like totals.")
    decimal = DecimalMark("", "Decimal mark", "The decimal mark in the file.", DECIMAL_MARKS.keys)
    encoding = Encoding("", "Encoding", "The file's character encoding.", lambda: ENCODINGS)


class Shared(SurfaceSettings):
    """The settings that all the runs of an experiment share."""

    start = Coordinates((0.0, 0.0), "Start", "The point where the runs begin. Inside `vs`, that run's own.")
    window = Rectangle(None, "Window", "The part of the plane in the picture. It never changes a run.")
    home = Rectangle(None, "Home", "The window that a formula's suggested η is worked out for, if not `window`.")
    slice = VariablePair((), "Slice", "The plane shown of more than two variables. It never changes a run.")
    slice_from = Starts((), "Slice from", "The starts that the slice is fitted to, once they have been moved on it.")
    seed = Whole(
        0, "Seed", "Picks the noise, batches, held-out rows and a network's start, for all runs alike.", (0, 2**32 - 1)
    )
    steps = Whole(500, "Steps", "The most steps a run may take.", (1, MOST_STEPS))
    stop = Choice("gradient", "Stop on", "The rule that ends a run early.", STOPPING_RULES.keys)
    tol = Real(1e-6, "Tolerance", "The stopping rule's threshold.", (-1e12, 1e12))
    patience = Whole(
        200, "Patience", "With stop=holdout, the steps to wait for a lower held-out loss.", (1, MOST_STEPS)
    )


class RunSettings(Holder):
    """The settings that each run has for itself."""

    method = MethodChoice("gd", "Method", "The update rule.", METHODS.keys)
    eta = StepSize(
        0.1,
        "Learning rate η",
        "The step size: a number, or an expression such as 1/L or 1/(k+1).",
        (1e-120, 1e120),
        None,
        True,
    )
    beta = Expression(0.9, "Momentum β", "The share of the last step that is kept.", (0, 0.999999), (0, 0.99))
    beta2 = Real(0.999, "Averaging β₂", "How slowly old squared gradients are forgotten.", (0, 0.999999))
    c = Real(0.5, "Decrease c", "The share of the slope's predicted decrease that a step must achieve.", (1e-12, 0.99))
    shrink = Real(0.5, "Shrink", "What backtracking multiplies a rejected step by.", (0.01, 0.95))
    sigma = Real(0.0, "Noise σ", "The size of the noise added to each gradient.", (0, 1e6), (0, 3))
    batch = Whole(1, "Batch size B", "Divides the noise's variance; on data, the rows drawn per step.", (1, 10**9))
    sampling = Choice("replacement", "Rows drawn", "How each batch's rows are drawn.", SAMPLINGS.keys)
    schedule = Choice("constant", "Schedule", "How η or the batch size changes along the run.", SCHEDULES.keys)
    period = Whole(100, "Period τ", "The schedule's time scale, in steps.", (1, MOST_STEPS))
    warmup = Whole(0, "Warm-up", "The steps over which η rises to its full value.", (0, MOST_STEPS))
    clip = Real(None, "Clip", "The greatest length a gradient may have; off unless given.", (1e-12, 1e12))
    weight_decay = Real(0.0, "Weight decay λ", "Pulls every variable towards 0; adamw opens with 0.01.", (0, 1e6))
    label = Label("", "Label", "What the run is called, in place of its method.")
    color = Whole(0, "Colour", "Which of the colours it wears; 0 takes the first that is free.", (0, MOST_RUNS))
    own_start: Any = param.Parameter(None)  # it is given as `start`, and the first run never has one


@cache
def declared(holder: type[param.Parameterized]) -> dict[str, Setting]:
    return {name: each for name, each in holder.param.objects(instance=False).items() if isinstance(each, Setting)}


OF_SURFACE, SHARED, PER_RUN = declared(SurfaceSettings), declared(Shared), declared(RunSettings)
IN_VS = PER_RUN | {"start": SHARED["start"]}
READING = declared(FileSettings)
SETTINGS = SHARED | PER_RUN | READING
_BY_LOWER_CASE = {name.lower(): name for name in SETTINGS}
_OTHER_NAMES = {  # as other libraries and textbooks call them
    "eta": ("η", "lr", "learningrate", "rate", "alpha", "stepsize"),
    "beta": ("β", "momentum", "beta1"),
    "kappa": ("κ", "conditionnumber"),
    "steps": ("iterations", "iters", "epochs", "maxiter"),
    "start": ("x0", "init"),
    "sigma": ("σ", "noise"),
    "method": ("optimizer",),
    "weight_decay": ("weightdecay", "wd", "decay"),
    "sampling": ("shuffle",),
    "columns": ("target", "features"),
    "holdout": ("validation", "validationsplit", "testsize"),
    "hidden": ("layers", "hiddenlayersizes"),
    "seed": ("randomstate",),
    "label": ("name", "legend"),
    "color": ("colour",),
    "skip": ("skiprows", "skipfooter"),
}


def read_settings(given: Mapping[str, Any], known: Mapping[str, Setting], problems: list[BadInput]) -> dict[str, Any]:
    """Those that can be read, under their declared names. Letter case does not matter, and None means not given."""
    values = {}
    for key, value in given.items():
        with collecting(problems):
            if not (name := _BY_LOWER_CASE.get(str(key).lower())):
                raise BadInput(quoted(key), f"There is no such setting. {suggested_setting(str(key), known)}")
            if name not in known:
                raise BadInput(name, "All runs share this setting, so give it once, outside vs.")
            if value is not None:
                values[name] = known[name].read(value)
    return values


def reading_of(given: Mapping[str, Any]) -> Reading:
    return Reading(**{name: setting.read(given[name]) for name, setting in READING.items() if name in given})


def usual_name(other: str) -> str | None:
    bare = "".join(filter(str.isalnum, other.lower()))
    return next((name for name, others in _OTHER_NAMES.items() if bare in others), None)


def suggested_setting(name: str, known: Collection[str]) -> str:
    """A sentence with the one of `known` that `name` is a misspelling of, or another name for."""
    usual = usual_name(name)
    return suggestion(usual if usual and usual in known else name, known)
