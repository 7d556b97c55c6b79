"""What a session needs of its host for a call that cannot pause."""

from collections.abc import Awaitable, Callable
from typing import Any, Protocol

from descentlab.tasks.pausable import T


class Worker(Protocol):
    """A host's way to make a call that cannot pause, such as reading a large table or drawing a figure."""

    def __call__(self, function: Callable[..., T], *arguments: Any) -> Awaitable[T]: ...


async def in_place(function: Callable[..., T], *arguments: Any) -> T:
    return function(*arguments)
