"""The actions by name."""

from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from inspect import signature
from typing import Any, TypeAlias, TypeVar

from descentlab.problems import BadInput
from descentlab.session.messages import Parts, conforms
from descentlab.session.session import Session
from descentlab.tasks.pausable import Task

Pending: TypeAlias = Task[None] | Coroutine[Any, Any, Parts | None] | None
Handler = TypeVar("Handler", bound=Callable[..., Pending])
ACTIONS: dict[str, Callable[..., Pending]] = {}
MALFORMED = "request", "The page sent something that Descent Lab cannot read. Reload the page."
# During a task any other action is refused, so a new one cannot give the answer away by oversight. Those listed change
# settings only through `Session.change`, which keeps what the task fixes.
_DURING_A_TASK = {
    *("open_link", "open_lesson", "lesson_forward", "lesson_back", "close_lesson", "undo", "redo"),
    *("change", "slide", "pick", "cycle", "nudge_eta", "place_start", "usual_start", "continue_here", "go_on"),
    *("look", "restore_view", "show_runs", "dismiss", "discard_draft", "new_draw", "upload_piece", "upload"),
    *("restore_answers", "bring_answers", "clear_answers", "let_go"),
}
_AIDS = {"tune": "tune", "export": "exports"}  # a teacher may allow these


def action(function: Handler) -> Handler:
    """An action takes the session and the browser's arguments, and is one of three kinds.

    A plain function changes the session. One that returns `Task` runs in slices, and a change to the runs cancels it.
    An `async` one waits for a worker while the session goes on, and may return parts to send just once.
    Whatever any of them changes can be undone, with no word of it here: see `history.py`.
    """
    ACTIONS[function.__name__] = function
    return function


async def saying(notice: str) -> Parts:
    """For a plain action to return, if it has done more than its name says."""
    return {"notice": notice}


def perform(session: Session, asked: Mapping[str, Any]) -> Pending:
    """The action's signature says which arguments the browser may send."""
    arguments, fits = {name: value for name, value in asked.items() if name not in ("do", "cue", "gesture")}, False
    with suppress(KeyError, TypeError):
        bound = signature(function := ACTIONS[asked["do"]]).bind(session, **arguments)
        fits = all(conforms(value, function.__annotations__[name]) for name, value in bound.arguments.items())
    if not fits:
        raise BadInput(*MALFORMED)
    assignment = session.assignment
    if assignment and not (asked["do"] in _DURING_A_TASK or assignment.allows(_AIDS.get(asked["do"], ""))):
        raise BadInput("task", f"That is put away during this task. You may change {assignment.free_in_words}.")
    return function(session, **arguments)
