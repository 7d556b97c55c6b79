"""Requests from one browser and the answers to them. A newer request cancels the work on an older one."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import AsyncExitStack
from functools import partial
from time import perf_counter
from typing import Any, cast

from descentlab.problems import BadInput
from descentlab.session.actions.registry import MALFORMED, perform
from descentlab.session.messages import Action, Parts, Request, conforms
from descentlab.session.parts.controls import control_parts
from descentlab.session.parts.pictures import WAIT_FOR_REST, WAIT_FOR_SPARE_TIME, picture_parts
from descentlab.session.scheduler import Pace, spare_time, time_slice
from descentlab.session.session import Session
from descentlab.tasks.pausable import Waiting

# The browser sends its next move once it has an answer, and that cancels this work. So the answer waits for the runs
# if they take little time, or a drag would show nothing until the pointer rests.
_ANSWER_SECONDS = 0.25
_GRACE_SECONDS = 0.008  # once there is a picture, how long the next may take and still travel with it
_REPORT_SECONDS = 0.1
_OPENING_SECONDS = 0.1
_REST_SECONDS = 0.12  # longer than the time between two moves of a drag
_log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, session: Session, send: Callable[[Parts], None], pace: Pace | None = None) -> None:
        self.session = session
        self.pace = pace or Pace()
        self._send = send
        self._sent: dict[str, object] = {}
        self._unsent: Parts = {}
        self._once: Parts = {}  # sent with the next message and not remembered
        self._due = 0.0  # when the next message must leave
        self._progress: float | None = None
        self._pause: Callable[[], Awaitable[object]] | None = None  # to await before the work goes on
        self._can_wait = False  # the work has just asked for spare time
        self._task: asyncio.Task[None] | None = None
        self._waits: set[asyncio.Task[Any] | None] = set()  # actions that wait for a worker
        self._background: Iterator[float] | None = None  # an action's own long work, such as tuning
        self._background_inputs: object = None

    def opening(self, seconds: float = _OPENING_SECONDS) -> Parts:
        """As much of the page as can be made quickly. If it is not all, the browser's first request goes on."""
        self._sent = {}
        self._advance(self._work([]), seconds)
        return self._news()

    def whole_opening(self) -> Parts:
        """All of the page, however long it takes, for one that may never reach Python."""
        self._sent, work = {}, self._work([])
        while not self._advance(work, math.inf):
            pass
        return self._news()

    def forget_sent(self) -> None:
        """The next answer holds every part, for a browser whose page may be out of date."""
        self._sent = {}

    def answer(self, request: Request) -> None:
        if conforms(request, Request):
            self.session.playhead = max(0, request["playhead"])
            self.update(request["actions"], {"answers": request["id"]})
        else:
            self.session.problems = [BadInput(*MALFORMED)]
            has_id = isinstance(request, dict) and isinstance(request.get("id"), int)
            self.update([], {"answers": request["id"]} if has_id else {})

    def end(self) -> None:
        for task in filter(None, (self._task, *self._waits)):
            task.cancel()
        self._task, self._waits, self._background = None, set(), None  # a cancelled task holds on to its work
        self.session.drop_work()

    def update(self, actions: list[Action], once: Parts) -> None:
        """Drop the work under way, do the actions, and send whatever has changed."""
        if self._task:
            self._task.cancel()
        self._once |= once
        self._due = perf_counter() + _ANSWER_SECONDS
        work = self._work(actions)
        finished = self._advance(work, self.pace.at_once_seconds)
        if finished or perf_counter() > self._due:
            self._report()
        self._task = None if finished else asyncio.ensure_future(self._finish(work))

    def _work(self, actions: list[Action]) -> Iterator[float | Parts]:
        session, under_way = self.session, self._background
        try:
            self._record()  # what a worker has just brought in
            for action in actions:
                self._act(action)
            yield control_parts(session)
            if self._background:
                if self._background is under_way:  # a pan, another tab or another run is shown without waiting for it
                    yield from picture_parts(session)
                yield from iter(partial(next, self._background, None), None)  # wrapped, so that it outlives this work
                self._background = None
                self._record()
                yield control_parts(session)
            yield from picture_parts(session)
        except Exception as error:
            session.problems, self._background = [_as_problem(error)], None
            self._record()
            yield control_parts(session)

    def _act(self, action: Action) -> None:
        if (cue := action.get("cue")) is not None:
            self.session.cue = cue
        try:
            pending = perform(self.session, action)
        except BadInput as problem:
            self.session.problems, pending = [problem], None
        self._record(action.get("gesture"))
        if isinstance(pending, Coroutine):
            self._waits.add(asyncio.ensure_future(self._await(pending)))
        elif pending:
            self._background, self._background_inputs = pending, self._inputs()

    def _record(self, gesture: str | None = None) -> None:
        self.session.record(gesture)
        if self._background and self._background_inputs != self._inputs():
            self._background = None
            self._once["notice"] = "Tune has stopped, because the experiment changed. Press Tune to start it again."

    def _inputs(self) -> object:
        """Background work holds on to the experiment that it began with."""
        return self.session.experiment, self.session.experiment.snapshot().deciding

    async def _await(self, pending: Coroutine[Any, Any, Parts | None]) -> None:
        once = None
        try:
            once = await pending
        except Exception as error:
            self.session.problems = [_as_problem(error)]
        self._waits.discard(asyncio.current_task())
        self.update([], once or {})

    def _advance(self, work: Iterator[float | Parts], seconds: float) -> bool:
        deadline = perf_counter() + seconds
        self._progress, self._pause, self._can_wait = self._progress or 0.0, None, False
        for item in work:
            if item is WAIT_FOR_REST or item is WAIT_FOR_SPARE_TIME:
                self._due, self._pause = 0.0, partial(asyncio.sleep, _REST_SECONDS)
                self._can_wait = item is WAIT_FOR_SPARE_TIME
                return False
            if isinstance(item, dict):
                self._unsent |= item
                if "chart:landscape" in item or "chart:first" in item:
                    self._due = min(self._due, perf_counter() + _GRACE_SECONDS)
            else:
                self._progress = float(item)
                if isinstance(item, Waiting):
                    self._due, self._pause = 0.0 if self._unsent or self._once else self._due, item.news
                    return False
                if perf_counter() > deadline:
                    return False
        self._progress = None
        return True

    async def _finish(self, work: Iterator[float | Parts]) -> None:
        finished, asked_at, worked = False, perf_counter(), 0.0
        async with AsyncExitStack() as turns:
            while not finished:
                if self._pause:
                    await self._pause()
                if self._can_wait:
                    await turns.enter_async_context(spare_time(self.pace))
                async with time_slice(self.pace, asked_at, worked):
                    began = perf_counter()
                    finished = self._advance(work, self.pace.slice_seconds)
                    worked += perf_counter() - began
                    if finished or perf_counter() > self._due:
                        self._report()

    def _report(self) -> None:
        once, self._once = self._once, {}
        self._due = perf_counter() + _REPORT_SECONDS
        try:
            self._send(self._news() | once)
        except Exception as error:  # a picture that cannot be packed must not leave the browser waiting
            self.session.problems, self._sent = [_as_problem(error)], {}
            self._unsent = control_parts(self.session)
            self._send(self._news() | once)

    def _news(self) -> Parts:
        """The parts that the browser does not have yet. Pictures compare by identity, text by value."""
        fresh, self._unsent = self._unsent, {}
        news = {name: part for name, part in fresh.items() if name not in self._sent or self._sent[name] != part}
        self._sent |= news
        if "run" in fresh and self.session.cue is not None:
            news["cue"], self.session.cue = self.session.cue, None
        return cast(Parts, news) | {"progress": self._progress, "waiting": bool(self._waits)}


def _as_problem(error: Exception) -> BadInput:
    if isinstance(error, BadInput):
        return error
    _log.error("A request failed", exc_info=error)
    return BadInput("Sorry", "That went wrong on our side. Your settings are kept; try another change.")
