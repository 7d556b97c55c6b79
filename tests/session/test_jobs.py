"""A class on one server: who does the work, how often, and what is kept. Workers are stood in for, in this process."""

import asyncio
import gc
import pickle
import pkgutil
import weakref
from collections import Counter
from contextlib import asynccontextmanager
from functools import partial

import numpy as np
import pytest

from descentlab.experiment.catalogue import surface_names
from descentlab.experiment.course import surfaces
from descentlab.experiment.experiment import Experiment
from descentlab.mathematics.losses import from_formula
from descentlab.mathematics.running.single import descend
from descentlab.pictures.charts.chart import Raster
from descentlab.problems import BadInput
from descentlab.session import streaming
from descentlab.session.dispatcher import Dispatcher
from descentlab.session.jobs import board, in_worker, kept
from descentlab.session.jobs.by_value import as_bytes, fingerprint, size_of
from descentlab.session.scheduler import Pace
from descentlab.session.session import Session
from descentlab.tasks.pausable import finish
from descentlab.tasks.session_cache import SessionCache

MAP = {"formula": "x^2+3y^2", "method": "momentum", "steps": 40, "view": "maps"}
TABLE = "u,v~0,1~1,3~2,5.5~3,7"


class Hall:
    """One worker for heavy work and one for light. The first takes no call while `gate` is closed."""

    def __init__(self):
        self.jobs, self.calls, self.gate = board.Jobs(self._borrow), Counter(), asyncio.Event()
        self._rooms = asyncio.Lock(), asyncio.Lock()
        self.gate.set()

    @asynccontextmanager
    async def _borrow(self, is_light):
        async def call(function, *arguments):
            await (asyncio.sleep(0) if is_light else self.gate.wait())
            await asyncio.sleep(0)
            self.calls[function.__name__] += 1
            return function(*arguments)

        async with self._rooms[is_light]:
            yield call

    def crowd(self):
        """Someone else's work is under way from now on, and the worker is busy."""
        self._other = self.jobs.follow(lambda: (0.0 for _ in range(9)), "other", False, 0, True)
        next(self._other)
        self.gate.clear()

    def visitors(self, *each_ones_settings):
        return [Visitor(self.jobs, settings) for settings in each_ones_settings]


class Visitor:
    def __init__(self, jobs, settings):
        self.session, self.messages = Session(jobs=jobs), []
        self.dispatcher = Dispatcher(self.session, self.messages.append)
        self.session.change(settings)
        assert not self.session.problems

    def ask(self, do="look", **arguments):
        self.messages.append({"progress": 0.0})
        self.dispatcher.answer({"id": 1, "playhead": 0, "actions": [{"do": do, **arguments}]})

    async def finished(self):
        await until(lambda: self.messages[-1]["progress"] is None and not self.messages[-1]["waiting"])
        assert not self.session.problems
        return {name: part for message in self.messages for name, part in message.items()}

    @property
    def maps(self):
        return [each.pixels for message in self.messages if isinstance(each := message.get("background:first"), Raster)]


async def until(condition):
    while not condition():
        await asyncio.sleep(0.001)


async def together(visitors, *action, **arguments):
    for visitor in visitors:
        visitor.ask(*action, **arguments)
    return [await visitor.finished() for visitor in visitors]


def run(coroutine):
    return asyncio.run(asyncio.wait_for(coroutine, 60))


@pytest.fixture(autouse=True)
def whatever_the_machines_speed(monkeypatch):
    monkeypatch.setattr(board, "HEAD_START_SECONDS", 0)
    monkeypatch.setattr(board, "FIRST_DRAFT_SECONDS", 1e9)
    monkeypatch.setattr(board, "SHORT_SECONDS", 0)
    monkeypatch.setattr(board, "WORTH_KEEPING_SECONDS", 0)
    monkeypatch.setattr(board, "STRETCH_SECONDS", 0)
    monkeypatch.setattr(board, "PATIENCE_SECONDS", 1e9)
    monkeypatch.setattr(streaming, "FIRST_SECONDS", 1e9)
    monkeypatch.setattr(Dispatcher.__init__, "__defaults__", (Pace(at_once_seconds=0, slice_seconds=0),))


@pytest.fixture
def count(monkeypatch):
    """Counts the calls of a function, by the name that its caller knows it by."""

    def counting(name):
        calls, function = [], pkgutil.resolve_name(name)
        monkeypatch.setattr(name, lambda *arguments, **more: calls.append(1) or function(*arguments, **more))
        return calls

    return counting


@pytest.mark.parametrize(
    ("settings", "action", "inner"),
    [
        (MAP, {}, "pictures.views.maps.survey"),
        ({"surface": "ellipse", "kappa": 7.5, "view": "maps", "map": "starts"}, {}, "pictures.views.maps.survey"),
        ({"formula": "x^2+3y^2", "method": "momentum"}, {"do": "tune"}, "mathematics.running.tuning._search"),
        ({"surface": "line-fit"}, {"do": "export", "kind": "csv"}, "pictures.exports.downloads.results_of"),
        ({"formula": "x^2+3y^2"}, {}, "session.streaming._descending"),
        ({"surface": "neural-net", "steps": 30}, {}, "pictures.slicing._fitted"),
        ({"surface": "neural-net", "steps": 30}, {}, "pictures.fit.model_chart"),
        ({"method": "sgd", "view": "noise", "seeds": 50}, {}, "mathematics.theory.studies.ensemble._member_cost"),
    ],
)
def test_equal_work_is_done_once_for_those_who_ask_together_or_soon_after(count, settings, action, inner):
    async def lecture():
        hall, visitors = Hall(), []
        for _ in range(4):
            from_formula.typed_surface.cache_clear()  # so that no two have one object
            surfaces._build.cache_clear()
            visitors += hall.visitors(settings)
        await together(visitors[:3], **action)
        await together(visitors[3:], **action)
        assert len({visitor.session.link for visitor in visitors}) == 1

    calls = count(f"descentlab.{inner}")
    run(lecture())
    assert len(calls) == 1


def test_a_lone_visitor_needs_no_worker_and_a_crowd_gets_the_same_bits_from_one():
    async def lecture():
        hall, settings = Hall(), [MAP | {"start": [1, 1 + index]} for index in range(3)]
        (lone,) = hall.visitors(settings[2])
        await together([lone])
        assert not hall.calls

        (hall := Hall()).crowd()
        for visitor in (crowd := hall.visitors(*settings)):
            visitor.ask()
        await until(lambda: all(visitor.maps for visitor in crowd))  # a coarse one each, with no worker to be had
        hall.gate.set()
        for visitor in crowd:
            await visitor.finished()
        assert hall.calls["begin"] == 3
        np.testing.assert_array_equal(crowd[2].maps[-1], lone.maps[-1])
        strides = [chart.pick.__self__.stride for each in crowd[2].messages if (chart := each.get("chart:first"))]
        assert strides == sorted(strides, reverse=True)
        assert (strides[0], strides[-1]) == (8, 1)

    run(lecture())


async def waiting_crowd(hall, settings):
    hall.crowd()
    for visitor in (crowd := hall.visitors(*(settings | {"start": [1, 1 + index]} for index in range(3)))):
        visitor.ask()
    await until(lambda: sum(job.sleepers for job in hall.jobs._under_way.values()) == 3)
    return crowd


def test_a_pan_does_not_restart_a_map_and_light_requests_pass_the_queue():
    async def lecture():
        crowd = await waiting_crowd(hall := Hall(), MAP)
        (other,) = hall.visitors({})
        assert "run" in (await together([other], "place_start", x=1.0, y=1.0))[0]
        assert "download" in (await together([other], "export", kind="csv"))[0]
        hall.calls.clear()
        hall.gate.set()
        await until(lambda: hall.calls["advance"] > 2)
        await together(crowd, window=[-1.0, 2.0, -1.0, 2.0])
        assert hall.calls["begin"] == 3

    run(lecture())


def test_a_short_task_does_not_wait_behind_long_ones(monkeypatch):
    async def lecture():
        await waiting_crowd(hall := Hall(), MAP)
        monkeypatch.setattr(board, "SHORT_SECONDS", 1e9)
        await together(hall.visitors({"method": "sgd", "view": "noise", "seeds": 50}))
        assert not hall.calls

    run(lecture())


@pytest.mark.parametrize("how", ["leaves", "changes the map", "opens another view"])
def test_work_that_nobody_waits_for_is_dropped_whether_begun_or_queued(monkeypatch, how):
    async def lecture():
        crowd = await waiting_crowd(hall := Hall(), MAP)
        jobs = [job for job in hall.jobs._under_way.values() if job.away]
        for visitor in crowd:
            if how == "leaves":
                visitor.dispatcher.end()
            elif how == "changes the map":
                visitor.ask("change", values={"steps": 41})
            else:
                monkeypatch.setattr(board, "PATIENCE_SECONDS", 0)
                visitor.ask("change", values={"view": "loss"})
        await until(lambda: not any(job.is_wanted for job in jobs))
        hall.gate.set()
        await until(lambda: not any(job.away for job in jobs))
        assert not any(job.report.result for job in jobs)
        assert hall.calls["drop"] == 1
        monkeypatch.setattr(board, "PATIENCE_SECONDS", 1e9)
        if how != "leaves":
            await together(crowd, "change", values={"view": "maps"})
            assert all(visitor.session.charts["first"].background for visitor in crowd)
        assert not in_worker._under_way

    run(lecture())


@pytest.mark.parametrize("fit", [{"surface": "line-fit"}, {"surface": "curve-fit", "model": "a sin(b x)", "steps": 60}])
def test_an_own_table_is_neither_shared_nor_kept(count, fit):
    async def lecture():
        hall = Hall()
        visitors = hall.visitors(*[fit | {"data": TABLE, "view": "maps", "theory": True}] * 2)
        await together(visitors[:1])
        await together(visitors[1:])
        await together(visitors, "export", kind="csv")
        await together(visitors, "tune")
        assert hall.jobs.kept.size == 0
        own = [
            (each.session.experiment.loaded.sample.v, each.session.charts["landscape"].background) for each in visitors
        ]
        return hall, [weakref.ref(thing) for pair in own for thing in pair]

    maps, files = (
        count("descentlab.pictures.views.maps.survey"),
        count("descentlab.pictures.exports.downloads.download"),
    )
    _hall, rows_and_contours = run(lecture())
    gc.collect()
    assert (len(maps), len(files)) == (2, 2)
    assert [each() for each in rows_and_contours] == [None] * 4


def test_two_who_resume_one_visitors_work_both_get_its_result():
    def work():
        yield 0.5
        return "done"

    cache = SessionCache()
    next(first := cache.result("work", 1, work))
    assert finish(cache.result("work", 1, work)) == finish(first) == "done"


def refused():
    yield 0.5
    raise BadInput("tune", "No.")


def test_a_refusal_reaches_all_who_asked_and_is_not_kept():
    async def lecture():
        hall = Hall()
        for _ in range(2):
            asking = (hall.jobs.result(partial(refused), visitor, False, False) for visitor in (1, 2))
            assert [*map(str, await asyncio.gather(*asking, return_exceptions=True))] == ["tune: No."] * 2
        assert hall.calls["begin"] == 2

    run(lecture())


def test_kept_results_are_bounded_in_bytes_and_in_age(monkeypatch):
    monkeypatch.setattr(kept, "MOST_BYTES", 30_000)
    results = kept.Kept()
    for key in b"a", b"b", b"c", b"a", b"d":
        results.put(key, (np.zeros(1000)[:1],))  # a view keeps all of its array
    results.put(b"e", np.zeros(2000))
    assert [key for key in (b"a", b"b", b"c", b"d", b"e") if results.get(key)] == [b"a", b"c", b"d"]
    assert results.size == 3 * size_of((np.zeros(1000)[:1],))
    monkeypatch.setattr(kept, "SECONDS", 0)
    results.forget_old()
    assert results.size == 0


def test_every_surface_has_its_own_fingerprint_and_makes_the_same_run_from_its_bytes():
    settings = [{"surface": name} for name in surface_names()] + [{"formula": "x^2+y^4"}, {"formula": "x^2+y^6"}]
    settings += [{"surface": "ellipse", "kappa": 3}, {"surface": "neural-net", "activation": "relu", "holdout": 0.2}]
    settings += [{"surface": "logistic", "l2": 0.5}, {"surface": "line-fit", "standardize": True}]
    seen = set()
    for given in settings:
        experiment = Experiment.of(given | {"method": "sgd", "eta": "0.001/(k+1)", "steps": 20})
        work = partial(descend, experiment.objective, experiment.recipe(), experiment.start)
        before = pickle.loads(as_bytes(work))
        here, there = finish(work()), finish(before())
        np.testing.assert_array_equal(here.path, there.path)
        assert fingerprint(pickle.loads(as_bytes(here))) == fingerprint(here) == fingerprint(there), given
        seen.add(fingerprint(experiment.objective))
    assert len(seen) == len(settings)
