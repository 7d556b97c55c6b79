"""The views, one module each. `draw(scene)` draws one; the page words it with a template of the same name."""

from importlib import import_module

from descentlab.pictures.scene import DrawingTask, DrawnView, Scene
from descentlab.pictures.views.offers import unavailable


def draft(scene: Scene) -> DrawingTask:
    """The open view. No other is even imported."""
    if refusal := unavailable(scene.viewing.view, scene.objective, scene.run.recipe):
        return DrawnView(findings=refusal)
    drafting: DrawingTask = import_module(f"{__name__}.{scene.viewing.view}").draw(scene)
    return (yield from drafting)
