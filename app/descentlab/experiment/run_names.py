"""What runs are called in legends, tables and sentences."""

from collections.abc import Sequence

from descentlab.mathematics.formula import StepExpression
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.numerals import numeral


def _details(recipe: Recipe, rows: int | None) -> dict[str, str]:
    method = recipe.method
    letters = {"eta": "η"} if method.has_eta else {}
    letters |= {
        name: {"beta": "β", "beta2": "β₂"}.get(name, name) for name in method.settings if name != "weight_decay"
    }
    details = {name: f"{letter} = {numeral(getattr(recipe, name), 4)}" for name, letter in letters.items()}
    if isinstance(recipe.eta_of_k, StepExpression):
        details["eta"] = f"η = {recipe.eta_of_k.text}"
    add_ons = {
        "sigma": recipe.sigma and f"σ = {numeral(recipe.sigma)}",
        "batch": (recipe.draws_rows(rows) or (rows is None and (recipe.batch or 1) > 1)) and f"B = {recipe.batch}",
        "sampling": recipe.draws_rows(rows) and recipe.sampling == "shuffle" and "shuffled",
        "weight_decay": (recipe.weight_decay or method.decouples_decay) and f"decay {numeral(recipe.weight_decay)}",
        "schedule": recipe.schedule != "constant" and recipe.schedule,
        "period": recipe.period > 1 and f"τ = {recipe.period}",
        "warmup": recipe.warmup and f"warm-up {recipe.warmup}",
        "clip": recipe.clip and f"clipped at {numeral(recipe.clip)}",
        "start": recipe.origin and f"from {recipe.origin}",
    }
    return details | {name: text for name, text in add_ons.items() if isinstance(text, str) and text}


def full_name(recipe: Recipe, rows: int | None) -> str:
    """`Momentum, η = 0.05, β = 0.75`, in brackets after any label."""
    settings = ", ".join([recipe.method.label, *_details(recipe, rows).values()])
    return f"{recipe.label} ({settings})" if recipe.label else settings


def name_before_a_verb(recipe: Recipe, rows: int | None) -> str:
    """`Momentum (η = 0.05, β = 0.75)`, so that a sentence can go on from it."""
    details = ", ".join(_details(recipe, rows).values())
    return f"{recipe.method.label} ({details})" if details and not recipe.label else full_name(recipe, rows)


def short_names(recipes: Sequence[Recipe], rows: int | None, briefest: bool = False) -> list[str]:
    """A run's label. Without one, the method's name and, where a method races itself, only the settings that differ.

    `briefest` leaves out a method that all the runs share.
    """
    details = [_details(recipe, rows) for recipe in recipes]
    names = []
    for recipe, own in zip(recipes, details, strict=True):
        twins = [other for rival, other in zip(recipes, details, strict=True) if rival.method is recipe.method]
        differing = [text for name, text in own.items() if any(twin.get(name) != text for twin in twins)]
        if recipe.label:
            names.append(recipe.label)
        elif briefest and differing and len(twins) == len(recipes):
            names.append(", ".join(differing))
        else:
            names.append(recipe.method.label + (f" ({', '.join(differing)})" if differing else ""))
    return names
