"""The actions by name."""

from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from descentlab.tasks.pausable import Task

Action = Callable[..., Task[None] | Coroutine[Any, Any, dict[str, Any] | None] | None]
AnyAction = TypeVar("AnyAction", bound=Action)
ACTIONS: dict[str, Action] = {}


def action(function: AnyAction) -> AnyAction:
    """An action takes the visit and the browser's arguments, and is one of three kinds.

    A plain function changes the visit. One that returns `Task` runs in turns, and a change to the runs cancels it.
    An `async` one waits for a worker process while the visit goes on, and may return parts to send just once.
    Whatever any of them changes can be undone, with no word of it here: see `history.py`.
    """
    ACTIONS[function.__name__] = function
    return function
