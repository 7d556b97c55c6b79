"""`neural-net`: its size, its start and the settings that train it."""

from descentlab.experiment.fitting.fit import Fit, FitSettings, Rows
from descentlab.mathematics.arrays import norm
from descentlab.mathematics.losses.box import Box
from descentlab.mathematics.losses.network import Network, parameter_count
from descentlab.mathematics.losses.objective import Objective
from descentlab.mathematics.methods.rules import METHODS
from descentlab.numerals import rounded
from descentlab.problems import BadInput

MOST_PARAMETERS = 5_000
MOST_PARAMETERS_ON_PAGE = 1_200  # room for 32,32 on points in the plane
MOST_WORK_ON_PAGE = 1_000_000  # parameters × rows, so that a step never holds up the page
_STEPS = 3000
_SIDE = 8.0
_BATCH = 16
_POWER_STEPS = 20
_ADAPTIVE_ETAS = {"adagrad": 0.2, "rmsprop": 0.005, "adam": 0.02, "adamw": 0.02}


def network_fit(rows: Rows, settings: FitSettings) -> Fit:
    sample, hidden = rows.training, [*map(int, settings.hidden.split(","))]
    _check_size(count := parameter_count([len(sample.features), *hidden, 1]), sample.rows, settings.is_on_page)
    loss, held_out = rows.losses(
        lambda u, v, l2: Network(u, v, bool(sample.labels), hidden, settings.activation, l2), settings.l2
    )
    start = tuple(loss.drawn_start(settings.seed or 0).tolist())
    named = sample.kind, sample.kind, loss, loss.tex, Box.around((0,) * count, _SIDE), start, loss.variables
    return Fit(Objective(*named, suggestions=_suggestions(loss), held_out=held_out), rows, settings)


def _check_size(count: int, rows: int, is_on_page: bool) -> None:
    narrower, elsewhere = "Use narrower layers", "the command line or Python"
    if is_on_page and count > MOST_PARAMETERS_ON_PAGE:
        reason = f"That makes {count:,} parameters, and the page takes {MOST_PARAMETERS_ON_PAGE:,}."
        reason += f" {narrower}; {elsewhere} takes {MOST_PARAMETERS:,}."
    elif count > MOST_PARAMETERS:
        reason = f"That makes {count:,} parameters, and the limit is {MOST_PARAMETERS:,}. {narrower}."
    elif is_on_page and count * rows > MOST_WORK_ON_PAGE:
        reason = f"{count:,} parameters × {rows:,} rows is more than the {MOST_WORK_ON_PAGE:,} that the page takes."
        reason += f" {narrower}, fewer rows, or {elsewhere}."
    else:
        return
    raise BadInput("hidden", reason)


def _opening_curvature(loss: Network) -> float:
    """The strongest, by the power method: forming the Hessian would hold up the page."""
    x, direction, size = loss.drawn_start(0), loss.drawn_start(1), 0.0
    for _ in range(_POWER_STEPS):
        direction = loss.hessian_times(x, direction / norm(direction))
        if not (size := float(norm(direction))):
            break
    return size


def _suggestions(loss: Network) -> dict[str, dict[str, float]]:
    """From the curvature at the first seed's start, so that another start keeps them."""
    eta = max(0.8 / max(_opening_curvature(loss), 0.8), 1e-118)
    suggestions: dict[str, dict[str, float]] = {"all": {"eta": rounded(eta, 1), "steps": _STEPS}}
    for name, method in METHODS.items():
        if method.stride:
            suggestions[name] = {"eta": _ADAPTIVE_ETAS.get(name, 0.01)}
        elif "beta" in method.settings or name == "nesterov-schedule":
            suggestions[name] = {"eta": rounded(eta / 3, 1)}
    return suggestions | {"sgd": {"eta": rounded(eta / 2, 1), "batch": max(1, min(_BATCH, loss.rows // 2))}}
