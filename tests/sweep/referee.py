"""Checks a run's outcome with SciPy, SymPy and longer reruns. Of Descent Lab it uses only `run` and its result."""

import numpy as np
from scipy import optimize

import descentlab


def length(vector):
    return np.hypot.reduce(vector)


class Referee:
    def __init__(self, loss, settings):
        self.loss, self.settings = loss, settings
        self.run = descentlab.run(**settings)
        self.end = self.run.path[-1]
        self.reach = 0.025 * self.run.objective.scale.sides.max()
        self.is_noisy = self.run.settings.get("sigma", 0) > 0
        self.decay = self.run.settings.get("weight_decay", 0)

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

    @property
    def rounding(self):
        return 1e-13 * (self.loss.height + abs(self.loss.offset))

    def curvatures(self, x):
        step = 1e-5 * self.loss.width
        return np.linalg.eigvalsh(
            [(self.loss.grad(x + e) - self.loss.grad(x - e)) / (2 * step) for e in step * np.eye(len(x))]
        )

    def edge(self):
        beta = self.run.settings.get("beta", 0)
        return 2 * (1 + beta) / (1 + 2 * beta * (self.settings["method"] == "nesterov"))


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
        asides = [aside, -aside]
        if self.settings.get("activation") == "relu":  # at a kink the curvature does not show the way down
            asides += [*np.random.default_rng(0).normal(0, 1e-2, (6, len(x)))]
        others = [self.loss.descend(np.clip(x + each, *np.transpose(bounds)), sign, bounds) for each in asides]
        best = min(others, key=lambda point: sign * self.loss.value(point))
        return best if sign * (self.loss.value(best) - self.loss.value(x)) < -1e-13 else x

    def is_separable(self):
        rows = self.loss.table if self.loss.held is None else self.loss.table[~self.loss.held]
        margins = (2 * rows[:, -1:] - 1) * np.column_stack([rows[:, :-1], np.ones(len(rows))])
        return optimize.linprog(0 * margins[0], -margins, -np.ones(len(rows)), bounds=(None, None)).success
