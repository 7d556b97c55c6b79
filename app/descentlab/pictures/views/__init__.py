"""The views, one module each. `draw(scene)` draws one; the page words it with a template of the same name."""

from importlib import import_module

from descentlab.pictures.scene import DrawingTask, Scene


def draft(scene: Scene) -> DrawingTask:
    """The open view. No other is even imported."""
    drafting: DrawingTask = import_module(f"{__name__}.{scene.viewing.view}").draw(scene)
    return drafting
