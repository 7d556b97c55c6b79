"""Checks a verdict with SciPy, SymPy and longer reruns. Of Descent Lab it uses only `run` and what that returns."""

import re

import numpy as np
from scipy import optimize

import descentlab

NUMBER = r"(−?10[⁻⁰-⁹¹²³]+|−?[\d,.]*\d(?:·10[⁻⁰-⁹¹²³]+)?)"
_DIGITS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")


def length(vector):
    return np.hypot.reduce(vector)


def number(text):
    text = re.sub(r"^(−?)10(?=[⁻⁰-⁹¹²³])", r"\g<1>1·10", text)
    return float(text.replace("·10", "e").translate(_DIGITS))


class Referee:
    def __init__(self, loss, settings):
        self.loss, self.settings = loss, settings
        self.run = descentlab.run(**settings)
        self.end = self.run.path[-1]
        self.reach = 0.025 * self.run.objective.scale.sides.max()
        self.is_noisy = self.run.settings.get("sigma", 0) > 0
        self.decay = self.run.settings.get("weight_decay", 0)

    def objections(self):
        """The claims that did not survive. A sentence that no check knows is one of them."""
        with np.errstate(all="ignore"):
            if not getattr(self, f"is_{self.run.outcome.replace('-', '_')}")():
                yield f"outcome {self.run.outcome}"
            for sentence in re.split(r"(?<=[.])\s+", self.run.verdict):
                for pattern, check in CLAIMS:
                    if match := re.search(pattern.replace("#", NUMBER), sentence):
                        if not check(self, *match.groups()):
                            yield sentence
                        break
                else:
                    yield f"unchecked: {sentence}"

    def again(self, **changes):
        return descentlab.run(**self.changed(changes))

    def changed(self, changes):
        return self.run.settings | changes

    def longer(self):
        steps = 2_000 if self.settings["method"] in ("armijo", "bfgs", "exact", "cg", "damped-newton") else 20_000
        return self.again(steps=steps, stop="budget")

    def lowest_near(self, x, sign=1):
        """Nelder and Mead's search, restarted in several orientations so that it does not rest on a saddle."""

        def value(point):
            return np.nan_to_num(sign * self.loss.value(point), nan=np.inf)

        bounds = [(each - 3 * self.reach, each + 3 * self.reach) for each in x]
        for size, angle in ((1e-4, 0.0), (1e-2, 1.0), (1e-2, 3.2), (1e-3, 5.0)):
            sides = size * self.loss.width * np.array([[0, 0], *([np.cos(a), np.sin(a)] for a in (angle, angle + 2))])
            simplex = np.clip(x + sides, *np.transpose(bounds))
            options = {"initial_simplex": simplex, "xatol": 1e-9 * self.loss.width, "fatol": np.inf, "maxiter": 300}
            x = optimize.minimize(value, x, method="Nelder-Mead", bounds=bounds, options=options).x
        return x

    def level_point(self):
        size = length(self.loss.grad(self.end)) or 1.0
        found = optimize.least_squares(lambda x: self.loss.grad(x) / size, self.end, xtol=1e-15, ftol=None, gtol=None)
        is_kink = "abs" in self.loss.text and length(self.end - self.loss.centre) < 1e-4 * self.reach
        slope = length(self.loss.grad(found.x)) * self.loss.width / self.loss.height
        return (
            self.end
            if is_kink
            else found.x
            if slope < 1e-8 and abs(found.x - self.end).max() < 2 * self.reach
            else None
        )

    def can_move(self, x, sign):
        """Whether the loss falls (or, with sign −1, rises) from `x` by more than rounding."""
        gain = sign * (self.loss.value(x) - self.loss.value(self.lowest_near(x, sign)))
        return gain > 1e-12 * self.loss.height

    def is_minimum(self):
        best = self.lowest_near(self.end)
        left, drop = (self.loss.value(x) - self.loss.value(best) for x in (self.end, self.run.path[0]))
        way = abs(best - self.end).max()
        if way > 1.5 * self.reach and left > 1e-12 * self.loss.height and self.can_move(best, 1):
            return False
        if not (left <= 2e-5 * abs(drop) + 1e-12 * self.loss.height or way <= 2e-3 * self.reach):
            return False
        if self.run.stopped_by == "budget" != self.settings["stop"]:  # it ran out of steps, so it must be right there
            return way <= 2e-3 * self.reach or left <= 2e-10 * abs(drop) + 1e-13 * max(
                self.loss.height, abs(self.loss.offset)
            )
        return True

    def is_saddle(self):
        return (x := self.level_point()) is not None and self.can_move(x, 1) and self.can_move(x, -1)

    def is_maximum(self):
        return (x := self.level_point()) is not None and self.can_move(x, 1) and not self.can_move(x, -1)

    def is_level_spot(self):
        flat = length(self.loss.grad(self.end)) * self.loss.width < 1e-6 * self.loss.height
        return flat or self.level_point() is not None or not self.can_move(self.lowest_near(self.end), 1)

    def is_unfinished(self):
        return True

    def is_held_by_decay(self):
        """By the update rule's definition, from gradients along the path."""
        settings, pull = self.run.settings, self.decay * self.end
        if settings["method"] == "adamw":
            return length(self.end - self.run.path[-2]) < 0.051 * settings["eta"] * length(pull)
        g = self.loss.grad(self.end)
        g = g * min(1, settings.get("clip", np.inf) / length(g))
        is_bowl = self.curvatures(self.end)[0] > -1.02 * self.decay or "abs" in self.loss.text
        return length(g + pull) < 1.1e-3 * length(pull) and is_bowl

    def is_stopped_early(self):
        losses = self.loss.held_out(self.run.path)
        return np.nanmin(losses[-self.settings["patience"] :]) >= losses[-1 - self.settings["patience"]] * (1 - 1e-12)

    def is_undefined(self):
        beyond = self.end if self.run.beyond is None else self.run.beyond
        if self.run.stopped_by == "overflow":
            return not max(abs(self.loss.value(beyond)), length(self.loss.grad(beyond))) < 1e149
        if not np.isfinite(beyond).all():  # a look-ahead or a Hessian, which only these losses can lack
            return "sqrt(x" in self.loss.text or "log(x" in self.loss.text
        return not np.isfinite(self.loss.value(beyond) + self.loss.grad(beyond).sum())

    def is_unbounded(self):
        if self.loss.infimum > -np.inf:
            return False
        if self.run.beyond is not None or self.run.loss[-1] < -1e29:
            return self.run.loss[-1] < 0 or not self.loss.value(self.run.beyond) > -1e29
        later = self.longer()
        if later.beyond is not None:
            return later.loss[-1] < -1e29 or later.stopped_by == "no-line-minimum"
        half = later.loss[later.steps // 2 :]
        return half[-1] < half[0] and half[-len(half) // 4 :].mean() < half[: len(half) // 4].mean()

    def is_diverged(self):
        later = self.run if self.run.beyond is not None else self.longer()
        if later.beyond is not None:
            size = max(abs(later.beyond).max(), length(self.loss.grad(later.beyond)), self.loss.value(later.beyond))
            return not size < 1e12
        distance = length((later.path - later.path[0]).T)
        return (
            distance[-100:].max() > min(1e6, distance[: later.steps // 2].max())
            and later.loss[-100:].max() > later.loss[0]
        )

    def is_cycling(self):
        later = self.longer()
        hops = length(np.diff(later.path[-50:], axis=0).T).max()
        returns = length((later.path[-25:-1] - later.path[-1]).T).min()
        return later.beyond is None and returns < 1e-3 * hops and hops > length(self.end - self.run.path[-2]) / 20

    def is_noise_floor(self):
        late = self.loss.value(self.run.path[3 * self.run.steps // 4 :]).mean()
        middle = tuple(self.run.path[self.run.steps // 2])
        quiet = self.again(
            **self.quietly(), start=middle, steps=5 * self.run.steps, stop="gradient", tol=1e-12, warmup=0
        )
        bottom = self.loss.value(self.lowest_near(quiet.path[-1]))
        rest = quiet.path[-1:] if quiet.stopped_by == "gradient" else quiet.path[3 * quiet.steps // 4 :]
        if not np.median(self.loss.value(rest)) - bottom < (late - bottom) / 2:
            return False
        later = self.longer()
        level = self.loss.value(later.path[later.steps // 2 :]).mean() - bottom
        return not self.loss.one_hollow or later.beyond is not None or level / 8 < late - bottom < level * 8

    def quietly(self):
        return {"sigma": 0}

    def shown(self, run, quantity):
        """The series that a sentence calls `quantity`."""
        losses = self.loss.value(run.path)
        if "max(abs(x)-0.1" in self.loss.text:  # far out, Huber as written here is lost to cancellation
            losses = np.where(abs(run.path).max(axis=1) > 1e9, 0.1 * abs(run.path).sum(axis=1), losses)
        return losses - self.loss.infimum * self.loss.height if "f*" in quantity else losses + self.loss.offset

    def agrees(self, text, value):
        rounding = 1e-13 * (self.loss.height + abs(self.loss.offset))
        return abs(number(text) - value) <= 0.051 * abs(value) + rounding

    def curvatures(self, x):
        step = 1e-5 * self.loss.width
        return np.linalg.eigvalsh(
            [(self.loss.grad(x + e) - self.loss.grad(x - e)) / (2 * step) for e in step * np.eye(len(x))]
        )

    def edge(self):
        beta = self.run.settings.get("beta", 0)
        return 2 * (1 + beta) / (1 + 2 * beta * (self.settings["method"] == "nesterov"))


def followed(r, change, result):
    """Does what the advice says, and sees whether what it promises happens and is an improvement."""
    readings = {
        r"Given # steps": lambda steps: {"steps": int(number(steps))},
        r"From \(#, #\)": lambda x, y: {"start": (number(x), number(y))},
        r"With η = #": lambda eta: {"eta": number(eta)},
        r"With β = #": lambda beta: {"beta": number(beta)},
        "With η decaying on the cosine schedule": lambda: {"schedule": "cosine"},
        "Without the schedule": lambda: {"schedule": "constant"},
        "Without the stopping rule": lambda: {"stop": "budget"},
        "From a start nearby": lambda: {"start": r.nudged()},
        r"From \(#, #, #\)": lambda *point: {"start": tuple(map(number, point))},
        r"From \(#, #, #, #\)": lambda *point: {"start": tuple(map(number, point))},
        "With all the rows in each batch": lambda: {"batch": 1000},
        "With batches of #": lambda size: {"batch": int(number(size))},
        "Without weight decay": lambda: {"weight_decay": 0},
        "Without clipping": lambda: {"clip": "off"},
        "Without noise": lambda: (
            {"sigma": 0} | ({"schedule": "constant"} if r.run.recipe.schedule == "grow-batch" else {})
        ),
    }
    (changes,) = (
        read(*m.groups()) for p, read in readings.items() if (m := re.fullmatch(p.replace("#", NUMBER), change))
    )
    second = type(r)(r.loss, r.changed(changes))
    run, failed = second.run, r.run.outcome in ("diverged", "undefined")
    if match := re.fullmatch(rf"it (?:ends at a minimum|reaches a minimum in {NUMBER} steps?)", result):
        return (not match[1] or run.steps == number(match[1])) and run.outcome == "minimum" and second.is_minimum()
    if match := re.fullmatch(rf"(.*) is {NUMBER} at step {NUMBER}", result):
        return r.agrees(match[2], r.shown(run, match[1])[int(number(match[3]))])
    if match := re.fullmatch(rf"(.*) ends at {NUMBER}", result):
        helps = run.loss[-1] < (run.loss[0] if failed else r.run.loss[-1])
        return helps and r.agrees(match[2], r.shown(run, match[1])[-1])
    if match := re.fullmatch(rf"that average is {NUMBER}", result):
        theirs, ours = (
            r.shown(each, "f*" * (run.gap is not None))[3 * each.steps // 4 :].mean() for each in (run, r.run)
        )
        return theirs < ours and r.agrees(match[1], theirs)
    return {
        "it diverges": second.is_diverged,
        "it falls without limit": second.is_unbounded,
        "it ends in a cycle": second.is_cycling,
    }[result]()


def trend(r, words):
    late = r.run.loss[3 * r.run.steps // 4 :]
    if words == "swinging up and down":
        return np.diff(late).min() < 0 < np.diff(late).max()
    return late[-1] > late[0] if words == "rising" else late[-1] < late[0]


def cannot_settle(r, curvature, eta, limit):
    best = r.lowest_near(r.lowest_near(r.lowest_near(r.lowest_near(r.run.path[-2:].mean(axis=0)))))
    steepest = r.curvatures(best)[-1]
    return r.agrees(curvature, steepest) and r.run.settings["eta"] * steepest > r.edge() * 0.9999


def against_edge(r, eta, relation, limit):
    shares = r.run.settings["eta"] * (r.curvatures(r.run.path[0]) + r.decay) / r.edge()
    return any(
        r.agrees(limit, r.run.settings["eta"] / share) and (share > 1 if relation == "above" else abs(share - 1) < 1e-5)
        for share in shares
    )


def against_ideal(r, relation):
    share = r.run.settings["eta"] * abs(r.curvatures(r.run.path[0])).max()
    return share > 1 - 1e-6 if relation == "above" else share < 1 + 1e-6


def rule_held(r, rule):
    path, tol, loss = r.run.path, r.settings["tol"], r.run.loss
    if abs(r.end).max() > 1e12:  # the verdict says that rounding decides out here
        return "rounding decides" in r.run.verdict or r.run.outcome != "unfinished" or abs(loss[-1]) > 0
    slack = 1 + 1e-6
    slope = length(r.loss.grad(path[-1]))
    return {
        "gradient": lambda: (
            slope <= tol * slack + 1e-12 * r.loss.height / r.loss.width
            or "abs" in r.loss.text
            or "max" in r.loss.text
            or np.isnan(slope)
        ),
        "change": lambda: abs(loss[-1] - loss[-2]) <= tol * max(1, abs(loss[-2])),
        "step": lambda: length(path[-1] - path[-2]) <= tol * slack,
        "gap": lambda: r.loss.value(path[-1]) <= tol * r.loss.value(path[0]) * slack + 1e-14,
        "certificate": lambda: r.loss.value(path[-1]) <= tol * slack,
        "holdout": r.is_stopped_early,
    }[rule]()


def is_not_the_lowest(r, *_):
    return r.loss.value(r.lowest_near(r.end)) > r.loss.infimum * r.loss.height + 1e-9 * r.loss.height


def is_beside(r, distance):
    best = r.end
    for _ in range(12):
        best = r.lowest_near(best)
    way = length(best - r.end)
    return not r.can_move(best, 1) and (
        r.agrees(distance, way) or (number(distance) < way and not r.loss.one_hollow) or r.curvatures(best)[0] < 1e-6
    )


def was_lowest(r, step, lowest=None, last=None):
    losses = r.loss.held_out(r.run.path)
    best = losses[int(number(step))]
    return best <= np.nanmin(losses) * (1 + 1e-9) and (
        not last or (r.agrees(lowest, best) and r.agrees(last, losses[-1]))
    )


def is_near_its_lowest(r, last):
    losses = r.loss.held_out(r.run.path)
    return r.agrees(last, losses[-1]) and losses[-1] <= 1.0011 * np.nanmin(losses) + 1e-25


def overfits(r):
    held_out, best = r.loss.held_out(r.run.path), r.run.best_step
    return held_out[-1] > 1.04 * held_out[best] and r.loss.value(r.end) < r.loss.value(r.run.path[best])


def nothing_more(r, *_):
    """The sentence claims no more than the outcome does, or states a setting."""
    return True


CLAIMS = [
    (
        r"^((?:Given|From|With|Without) .*?), ((?:it|f − f\*|the loss|that average) .*)\.$",
        followed,
    ),
    (r"(?:is unfinished after|gets to) .*, with the loss (.*)\.", trend),
    (r"gets to .* = \(#, #[,)]", lambda r, x, y: all(map(r.agrees, (x, y), r.end))),
    (r"gets to a loss of #", lambda r, loss: r.agrees(loss, r.loss.value(r.end))),
    (r"(?:settles|is held) beside .* minimum, # away", is_beside),
    (r"on a slope, # from", lambda r, distance: r.loss.one_hollow and is_beside(r, distance)),
    (r"Weight decay λ = # pulls", lambda r, decay: r.agrees(decay, r.decay) and r.is_held_by_decay()),
    (
        r"Weight decay also pulls|leaves the decay out|balance may shift|(?:settles|is held) on a slope",
        lambda r: r.decay,
    ),
    (r"stopped early .* best at step #", was_lowest),
    (r"held-out loss was lowest at step #, at #, and ends at #", was_lowest),
    (r"held-out loss ends at #, within 0.1% of its lowest", is_near_its_lowest),
    (r"held-out loss is at its lowest so far", lambda r: was_lowest(r, str(r.run.steps))),
    (r"sign of overfitting", overfits),
    (r"separates the two classes|A penalty λ", lambda r: r.is_separable()),
    (r"η = # is at most 1/L", lambda r, eta: against_ideal(r, "below")),
    (r"(?:is unfinished after|gets to) .*, standing still", lambda r: (r.run.path[-2] == r.end).all()),
    (r"finds nowhere to stop|never turned uphill", lambda r: r.run.stopped_by == "no-line-minimum"),
    (
        r"(The loss|f − f\*) has gone from # to #\.",
        lambda r, what, a, b: all(map(r.agrees, (a, b), r.shown(r.run, what)[[0, -1]])),
    ),
    (r"(The loss|f − f\*) is #, as at the start", lambda r, what, a: r.agrees(a, r.shown(r.run, what)[-1])),
    (
        r"over its last quarter (.*) averages #",
        lambda r, what, a: r.agrees(a, r.shown(r.run, what)[3 * r.run.steps // 4 :].mean()),
    ),
    (r"a local minimum|The loss there is|hollow that is not the lowest", is_not_the_lowest),
    (r"(?:reaches|is at|starts at) the minimum", lambda r: not is_not_the_lowest(r)),
    (r"cannot settle .* λ = #, and η = # is above .* = #", cannot_settle),
    (r"η = # is (above|below) 1/L", lambda r, eta, relation: against_ideal(r, relation)),
    (r"η = # is (above|exactly) (?:\S+ =|the edge,) #", against_edge),
    (
        r"repeats itself every (\d+) steps",
        lambda r, n: np.allclose(r.end, r.run.path[-1 - int(n)], rtol=1e-6, atol=1e-6),
    ),
    (r"hops across a crease", lambda r: re.search("abs|max|sqrt\\(x", r.loss.text)),
    (
        r"not η's fault",
        lambda r: (
            "clip" in r.settings
            or r.settings["method"] not in ("gd", "sgd", "momentum", "nesterov")
            or r.run.settings["eta"] * (r.curvatures(r.run.path[0])[-1] + r.decay) < r.edge()
            or r.is_unbounded()
        ),
    ),
    (r"swings it past the bottom", lambda r: (np.diff(np.sign(r.run.path - r.lowest_near(r.end)), axis=0) != 0).any()),
    (r"With κ = #", lambda r, kappa: r.agrees(kappa, np.divide(*r.curvatures(r.end)[[-1, 0]]))),
    (
        r"starts on the valley floor",
        lambda r: (np.diff(r.run.gradient_norm[:3]) <= 0).all() or r.run.outcome != "minimum",
    ),
    (r"Stopped by the (\w+) rule", rule_held),
    (r"Stopped by the budget of #", lambda r, steps: r.run.steps == number(steps) == r.settings["steps"]),
    (r"rounding decides", lambda r: abs(r.end).max() > 1e6),
    (r"The rule misled", lambda r: r.run.outcome != "minimum"),
    (r"Certificate: .* = #\.$", lambda r, bound: r.shown(r.run, "f*")[-1] <= number(bound) + 1e-13 * r.loss.height),
    (r"lucky draw|still noisy|Nothing damps the noise", lambda r: r.is_noisy),
    (r"heads for any level spot|no curvature to find", lambda r: r.settings["method"] == "newton"),
    (r"has no value at|needs a slope|is undefined|coloured part", lambda r: r.is_undefined()),
    (r"overflow|cannot start|too large for the computer", lambda r: r.run.beyond is not None),
    (
        r"a minimum|a saddle|the saddle|a maximum|a level spot|noise floor|cycles|diverges|without limit|unbounded"
        r"|unfinished|The ground is level|Neither the curvature|directions that were tried|Standardize"
        r"|slope alone|hollow's own|keeps falling along"
        r"|does not show|^True, but|line searches took|clipped at|η = 1/L|could not be computed",
        nothing_more,
    ),
]


class LargerReferee(Referee):
    """For `larger.py`, whose losses have exact gradients and too many variables for a simplex."""

    def __init__(self, loss, settings):
        super().__init__(loss, settings)
        if settings.get("holdout"):  # which rows are drawn is the product's choice, and the rest is checked
            held = self.run.experiment.loaded.fit.rows.held_out.features[0]
            loss.held = np.isin(loss.table[:, 0], held)
        if loss.table is not None:
            self.is_noisy |= self.run.settings.get("batch", np.inf) < len(loss.table) - (
                0 if loss.held is None else loss.held.sum()
            )

    def changed(self, changes):
        return self.settings | changes

    def quietly(self):
        return {"sigma": 0} | ({} if self.loss.table is None else {"batch": 1000})

    def longer(self):
        return self.again(steps=min(10 * self.run.steps + 500, 5_000), stop="budget")

    def nudged(self):
        nudge = 0.025 * self.run.objective.scale.sides * np.resize([0.5, 0.25], self.loss.n)
        return tuple(float(f"{each:.6g}") for each in self.run.path[0] + nudge)

    def lowest_near(self, x, sign=1):
        """From `x`, and from a little way along the curvature that helps most, so that it does not rest on a saddle."""
        bounds = [(each - 3 * self.reach, each + 3 * self.reach) for each in x]
        x = self.loss.descend(x, sign, bounds)
        hessian = [(self.loss.grad(x + e) - self.loss.grad(x - e)) for e in 1e-5 * np.eye(len(x))]
        aside = 1e-2 * np.linalg.eigh(sign * np.nan_to_num(hessian))[1][:, 0]
        others = [self.loss.descend(np.clip(x + each, *np.transpose(bounds)), sign, bounds) for each in (aside, -aside)]
        best = min(others, key=lambda point: sign * self.loss.value(point))
        return best if sign * (self.loss.value(best) - self.loss.value(x)) < -1e-13 else x

    def is_separable(self):
        rows = self.loss.table if self.loss.held is None else self.loss.table[~self.loss.held]
        margins = (2 * rows[:, -1:] - 1) * np.column_stack([rows[:, :-1], np.ones(len(rows))])
        return optimize.linprog(0 * margins[0], -margins, -np.ones(len(rows)), bounds=(None, None)).success
