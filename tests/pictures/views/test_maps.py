from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from markupsafe import Markup

from descentlab.mathematics.judging.judge import Judge
from descentlab.mathematics.methods.rules import METHODS
from descentlab.mathematics.running.batched import endings
from descentlab.mathematics.running.run import Outcome
from descentlab.mathematics.theory.studies import maps
from descentlab.pictures.charts.packing import pack
from descentlab.pictures.scene import DrawnView
from descentlab.pictures.views import draft
from descentlab.session.parts.markup import render
from descentlab.session.session import Session
from descentlab.tasks.pausable import finish


def opened(link):
    session = Session()
    session.open(f"?view=maps&{link}")
    assert not session.problems
    return session


def drafting(session):
    return draft(finish(session.scene()))


def drawn(link):
    return finish(drafting(opened(link)))


def words(link):
    session = opened(link)
    scene, sheet = finish(session.scene()), finish(drafting(session))
    pack({"chart": sheet.charts[0], "ground": sheet.charts[0].background})
    context = {"scene": scene, "viewing": session.viewing, "findings": sheet.findings}
    return Markup(" ".join(render("views/maps", block, **context) for block in ("options", "notes"))).striptags()


@pytest.fixture
def small(monkeypatch):
    monkeypatch.setattr(maps, "BUDGET", 3e7)


@pytest.fixture
def cells_run(monkeypatch):
    counts, real = [], maps.endings

    def counting(*arguments):
        ends = yield from real(*arguments)
        counts.append(len(ends.steps))
        return ends

    monkeypatch.setattr(maps, "endings", counting)
    return counts


@pytest.mark.usefixtures("small")
@pytest.mark.parametrize("kind", ["settings", "starts"])
@pytest.mark.parametrize("method", METHODS)
def test_a_click_gives_the_run_of_the_cell_under_it_bit_for_bit(method, kind):
    session = opened(f"surface=himmelblau&method={method}&map={kind}&steps=60")
    sheet = finish(drafting(session))
    (chart,), cells = sheet.charts, sheet.findings.map
    covers, (rows, columns) = chart.background.covers, cells.steps.shape
    for across, up in np.random.default_rng(2).random((4, 2)):
        x, y = covers.left + across * covers.width, covers.bottom + up * covers.height
        session.change(chart.pick(chart.x.value_at(x), chart.y.value_at(y)))
        shared = opened(session.link[1:])
        run, cell = finish(shared.scene()).run, (int(up * rows), int(across * columns))
        assert (run.steps, run.loss[-1]) == (cells.steps[cell], cells.loss[cell])


@pytest.mark.parametrize(
    "span", [maps.Span("eta", 0, 0.511), maps.Span("eta", -5.2, -2.2, True), maps.Span("x", -5, 5)]
)
def test_cell_values_are_short_and_lie_in_their_own_cells(span):
    assert [span.cell_of(value) for value in span.values] == list(range(256))
    assert all(float(f"{value:.4g}") == value for value in span.values)


@pytest.mark.parametrize(
    ("method", "limit"),
    [("gd", lambda b: 2), ("momentum", lambda b: 2 * (1 + b)), ("nesterov", lambda b: 2 * (1 + b) / (1 + 2 * b))],
)
def test_the_drawn_edge_parts_the_runs_that_grew_from_those_that_did_not(method, limit):
    sheet = drawn(f"surface=ellipse&angle=20&method={method}&stop=budget")
    cells = sheet.findings.map
    eta, beta = np.meshgrid(cells.axes["eta"], cells.axes.get("beta", 0.0))
    beyond = eta * 9 / limit(beta)
    assert (cells.loss[beyond > 1.01] > 1e4).all()
    assert (cells.loss[(beyond < 0.99) & (beta < 0.98)] < 20).all()
    assert (cells.ended(Outcome.DIVERGED) == (beyond > 1)).all()
    edge = next(mark for mark in sheet.charts[0].marks if mark.color == "bad")
    assert np.multiply(edge.x, 9) == pytest.approx(limit(np.array(edge.y)))


def test_each_start_is_given_the_minimum_that_it_reaches():
    session = opened("surface=himmelblau&map=starts&steps=200")
    cells, surface = finish(drafting(session)).findings.map, session.experiment.objective
    assert np.allclose([point for (point,) in cells.minima], sorted(surface.minima))
    for cell in [(20, 20), (20, 230), (230, 20), (230, 230)]:
        session.change(cells.settings(*cell))
        assert finish(session.scene()).run.path[-1] == pytest.approx(cells.minima[cells.basins[cell]][0], abs=1e-5)


@pytest.mark.parametrize(("formula", "count"), [("(x^2%2By^2-1)^2", 1), ("(x^2-1)^2%2By^4", 2)])
def test_a_curve_of_minima_counts_as_one(formula, count):
    assert (
        len(drawn(f"formula={formula}&map=starts&method=bfgs&steps=60&window=-2,2,-2,2").findings.map.minima) == count
    )


def test_gd_stalls_on_the_saddles_stable_axis_only():
    cells = drawn("surface=saddle&map=starts&steps=100").findings.map
    on_axis = np.broadcast_to(cells.axes["y"][:, None] == 0, cells.steps.shape)
    assert on_axis.sum() == 256
    assert (cells.ended(Outcome.SADDLE) == on_axis).all()
    assert (cells.ended(Outcome.UNBOUNDED) == ~on_axis).all()


def test_no_colour_of_an_arrival_is_used_for_anything_else_and_brighter_is_sooner():
    cells = drawn("surface=ellipse&method=momentum&steps=150").findings.map
    assert ((cells.loss < 1e-8) & cells.ended(Outcome.UNFINISHED)).any()
    assert (cells.fired == cells.ended(Outcome.MINIMUM)).all()


@pytest.mark.usefixtures("small")
def test_the_cells_of_a_noisy_map_are_at_the_noise_floor_as_its_run_is():
    assert drawn("surface=bowl&method=sgd&map=starts").findings.map.ended(Outcome.NOISE_FLOOR).all()


@pytest.mark.parametrize(("budget", "drafts"), [(6e9, [32]), (5e7, [32, 128])])
def test_it_goes_from_coarse_to_fine_in_fewer_stages_the_cheaper_it_is(cells_run, monkeypatch, budget, drafts):
    monkeypatch.setattr(maps, "BUDGET", budget)
    items = list(drafting(opened("surface=ellipse&method=momentum&steps=30")))
    assert [len(item.findings.map.steps) for item in items if isinstance(item, DrawnView)] == drafts
    assert all(0 <= item <= 1 for item in items if not isinstance(item, DrawnView))
    assert sum(cells_run) == 256 * 256


def test_a_cell_is_not_at_a_minimum_that_only_its_neighbour_is_near():
    session = opened(
        "surface=rosenbrock&map=starts&method=nesterov-schedule&steps=30&stop=loss&tol=0.01&window=-3,3,-3,3"
    )
    cells = finish(drafting(session)).findings.map
    arrived = np.argwhere(cells.ended(Outcome.MINIMUM))
    assert len(arrived) > 100
    for cell in arrived[:: len(arrived) // 100]:
        session.change(cells.settings(*cell))
        assert finish(session.scene()).run.outcome is Outcome.MINIMUM


def test_runs_that_outlast_their_neighbours_still_take_all_their_steps(cells_run):
    session = opened("surface=himmelblau&method=momentum&steps=300")
    cells, experiment = finish(drafting(session)).findings.map, session.experiment
    assert sum(cells_run) > 256 * 256
    eta, beta = map(np.ravel, np.meshgrid(*cells.axes.values()))
    recipe = replace(experiment.recipes()[0], eta=eta, beta=beta)
    ends = finish(endings(experiment.objective, recipe, np.array(experiment.start)))
    assert (cells.steps.ravel() == ends.steps).all()
    assert (cells.codes.ravel() == finish(Judge(experiment.objective)(recipe, ends)).codes).all()


@pytest.mark.parametrize(
    ("kind", "free", "costly"),
    [("settings", {"eta": 0.1, "beta": 0.3}, {"start": "1,1"}), ("starts", {"start": "1,1"}, {"eta": 0.1})],
)
def test_changing_what_the_map_varies_costs_nothing_even_midway(cells_run, kind, free, costly):
    session = opened(f"surface=ellipse&method=momentum&steps=30&map={kind}")
    interrupted = drafting(session)
    list(islice((item for item in interrupted if isinstance(item, DrawnView)), 1))
    next(interrupted)
    interrupted.close()
    session.change(free)
    background = finish(drafting(session)).charts[0].background
    assert finish(drafting(session)).charts[0].background is background
    assert sum(cells_run) == 256 * 256
    session.change(costly)
    finish(drafting(session))
    assert sum(cells_run) == 2 * 256 * 256


@pytest.mark.usefixtures("small")
def test_the_budget_lowers_the_resolution_for_costly_runs():
    def side(link):
        return len(drawn(f"map=starts&stop=budget&{link}").findings.map.steps)

    plain = side("surface=rosenbrock&steps=50")
    assert side("surface=rosenbrock&steps=500") < plain
    assert side("surface=rosenbrock&steps=50&method=armijo") < plain
    assert side("surface=logistic&steps=50") < plain


@pytest.mark.usefixtures("small")
@pytest.mark.parametrize(
    ("link", "said"),
    [
        ("surface=ellipse&method=momentum", "Runs diverge for η > 2(1+β)/L"),
        ("surface=ellipse&method=momentum", "Best rate in theory: η = 0.3086, β = 0.444"),
        ("surface=ellipse&method=momentum", "the map stops at"),
        ("surface=ellipse&eta=0.3&start=-2,0", "This one has no slope in the steepest direction"),
        ("surface=ellipse&start=-2,0&method=sgd", "Runs diverge for η > 2/L"),
        ("surface=bowl&start=-2,0", "Runs diverge for η > 2/L"),
        ("surface=ellipse&map=starts&steps=90", "No cell reaches a minimum within 90 steps"),
        ("surface=ellipse&eta=5", "outside the map"),
        ("surface=ellipse&clip=1", "No exact edge is drawn, because clipping"),
        ("surface=bowl&method=sgd", "noise floor 8"),
        ("surface=bowl&stop=budget&theme=dark", "steps say nothing of speed"),
        ("surface=bowl&stop=change&tol=0.1", "short of a minimum"),
        ("surface=bowl&start=0,0", "0 steps"),
        ("surface=bowl&method=cg", "has no η to vary"),
        ("surface=saddle", "falls without limit"),
        ("surface=himmelblau&method=newton&map=starts", "stalls on a saddle"),
        ("surface=rastrigin&map=starts&steps=60", "49 minima"),
        ("formula=ln(x)%2By^2", "leaves the domain"),
        ("formula=0", "Each of the 256 cells"),
    ],
)
def test_words(link, said):
    assert said in words(link)
