"""Random experiments, each with its loss written again for SymPy and what is known of it by hand."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
import sympy
from sympy.parsing.sympy_parser import parse_expr

X, Y = sympy.symbols("x y", real=True)
NONE = -math.inf

# The loss, its infimum, and whether it has just one hollow.
PRESETS = {
    "bowl": ("(x**2+y**2)/2", 0, True),
    "ellipse": ("(0.36*x**2+9*y**2)/2", 0, True),
    "saddle": ("(x**2-y**2)/2", NONE, False),
    "rosenbrock": ("(1-x)**2+100*(y-x**2)**2", 0, True),
    "trough": ("(x+2*y-1)**2/2", 0, True),
    "huber": ("(x**2-max(abs(x)-0.1,0)**2+y**2-max(abs(y)-0.1,0)**2)/2", 0, True),
    "network": ("(1-x*y)**2/2", 0, False),
    "himmelblau": ("(x**2+y-11)**2+(x+y**2-7)**2", 0, False),
    "beale": ("(1.5-x+x*y)**2+(2.25-x+x*y**2)**2+(2.625-x+x*y**3)**2", 0, False),
    "rastrigin": ("20+x**2+y**2-10*cos(2*pi*x)-10*cos(2*pi*y)", 0, False),
}
TYPED = [
    ("x**2+3*y**2+x*y", 0, True),
    ("x**2+400*(y-x)**2", 0, True),
    ("x*y", NONE, False),
    ("3*x**2-y**2/4+x*y", NONE, False),
    ("x+y**2", NONE, False),
    ("-x**2-2*y**2", NONE, False),
    ("x**4+y**4", 0, True),
    ("x**4+y**2", 0, True),
    ("(x+y)**6+(x-y)**2", 0, True),
    ("x**4-y**4", NONE, False),
    ("x**3+y**2", NONE, False),
    ("x**3-3*x+y**2", NONE, False),
    ("x**3-3*x*y**2", NONE, False),
    ("x**4-2*x**2", -1, False),
    ("(x**2-1)**2+y**2", 0, False),
    ("(x**2+y**2-1)**2", 0, False),
    ("x**4+y**4-4*x*y", -2, False),
    ("x**2*y**2", 0, False),
    ("(y-x**2)*(y-2*x**2)", NONE, False),
    ("abs(x)+abs(y)", 0, True),
    ("abs(x)+y**2", 0, True),
    ("abs(x-y)+(x+y)**2/10", 0, True),
    ("max(x**2,abs(y))", 0, True),
    ("abs(x)-abs(y)", NONE, False),
    ("sqrt(x**2+y**2)", 0, True),
    ("sqrt(1+x**2+y**2)", 1, True),
    ("sqrt(1+x**2)+sqrt(1+y**2)", 2, True),
    ("sin(x)*cos(y)", -1, False),
    ("sin(x)+cos(2*y)", -2, False),
    ("x+sin(y)", NONE, False),
    ("exp(x)+exp(y)", 0, False),
    ("exp(x)+exp(-x)+y**2", 2, True),
    ("x*exp(x)+y**2", -1 / math.e, False),
    ("-exp(-x**2-y**2)", -1, False),
    ("log(1+x**2+y**2)", 0, False),
    ("log(exp(x+y)+exp(x-y)+exp(-x))", 1.5 * math.log(2), True),
    ("tanh(x)+y**2", -1, False),
    ("x-log(x)+y**2", 1, True),
    ("x*log(x)+y**2", -1 / math.e, True),
    ("sqrt(x)+y**2", 0, False),
    ("1/(1+x**2+y**2)", 0, False),
]
METHODS = ("gd", "sgd", "momentum", "nesterov", "nesterov-schedule", "adagrad", "rmsprop", "adam", "newton")
SEARCHES = ("armijo", "bfgs", "exact", "cg")


@cache
def _compiled(text):
    expression = parse_expr(text, {"x": X, "y": Y, "abs": sympy.Abs, "max": sympy.Max})
    parts = [expression, expression.diff(X), expression.diff(Y)]
    return [sympy.lambdify((X, Y), part, "numpy") for part in parts]


@dataclass
class Loss:
    """height·f((x − centre)/width) + offset. `value` leaves the offset out, so that it keeps its digits."""

    text: str
    infimum: float
    one_hollow: bool
    centre: tuple = (0.0, 0.0)
    width: float = 1.0
    height: float = 1.0
    offset: float = 0.0

    def _at(self, part, x):
        with np.errstate(all="ignore"):
            return self.height * _compiled(self.text)[part](*((np.asarray(x, float) - self.centre) / self.width).T)

    def value(self, x):
        return self._at(0, x)

    def grad(self, x):
        return np.array([self._at(1, x), self._at(2, x)], float) / self.width

    def typed(self):
        text = self.text.replace("exp", "EXP").replace("max", "MAX")
        for name, centre in zip("xy", self.centre, strict=True):
            if centre or self.width != 1:
                text = text.replace(name, f"(({name}{-centre:+g})/{self.width:g})")
        return f"f(x, y) = {self.height:g}*({text.lower().replace('**', '^')}){self.offset:+.0f}"


class Chance:
    def __init__(self, seed):
        self.random = np.random.default_rng(seed)

    def pick(self, *options):
        return options[self.random.integers(len(options))]

    def sometimes(self, share):
        return self.random.random() < share


def draw(seed):
    """A loss, and settings for `descentlab.run` apart from η, which is a multiple of the suggested one."""
    chance = Chance(seed)
    random, pick, sometimes = chance.random, chance.pick, chance.sometimes

    if sometimes(0.4):
        name = pick(*PRESETS)
        loss, settings = Loss(*PRESETS[name]), {"surface": name}
    else:
        loss = Loss(*pick(*TYPED))
        loss.centre = pick((0.0, 0.0), (0.0, 0.0), (1.5, -0.7), (-0.3, 2.0), (200.0, 0.0), (0.0, -1000.0))
        loss.width, loss.height = pick(1.0, 1.0, 1.0, 0.05, 0.3, 20.0), pick(1.0, 1.0, 1.0, 1e-3, 50.0, 1e4)
        loss.offset = pick(0.0, 0.0, 0.0, 5.0, -300.0, 1e6)
        settings = {"formula": loss.typed()}
    if sometimes(0.7):
        around = np.round(random.uniform(-2.5, 2.5, 2), 2) * pick((1, 1), (1, 1), (1, 1), (1, 0), (0, 1), (0.01, 0.01))
        settings["start"] = tuple((loss.centre + loss.width * around).tolist())

    method = pick(*METHODS, "gd", "momentum", *SEARCHES)
    settings |= {"method": method, "steps": pick(20, 100, 100, 200, 500, 500, 1000), "seed": int(random.integers(99))}
    if method in SEARCHES:
        settings["steps"] = min(settings["steps"], 100)
    else:
        if method in ("momentum", "nesterov", "adam"):
            settings["beta"] = pick(0.3, 0.7, 0.9, 0.9, 0.95, 0.99)
        if sometimes(0.2) or (method == "sgd" and sometimes(0.5)):
            settings["sigma"] = pick(1e-3, 0.1, 1.0, 3.0) * loss.height / loss.width
        if sometimes(0.3):
            growing = ["grow-batch"] * (method == "sgd" or "sigma" in settings)
            settings |= {"schedule": pick("inverse", "inverse-sqrt", "halving", "cosine", *growing)}
            settings["period"] = pick(10, 100, 1000)
        if sometimes(0.08):
            settings["warmup"] = pick(10, 300)
        if sometimes(0.08):
            settings["clip"] = pick(0.1, 1.0, 10.0)
    known = ["gap"] * ("surface" in settings and loss.infimum == 0)
    known += ["certificate"] * (settings.get("surface") in ("bowl", "ellipse", "trough"))
    settings["stop"] = pick("gradient", "gradient", "gradient", "budget", "change", "step", *known)
    settings["tol"] = pick(1e-6, 1e-6, 1e-6, 1e-2, 1e-3, 1e-10)
    factor = pick(1, 1, 10 ** random.uniform(-1.5, 1.5), 10 ** random.uniform(0, 1))
    if sometimes(0.3):
        settings["method"] = {
            "adam": "adamw",
            "rmsprop": "adamw",
            "armijo": "damped-newton",
            "bfgs": "damped-newton",
        }.get(method, method)
        if method not in SEARCHES:
            settings["weight_decay"] = pick(1e-3, 0.05, 0.5, 3.0)
    return loss, settings, factor
