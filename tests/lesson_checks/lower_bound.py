"""Nesterov's chain."""

import numpy as np
from lesson_checks.claims import checks
from lesson_checks.measures import arrives, close


def reached(run):
    """How many variables have left zero, at each step."""
    return np.count_nonzero(run.path, axis=1)


def least_gaps(run):
    """At each step k, the best that the first k variables can do, found by solving for them."""
    function, origin = run.objective.function, run.path[0]
    hessian, slope = function.hess(origin), function.grad(origin)
    falls = [slope[:k] @ np.linalg.solve(hessian[:k, :k], slope[:k]) / 2 for k in range(1, run.steps + 1)]
    return run.gap[0] - np.array([0, *falls])


@checks("lower-bound", 1)
def _(s):
    function, origin = s.run.objective.function, s.run.path[0]
    s.says("chain of # variables", len(origin), not np.triu(function.hess(origin), 2).any())
    s.says("only $x_#$ is pulled away from zero", *(function.grad(origin).nonzero()[0] + 1))
    s.says("with all at zero", not origin.any())
    variable = int(s.given("move $x_#$")) - 1
    s.says("first moves at step #", s.run.path[:, variable].nonzero()[0][0])
    slopes = np.count_nonzero(function.grad(s.run.path.T), axis=0)
    s.says("reaches just one more", (slopes <= reached(s.run) + 1).all())
    s.says("all but the first k are still zero", not np.triu(s.run.path).any())
    others = [s.after(method=method).run for method in ("gd", "momentum", "adam")]
    s.says("or Adam. None of them moves it any sooner", *(not np.triu(run.path).any() for run in others))


@checks("lower-bound", 2)
def _(s):
    least = least_gaps(s.run)
    s.says("After # steps it has # left, and the bound is #", s.run.steps, s.run.gap[-1], least[-1])
    s.says("closed to every such method", close(s.findings.lower.bound.at(np.arange(len(least))), least))
    bolder = s.after(eta=f"{s.given('η to `#/L`')}/L").run
    s.says("helps a little, and stays far above", 5 * least[-1] < bolder.gap[-1] < s.run.gap[-1])


@checks("lower-bound", 3)
def _(s):
    s.says("Nesterov gets to #", s.runs[1].gap[-1])
    s.says("lies on the bound at every step. So", close(s.run.gap, least_gaps(s.run)))
    longer = s.after(steps=s.given("Steps to #")).run
    s.says("one for each variable. Conjugate", longer.steps == longer.objective.dimension, arrives(longer))


@checks("lower-bound", 4)
def _(s):
    k, L = s.run.steps, s.facts.L
    promised = 2 * L * np.sum(np.square(s.run.objective.minima[0])) / (np.arange(k + 1) + 1) ** 2
    s.says("at most 2LR²/(k + 1)²", (s.run.gap <= promised).all())
    s.says("No. For any k, the bound on a chain of 2k + 1 variables", s.run.objective.dimension == 2 * k + 1)
    for each in (s.run, s.after(dim=3, steps=1).run, s.after(dim=21, steps=10).run):
        reach = np.sum(np.square(each.objective.minima[0]))
        s.says("above 3LR²/(32(k + 1)²)", least_gaps(each)[-1] > 3 * L * reach / (32 * (each.steps + 1) ** 2))
    s.says("can be bettered, so the rate 1/k² is", promised[-1] / least_gaps(s.run)[-1] < 2 * 32 / 3)
    short = s.after(dim=s.given("set n to #"))
    ends = np.isnan(short.findings.lower.bound.at(np.arange(k + 1))).argmax()
    s.says("ends early: it needs more variables than steps", ends == short.run.objective.dimension < k)


@checks("lower-bound", 5)
def _(s):
    s.says("arrives in one step", s.run.steps == 1, arrives(s.run))
    s.says("down the whole chain at once", reached(s.run)[1] == s.run.objective.dimension)
    s.says("solve # equations", len(s.run.objective.function.hess(s.run.path[0])))
    adam = s.after(method="adam")
    s.says("this run. It rescales each slope, but zero stays zero", not np.triu(adam.run.path).any())
    s.says("cannot enter", (adam.run.gap >= least_gaps(adam.run) - 1e-12).all(), not adam.findings.lower.exempt)
