"""The jobs under way on one server, and where each is done.

A task begins on the event loop, so that its first picture is quick, and stays there if no other visitor has one under
way. Otherwise it begins again in a worker, since a generator cannot be moved. One short task at a time may stay even
then, so that it need not wait behind long ones.
"""

import asyncio
import pickle
from collections.abc import Callable, Generator
from concurrent.futures import BrokenExecutor
from contextlib import AbstractAsyncContextManager, closing
from dataclasses import dataclass, field
from functools import partial
from threading import Lock
from time import monotonic, perf_counter
from typing import Any, TypeAlias

from descentlab.session.jobs import in_worker
from descentlab.session.jobs.by_value import as_bytes, fingerprint
from descentlab.session.jobs.in_worker import Report
from descentlab.session.jobs.kept import Kept
from descentlab.session.worker import Worker
from descentlab.tasks.pausable import T, Task, Waiting

Work: TypeAlias = Callable[[], Generator[Any, None, Any]]
Borrow: TypeAlias = Callable[[bool], AbstractAsyncContextManager[Worker]]
"""Waits for a worker of its own. Given true, it is one of those that are kept for light work."""

HEAD_START_SECONDS = 0.03  # of work on the event loop. Less than this is not worth a worker
FIRST_DRAFT_SECONDS = 0.25  # the same, while a first draft is still to come
SHORT_SECONDS = 0.5  # for the whole of a task
WORTH_KEEPING_SECONDS = 0.01
STRETCH_SECONDS = 0.2  # between a worker's reports
PATIENCE_SECONDS = 5.0  # unasked for. It spans the gaps between the requests of a pan or a drag


@dataclass(eq=False)
class _Job:
    work: Work
    key: bytes | None  # None if it is one visitor's alone
    is_portable: bool = True
    can_pause: bool = True
    has_drafts: bool = False
    is_light: bool = False
    report: Report = field(default_factory=Report)
    error: Exception | None = None
    here: Generator[Any, None, Any] | None = None  # while it is done in this process
    away: asyncio.Task[None] | None = None  # while it has a worker, or waits for one
    stays: bool = False  # on the event loop, to its end
    seconds: float = 0.0  # spent on it here
    followers: int = 0
    sleepers: int = 0  # those of them who await news
    asker: int = 0  # the latest of them to ask
    asked: float = 0.0
    news: asyncio.Event = field(default_factory=asyncio.Event)
    lock: Lock = field(default_factory=Lock)  # Bokeh builds a new visitor's page in a thread

    @property
    def is_wanted(self) -> bool:
        return bool(self.followers and (self.sleepers or monotonic() < self.asked + PATIENCE_SECONDS))

    @property
    def is_undecided(self) -> bool:
        """It has had its head start, and could go to a worker."""
        head_start = FIRST_DRAFT_SECONDS if self.has_drafts and not self.report.drafts else HEAD_START_SECONDS
        return self.is_portable and not (self.stays or self.away) and (not self.can_pause or self.seconds > head_start)

    async def wait_for(self, news: asyncio.Event) -> None:
        self.sleepers += 1
        try:
            await news.wait()
        finally:
            self.sleepers, self.asked = self.sleepers - 1, monotonic()

    def wake_sleepers(self) -> None:
        news, self.news = self.news, asyncio.Event()
        news.set()


class Jobs:
    def __init__(self, borrow: Borrow) -> None:
        self.kept = Kept()
        self._borrow = borrow
        self._under_way: dict[object, _Job] = {}

    def follow(
        self, work: Work, key: object, has_drafts: bool, visitor: int, is_private: bool
    ) -> Generator[Any, None, Any]:
        """As `AsJob` says. What `is_private` is neither shared nor kept."""
        known_by = None if is_private else fingerprint(work if key is None else key)
        return self._follow(_Job(work, known_by, is_portable=key is None, has_drafts=has_drafts), visitor)

    async def result(self, work: Callable[[], Task[T]], visitor: int, is_private: bool, is_light: bool) -> T:
        """Of a task that cannot always pause, and so is never done on the event loop."""
        job = _Job(work, None if is_private else fingerprint(work), can_pause=False, is_light=is_light)
        with closing(self._follow(job, visitor)) as following:
            while True:
                try:
                    waiting = next(following)
                except StopIteration as done:
                    result: T = done.value
                    return result
                await waiting.news()

    def _follow(self, job: _Job, visitor: int) -> Generator[Any, None, Any]:
        if job.key and (kept := self.kept.get(job.key)):
            return kept[0]
        job, drafts = self._under_way.setdefault(job.key or job, job), 0
        job.followers += 1
        try:
            while True:
                job.asker, job.asked = visitor, monotonic()
                if job.report.drafts == drafts:
                    self._advance(job)
                report = job.report
                if job.error:
                    raise job.error
                if report.result:
                    return report.result[0]
                if report.drafts > drafts:
                    drafts = report.drafts
                    yield report.draft[0]
                else:
                    yield Waiting.at(report.progress, partial(job.wait_for, job.news)) if job.away else report.progress
        finally:
            job.followers -= 1
            if not job.followers:
                self._remove(job)

    def _advance(self, job: _Job) -> None:
        with job.lock:
            if job.away or job.error or job.report.result:
                return
            if job.is_undecided and _is_on_event_loop() and not self._may_stay(job):
                job.here, job.away = None, asyncio.ensure_future(self._send_away(job))
                return
            began = perf_counter()
            try:
                job.here = job.here or job.work()
                job.report = job.report.after(job.here)
            except Exception as error:
                job.error = error
            job.seconds += perf_counter() - began
            self._settle(job, is_worth_keeping=job.seconds >= WORTH_KEEPING_SECONDS)

    def _may_stay(self, job: _Job) -> bool:
        if not job.here:
            return False
        others = [each for each in self._under_way.copy().values() if each.asker != job.asker and each.is_wanted]
        job.stays = not any(each.is_portable or each.seconds > SHORT_SECONDS for each in others)
        looks_short = job.seconds < SHORT_SECONDS * job.report.progress
        return job.stays or (looks_short and not any(each.is_undecided for each in others))

    async def _send_away(self, job: _Job) -> None:
        try:
            try:
                await self._do_in_worker(job)
            except BrokenExecutor:  # the worker may have died long before
                await self._do_in_worker(job)
        except Exception as error:
            job.error = error
        job.away = None
        self._settle(job, is_worth_keeping=True)
        job.wake_sleepers()

    async def _do_in_worker(self, job: _Job) -> None:
        async with self._borrow(job.is_light) as worker:
            if not job.is_wanted:
                return
            await worker(in_worker.begin, id(job), as_bytes(job.work))
            while job.is_wanted:
                report: Report = pickle.loads(await worker(in_worker.advance, id(job), STRETCH_SECONDS))
                if not report.result and report.drafts <= job.report.drafts:  # it may still be catching up
                    report = job.report._replace(progress=report.progress)
                job.report = report
                if report.result:
                    return
                job.wake_sleepers()
            await worker(in_worker.drop, id(job))

    def _settle(self, job: _Job, is_worth_keeping: bool) -> None:
        if job.key and job.report.result and is_worth_keeping:
            self.kept.put(job.key, job.report.result[0])
        if job.error or job.report.result:
            self._remove(job)

    def _remove(self, job: _Job) -> None:
        if self._under_way.get(job.key or job) is job:
            self._under_way.pop(job.key or job, None)


def _is_on_event_loop() -> bool:
    try:
        return bool(asyncio.get_running_loop())
    except RuntimeError:
        return False
