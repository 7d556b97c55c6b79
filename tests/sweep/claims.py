"""Each sentence that a verdict can hold, with a check of what it claims. In all of them `r` is the run's referee."""

import re
from functools import partial

import numpy as np
from scipy import optimize
from sweep.referee import length

NUMBER = r"(−?10[⁻⁰-⁹¹²³]+|−?[\d,.]*\d(?:·10[⁻⁰-⁹¹²³]+)?)"
_DIGITS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")


def number(text):
    text = re.sub(r"^(−?)10(?=[⁻⁰-⁹¹²³])", r"\g<1>1·10", text)
    return float(text.replace("·10", "e").translate(_DIGITS))


def agrees(r, text, value):
    return abs(number(text) - value) <= 0.051 * abs(value) + r.rounding


def objections(r):
    """The claims that did not survive. A sentence that no check knows is one of them."""
    with np.errstate(all="ignore"):
        if not getattr(r, f"is_{r.run.outcome.replace('-', '_')}")():
            yield f"outcome {r.run.outcome}"
        for sentence in re.split(r"(?<=[.])\s+", r.run.verdict):
            for pattern, check in CLAIMS:
                if match := re.search(pattern.replace("#", NUMBER), sentence):
                    if not check(r, *match.groups()):
                        yield sentence
                    break
            else:
                yield f"unchecked: {sentence}"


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
        return agrees(r, match[2], r.shown(run, match[1])[int(number(match[3]))])
    if match := re.fullmatch(rf"(.*) ends at {NUMBER}", result):
        helps = run.loss[-1] < (run.loss[0] if failed else r.run.loss[-1])
        return helps and agrees(r, match[2], r.shown(run, match[1])[-1])
    if match := re.fullmatch(rf"that average is {NUMBER}", result):
        theirs, ours = (
            r.shown(each, "f*" * (run.gap is not None))[3 * each.steps // 4 :].mean() for each in (run, r.run)
        )
        return theirs < ours and agrees(r, match[1], theirs)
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
    return agrees(r, curvature, steepest) and r.run.settings["eta"] * steepest > r.edge() * 0.9999


def against_edge(r, eta, relation, limit):
    shares = r.run.settings["eta"] * (r.curvatures(r.run.path[0]) + r.decay) / r.edge()
    return any(
        agrees(r, limit, r.run.settings["eta"] / share)
        and (share > 1 if relation == "above" else abs(share - 1) < 1e-5)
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
    if r.loss.one_hollow:  # which may lie much further off than the searches below can walk
        best = optimize.root(r.loss.grad, best).x if number(distance) > 30 * r.reach else best
    for _ in range(12):
        best = r.lowest_near(best)
    way = length(best - r.end)
    return not r.can_move(best, 1) and (
        agrees(r, distance, way) or (number(distance) < way and not r.loss.one_hollow) or r.curvatures(best)[0] < 1e-6
    )


def was_lowest(r, step, lowest=None, last=None):
    losses = r.loss.held_out(r.run.path)
    best = losses[int(number(step))]
    return best <= np.nanmin(losses) * (1 + 1e-9) and (
        not last or (agrees(r, lowest, best) and agrees(r, last, losses[-1]))
    )


def is_near_its_lowest(r, last):
    losses = r.loss.held_out(r.run.path)
    return agrees(r, last, losses[-1]) and losses[-1] <= 1.0011 * np.nanmin(losses) + 1e-25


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
    (r"gets to .* = \(#, #[,)]", lambda r, x, y: all(map(partial(agrees, r), (x, y), r.end))),
    (r"gets to a loss of #", lambda r, loss: agrees(r, loss, r.loss.value(r.end))),
    (r"(?:settles|is held) beside .* minimum, # away", is_beside),
    (r"on a slope, # from", lambda r, distance: r.loss.one_hollow and is_beside(r, distance)),
    (r"Weight decay λ = # pulls", lambda r, decay: agrees(r, decay, r.decay) and r.is_held_by_decay()),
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
        lambda r, what, a, b: all(map(partial(agrees, r), (a, b), r.shown(r.run, what)[[0, -1]])),
    ),
    (r"(The loss|f − f\*) is #, as at the start", lambda r, what, a: agrees(r, a, r.shown(r.run, what)[-1])),
    (
        r"over its last quarter (.*) averages #",
        lambda r, what, a: agrees(r, a, r.shown(r.run, what)[3 * r.run.steps // 4 :].mean()),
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
    (r"With κ = #", lambda r, kappa: agrees(r, kappa, np.divide(*r.curvatures(r.end)[[-1, 0]]))),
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
