"""The descent lemma, assumptions, the worked example and acceleration."""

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
    promise,
    statuses,
    steady,
    step_lengths,
)


@checks("descent-lemma", 1)
def _(s):
    cut, eta, L = s.findings.slice, s.run.recipe.eta, s.facts.L
    s.says("η(1 − Lη/2)|∇f|²", close(cut.promised, eta * (1 - L * eta / 2) * s.run.gradient_norm[0] ** 2))
    s.says(
        "greatest at η = 1/L",
        *(s.after(eta=share / L).findings.slice.promised < cut.promised for share in (0.98, 1.02)),
    )
    s.says("a fall of #, and the loss falls by barely more", cut.promised, 1 < cut.actual / cut.promised < 1.01)
    s.says("almost straight across the valley", abs(cut.direction[0] / cut.direction[1]) < 0.05)
    second = s.at_step(1).findings.slice
    s.says("Press Step. The next step runs along", abs(second.direction[1]) < 1e-9)
    s.says("about twice as far", close(second.actual, 2 * second.promised, 0.03))


@checks("descent-lemma", 2)
def _(s):
    s.says("starting height at η = 2/L", abs(s.after(eta="2/L").findings.slice.promised) < 1e-12)
    s.says("for η = #/L?", s.run.recipe.eta * s.facts.L)
    s.says("no fall at all, and here the loss rises by #", -s.findings.slice.actual, s.findings.slice.promised < 0)
    s.says("grows by #% at every step", 100 * (-steady(s.after(start=(-2, 1e-9)).run.path[:, 1]) - 1))
    inside = s.after(eta=f"{s.given('`#/L`')}/L")
    s.says(
        "small but positive, and the loss falls at every step",
        0 < inside.findings.slice.promised < s.run.loss[0] / 5,
        always_falls(inside.run),
    )


@checks("descent-lemma", 3)
def _(s):
    (x, y), end = s.run.path[0], s.run.path[-1]
    s.says(
        "where that is #, but",
        curvatures(s.run, (x, 1 / x))[1],
        close(curvatures(s.run, end)[1], end @ end, 1e-5),
        abs(x * y - 1) < 0.11,
    )
    s.says("2/η = #", 2 / s.run.recipe.eta)
    s.says("flatter minimum, with curvature #", end @ end, arrives(s.run), (np.diff(s.run.loss[:10]) > 0).all())
    sharp = s.findings.sharpness
    s.says("dropping under 2/η", sharp.curvature[0] > 8 > sharp.curvature[-1])
    eta = s.given("Set η to #")
    calm = s.after(eta=eta).run
    s.says("chosen the minimum", calm.path[-1, 0] - end[0] > 0.4)
    s.says(
        "can bear #. The run settles right where",
        2 / eta,
        arrives(calm),
        np.hypot(*calm.path[-1] - calm.path[0]) < 0.05,
    )


@checks("descent-lemma", 4)
def _(s):
    plain, warmed = s.runs
    s.says(
        "One run uses that η at once", not plain.recipe.warmup, curvatures(plain, (3, 0.5))[1] < 2 / plain.recipe.eta
    )
    s.says("over # steps", warmed.recipe.warmup)
    s.says("flung off the map", plain.outcome == "diverged", not plain.objective.scale.window.contains(plain.path[1]))
    s.says(
        "off the cliff before η is full",
        curvatures(warmed, warmed.path[50])[1] < 100 < curvatures(warmed, warmed.path[0])[1],
        arrives(warmed),
    )
    eta = s.given("Set η to #")
    s.says(
        "itself. Warm-up only protects",
        curvatures(plain, (3, 0.5))[1] > 2 / eta,
        s.after(eta=eta).run.outcome == "cycling",
    )


@checks("descent-lemma", 5)
def _(s):
    lengths = step_lengths(s.run)
    s.says("longer than # is cut", s.run.recipe.clip)
    s.says("No step can now be longer than #", lengths.max(), close(lengths[:8], lengths.max()), arrives(s.run))
    s.says("the clip does nothing", close(lengths[50:500], 0.02 * s.run.gradient_norm[50:500], 1e-6))
    wild = s.after(eta=s.given("Set η to #")).run
    s.says("It cycles", wild.outcome == "cycling", distances(wild)[-1] < 0.5)


@checks("assumptions", 1)
def _(s):
    bound = promise(s).bound.values
    s.says("a straight line: the loss loses the same share at every step. This is called", steady(s.run.loss[1:]) < 1)
    s.says("marked “PL rate”", promise(s).bound.name == "PL rate")
    s.says("(1 − 1/κ)ᵏ with κ = L/μ", close(steady(bound), 1 - 1 / s.facts.kappa), (bound[1:] > s.run.loss[1:]).all())
    s.says("assumption. This surface has them all", {*statuses(s.after(view="holds")).values()} == {"known"})


@checks("assumptions", 2)
def _(s):
    s.says(
        "still linear. Its proof only needs",
        statuses(s)["strongly convex"] == "refuted",
        promise(s).bound.name == "PL rate",
    )
    s.says("|∇f|² ≥ 2μ(f − f*)", (s.run.gradient_norm**2 >= 2 * s.facts.mu * s.run.gap * (1 - 1e-9)).all())
    s.says("lies exactly on its guarantee", close(s.run.gap, promise(s).bound.values))
    others = [s.after(start=start).run for start in STARTS]
    s.says(
        "start. The run ends at another minimum",
        *(arrives(run) and not close(run.path[-1], s.run.path[-1], 0.1) for run in others),
    )
    for run in (s.run, *others):
        s.says("the same # steps", run.steps)


def touches(shown):
    return int(np.flatnonzero(np.isclose(shown.run.loss, promise(shown).bound.values, rtol=1e-9, atol=0))[0])


@checks("assumptions", 3)
def _(s):
    s.says("PL fails", statuses(s)["PL"] == "refuted", statuses(s)["convex"] == statuses(s)["smooth"] == "known")
    s.says("at step # this run touches the guarantee, with a loss of #", touches(s), s.run.loss[touches(s)])
    s.says("slope is the same all the way", close(steady(s.run.gradient_norm), 1))
    s.says("For any number of steps", *(touches(s.after(delta=1 / (2 * n + 1), steps=n)) == n for n in (3, 77, 500)))
    top, bottom = s.given("`#/#`")
    s.says("guarantee at step #", touches(s.after(delta=top / bottom)))


@checks("assumptions", 4)
def _(s):
    s.says(
        "and nothing more",
        [name for name, status in statuses(s).items() if status != "refuted"] == ["smooth", "bounded below"],
    )
    bound = promise(s).bound
    s.says(
        "stays under a 1/k curve",
        close(bound.values[1], 5 * bound.values[5]),
        (s.run.gradient_norm[1:] ** 2 < bound.values[1:]).all(),
    )
    s.says("local minimum with a loss of #. The lowest loss is #", s.run.loss[-1], s.facts.f_star, arrives(s.run))
    s.says("to loss. There is no guarantee", not s.after(quantity="gap").findings.promises)


@checks("assumptions", 5)
def _(s):
    found = statuses(s)
    s.says(
        "bounded below, but it is not convex",
        found["bounded below"] == "known",
        found["convex"] == found["smooth"] == "refuted",
    )
    loss = s.after(view="loss").findings
    s.says("none of these guarantees applies", not loss.promises, not loss.undrawn)
    s.says("does not mean that the run fails", arrives(s.run))
    s.says(
        "`x^4 + y^4`. It is a bowl, and yet it has no L", statuses(s.after(formula="x^4 + y^4"))["smooth"] == "refuted"
    )


@checks("worked-example", 1)
def _(s):
    bound, promised = promise(s).bound.values, promise(s).promised
    s.says("(1 − 1/κ)ᵏ", close(steady(bound), 0.99))
    s.says("promises # steps, which is about κ·ln(10⁶)", promised, close(promised, 100 * np.log(1e6), 0.01))
    s.says("The run takes #", s.run.steps)
    s.says("A guarantee is a ceiling", *(s.after(start=start).run.steps < promised for start in STARTS))
    harder = s.after(kappa=s.given("set κ to #"))
    s.says(
        "doubles, to #, and the run takes #",
        promise(harder).promised,
        harder.run.steps,
        close(promise(harder).promised, 2 * promised, 0.01),
    )


@checks("worked-example", 2)
def _(s):
    before = s.at_part(1).run
    s.says("at (#, #). More steps than #", *s.run.path[0], before.steps)
    s.says("It takes #, because", s.run.steps)
    s.says("#% of the loss", 100 * (1 - before.loss[1] / before.loss[0]), before.path[1, 1] == 0)
    s.says(
        "a factor of #: the distance shrinks by 1 − 1/κ",
        promise(s).promised / s.run.steps,
        close(steady(distances(s.run)), 0.99),
        close(steady(s.run.loss), 0.99**2),
    )
    wall = s.after(start=s.given("start to (#, #)"))
    s.says("one step, and the promise is still #", promise(wall).promised, wall.run.steps == 1)


@checks("worked-example", 3)
def _(s):
    shorter, longer = s.runs
    eta, (x, y) = longer.recipe.eta, longer.path.T
    s.says("Back at (#, #)", *s.run.path[0])
    s.says("η = 2/(L + μ), which is almost twice", close(eta, 2 / 10.1), close(eta, 2 * shorter.recipe.eta, 0.02))
    s.says("takes # against #", *reversed(s.counts))
    s.says("same rate, (κ − 1)/(κ + 1)", close([steady(x), -steady(y)], 99 / 101), crossings(y) == longer.steps)
    s.says(
        "No constant step has a better",
        *(max(abs(1 - t * 10), abs(1 - t * 0.1)) > 99 / 101 for t in np.linspace(0.001, 0.3, 300)),
    )
    beyond = s.after(eta=f"{s.given('`#/L`')}/L").run
    s.says("barely longer, and takes # steps", beyond.steps, 1 < beyond.recipe.eta / eta < 1.01)


@checks("worked-example", 4)
def _(s):
    s.says("η = #/L. The loss starts at #. What is it after # steps", s.run.recipe.eta * 10, s.run.loss[0], s.run.steps)
    s.says("loss reaches #", s.run.loss[-1])
    s.says("multiplies y by #, and the guarantee is gone", steady(s.run.path[:, 1]), not s.findings.promises)
    s.says("only #% apart", 100 * (s.run.recipe.eta / s.at_part(3).runs[1].recipe.eta - 1))
    hidden = s.after(start=s.given("start to (#, #)")).run
    s.says("falls for # steps, and then it blows up", hidden.loss.argmin(), hidden.loss[-1] > 1000 * hidden.loss[0])


@checks("acceleration", 1)
def _(s):
    s.says("needs # steps to cut", s.counts[0], s.run.recipe.eta == s.runs[0].recipe.eta)
    s.says("needs # steps, and each costs one gradient", s.run.steps, s.run.gradients == s.run.steps)
    s.says("shrinks by 1 − 1/√κ", close(steady(promise(s).bound.values), 0.9))
    s.says("shrinks by 1 − 1/κ", close(steady(promise(s.after(run=1)).bound.values), 0.99))
    loose = s.after(beta=s.given("Set β to #"))
    s.says("β has to be matched", not loose.findings.promises)
    s.says(
        "matched #. The guarantee disappears, and the run is slower", s.run.recipe.beta, loose.run.steps > s.run.steps
    )


@checks("acceleration", 2)
def _(s):
    plain, fast = s.counts
    s.says("√κ = #", s.facts.kappa**0.5)
    s.says("# times faster, with # steps against #. That is not #", plain / fast, fast, plain, s.facts.kappa**0.5)
    plain, fast = s.after(kappa=s.given("set κ to #")).counts
    s.says("counts are # and #, so the lead is #", fast, plain, plain / fast)


@checks("acceleration", 3)
def _(s):
    slopes = s.findings.slopes
    steps = {curve.name: np.array([trial.steps for trial in curve.growth.trials]) for curve in s.findings.curves}
    s.says("has slope #", slopes["GD"])
    s.says(
        "Nesterov has # and heavy-ball momentum #, on either side of the ½",
        slopes["Nesterov"],
        slopes["Momentum"],
        slopes["Nesterov"] < 0.5 < slopes["Momentum"],
    )
    earlier, tuned = s.at_part(2), s.findings.curves[0].growth.trials[-1]
    s.says("now needs # steps, not #", tuned.steps, earlier.counts[0], tuned.kappa == round(earlier.facts.kappa))
    on_the_floor = earlier.after(start=(1, 0), steps=80_000, vs=[f"gd,eta={tuned.settings['eta']}"])
    s.says(
        "tuned for the worst start, and η = 1/L suited this one",
        on_the_floor.counts[1] <= tuned.steps < on_the_floor.counts[0],
        earlier.runs[0].loss[1] < earlier.runs[0].loss[0] / 1000,
    )
    searching = s.after(method="armijo").findings.curves[0].growth
    s.says(
        "length. It saves steps, but its slope is still #",
        searching.slope,
        searching.trials[-1].steps < steps["GD"][-1],
    )


@checks("acceleration", 4)
def _(s):
    for kappa in (3, 100, 1e5):
        s.says("just # steps, however large κ is", s.after(kappa=kappa).run.steps)
    s.says("needs more dimensions than steps", s.run.steps >= s.run.path.shape[1])
    s.says("only a slope to compare with", s.run.steps < s.facts.kappa**0.5)
    narrow = s.after(kappa=s.given("set κ to #"))
    s.says("more than # steps", max(narrow.after(angle=angle).run.steps for angle in range(-90, 91, 15)))
