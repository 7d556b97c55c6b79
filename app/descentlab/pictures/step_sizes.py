"""The step sizes that the Table lists and the chart draws, and what they mean for each method."""

from functools import partial

from descentlab.mathematics.arrays import Array
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.running.step_sizes import step_sizes
from descentlab.pictures.scene import Scene
from descentlab.tasks.pausable import Task

_COASTING = ("momentum", "nesterov", "nesterov-schedule")
_DIRECTIONS = {"bfgs": "its own direction", "cg": "its own direction", "newton": "Newton’s step"}
_DIRECTIONS |= {"damped-newton": "Newton’s step"}


def sizes_of(scene: Scene, index: int) -> Task[Array]:
    """Kept, since finding them may take the whole run again."""
    run = scene.runs[index]
    return scene.cache.result(f"step sizes {index}", run, partial(step_sizes, run))


def meaning(recipe: Recipe) -> str:
    method = recipe.method
    if method.is_own:
        return f"The step size is the η handed to {method.label}, whatever it does with it."
    if method.is_adaptive:
        pull = "an average of recent gradients" if "beta" in method.settings else "the gradient"
        own = f"{method.label} gives each variable its own step size, η/(√s + ε) with s from its past squared gradients"
        return f"{own}, and multiplies {pull} by that. With several variables this is their mean."
    source = "the t that the line search chose" if method.searches else "η, after any schedule"
    said = f"The step size is {source}: the number that multiplies {_DIRECTIONS.get(method.name, 'the gradient')}."
    return said + " Momentum adds a share of the last move, which this does not count." * (method.name in _COASTING)
