"""A gradient step, the learning rate, and linear regression."""

import numpy as np
from lesson_checks.claims import checks
from lesson_checks.measures import always_falls, close, crossings, distances, steady

from descentlab.mathematics.methods.draws import row_draws


def xs(shown):
    return shown.run.path[:, 0]


def slopes(shown):
    return shown.run.objective.function.grad(shown.run.path.T)[0]


def hops(shown):
    return abs(np.diff(xs(shown)))


def first_below(run, loss):
    return int(np.flatnonzero(run.loss < loss)[0])


def rows(shown):
    sample = shown.session.experiment.loaded.sample
    return sample.u, sample.v


def residuals(shown, step):
    (hours, score), (w, b) = rows(shown), shown.run.path[step]
    return w * hours + b - score


def batches(shown):
    return list(row_draws(shown.run.recipe, len(rows(shown)[0])))


@checks("gradient-step", 1)
def _(s):
    s.says("its loss is $f(x) = x^2$", close(s.run.loss, xs(s) ** 2))
    s.says("At $x = #$ the slope, drawn dashed, is #", xs(s)[0], slopes(s)[0])
    s.says("Down. A positive slope means that the loss rises to the right", slopes(s)[0] > 0, xs(s)[1] < xs(s)[0])
    s.says("lands at $x = #$, and the loss falls from # to #", xs(s)[-1], *s.run.loss)
    far = [abs(slopes(s.after(start=[x]))[0]) for x in (-6, 6)]
    s.says("curve. The dashed line is steepest far from the bottom", min(far) > slopes(s)[0])


@checks("gradient-step", 2)
def _(s):
    x, eta, slope = xs(s)[0], s.run.recipe.eta, slopes(s)[0]
    s.says("Now $x = #$, and the slope is #", x, slope)
    s.says(r"lands at $# - # \cdot # = #$", x, eta, slope, xs(s)[-1])
    s.says("the step goes against it", close(xs(s)[1], x - eta * 2 * x))
    s.says(". The step is twice as long", close(hops(s.after(eta=s.given("Set η to #"))), 2 * hops(s)))


@checks("gradient-step", 3)
def _(s):
    x, slope = xs(s)[0], slopes(s)[0]
    s.says("at $x = -#$, where the slope is $-#$", -x, -slope)
    s.says(r"right, to $-# - # \cdot (-#) = -#$", -x, s.run.recipe.eta, -slope, -xs(s)[-1])
    s.says("makes $x$ larger", xs(s)[1] > x, always_falls(s.run), always_falls(s.at_part(2).run))
    level = s.after(start=[s.given("Type # for Start")])
    s.says("slope there is zero, so the ball stays put", slopes(level)[0] == 0, not xs(level).any())


@checks("gradient-step", 4)
def _(s):
    s.says("Take # steps from $x = #$", s.run.steps, xs(s)[0])
    s.says("They shrink", steady(hops(s)) < 1)
    s.says("a smaller slope makes a shorter step", close(hops(s), s.run.recipe.eta * slopes(s)[:-1]))
    s.says("ends at $x = #$", xs(s)[-1])
    s.says("again. Watch the dashed line level out", 0 < steady(slopes(s)) < 1)


@checks("gradient-step", 5)
def _(s):
    left, hump, right = np.sort(np.roots([4, 0, -4, 0.3]))
    others = [s.after(start=[x]) for x in (-1.9, -0.5, hump - 0.1)]
    s.says("two valleys, and the left one is deeper", others[0].run.loss[-1] < s.run.loss[-1], xs(s)[0] > right)
    s.says("settles in the nearer valley", close(xs(s)[-1], right, 1e-3))
    s.says("never learns", xs(s.after(stop="budget", steps=5000)).min() > hump)
    s.says("hump. Now the ball finds the deeper valley", *(close(xs(each)[-1], left, 1e-3) for each in others))


@checks("learning-rate", 1)
def _(s):
    s.says("starts at $x = #$. Will # steps", xs(s)[0], s.run.steps)
    s.says("Not even half way: it stops at $x = #$", xs(s)[-1], xs(s)[-1] > xs(s)[0] / 2)
    s.says("Every step lowers the loss, but only a little", 0.95 < steady(s.run.loss) < 1)
    faster = s.after(eta=s.given("Set η to #"))
    s.says("wastes time", first_below(faster.run, s.run.loss[-1]) < s.run.steps / 4)
    s.says("now reach $x = #$", xs(faster)[-1])


@checks("learning-rate", 2)
def _(s):
    s.says("At $x = #$ the slope is #", xs(s)[0], slopes(s)[0])
    s.says("to $x = -#$, and the loss *rises* from # to #", -xs(s)[1], *s.run.loss[:2])
    s.says("steeper there, so the next jump is longer still", steady(abs(slopes(s))) > 1, steady(hops(s)) > 1)
    s.says("*diverges*", s.run.outcome == "diverged")
    s.says("the same two points for ever", steady(xs(s.after(eta=s.given("Set η to #")))) == -1)


@checks("learning-rate", 3)
def _(s):
    s.says("the loss from #", s.run.loss[0])
    goal, slow = s.given("to below #"), s.after(eta=s.given("where η = #"), steps=500)
    s.says("Only # steps", first_below(s.run, goal))
    s.says("would need #", first_below(slow.run, goal))
    s.says(
        "drops fast and then levels off. This learning rate is", always_falls(s.run), steady(np.diff(s.run.loss)) < 0.2
    )
    s.says("on the bottom in a single step", xs(s.after(eta=0.5))[1] == 0)


@checks("learning-rate", 4)
def _(s):
    small, large = s.runs
    s.says("after # steps", large.steps)
    s.says("The smaller η wins", small.recipe.eta < large.recipe.eta, small.loss[-1] < large.loss[-1])
    gained = -np.diff(abs(xs(s))) / hops(s)
    s.says("at every step, so most of each hop is wasted", crossings(xs(s)) == large.steps, gained.max() < 0.5)
    s.says("still # at the end", large.loss[-1])
    s.says("exactly as fast", close(s.after(eta=s.given("Set η to #")).run.loss, large.loss))


@checks("learning-rate", 5)
def _(s):
    s.says("$f(x) = #x^2$", s.run.loss[0] / xs(s)[0] ** 2)
    s.says("now it diverges", s.run.outcome == "diverged")
    s.says("slopes are # times as steep", slopes(s)[0] / slopes(s.at_part(3))[0])
    losses = [s.after(eta=eta).run.loss[-1] for eta in s.given("Try #, # and # for η")]
    s.says("Each loss needs its own learning rate", s.at_part(3).run.recipe.eta == s.run.recipe.eta)
    s.says("The last is best", losses[2] < losses[1] < losses[0])


@checks("linear-regression", 1)
def _(s):
    (hours, _), before, after = rows(s), residuals(s, 0), residuals(s, -1)
    s.says("predict # students", len(hours))
    s.says("Up: the line is furthest below", s.run.path[1, 0] > 0, before[hours > 3].max() < before[hours < 3].min())
    s.says("half the mean squared residual", close(s.run.loss[[0, -1]], np.mean([before**2, after**2], axis=1) / 2))
    s.says("it falls from # to #", *s.run.loss[[0, -1]], abs(after).mean() < abs(before).mean())
    moved = s.after(start=(1, 2))
    s.says("start. Each point $(w, b)$", close(moved.run.loss[0], np.mean((hours + 2 - rows(s)[1]) ** 2) / 2))


@checks("linear-regression", 2)
def _(s):
    best, (squares,), *_ = np.polyfit(*rows(s), 1, full=True)
    s.says("to lower the loss", always_falls(s.run))
    s.says("will the loss reach zero", squares > 0)
    s.says("levels off at #", s.run.loss[-1], close(s.run.loss[-1], squares / 2 / len(rows(s)[0]), 1e-5))
    s.says("best line, with $w = #$ and $b = #$", *s.run.path[-1], close(s.run.path[-1], best, 1e-3))
    ends = [s.after(start=start).run.path[-1] for start in ((-0.8, 1), (3, 1), (3, 4.6), (-0.8, 4.6))]
    s.says("else. You end with the same line", close(ends, best, 2e-3), s.facts.mu > 0)


@checks("linear-regression", 3)
def _(s):
    drawn, (hours, _) = batches(s), rows(s)
    s.says("read all # rows", len(hours), not batches(s.at_part(2)))
    s.says("reads just #, drawn at random", len(drawn[0]))
    s.says("No. The lit rows give only a rough gradient", not always_falls(s.run))
    s.says(
        "path wobbles towards the best line",
        crossings(np.diff(xs(s))) > 50,
        distances(s.run)[-50:].max() < distances(s.run)[0] / 3,
    )
    s.says("or SGD", s.run.recipe.method.name == "sgd")
    suited = [(residuals(s, k + 1)[lit] ** 2).sum() < (residuals(s, k)[lit] ** 2).sum() for k, lit in enumerate(drawn)]
    s.says("Step. Other rows light up each time", len({tuple(lit) for lit in drawn}) == len(drawn), *suited)


@checks("linear-regression", 4)
def _(s):
    drawn, exact = batches(s), s.after(batch=len(rows(s)[0]))
    s.says("Reading # rows buys one step with all", np.size(drawn), np.size(drawn) == len(rows(s)[0]))
    s.says("or # steps with # rows each", *np.shape(drawn))
    s.says("The mini-batches do", *(s.after(seed=seed).run.loss[-1] < exact.run.loss[1] for seed in range(10)))
    s.says("to # against #", s.run.loss[-1], exact.run.loss[1])
    s.says("Rough steps are cheap", len(drawn[0]) < len(rows(s)[0]))
    s.says("set the batch size to all", close(exact.run.path[1], s.at_part(1).run.path[1]))
