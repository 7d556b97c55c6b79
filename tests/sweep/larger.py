"""Random experiments in more than two variables and on rows of data, each with its loss written again."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import optimize
from sweep.experiments import METHODS, NONE, SEARCHES, Chance

FORMULAS = [  # the loss and its infimum
    ("a**2+2*b**2+3*c**2+a*b", 0),
    ("a**2+b**2-c**2", NONE),
    ("(a+b+c-1)**2", 0),
    ("(a**2-1)**2+(b-a)**2+(c-1)**2", 0),
    ("a**4+b**4+c**2", 0),
    ("(1-a*b*c)**2", 0),
    ("a**2+2*b**2+3*c**2+a*b*c", NONE),
    ("(1-a)**2+10*(b-a**2)**2+(1-b)**2+10*(c-b**2)**2", 0),
]


@dataclass
class Loss:
    """`of(x, rows)` takes points along the last axis, and complex ones, which give its gradient to the last digit."""

    of: Callable
    n: int
    one_hollow: bool
    known_infimum: float | None = None
    table: np.ndarray | None = None
    held: np.ndarray | None = None  # which rows are kept out of training
    l2: float = 0.0
    text, centre, width, height, offset = "", 0.0, 1.0, 1.0, 0.0

    def value(self, x):
        x, rows = np.asarray(x), self.table if self.held is None else self.table[~self.held]
        with np.errstate(all="ignore"):
            return self.of(x, rows) + (self.l2 / 2 * (x * x).sum(-1) if self.l2 else 0)

    def held_out(self, x):
        with np.errstate(all="ignore"):
            return self.of(x, self.table[self.held])

    def grad(self, x):
        return self.value(x + 1e-30j * np.eye(self.n)).imag * 1e30

    def descend(self, x, sign=1, bounds=None):
        options = {"ftol": 0, "gtol": 1e-13, "maxiter": 1000}
        found = optimize.minimize(
            lambda x: (sign * self.value(x), sign * self.grad(x)),
            x,
            jac=True,
            method="L-BFGS-B",
            bounds=bounds,
            options=options,
        )
        return found.x

    @cached_property
    def infimum(self):
        if self.known_infimum is not None:
            return self.known_infimum
        starts = np.random.default_rng(0).normal(0, 1, (1 if self.one_hollow else 20, self.n))
        lowest = np.nanmin([self.value(self.descend(start)) for start in starts])
        return lowest * (lowest > 1e-10)  # on separable classes the search stops short of 0


def _chain(L):
    def of(x, rows):
        return L / 4 * ((x[..., 0] ** 2 + (np.diff(x) ** 2).sum(-1) + x[..., -1] ** 2) / 2 - x[..., 0])

    return of


def _fit(predict, has_classes):
    def of(x, rows):
        outputs, target = predict(x, rows[:, :-1]), rows[:, -1]
        if not has_classes:
            return ((outputs - target) ** 2).mean(-1) / 2
        t = (1 - 2 * target) * outputs
        rises = t.real > 0
        tail = np.exp(np.where(rises, -t, t))
        return (t * rises + np.where(abs(tail) < 1e-8, tail, np.log(1 + tail))).mean(-1)

    return of


def _layers(widths, activation):
    def predict(x, features):
        values, used = features.T, 0
        for depth, (inputs, outputs) in enumerate(pairwise(widths)):
            if depth:
                values = np.tanh(values) if activation == "tanh" else values * (values.real > 0)
            weights = x[..., used : used + inputs * outputs].reshape(*x.shape[:-1], outputs, inputs)
            used += (inputs + 1) * outputs
            values = weights @ values + x[..., used - outputs : used, None]
        return values[..., 0, :]

    return predict, sum((inputs + 1) * outputs for inputs, outputs in pairwise(widths))


def _on_rows(kind, chance):
    random, pick = chance.random, chance.pick
    has_classes = kind == "logistic" or (kind == "neural-net" and chance.sometimes(0.4))
    count = 1 if kind == "curve-fit" else 1 + has_classes if kind == "neural-net" else pick(1, 2, 3)
    features = random.uniform(-1.5, 1.5, (pick(12, 30), count))
    target = 1.5 * np.exp(0.6 * features.mean(1)) + pick(0.05, 0.5) * random.normal(size=len(features))
    table = np.column_stack([features, target > np.median(target) if has_classes else target])
    settings = {"surface": kind, "data": table.tolist(), "columns": list(range(1, count + 2))}
    settings["holdout"] = pick(0, 0, 0.3)
    if kind == "curve-fit":
        settings["model"] = "a*exp(b*x) + c"
        loss = _fit(lambda x, u: x[..., :1] * np.exp(x[..., 1:2] * u[:, 0]) + x[..., 2:], has_classes=False)
        return Loss(loss, 3, False, table=table), settings
    hidden, activation = pick((2,), (3,), (8,), (3, 2)) * (kind == "neural-net"), pick("tanh", "tanh", "relu")
    settings |= {"hidden": ",".join(map(str, hidden)), "activation": activation} if hidden else {}
    settings |= {"l2": pick(0, 0.01, 0.1)} if kind != "line-fit" else {}
    predict, n = _layers((count, *hidden, 1), activation)
    return Loss(_fit(predict, has_classes), n, not hidden, table=table, l2=settings.get("l2", 0)), settings


def draw(seed):
    """As `experiments.draw`."""
    chance = Chance(seed)
    pick, sometimes = chance.pick, chance.sometimes
    kind = pick("spectrum", "worst-case", "formula", "line-fit", "logistic", "curve-fit", "neural-net", "neural-net")
    n, L, kappa = pick(3, 8, 30), pick(1.0, 4.0), pick(3.0, 100.0)
    if kind == "spectrum":
        curvatures = L * kappa ** -(np.arange(n) / (n - 1))
        loss, settings = Loss(lambda x, _: (x * x) @ curvatures / 2, n, True, 0), {"dim": n, "L": L, "kappa": kappa}
    elif kind == "worst-case":
        loss, settings = Loss(_chain(L), n, True, -L / 8 * (1 - 1 / (n + 1))), {"dim": n, "L": L}
    elif kind == "formula":
        text, infimum = pick(*FORMULAS)
        loss = Loss(lambda x, _: eval(text, dict(zip("abc", np.moveaxis(x, -1, 0), strict=True))), 3, False, infimum)
        start = chance.random.uniform(-1.5, 1.5, 3).round(2) * pick((1, 1, 1), (1, 1, 1), (1, 1, 0), (0.01, 0, 0))
        settings = {"formula": text.replace("**", "^"), "start": tuple(start.tolist())}
    else:
        loss, settings = _on_rows(kind, chance)
    settings |= {} if kind == "formula" else {"surface": kind}

    method = pick(*METHODS, "gd", "momentum", "adamw", "adamw", "damped-newton", *SEARCHES)
    settings |= {"method": method, "steps": pick(20, 100, 200, 500, 1000), "seed": int(chance.random.integers(99))}
    if method in (*SEARCHES, "damped-newton", "newton"):
        settings["steps"] = min(settings["steps"], 100)
    if method not in (*SEARCHES, "damped-newton"):
        settings |= {"weight_decay": pick(1e-3, 0.05, 0.5)} if sometimes(0.35) else {}
        settings |= {"schedule": pick("inverse", "cosine")} if sometimes(0.15) else {}
        settings |= {"clip": pick(0.1, 1.0)} if sometimes(0.08) else {}
        if loss.table is not None and sometimes(0.3):
            settings |= {"batch": pick(1, 4, 5), "sampling": pick("shuffle", "replacement")}
        elif sometimes(0.1):
            settings["sigma"] = pick(0.01, 1.0)
    settings |= {"stop": pick("gradient", "gradient", "budget", "change", "step"), "tol": pick(1e-6, 1e-6, 1e-3, 1e-10)}
    if settings.get("holdout") and sometimes(0.6):
        settings |= {"stop": "holdout", "patience": pick(5, 50)}
    return loss, settings, pick(1, 1, 10 ** chance.random.uniform(-1, 1), 10 ** chance.random.uniform(0, 0.7))
