"""What the lessons' checks measure about a run."""

import numpy as np

STARTS = [(2.3, -0.4), (-0.7, -1.9), (0.01, 0.02)]


def close(a, b, within=1e-9):
    return bool(np.allclose(a, b, rtol=within, atol=1e-15))


def factors(series):
    """What each step multiplies it by."""
    return series[1:] / series[:-1]


def steady(series):
    """The one factor that every step multiplies it by."""
    each = factors(series)
    assert close(each, each.flat[0], 1e-6)
    return each.flat[0]


def distances(run):
    return np.hypot(*(run.path - run.objective.minima[0]).T)


def step_lengths(run):
    return np.hypot(*np.diff(run.path, axis=0).T)


def crossings(series):
    return int((np.sign(series[1:]) * np.sign(series[:-1]) < 0).sum())


def always_falls(run):
    return bool((np.diff(run.loss) < 0).all())


def arrives(run):
    return run.outcome == "minimum"


def curvatures(run, point):
    return np.linalg.eigvalsh(run.objective.function.hess(np.array(point, float)))


def accepted(run):
    """The t of each backtracked step."""
    return step_lengths(run) / run.gradient_norm[:-1]


def statuses(shown):
    return {name: each.status for name, each in shown.findings.properties.items()}


def promise(shown):
    return shown.findings.promises[0]
