"""The built-in tasks. Each is solved as a student would solve it, and the page must then say that it is met."""

import numpy as np
from lesson_checks.claims import checks

import descentlab
from descentlab.experiment.homework.goals import judge
from descentlab.tasks.pausable import finish


def meets(s, **answer):
    shown = s.after(**answer)
    return finish(judge(shown.session.assignment, shown.session.experiment, shown.run)).is_met


def goal(s):
    return s.session.assignment.exercise


def fewest_steps(s, etas, **fixed):
    runs = [s.after(eta=eta, **fixed).run for eta in etas]
    return min((run.steps for run in runs if run.outcome == "minimum"), default=np.inf)


def is_the_edge(s):
    """Found by bisection on the runs, with no use of L."""
    low, high = 0.001, 10.0
    for _ in range(12):
        run = s.after(eta=(middle := (low * high) ** 0.5)).run
        low, high = (middle, high) if run.loss[-1] < run.loss[-2] else (low, middle)
    return bool(meets(s, eta=low) and not meets(s, eta=1.05 * low) and abs(low * s.facts.L - 2) < 0.01)


@checks("learning-rate", 6)
def _(s):
    s.says("below # within # steps", float(goal(s).loss), goal(s).steps, meets(s, eta=8))
    s.says("flatter, so it needs a *larger* η", s.facts.L < 2, not any(meets(s, eta=eta) for eta in (0.1, 0.3, 0.9)))
    s.says("Only trying tells", not meets(s, eta=20))


@checks("step-size", 6)
def _(s):
    s.says("The edge is 2/L again", is_the_edge(s))
    flatter = [descentlab.run(surface="ellipse", L=s.facts.L, kappa=99, eta=f"{each}/L") for each in (1.99, 2.01)]
    s.says("The gentle direction has no say", [run.outcome == "diverged" for run in flatter] == [False, True])


@checks("zig-zag", 5)
def _(s):
    s.says("at most # steps", goal(s).steps, meets(s, eta=0.3, beta=0.72))
    best = fewest_steps(s, np.linspace(0.02, 0.42, 41), beta=0.9)
    s.says("a larger β, but still not #", 0.9, best > goal(s).steps, not meets(s, eta=0.3, beta=0.44))


@checks("saddle", 6)
def _(s):
    s.says("stalls only from the line y = x", meets(s, start=(1, 1)), meets(s, start=(-2, -2)))
    s.says("From anywhere else it escapes", not any(meets(s, start=each) for each in [(1, -1), (1, 1.01), (1, 0)]))


@checks("tuning", 5)
def _(s):
    s.says("at most # steps", goal(s).steps, meets(s, eta=1, beta=0.9))
    s.says("only a place to start", not meets(s, eta=0.001, beta=0.9))
    s.says("It needs tuning", not meets(s, eta=0.01))


@checks("problem-set", 1)
def _(s):
    s.says("$f(x) = x^#$", np.log(s.run.loss[0]) / np.log(s.run.path[0, 0]))
    s.says("below # within # steps", float(goal(s).loss), goal(s).steps, meets(s, eta=0.4), not meets(s, eta=0.2))
    s.says("multiplies $x$ by # − #η", 1, (1 - s.run.path[1, 0] / s.run.path[0, 0]) / s.run.recipe.eta)
    s.says("nearer η is to #, the nearer that factor is to zero", 0.5, bool(s.after(eta=0.5).run.loss[1] == 0))


@checks("problem-set", 2)
def _(s):
    s.says("ends in the valley on whose slopes it starts", meets(s, start=[-0.1]), meets(s, start=[-1.8]))
    s.says("never sees over the hump", not meets(s, start=[0.2]))


@checks("problem-set", 3)
def _(s):
    s.says("That edge is η = 2/L", is_the_edge(s))
    across = s.after(eta=2 / s.facts.L).run.path[:, 1]
    s.says("overshoots by just as much as it gains", np.allclose(across[1:], -across[:-1]))


@checks("problem-set", 4)
def _(s):
    L = s.facts.L
    easiest = descentlab.run(surface="ellipse", kappa=40, stop="gap", tune=True)
    s.says("over a hundred steps", easiest.steps > 100)
    s.says("at most #", goal(s).steps, meets(s, eta=2.5 / L, beta=0.66))
    below_the_edge, popular = np.linspace(0.5, 1.99, 6) / L, np.linspace(0.2, 3.7, 15) / L
    best = min(fewest_steps(s, np.linspace(2.1, 3.1, 6) / L, beta=beta) for beta in (0.55, 0.6, 0.65))
    s.says("well below the popular #", 0.9, best < fewest_steps(s, popular, beta=0.9))
    s.says("beyond the edge", best < min(fewest_steps(s, below_the_edge, beta=beta) for beta in (0.6, 0.7, 0.8)))
    ends = [s.after(eta=share * 2 * 1.5 / L, beta=0.5).run.outcome == "diverged" for share in (0.99, 1.01)]
    s.says("by the factor # + β", 1, ends == [False, True])


@checks("problem-set", 5)
def _(s):
    s.says("loss below #", float(goal(s).loss), s.run.outcome == "diverged", meets(s, clip=10))
    run = s.after(clip=10).run
    etas = np.linalg.norm(np.diff(run.path, axis=0), axis=1) / run.gradient_norm[:-1]
    s.says("shortens only the steps on the cliff", bool(etas[0] < 0.001))
    s.says("keeps its full η", np.allclose(etas[run.gradient_norm[:-1] < 10], 0.02))


@checks("problem-set", 6)
def _(s):
    s.says("at most # evaluations", goal(s).evaluations, not meets(s, method="momentum"))
    s.says("learn it as BFGS does", meets(s, method="bfgs", eta=1))
    s.says("with η = #", 1, meets(s, method="newton", eta=1), not meets(s, method="newton"))


@checks("problem-set", 7)
def _(s):
    curvatures = np.array([s.facts.mu, s.facts.L])
    etas = np.linspace(0, 2 / s.facts.L, 200_001)
    eta = etas[abs(1 - np.outer(etas, curvatures)).max(axis=1).argmin()]
    s.says(r"$|# - \eta\mu|$ and $|# - \eta L|$", 1, 1, meets(s, eta=eta), not meets(s, eta=1.01 * eta))
    s.says("η = #/(L + μ)", eta * curvatures.sum())
    size = (s.facts.kappa - 1) / (s.facts.kappa + 1)
    s.says("their size is (κ − #)/(κ + #)", 1, 1, np.allclose(1 - eta * curvatures, [size, -size], atol=1e-4))


@checks("problem-set", 8)
def _(s):
    mu, L = s.facts.mu, s.facts.L
    # The roots have size √β while (1 + β − ηλ)² ≤ 4β, so the least β has equality at both ends.
    roots = np.linspace(0, 0.999, 1_000_000)
    root = roots[np.argmax((1 - roots) ** 2 / mu <= (1 + roots) ** 2 / L)]
    eta, beta = (1 + root) ** 2 / L, root**2
    sizes = [abs(np.roots([1, -(1 + beta - eta * each), beta])) for each in np.linspace(mu, L, 9)]
    s.says(r"z^# - (# + \beta", 2, 1, np.allclose(sizes, root, atol=1e-4))
    s.says("Polyak's settings", meets(s, eta=eta, beta=beta), not meets(s, eta=eta, beta=1.01 * beta))
    rate = (s.facts.kappa**0.5 - 1) / (s.facts.kappa**0.5 + 1)
    distances = np.linalg.norm(s.after(eta=eta, beta=beta).run.path, axis=1)
    is_about = bool(abs(distances[-1] / distances[-2] - rate) < 0.05)
    s.says("(√κ − #)/(√κ + #) a step, which is √β", 1, 1, bool(abs(root - rate) < 1e-5), is_about)


@checks("problem-set", 9)
def _(s):
    s.says(r"$L$ = # and $L/\mu$ = #", s.facts.L, s.facts.kappa, not meets(s, eta=0.198))
    s.says("counts from #", 0, s.after(eta="1/(k+4)").run.recipe.eta == 0.25)
    s.says("below # in # steps", float(goal(s).loss), s.run.steps, meets(s, eta="0.1 + 9.9k"))
    s.says("A step of #/λ removes", 1, bool(abs(s.after(eta=10).run.path[1, 0]) < 1e-14))
    s.says("conjugate gradients", descentlab.run(surface="ellipse", L=10, kappa=100, method="cg").steps == 2)
