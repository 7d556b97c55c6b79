import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import descentlab
from descentlab import BadInput
from descentlab.pictures.exports import downloads
from descentlab.session.actions import data, exports
from descentlab.session.session import Session
from descentlab.tasks.pausable import finish


def wait_for(action):
    """In a thread, since Playwright keeps a loop running in this one once a browser test has run."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, action).result()


def content(parts):
    return parts["download"]["content"]


def test_a_visitor_has_one_export_under_way_at_a_time():
    async def ask_twice(session):
        return await asyncio.gather(
            exports.export(session, "csv"), exports.export(session, "py"), return_exceptions=True
        )

    session = Session(in_worker=asyncio.to_thread)
    first, second = wait_for(ask_twice(session))
    assert content(first).startswith(b"step,x,y")
    assert "still under way" in str(second)
    assert content(wait_for(exports.export(session, "py"))).startswith(b"import sys")


def test_too_many_iterates_are_refused_with_a_way_out(monkeypatch):
    monkeypatch.setattr(downloads, "MOST_STEPS_LISTED", 10)
    session = Session()
    session.open("?steps=11&stop=budget")
    finish(session.scene())
    with pytest.raises(BadInput, match="descent-lab export"):
        wait_for(exports.export(session, "json"))


def test_a_table_too_large_for_a_link_comes_in_and_goes_out_unchanged(tmp_path):
    u = np.random.default_rng(0).normal(size=400)
    path = descentlab.run(data={"2024": [*u, None], "1": [*u**3, 1]}, method="sgd", steps=5).save(tmp_path / "a.json")
    session = Session()
    session.arriving += path.read_bytes()
    wait_for(data.upload(session, "a.json", len(session.arriving), ticket=1))
    assert not session.problems
    assert content(wait_for(exports.export(session, "json"))) == path.read_bytes()


def test_the_page_in_a_notebook_exports_a_rule_of_ones_own():
    def uphill(f, x, etas):
        for eta in etas:
            yield (x := x + eta * f.grad(x))

    run = descentlab.run(method=uphill, steps=3)
    session = descentlab.show(run).dispatcher.session
    assert json.loads(content(wait_for(exports.export(session, "json"))))["path"] == run.path.tolist()
    session.change({"eta": 0.001})
    assert run.experiment.runs[0].eta != 0.001


def test_the_link_in_a_download_says_how_the_tables_file_was_read():
    run = descentlab.run(data="hours,score\n1,52\n2,61\n3,0\n4,70\n", skip=4, steps=1)
    session = descentlab.show(run).dispatcher.session
    assert b"skip=4" in content(wait_for(exports.export(session, "svg")))


def test_a_covered_question_is_not_exported():
    session = Session()
    session.open("?lesson=step-size")
    with pytest.raises(BadInput, match="Reveal"):
        wait_for(exports.export(session, "csv"))
