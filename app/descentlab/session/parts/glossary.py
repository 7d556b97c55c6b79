"""What each symbol and term on the page means, in a sentence. `glossary.js` finds them in whatever is on screen."""

import re
from typing import NamedTuple

from descentlab.mathematics.losses.objective import Objective


class Term(NamedTuple):
    name: str
    meaning: str
    pattern: str  # a regular expression that Python and JavaScript read alike


def own_letters(objective: Objective) -> list[str]:
    """What the glossary must leave alone, since this loss gives it another meaning: a variable may be called β."""
    names = list(objective.variables)
    points = [f"{name}k" for name in names if name != "x"]  # in the update rule
    return names + points + [objective.letter] * (objective.letter != "f")


def _word(name: str, meaning: str, *other_forms: str) -> Term:
    """It may begin a sentence, and may be plural."""
    forms = "|".join(f"[{form[0].upper()}{form[0]}]{form[1:]}" for form in (name, *other_forms))
    return Term(name, meaning, rf"(?<![A-Za-z-])(?:{forms})s?(?![A-Za-z])")


def _symbol(name: str, meaning: str, pattern: str = "") -> Term:
    """A Latin letter counts only where it is no part of a word."""
    alone = f"(?<![A-Za-z]){name}(?![A-Za-z])" if name.isascii() and name.isalpha() else re.escape(name)
    return Term(name, meaning, pattern or alone)


# Where two begin at the same place, the earlier one is meant.
GLOSSARY = (
    _symbol("f − f*", "The gap: how far the loss is above the lowest value that it can take.", r"f\s−\sf\*"),
    _symbol("f*", "The lowest value that the loss can take.", r"f[*∗]"),
    _symbol("x*", "A point where the loss is lowest.", r"x[*∗]"),
    _symbol("|∇f|", "The length of the gradient: how steep the ground is, and 0 where it is level.", r"\|∇.\|"),
    _symbol("∇f calls", "How many times the run worked out the gradient."),
    _symbol("f calls", "How many times the method needed the loss itself, as a line search does."),
    _symbol("∇²f", "The Hessian: the second derivatives, which say how the ground curves.", "∇[²2]f?"),
    _symbol("∇f", "The gradient: it points straight uphill, and is longer where the ground is steeper.", "∇f?"),
    _symbol("|f′|", "The size of the slope: how steep the ground is, and 0 where it is level."),
    _symbol("f′", "The derivative: the slope of the loss at a point.", "[A-Za-zΑ-ω]′"),
    _symbol(
        "η",
        "The learning rate, or step size: the larger it is, the further each step goes.",
        "(?:[Ll]earning rate )?η|[Ll]earning rate",
    ),
    _symbol("β₂", "How slowly old squared gradients are forgotten: nearer 1 is slower.", "β[₂2]"),
    _symbol("β", "The momentum: the share of the last step that is carried into the next.", "(?:Momentum )?β"),
    _symbol("σ", "The size of the random noise that is added to each gradient.", "(?:Noise )?σ"),
    _symbol(
        "κ",
        "The condition number L/μ: the larger it is, the narrower the valley and the slower the descent.",
        "(?:[Cc]ondition number )?κ|[Cc]ondition number",
    ),
    _symbol(
        "μ", "The least curvature of the loss, or its PL constant: the larger it is, the faster the loss must fall."
    ),
    _symbol("λ", "The strength of weight decay or of a fit's penalty; otherwise, the curvature in one direction."),
    _symbol("ρ", "What is added to each curvature so that Newton's direction points downhill; 0 in a bowl."),
    _symbol("τ", "The number of steps over which a schedule changes."),
    _symbol("ε", "A tiny number that prevents division by zero.", "[εϵ]"),
    _symbol("Δ", "How far the loss starts above its lowest value."),
    _symbol("𝔼", "The expected value: the average over all the random draws that could be made."),
    _symbol("1/L", "The learning rate that just reaches the bottom of the steepest curve, without overshooting it."),
    _symbol("2/L", "Below this learning rate every step of plain gradient descent goes downhill."),
    _symbol("tight 1/k", "The best bound that holds for gradient descent on every smooth convex loss."),
    _symbol("1/k", "A rate at which ten times the steps give a tenth of what is left.", "1/k(?![²^])"),
    _symbol("PL rate", "The bound that the PL condition gives: each step removes at least a fixed share of the gap."),
    _symbol("PL", "The Polyak–Łojasiewicz condition: the slope is small only where the loss is nearly lowest."),
    _symbol(
        "L",
        "The greatest curvature of the loss, which limits how long a step is safe.",
        "(?<![A-Za-z])L(?![A-Za-z0-9])",
    ),
    _symbol("R", "The distance from the start to the nearest minimum."),
    _symbol(
        "B",
        "The batch size: how many rows, or noisy gradients, are averaged for each step.",
        "(?<=size )B|(?<=[/√μ])B|^B$",
    ),
    _symbol("fₖ", "The loss after k steps.", "f[ₖk](?![A-Za-z])"),
    _symbol("f", "The loss: the number that the method tries to make as small as it can."),
    _symbol("k", "The number of the step, counting from 0 at the start."),
    _symbol("xₖ", "The point that the run has reached after k steps.", "x[ₖk](?![A-Za-z])"),
    _symbol("vₖ", "The velocity: the last step, part of which momentum carries into the next.", "v[ₖk](?![A-Za-z])"),
    _symbol("gₖ", "The gradient that the method uses at step k, with any noise.", "g[ₖkⱼj](?![A-Za-z])"),
    _symbol("yₖ", "The point a little ahead, where Nesterov's method measures the gradient.", "y[ₖk](?![A-Za-z])"),
    _symbol(
        "sₖ", "A running sum or average of squared gradients, for each variable.", "(?<![A-Za-z])s[ₖk](?![A-Za-z])"
    ),
    _symbol("dₖ", "The direction along which step k searches.", "d[ₖk](?![A-Za-z])"),
    _symbol("Hₖ", "An estimate of the inverse Hessian, built from the gradients seen so far.", "H[ₖk](?![A-Za-z])"),
    _symbol("t", "The step size that a line search tries or chooses.", "(?<![A-Za-z'’])t(?![A-Za-z])"),
    _symbol("GD", "Gradient descent: each step goes straight downhill, by η times the slope."),
    _symbol("SGD", "Stochastic gradient descent: each step follows a noisy estimate of the gradient."),
    _word("momentum", "Keeping part of the last step in the next one, as a rolling ball would."),
    _word("loss", "The number that the method tries to make as small as it can: the height of the landscape."),
    _word("gradient", "The slope in every variable at once: it points straight uphill."),
    _word("local minimum", "A point that is lower than all those near it, though there is lower ground elsewhere."),
    _word("minimum", "A point where the loss is lower than anywhere near it: the bottom of a valley.", "minima"),
    _word("maximum", "A point where the loss is higher than anywhere near it: the top of a hill."),
    _word("saddle", "A level point where the ground rises one way and falls another."),
    _word("level spot", "A point where the slope is zero."),
    _word("diverge", "To move ever further away instead of settling.", "diverged"),
    _word("overshoot", "To step past the bottom and land on the other side."),
    _word("unfinished", "The run ended before it could be shown to settle or to fail."),
    _word("unbounded", "Having no lowest value: the loss can fall for ever."),
    _word(
        "noise floor", "The level at which noise pushes the loss up as fast as the steps bring it down.", "noise-floor"
    ),
    _word("strongly convex", "Curving upwards by at least μ in every direction, so that there is just one minimum."),
    _word("convex", "Shaped like a bowl, never rising above a chord, so that every local minimum is a lowest point."),
    _word("smooth", "Having a slope that changes no faster than some limit L.", "L-smooth"),
    _word("bounded below", "Never going below some value."),
    _word("certificate", "A limit on the gap that is worked out from the gradient alone, without knowing the minimum."),
    _word("lower bound", "What no method of a kind can beat: on this loss, its gap stays at least so large."),
    _word("guarantee", "What a theorem promises for every loss with these properties; a run is often faster.", "bound"),
    _word("curvature", "How fast the slope changes: large in a narrow valley, small on a wide plain."),
    _word("Hessian", "The table of second derivatives, which says how the ground curves in each direction."),
    _word("eigenvalue", "The curvature along one of the Hessian's principal directions."),
    _word("quadratic model", "The quadratic that has the loss's value, slope and curvature at one point."),
    _word("quadratic", "A loss whose curvature is the same everywhere, such as a parabola or a bowl."),
    _word(
        "lemma", "The descent lemma: a smooth loss lies under a parabola of curvature L, so a short step must go down."
    ),
    _word("line search", "Trying several step sizes along one direction before taking one.", "line searches"),
    _word("backtracking", "Shrinking a trial step until the loss falls by enough."),
    _word("Armijo", "The test that a trial step must pass: the loss falls by a share c of what the slope predicts."),
    _word("batch", "The rows of data, or noisy gradients, that are averaged for one step.", "batches", "mini-batch"),
    _word("schedule", "A plan for changing the learning rate or the batch size as the run goes on."),
    _word("warm-up", "The first steps, over which the learning rate rises to its full value."),
    _word("clipping", "Shortening any gradient that is longer than a set limit.", "clipped", "clip"),
    _word("weight decay", "A pull of every variable towards 0, which keeps a model's weights small.", "held-by-decay"),
    _word("epoch", "One pass over the training rows: as many rows have been used as there are."),
    _word("overfitting", "Fitting the training rows ever better while doing worse on rows that were not seen."),
    _word(
        "patience", "How many steps early stopping waits for a lower held-out loss.", "stopped early", "stopped-early"
    ),
    _word("sharpness", "The largest curvature at a point: the Hessian's largest eigenvalue."),
    _word("eigendirection", "A direction along which a quadratic is a parabola that the other directions leave alone."),
    _word("slice", "One flat cut through a loss with more than two variables: most points lie off it."),
    _word(
        "principal direction", "A mix of the variables along which the runs move most; the second is across the first."
    ),
    _word("variance", "How widely points are spread: their mean squared distance from their mean."),
    _word(
        "projected", "Moved to the nearest point of the slice, as a shadow is, where the loss may be quite different."
    ),
    _word("positive definite", "Curving upwards in every direction."),
    _word("seed", "The number that picks the random draws: the same seed gives the same run."),
    _word("tolerance", "The threshold at which the stopping rule ends a run."),
    _word("stopping rule", "The test that ends a run before all its steps are used."),
    _word("budget", "The most steps that a run may take."),
    _word("evaluation", "One working-out of the loss or its gradient: a fair measure of what a method costs."),
    _word("standardize", "To rescale a feature to mean 0 and standard deviation 1, which makes the valley rounder."),
    _word("held out", "Kept out of training, to test the model on rows that it has not seen.", "held-out"),
    _word("hidden layer", "Units between a network's inputs and its output, each of which bends a weighted sum."),
    _symbol("tanh", "An S-shaped curve from −1 to 1."),
    _symbol("ReLU", "max(0, t): 0 for a negative sum, and the sum itself otherwise."),
    _word("residual", "How far a row's value is from the fitted line."),
    _word(
        "semi-log", "Equal distances up the chart are equal factors, so a steady percentage fall is a straight line."
    ),
    _word("log-log", "Both axes go by factors, so a power such as 1/k is a straight line."),
)
