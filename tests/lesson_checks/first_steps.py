"""Step size, zig-zag, the saddle, tuning and the noise floor."""

import numpy as np
from lesson_checks.claims import checks
from lesson_checks.measures import (
    STARTS,
    always_falls,
    arrives,
    close,
    crossings,
    curvatures,
    distances,
    factors,
    steady,
    step_lengths,
)

from descentlab.tasks.pausable import finish


@checks("step-size", 1)
def _(s):
    s.says("straight line for # steps", s.run.steps, close(s.run.path[:, 1], -0.9 * s.run.path[:, 0]))
    s.says("covers #% of the distance", 100 * (1 - steady(s.run.path)))
    s.says("dots bunch up", steady(step_lengths(s.run)) < 1)
    s.says("falls to #, and then to #", *(s.after(eta=eta).run.steps for eta in s.given("η to #, and then to #")))


@checks("step-size", 2)
def _(s):
    s.says("on the minimum in one step", s.run.steps == 1, not s.run.path[1].any())
    s.says("multiplies the distance by 1 − ηL", close(steady(s.after(eta=0.3).run.path), 1 - 0.3 * s.facts.L))
    s.says("η = 1/L leaves no distance", s.run.recipe.eta == 1 / s.facts.L)
    s.says("move the start. It still takes one step", *(s.after(start=start).run.steps == 1 for start in STARTS))


@checks("step-size", 3)
def _(s):
    s.says("still arrives, in # steps", s.run.steps, arrives(s.run))
    s.says("1 − ηL is #, so the point changes sides", steady(s.run.path))
    s.says("#% closer", 100 * (1 - steady(distances(s.run))))
    s.says(
        "Overshoot begins above η = 1/L", steady(s.after(eta=1.01).run.path) < 0 < steady(s.after(eta=0.99).run.path)
    )
    twin = s.after(eta=0.1).run
    s.says("just as many steps. Its factor", twin.steps == s.run.steps, close(steady(twin.path), -steady(s.run.path)))


@checks("step-size", 4)
def _(s):
    s.says("The factor 1 − ηL is #", steady(s.run.path))
    s.says("for ever, and the loss stays at #", s.run.loss[-1], s.run.outcome == "cycling", steady(s.run.loss) == 1)
    s.says("the edge, η = 2/L", s.run.recipe.eta == 2 / s.facts.L)
    s.says("touching it. It still never arrives", *(s.after(start=start).run.outcome == "cycling" for start in STARTS))


@checks("step-size", 5)
def _(s):
    s.says("It diverges", s.run.outcome == "diverged")
    s.says("#% farther out", 100 * (steady(distances(s.run)) - 1), steady(step_lengths(s.run)) > 1)
    s.says(
        "Downhill is only a direction",
        (s.run.path[1] - s.run.path[0]) @ s.run.path[0] < 0,
        s.run.loss[1] > s.run.loss[0],
    )
    cells = s.after(view="maps").findings.map
    steps, best = cells.steps[0], abs(cells.axes["eta"] - 1).argmin()
    s.says(
        "at once. The count is lowest at 1/L",
        steps[best] == steps.min(),
        steps[best - 50] > steps[best] < steps[best + 50],
    )


@checks("zig-zag", 1)
def _(s):
    (x, y), (gentle, steep) = s.run.path.T, curvatures(s.run, (0, 0))
    s.says("curves # times as sharply", steep / gentle)
    s.says("zig-zags, and takes # steps", s.run.steps, crossings(y) == s.run.steps)
    s.says("serve both directions", close([steady(x), steady(y)], [1 - 0.2 * gentle, 1 - 0.2 * steep]))
    s.says("gains only #% a step", 100 * (1 - steady(x)))
    calm = s.after(eta=s.given("Set η to #:")).run
    s.says("zig-zag goes, but it takes # steps", calm.steps, crossings(calm.path[:, 1]) == 0)
    s.says("it diverges", s.after(eta=s.given("Set η to # and")).run.outcome == "diverged")


@checks("zig-zag", 2)
def _(s):
    s.says("slower: # steps against #", *reversed(s.counts))
    s.says(
        "rings from wall to wall and swings far past", crossings(s.run.path[:, 1]) > 20, s.run.path[:, 0].max() > 0.8
    )
    s.says("no longer falls at every step", not always_falls(s.run), always_falls(s.runs[0]))
    s.says("Now it takes # steps", s.after(beta=s.given("Lower β to #")).run.steps)


@checks("zig-zag", 3)
def _(s):
    moves = np.diff(s.run.path, axis=0)
    s.says("smooth curves, yet it takes # steps", s.run.steps, ((moves[1:] * moves[:-1]).sum(axis=1) > 0).mean() > 0.8)
    long = [s.after(eta=eta, stop="budget", steps=1000).run for eta in (0.02, 0.1, 0.2)]
    s.says("about √β a step whatever η is", *(close(distances(run)[-1] ** 0.001, 0.9**0.5, 0.01) for run in long))
    s.says("not always a fast one", s.counts[1] > s.at_part(2).counts[1])
    beta, eta = s.given("Set β to # and η to #")
    s.says("friction it takes # steps", s.after(beta=beta, eta=eta).run.steps)


@checks("zig-zag", 4)
def _(s):
    def best_beta(kappa):
        return ((kappa**0.5 - 1) / (kappa**0.5 + 1)) ** 2

    recipe = s.run.recipe
    s.says("plain descent would diverge", recipe.eta > 2 / s.facts.L)
    s.says("β = ((√κ − 1)/(√κ + 1))² = #, with η = #", recipe.beta, recipe.eta, close(recipe.beta, best_beta(25)))
    s.says(
        "goes uphill, yet it takes only # steps",
        s.run.steps,
        crossings(s.run.path[:, 1]) > 20,
        s.run.loss[1] > s.run.loss[0],
    )
    beta, kappa = s.given("β = # is the best choice only near κ = #")
    s.says("best choice only near", best_beta(kappa - 5) < beta < best_beta(kappa + 5))
    row = [s.after(eta=eta, beta=s.given("those at β = #")).run.steps for eta in np.linspace(0.01, 0.42, 20)]
    s.says("each cell is a whole run. Compare", min(row) > 2 * s.run.steps)


def passes(run, height):
    return np.argmax(run.path[:, 1] > height)


@checks("saddle", 1)
def _(s):
    s.says("line y = #", s.run.path[0, 1])
    s.says("stalls on the saddle after # steps", s.run.steps, s.run.outcome == "saddle")
    s.says("On y = 0 the slope has no part along y", not s.run.path[:, 1].any())
    beside = s.run.objective.function.value(np.array([0, 0.01]))
    s.says("gradient vanishes, yet there is lower ground", s.run.gradient_norm[-1] < 1e-6, beside < s.run.loss[-1])
    ball = s.after(method="momentum").run
    s.says("Momentum. It swings to and fro", crossings(ball.path[:, 0]) > 2, ball.outcome == "saddle")


@checks("saddle", 2)
def _(s):
    s.says("start to (#, #)", *s.run.path[0])
    s.says("It escapes. Each step multiplies x by # and y by #", *map(steady, s.run.path.T))
    s.says("at step #", passes(s.run, s.given("y passes #")))
    s.says("falls without limit", s.run.outcome == "unbounded")
    s.says("other side", s.after(start=(-2, s.given("start's y to #"))).run.path[-1, 1] < -1)


@checks("saddle", 3)
def _(s):
    before, height = s.at_part(2).run, s.given("y passes #")
    s.says(
        "ten thousand times smaller: y = #. Does escape take ten thousand",
        s.run.path[0, 1],
        close(before.path[0, 1], 1e4 * s.run.path[0, 1]),
    )
    s.says("only # times as long", passes(s.run, height) / passes(before, height))
    s.says("at step #. The nudge grows exponentially", passes(s.run, height), steady(s.run.path[:, 1]) > 1)
    s.says("long flat stretch", (abs(s.run.loss) < 0.01).sum() > 40)
    early = s.after(tol=s.given("tolerance to #")).run
    s.says("stops on the saddle, at step #", early.steps, early.outcome == "saddle")


@checks("saddle", 4)
def _(s):
    draws = [s.after(seed=seed).run for seed in range(6)]
    s.says("exactly on y = #", s.run.path[0, 1])
    s.says("because noise supplies the nudge at the very first step", s.run.path[1, 1] != 0, abs(s.run.path[-1, 1]) > 2)
    s.says("noise does not let it", *(run.path[1:, 1].all() and run.outcome != "saddle" for run in draws))
    s.says("a few times. Chance decides which side", {np.sign(run.path[-1, 1]) for run in draws} == {-1, 1})


@checks("saddle", 5)
def _(s):
    s.says("onto the saddle in one step", s.run.steps == 1, s.run.outcome == "saddle")
    s.says("gradient is zero", s.run.gradient_norm[-1] == 0)
    s.says("from the same start, escapes", s.runs[1].outcome == "unbounded")
    s.says("anywhere. Newton's method lands", *(s.after(start=start).run.outcome == "saddle" for start in STARTS))


@checks("tuning", 1)
def _(s):
    (x, y), (gentle, steep) = s.run.path.T, curvatures(s.run, (1, 1))
    s.says("floor takes # steps, and the whole run #", np.argmax(abs(y - x * x) < 0.02), s.run.steps)
    s.says("about # times as sharply", round(steep / gentle, -2))
    pace = factors(distances(s.run))[-1]
    s.says("the floor sets the pace", close(1 - pace, 0.001 * gentle, 0.05))
    eta = s.given("Set η to #")
    faster = s.after(eta=eta).run.steps
    s.says("in proportion, to #", faster, close(faster * eta, s.run.steps * 0.001, 0.01))


@checks("tuning", 2)
def _(s):
    (x, y), steep = s.run.path[-100:].T, curvatures(s.run, (1, 1))[1]
    s.says("bouncing between the walls", s.run.outcome == "cycling", crossings(y - x * x) == 99, 0 < x[-1] < 0.9)
    s.says("minimum is #, so", steep)
    beside = [
        s.after(start=(1.0001, 1), eta=share * 2 / steep, stop="budget", steps=2000).run for share in (0.99, 1.01)
    ]
    s.says(
        "below 2/#, or about #", steep, 2 / steep, beside[0].loss[-1] < beside[0].loss[0] < 1e-4 < beside[1].loss[-1]
    )
    wild = s.after(eta=s.given("Set η to #")).run
    s.says("overflow after # steps", wild.steps, wild.stopped_by == "overflow")


@checks("tuning", 3)
def _(s):
    s.says("with # steps against #", *reversed(s.counts))
    stretch = step_lengths(s.run)[-1] / (0.001 * s.run.gradient_norm[-2])
    s.says("1/(1 − β) = # times", 1 / (1 - s.run.recipe.beta), close(stretch, 10, 0.05))
    s.says("takes # steps, and then #", *(s.after(beta=beta).run.steps for beta in s.given("β to #, and then to #")))


@checks("tuning", 4)
def _(s):
    s.says("momentum wins, # steps to #", *s.counts)
    adam = s.after(eta=s.given("with η = # Adam")).run.steps
    s.says("Adam takes # and the order flips", adam, adam < s.counts[0])
    finish(s.session.experiment.tune())
    tuned = finish(s.session.scene()).runs
    s.says(
        "settings. Both get much faster", *(3 * run.steps < count for run, count in zip(tuned, s.counts, strict=True))
    )


def floor(shown):
    """The exact floor, once the simulated mean is seen to agree with it."""
    study = shown.findings.selected
    assert study.ensemble.trend == "level"
    assert close(study.ensemble.late[0], study.floor, 0.06)
    return study.floor


def mean_at(study, k):
    return np.interp(k, study.ensemble.steps, study.ensemble.mean)


@checks("noise-floor", 1)
def _(s):
    s.says(
        "go to zero if we wait long enough?\nThe loss never gets to zero. Each dot",
        s.run.outcome == "noise-floor",
        s.findings.selected.ensemble.members > 100,
    )
    s.says("*floor* of #, under the bound's #", floor(s), s.findings.selected.bound.rate.floor)
    sigma = s.given("Set σ to #")
    s.says(
        "Half the noise leaves a quarter",
        sigma == s.run.recipe.sigma / 2,
        close(floor(s.after(sigma=sigma)), floor(s) / 4),
    )


@checks("noise-floor", 2)
def _(s):
    long, short = s.findings.studies
    early, late = s.given("after # steps, and which after #")
    s.says("a quarter as long", close(s.run.recipe.eta, s.runs[0].recipe.eta / 4))
    s.says(
        "lead early, and the short ones win late",
        mean_at(long, early) < mean_at(short, early),
        mean_at(long, late) > mean_at(short, late),
    )
    s.says("floor of # against #", floor(s), long.floor)
    s.says("proportional to η", close(long.floor / short.floor, 4, 0.1))
    s.says("only about half as wide", close(short.ensemble.radius, long.ensemble.radius / 2, 0.06))
    slow = s.after(eta=s.given("Set η to #")).findings.selected
    s.says(
        "lower again, but the run has not reached it",
        slow.floor < short.floor,
        slow.ensemble.mean[-1] > 10 * slow.floor,
    )


@checks("noise-floor", 3)
def _(s):
    def slope(study):
        late = study.ensemble.steps >= 200
        return np.polyfit(np.log(study.ensemble.steps[late]), np.log(study.ensemble.mean[late]), 1)[0]

    constant, *decaying = s.findings.studies
    s.says(
        "one run lets it decay like 1/k and one like",
        [run.recipe.schedule for run in s.runs[1:]] == ["inverse", "inverse-sqrt"],
    )
    s.says("runs break through", *(study.ensemble.mean[-1] < constant.floor / 10 for study in decaying))
    s.says(
        "beside the slopes 1/k and 1/√k",
        close([slope(each) for each in decaying], [-1, -0.5], 0.15),
        abs(slope(constant)) < 0.05,
    )
    s.says(
        "about as fast as η does",
        *(close(mean_at(each, 2000), [*each.run.recipe.etas()][-1] / 4, 0.5) for each in decaying),
    )
    s.says(
        "ends above the old floor",
        s.after(period=s.given("τ to #")).findings.selected.ensemble.mean[-1] > constant.floor,
    )


@checks("noise-floor", 4)
def _(s):
    recipe, (constant, growing) = s.run.recipe, s.findings.studies
    s.says("B doubles every # steps", recipe.period, recipe.batch_at(recipe.period) == 2)
    treads = [mean_at(growing, np.arange(end - 20, end)).mean() for end in range(50, 301, 50)]
    s.says("each doubling halves the floor", close(factors(np.array(treads)), 0.5, 0.15))
    s.says("average # gradients each", recipe.batch_at(recipe.steps - 1))
    fixed = floor(s.after(schedule="constant").after(batch=s.given("batch size to #")))
    s.says("floor is #, a quarter of", fixed, close(fixed, constant.floor / 4))
