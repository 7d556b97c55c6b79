"""The views, one module each. `sheet(scene)` draws one; the page words it with a template of the same name."""

from importlib import import_module

from descentlab.pictures.scene import Drafting, Scene


def draft(scene: Scene) -> Drafting:
    """The open view. No other is even imported."""
    drafting: Drafting = import_module(f"{__name__}.{scene.viewing.view}").sheet(scene)
    return drafting
