"""Training models: two features, the adaptive methods, overfitting and the edge of stability.

Past the edge a network's run hangs on rounding, so those checks ask only for what every machine's run shows.
"""

import numpy as np
from lesson_checks.claims import checks
from lesson_checks.homework import goal, meets
from lesson_checks.measures import always_falls, arrives, close, crossings, curvatures, steady

import descentlab
from descentlab.mathematics.theory.guarantees.bounds import examine
from descentlab.tasks.pausable import finish


def rerun(s, **change):
    """Only the runs, since a network's pictures take longer than they do."""
    experiment = s.session.experiment.copy()
    assert not experiment.update(change)
    return finish(experiment.descend())


def table(s):
    sample = s.session.experiment.loaded.sample
    return *sample.features, sample.v


def least_squares(s):
    *features, target = table(s)
    return np.linalg.lstsq(np.column_stack([*features, np.ones_like(target)]), target)[0]


def errors(run):
    """The curvatures, rising, and the error along each one's direction."""
    values, directions = np.linalg.eigh(run.objective.function.hess(run.path[0]))
    return values, ((run.path - run.objective.minima[0]) @ directions).T


def sharpness(run, steps):
    return np.array([curvatures(run, point)[-1] for point in run.path[steps]])


def hovers(run):
    """Over its last third."""
    late = sharpness(run, slice(2 * run.steps // 3, None, 25))
    return bool(abs(np.median(late) * run.recipe.eta / 2 - 1) < 0.08)


def curve(s, step):
    return s.session.experiment.loaded.fit.predict(s.run.path[step], np.linspace(-3, 3, 121)[None]).ravel()


def bending(values):
    return abs(np.diff(values, 2)).sum()


@checks("two-features", 1)
def _(s):
    size, bedrooms, _ = table(s)
    s.says("model # made-up house prices", len(size))
    s.says(r"$w_1 \cdot \text{size} + w_2", s.session.experiment.columns[:2] == ("size_m2", "bedrooms"))
    s.says("reach # m², and bedrooms only #", size.max(), bedrooms.max())
    s.says("$w_1$ leaps to # in one step", s.run.path[1, 0])
    s.says("After # steps $w_2$ has crept to #", s.run.steps, s.run.path[-1, 1])
    s.says("best fit has #", least_squares(s)[1])
    steepness = np.diag(s.run.objective.function.hess(s.run.path[0]))
    s.says("large numbers makes the loss steep", close(steepness[:2], [np.mean(size**2), np.mean(bedrooms**2)]))
    s.says("It diverges", s.after(eta=f"{s.given('η to `#/L`')}/L").run.outcome == "diverged")


@checks("two-features", 2)
def _(s):
    values, (gentlest, middle, steepest) = errors(s.run)
    s.says("three directions", len(values) == 3)
    s.says("by 1 − ηλ", close(steady(middle), 1 - s.run.recipe.eta * values[1]))
    s.says("almost nothing", middle[-1] / middle[0] > 0.95)
    s.says("λ = #, holds η down to #, and its error is gone", values[2], s.run.recipe.eta, abs(steepest[1]) < 1e-9)
    s.says("has λ = #, and keeps #% of its error after #", values[0], 100 * gentlest[-1] / gentlest[0], s.run.steps)
    _, (gentlest, _, steepest) = errors(s.after(eta=f"{s.given('η to `#/L`')}/L").run)
    s.says("swings from side to side", crossings(steepest[:21]) == 20, gentlest[-1] / gentlest[0] > 0.99)


@checks("two-features", 3)
def _(s):
    raw = s.after(standardize=False)
    s.says("Only #, since κ has fallen from # to #", s.run.steps, raw.facts.kappa, s.facts.kappa, arrives(s.run))
    s.says("move together", (s.run.path[1] > s.run.path[-1] / 2).all())
    best = s.session.experiment.loaded.in_data_units(np.array(s.run.objective.minima[0]))
    s.says("a bedroom adds # thousand", best[1], close(best, least_squares(raw), 1e-6))
    s.says("see the crawl again", raw.run.outcome == "unfinished")


@checks("two-features", 4)
def _(s):
    size, bedrooms, _ = table(s)
    r, hessian = np.corrcoef(size, bedrooms)[0, 1], s.run.objective.function.hess(s.run.path[0])
    s.says("round bowl, with κ = #", s.after(columns="size_m2,price_thousands").facts.kappa)
    s.says("correlation is r = #", r)
    s.says("both weights is steep, with λ = 1 + r", close(hessian @ [1, 1, 0], [1 + r, 1 + r, 0]))
    s.says("one for the other is gentle, with λ = 1 − r", close(hessian @ [1, -1, 0], [1 - r, r - 1, 0]))
    rescaled = [np.linalg.cond(hessian * np.outer([t, 1, 1], [t, 1, 1])) for t in np.geomspace(0.1, 10, 21)]
    s.says("cannot mend that", min(rescaled) > s.facts.kappa * (1 - 1e-9))
    _, (gentlest, _, steepest) = errors(s.run)
    s.says("playhead. The first step lands on the valley floor", abs(steepest[1]) < 1e-9, steady(gentlest) > 0.8)


@checks("two-features", 5)
def _(s):
    s.says("at most # steps", goal(s).steps, meets(s, eta=0.9), not meets(s, eta=1 / s.facts.L))
    etas = np.linspace(0.5, 1.1, 13)
    houses = {"surface": "line-fit", "data": "houses", "standardize": True, "stop": "gap"}
    best = min(etas, key=lambda eta: descentlab.run(**houses, eta=eta).steps)
    s.says("best η is near #", best)
    s.says("of the raw features", best / s.at_part(1).run.recipe.eta > s.given("over # times"))


@checks("adaptive", 1)
def _(s):
    plain, slopes = s.runs[0], abs(s.run.objective.function.grad(s.run.path[0]))
    s.says("slope in y is # times", slopes[1] / slopes[0])
    s.says("each coordinate moves by exactly η", close(abs(s.run.path[1] - s.run.path[0]), s.run.recipe.eta, 1e-8))
    s.says("arrives in # steps", s.run.steps, arrives(s.run))
    s.says("valley floor and crawls for #", plain.steps, abs(plain.path[1, 1]) < 1e-9)
    narrow = s.after(kappa=s.given("set κ to #")).run
    s.says("takes the same path", close(narrow.path[:30], s.run.path[:30], 1e-5))


@checks("adaptive", 2)
def _(s):
    adagrad, rmsprop = s.runs
    x, k = adagrad.path[:, 0], np.arange(1, adagrad.steps + 1)
    s.says("does, in about # steps", round((rmsprop.loss < 1e-3).argmax(), -1), arrives(rmsprop))
    s.says("shrink as 1/√k", close(np.diff(x), adagrad.recipe.eta / k**0.5, 1e-6), np.ptp(adagrad.gradient_norm) == 0)
    s.says("after # it has come only # of the #", adagrad.steps, x[-1] - x[0], -x[0])
    s.says("still not arrived", s.after(steps=s.given("Steps to #")).run.path[-1, 0] < -0.5)


@checks("adaptive", 3)
def _(s):
    rmsprop, adam = (np.diff(run.path[:, 0]) for run in s.runs)
    eta, x = s.run.recipe.eta, s.run.path[:, 0]
    s.says("starts at zero", close(rmsprop[0], eta / (1 - s.runs[0].recipe.beta2) ** 0.5, 1e-5))
    s.says("jumps by #, which is # times η", rmsprop[0], rmsprop[0] / eta)
    s.says("exactly η, and keeps that pace", close(adam[: (x > -s.session.experiment.delta).argmax()], eta, 1e-6))
    s.says("η is a distance", close(s.after(delta=1).run.path[1], s.run.path[1], 1e-6))
    s.says("Animate. Momentum carries Adam past the minimum, and back", x.max() > 2 * eta, abs(x[-1]) < eta / 2)


@checks("adaptive", 4)
def _(s):
    end, decay = s.run.path[-1], s.run.recipe.weight_decay
    s.says("towards zero", (end < s.run.objective.minima[0]).all())
    s.says("lowest at (#, #)", *s.run.objective.minima[0])
    s.says("With λ = #", decay)
    s.says("x ends at # and y at #", *end)
    s.says("where the pull cancels the slope", close(s.run.objective.function.grad(end), -decay * end, 1e-2))
    old, new = s.given("Change the # in the formula to #")
    steeper = s.after(formula=s.session.experiment.formula.replace(f"{old:g}", f"{new:g}", 1)).run.path[-1]
    s.says("x now ends at #, and y where it did", steeper[0], close(steeper[1], end[1], 1e-2))
    s.says("large gradients hardly feels it", steeper[0] > end[0] > end[1])


@checks("adaptive", 5)
def _(s):
    eta, decay, (start, first) = s.run.recipe.eta, s.run.recipe.weight_decay, s.run.path[:2]
    s.says("by 1 − ηλ", close(first, (1 - eta * decay) * start + eta * np.sign(3 - start), 1e-6))
    for value in (*s.run.path[-1], 1 / decay):
        s.says("Both weights end at #, which is 1/λ", value)
    slopes = abs(s.run.objective.function.grad(s.run.path[-1]))
    s.says("whether the slope is steep or gentle", slopes[0] > 15 * slopes[1], s.run.outcome == "held-by-decay")
    s.says("need not suit AdamW", s.run.loss[-1] > 5 * s.runs[0].loss[-1], s.runs[0].recipe.weight_decay == decay)
    for value in s.after(weight_decay=s.given("weight decay to #")).run.path[-1]:
        s.says(". Both weights end at #.", value)


@checks("adaptive", 6)
def _(s):
    s.says("below # within # steps", float(goal(s).loss), goal(s).steps, meets(s, eta=0.5))
    s.says("needs a far larger η", not any(meets(s, eta=eta) for eta in (0.02, 0.1, 0.3)))


@checks("overfitting", 1)
def _(s):
    rows, best, held = s.session.experiment.loaded.fit.rows, s.run.best_step, s.run.held_out_loss
    s.says("with # parameters learns from the # filled", s.run.objective.dimension, len(rows.training.v))
    s.says("The # hollow dots", len(rows.held_out.v))
    s.says("No. The training loss falls to #", s.run.loss[-1])
    s.says("lowest at step # and then climbs to #", held.argmin(), held[-1])
    s.says("noise and all. This is", s.run.loss[-1] < s.run.loss[best] / 10, held[-1] > 3 * held[best])
    s.says("back to step #. The curve is simpler", best, bending(curve(s, best)) < bending(curve(s, -1)) / 1.5)


@checks("overfitting", 2)
def _(s):
    best, held = s.run.best_step, s.run.held_out_loss
    s.says("gone # steps without", s.run.steps - held.argmin(), s.run.stopped_by == "holdout")
    s.says("stops at step #, and we keep the one from step #, shown here", s.run.steps, best, s.session.cue == best)
    s.says("loss is #, though its training loss is # times", held[best], s.run.loss[best] / s.at_part(1).run.loss[-1])
    hasty = s.after(patience=s.given("Patience to #")).run
    s.says("far too soon", hasty.steps < 10, hasty.held_out_loss.min() > 2 * held[best])


@checks("overfitting", 3)
def _(s):
    free, held, end = s.at_part(1), s.run.held_out_loss, s.run.path[-1]
    penalty = s.run.loss[-1] - free.run.objective.function.value(end)
    s.says("Add λ/2 times their squares to the loss, with λ = #", 2 * penalty / (end @ end))
    s.says("all # steps", s.run.steps)
    s.says("Hardly", held[-1] < 1.05 * held.min())
    s.says("one plain wave", crossings(np.diff(curve(s, -1))) == 2)
    s.says("ends at # instead of #", held[-1], free.run.held_out_loss[-1])
    s.says("includes the penalty", penalty > 0.01)
    stiff = s.after(l2=s.given("set λ to #"))
    s.says("goes nearly straight", bending(curve(stiff, -1)) < bending(curve(s, -1)) / 5)
    s.says("are worse. This is", stiff.run.loss[-1] > 2 * s.run.loss[-1], stiff.run.held_out_loss[-1] > 2 * held[-1])


@checks("overfitting", 4)
def _(s):
    before, held = s.at_part(1).run, s.run.held_out_loss
    s.says("still be #", before.best_step)
    s.says("step #, with a held-out loss of # instead of #", held.argmin(), held.min(), before.held_out_loss.min())
    s.says("suits these rows best", s.run.best_step == held.argmin())
    others = [rerun(s, seed=s.run.recipe.seed + more)[0] for more in (1, 2, 3)]
    scores = [run.held_out_loss.min() for run in (s.run, *others)]
    s.says("a noisy score", max(scores) > 2 * min(scores))
    s.says("times. The best step moves", len({run.best_step for run in (s.run, *others)}) == 4)


@checks("edge-of-stability", 1)
def _(s):
    along = sharpness(s.run, slice(None))
    s.says("has sharpness #", along[0])
    s.says("that edge at #", 2 / s.run.recipe.eta)
    s.says("is #% wider", -100 * (steady(s.run.path[:, 1]) + 1), s.run.outcome == "diverged")
    s.says("same sharpness everywhere", np.ptp(along) == 0)
    calm = s.after(eta=s.given("Set η to #")).run
    s.says("the swings die out", 2 / calm.recipe.eta > along[0], -1 < steady(calm.path[:, 1]) < 0)


@checks("edge-of-stability", 2)
def _(s):
    first, last = sharpness(s.run, [0, -1])
    s.says("start at sharpness #", first)
    s.says("the edge at #", 2 / s.run.recipe.eta)
    s.says("No. The swings grow", s.run.loss.max() > 50 * s.run.loss[0], s.run.path[-1, 0] < s.run.path[0, 0] - 0.3)
    s.says("settles at sharpness #", last, arrives(s.run), last < 2 / s.run.recipe.eta)
    bolder = s.after(eta=s.given("Set η to #")).run
    edge = 2 / bolder.recipe.eta
    s.says("drops to #, and the run ends just under", edge, 0.97 * edge < sharpness(bolder, [-1])[0] < edge)
    s.says("chosen which minimum", arrives(bolder), abs(bolder.path[-1] - s.run.path[-1]).max() > 0.1)


@checks("edge-of-stability", 3)
def _(s):
    along, edge = sharpness(s.run, slice(None, None, 25)), 2 / s.run.recipe.eta
    s.says("on # made-up points", s.run.objective.rows)
    s.says("starts at sharpness #", along[0])
    s.says("the edge at #", edge)
    s.says("No. The sharpness climbs", along.max() > 1.1 * edge)
    s.says("thrown back, and climbs again, hovering near 2/η. This is", crossings(along - edge) >= 4, hovers(s.run))
    (slow,) = rerun(s, eta=s.given("Set η to #"))
    s.says("now #, and this run is too short", 2 / slow.recipe.eta, sharpness(slow, slice(None, None, 100)).max() < 15)


@checks("edge-of-stability", 4)
def _(s):
    loss = s.run.loss
    rise = (np.diff(loss) > 0).argmax()
    s.says("until the sharpness has crossed", rise > 500, sharpness(s.run, [rise])[0] > 2 / s.run.recipe.eta)
    s.says("Then come spikes", loss[rise:].max() > 10 * loss[rise], crossings(np.diff(loss[::20])) >= 4)
    s.says("ends lower than before them. A spike", loss[-1] < loss[rise] / 2)
    (slow,) = rerun(s, eta=s.given("Set η to #"))
    s.says("spikes are gone, but the loss ends higher", always_falls(slow), slow.loss[-1] > 2 * loss[-1])


@checks("edge-of-stability", 5)
def _(s):
    s.says("Is # something", 2 / s.runs[0].recipe.eta)
    s.says("hovers at its own edge, #. So", 2 / s.run.recipe.eta, *map(hovers, s.runs))
    s.says("full-batch descent, and no theorem", not s.run.ends_noisy, not examine(s.run)[0])
    s.says("start. Each run finds its edge again", *map(hovers, rerun(s, seed=1)))
