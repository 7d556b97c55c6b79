import json
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import descentlab
from descentlab.experiment.catalogue import surface_names
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings import per_run
from descentlab.experiment.settings.declarations import SETTINGS
from descentlab.experiment.settings.viewing import VIEWING
from descentlab.experiment.storage.links import read_link, write_link
from descentlab.mathematics.methods.rules import METHODS
from descentlab.session.session import Session

# Links as the page wrote them, with where each run ended. Never edit one: people have stored links like these.
STORED = json.loads((Path(__file__).parents[1] / "data" / "stored_links.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("stored", STORED, ids=lambda stored: stored["link"][5:45])
def test_a_stored_link_gives_its_run_whatever_the_defaults_become(stored, monkeypatch):
    changed = {"eta": 0.0123, "beta": 0.123, "beta2": 0.5, "c": 0.1, "shrink": 0.3, "period": 3, "batch": 2}
    monkeypatch.setattr(
        per_run, "suggested", lambda surface, method: changed | {"sigma": 0.0 if method.searches else 9.0}
    )
    monkeypatch.setattr(Experiment, "_suggested_steps", lambda self: 7)
    results = descentlab.compare(stored["link"])
    assert [run.steps for run in results] == stored["steps"]
    np.testing.assert_allclose([run.path[-1] for run in results], stored["ends"], rtol=1e-7, atol=1e-12)


@pytest.mark.parametrize(
    "query",
    ["formula=x^2+y^2", "formula=x%5E2%2By%5E2", "formula=x^2%20+%20y^2", urlencode({"formula": "x^2 + y^2"})],
)
def test_plus_stays_plus(query):
    assert descentlab.run(f"http://localhost:5006/app?{query}&start=1,2&utm_source=mail#top").loss[0] == 5


@given(
    st.sampled_from(surface_names()),
    st.lists(st.sampled_from(list(METHODS)), min_size=1, max_size=8),
    st.tuples(st.floats(-3, 3), st.floats(-3, 3)),
    st.one_of(st.floats(1e-5, 3), st.sampled_from(["1/L", "2/(L + mu)", "min(1/L, 0.1)"])),
    st.sampled_from([{}, {"clip": 0.5}, {"schedule": "inverse", "period": 9, "warmup": 3}, {"sigma": 0.1, "batch": 3}]),
)
def test_a_link_gives_back_its_experiment(surface, methods, start, eta, add_ons):
    first, *rivals = ({"method": method, "eta": eta, **add_ons} for method in methods)
    experiment, start = Experiment(), (start * 100)[: Experiment.of({"surface": surface}).objective.dimension]
    experiment.update({"surface": surface, "start": start, "seed": 11, **first, "vs": rivals})
    link = write_link(experiment.stated())
    again = Experiment.of(read_link(link)[0])
    assert write_link(again.stated()) == link
    assert again.start == start
    assert [recipe.eta for recipe in again.recipes()] == [recipe.eta for recipe in experiment.recipes()]


names = st.sampled_from([*SETTINGS, *VIEWING, "vs", "v", ""]) | st.text(max_size=4)
values = st.text(max_size=12) | st.text("0123456789,.-e/L^(x)=;~% ", max_size=12) | st.sampled_from(surface_names())


@given(st.lists(st.tuples(names, values), max_size=6))
def test_any_link_opens_a_whole_experiment(pairs):
    session = Session()
    session.open("?" + "&".join(f"{name}={value}" for name, value in pairs))
    assert all("\n" not in str(problem) for problem in session.problems)
    again = Session()
    again.open(session.link)
    assert (again.problems, again.link) == ([], session.link)


def test_an_overlong_or_newer_link_is_reported():
    assert "8,000" in str(read_link("?formula=" + "x" * 9000)[1][0])
    assert "newer" in str(read_link("?v=3&eta=0.1")[1][0])
