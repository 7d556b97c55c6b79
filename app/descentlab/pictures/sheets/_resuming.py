"""Work that outlives the request that began it, so that a drag which leaves its inputs alone does not restart it."""

from collections.abc import Callable, Hashable, Iterator
from typing import Generic

from descentlab.mathematics.arrays import T
from descentlab.pictures.scene import Scene


class _Unfinished(Generic[T]):
    def __init__(self, work: Iterator[float | T]) -> None:
        self.work = work
        self.latest: T | None = None


def resumed(scene: Scene, name: str, inputs: Hashable, begin: Callable[[], Iterator[float | T]]) -> Iterator[float | T]:
    """The latest result under this name, then whatever progress and better results the work has still to yield."""
    if name not in scene.kept or scene.kept[name][0] != inputs:
        scene.kept[name] = inputs, _Unfinished(begin())
    kept: _Unfinished[T] = scene.kept[name][1]
    if kept.latest is not None:
        yield kept.latest
    try:
        for item in kept.work:  # `yield from` would close the work when this request is dropped
            if not isinstance(item, float):
                kept.latest = item
            yield item
    except Exception:
        del scene.kept[name]
        raise
