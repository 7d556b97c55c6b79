"""Backtracking, stopping and conditioning."""

import re

import numpy as np
from lesson_checks.claims import checks
from lesson_checks.measures import accepted, always_falls, arrives, close, distances, statuses, step_lengths

from descentlab.experiment.course.lessons import lessons
from descentlab.experiment.fitted import best_fit
from descentlab.tasks.pausable import finish


@checks("backtracking", 1)
def _(s):
    first, *_, last_rejected, taken = trials = s.findings.slice.trials
    s.says(
        "t = #, and halves it until the loss falls by at least half",
        first.t,
        s.run.recipe.shrink == s.run.recipe.c == 0.5,
    )
    s.says(
        "The trial t = # lowers the loss, but too little",
        last_rejected.t,
        last_rejected.needed < last_rejected.change < 0,
    )
    s.says("After # rejections the rule accepts t = #", len(trials) - 1, taken.t)
    s.says(
        "Any t up to 1/L passes",
        *((run := s.after(eta=share / s.facts.L).run).trials == run.steps for share in (0.3, 0.999)),
    )
    s.says("few times. The accepted t changes", accepted(s.run)[:8].max() > 2 * 2 / s.facts.L)


@checks("backtracking", 2)
def _(s):
    work = s.run.evaluations[-1] / s.runs[1].evaluations[-1]
    s.says("needs # steps against #, because it takes long steps", *s.counts, accepted(s.run).max() > 5 / s.facts.L)
    s.says("its # trials", s.run.trials)
    s.says("slightly more work", 1 < work < 1.2)
    s.says("“by evaluations”. The lead disappears", s.after(axis="evaluations").run.evaluations[-1] > s.counts[1])


@checks("backtracking", 3)
def _(s):
    fixed, before = s.runs[1], s.at_part(2)
    s.says("that worked before", close(fixed.recipe.eta, before.runs[1].recipe.eta))
    s.says("is # times the limit 2/L, and diverges", fixed.recipe.eta * s.facts.L / 2, fixed.outcome == "diverged")
    more = s.run.trials / s.run.steps - before.run.trials / before.run.steps
    s.says("halves a few more times, and arrives. That safety", 2 < more < 8, arrives(s.run))
    s.says("still arrives", arrives(s.after(L=s.given("set L to #")).run))


@checks("backtracking", 4)
def _(s):
    constant = s.after(method="gd")
    finish(constant.session.experiment.tune())
    best = finish(constant.session.scene()).run
    s.says("no L at all", statuses(s)["smooth"] == "refuted", best.steps > s.given("needs over # steps"))
    s.says("takes # steps, and the loss falls at every one", s.run.steps, always_falls(s.run), arrives(s.run))
    s.says("ranges from # to #", accepted(s.run).min(), accepted(s.run).max())
    s.says("about # trials a step", s.run.trials / s.run.steps)
    holds = s.after(view="holds")
    elsewhere = holds.after(start=s.given("start at (#, #)"))
    s.says(
        "here”. The power method finds a curvature of # at this start, but #",
        holds.findings.by_power,
        elsewhere.findings.by_power,
    )


@checks("stopping", 1)
def _(s):
    s.says("shorter than #", s.run.recipe.tol, s.run.stopped_by == "step")
    s.says("after one step, with the loss still at #", s.run.loss[-1], s.run.steps == 1)
    s.says("η times the slope", close(step_lengths(s.run)[0], s.run.recipe.eta * s.run.gradient_norm[0]))
    brisk = s.after(eta=s.given("Set η to #")).run
    s.says("at the minimum, after # steps", brisk.steps, arrives(brisk), brisk.stopped_by == "step")


@checks("stopping", 2)
def _(s):
    s.says("by less than #", s.run.recipe.tol, s.run.stopped_by == "change")
    s.says(
        "after # steps, on the valley floor and still # from",
        s.run.steps,
        distances(s.run)[-1],
        abs(s.run.path[-1, 1]) < 1e-9,
    )
    s.says("loss left is #", s.run.gap[-1])
    s.says("slow progress", always_falls(s.run), not arrives(s.run))
    tol = s.given("tolerance to #")
    s.says("about # times the tolerance", round(s.after(tol=tol).run.gap[-1] / tol, -1))


@checks("stopping", 3)
def _(s):
    s.says("gradient is zero, so stop when its length is below #", s.run.recipe.tol, s.run.stopped_by == "gradient")
    s.says("before its first step, with the loss near its highest", s.run.steps == 0, s.run.loss[0] > 0.999)
    on_saddle = s.after(surface="saddle", start=(-2, 1e-6)).run
    s.says("so does a saddle. A small slope", on_saddle.stopped_by == "gradient", on_saddle.outcome == "saddle")
    patient = s.after(tol=s.given("tolerance to #")).run
    s.says("After # steps the run is at the bottom", patient.steps, patient.loss[-1] < 1e-9)


@checks("stopping", 4)
def _(s):
    certificates = s.run.gradient_norm**2 / (2 * s.facts.mu)
    s.says("at most # is left", s.run.recipe.tol, s.run.gap[-1] <= s.run.recipe.tol)
    s.says(
        "f − f* ≤ |∇f|²/2μ: stop when that *certificate* reaches #",
        s.run.recipe.tol,
        (s.run.gap <= certificates * (1 + 1e-9)).all(),
    )
    s.says("takes # steps, and # is left", s.run.steps, s.run.gap[-1], s.run.stopped_by == "certificate")
    radii = s.run.gradient_norm / s.facts.mu
    s.says(
        "distance only by |∇f|/μ, which is large when μ is small: here #",
        radii[-1],
        (distances(s.run) <= radii * (1 + 1e-9)).all(),
    )
    fooled = s.after(stop="gap").run
    s.says(
        "gap instead. That needs f*, and a huge first fall fools it after # steps",
        fooled.steps,
        fooled.gap[-1] > 5 * s.run.recipe.tol,
        fooled.gap[1] < fooled.gap[0] / 50,
    )


@checks("stopping", 5)
def _(s):
    w, b = s.session.experiment.loaded.in_data_units(s.run.path.T)
    hours = s.given("passed after # hours")
    chance = 1 / (1 + np.exp(-(w * hours + b)))
    s.says("We fit # students", s.run.objective.rows)
    s.says("The training loss falls at every step", always_falls(s.run), (np.diff(chance) < 0).all())
    s.says("at # hours drops from #%", hours, 100 * chance[int(s.given("at step #"))])
    s.says("to #% at the end", 100 * chance[-1])
    s.says("sets a *budget* of steps", s.run.stopped_by == "budget", chance.argmax() < s.run.steps)
    data = lessons()["stopping"].step[4].settings["data"]
    s.says("read the curve at # hours", hours)
    s.says("not drawn: the dot there is one who failed", re.findall(rf"~{hours:g},(\w+)", data) == ["fail"])


@checks("stopping", 6)
def _(s):
    place, best, held = s.session.experiment.loaded, s.run.best_step, s.run.held_out_loss
    rows = place.fit.rows
    s.says("the same # students", len(rows.training.v), close(s.run.loss, s.at_part(5).run.loss[: len(held)]))
    s.says("hold out # others", len(rows.held_out.v))
    s.says("gone # steps", s.run.steps - best, s.run.stopped_by == "holdout")
    s.says("keep step #, where", held.argmin())
    hours, (w, b) = s.given("passed after # hours"), place.in_data_units(s.run.path[best:].T)
    s.says("the training loss still falls", always_falls(s.run))
    s.says("would fail. This is", (np.diff(w * hours + b) < 0).all(), rows.held_out.v[rows.held_out.u == hours][0] > 0)
    s.says("instead. The held-out loss ends higher", s.after(stop="budget").run.held_out_loss[-1] > held[0])


@checks("conditioning", 1)
def _(s):
    place = s.session.experiment.loaded
    s.says("after # steps", s.run.steps)
    s.says(
        "slopes the wrong way, and nothing is broken", s.run.path[-1, 0] < 0 < best_fit(place)[0], always_falls(s.run)
    )
    s.says("near # mm", round(place.sample.u.mean(), -1), abs(place.sample.u / 200 - 1).max() < 0.16)
    s.says("κ = #", s.facts.kappa)
    s.says("still unfinished", s.after(steps=s.given("Steps to #")).run.outcome == "unfinished")


@checks("conditioning", 2)
def _(s):
    place, raw = s.session.experiment.loaded, s.after(standardize=False).session.experiment.loaded
    line = np.polyfit(place.sample.u, place.sample.v, 1)
    s.says("one step. The valley", s.run.steps == 1, arrives(s.run))
    s.says("same as before: # grams", line[0], close(place.in_data_units(s.run.path[-1]), line, 1e-6))
    s.says("how the feature was measured", raw.objective.facts.kappa > 1e6)
    s.says(
        "again. The rows and their best line stay",
        close(raw.sample.u, place.sample.u),
        close(best_fit(raw), best_fit(place), 1e-6),
    )


@checks("conditioning", 3)
def _(s):
    s.says("takes # steps, Nesterov # and Adam #", *s.counts)
    s.says("lies along the axes", s.run.objective.function.hess(np.zeros(2))[0, 1] == 0)
    plain, _, adam = s.after(kappa=s.given("set κ to #")).runs
    s.says("barely notices, while plain descent runs out", adam.steps < 2 * s.run.steps, plain.stopped_by == "budget")


@checks("conditioning", 4)
def _(s):
    before = s.at_part(3)
    s.says("by #°. It is the same problem", s.session.experiment.angle, close(s.run.loss[0], before.run.loss[0], 1e-4))
    s.says("Adam's count changes, from # to #", before.counts[2], s.counts[2])
    s.says("mix in both coordinates", close(abs(s.run.objective.quadratic.directions), 0.5**0.5))
    s.says("other methods do not care", s.counts[:2] == before.counts[:2])
    slopes = s.after(view="scaling").findings.slopes
    s.says("tab. Tuned Adam is flat", abs(slopes["Adam"]) < 0.05, slopes["Adam, turned"] > 0.4)


@checks("conditioning", 5)
def _(s):
    s.says(
        "one step on any quadratic bowl",
        *(s.after(kappa=kappa, angle=angle).run.steps == 1 for kappa, angle in ((1000, 45), (7, 10), (1e6, -70))),
    )
    s.says("n² entries. That is why", s.run.objective.function.hess(s.run.path[0]).size == len(s.run.path[0]) ** 2)
    curved = s.after(surface="rosenbrock").run
    s.says(
        "not a quadratic. Newton takes # steps, and one of them goes far uphill",
        curved.steps,
        curved.loss.max() > 10 * curved.loss[0],
    )
