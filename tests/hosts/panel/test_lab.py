"""The lab as a Panel component, without a browser."""

import asyncio
import json

import panel as pn
import pytest

import descentlab
from descentlab import BadInput
from descentlab.session.actions.experiment import undo
from descentlab.tasks.pausable import finish


def watched(lab, *names):
    heard = []
    lab.param.watch(lambda *events: heard.append({event.name: event.new for event in events}), list(names))
    return heard


def mistyped(f, x, etas):
    yield x - f.gard(x)


def on_the_page(lab, do, **arguments):
    async def act():
        lab.dispatcher.answer({"id": 1, "playhead": 0, "actions": [{"do": do, **arguments}]})
        await asyncio.sleep(0.01)
        while others := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.wait(others)
            await asyncio.sleep(0.01)

    asyncio.run(act())


def test_the_result_follows_the_settings_before_any_display():
    lab = descentlab.show(surface="ellipse", method="momentum")
    first, heard = lab.result, watched(lab, "result")
    lab.beta = 0.75
    expected = descentlab.run(surface="ellipse", method="momentum", beta=0.75)
    assert lab.result.path.tolist() == expected.path.tolist()
    assert (lab.result.verdict, lab.result.settings) == (expected.verdict, expected.settings)
    lab.theme = "dark"
    assert heard == [{"result": lab.result}]
    assert first.settings["beta"] != 0.75


def test_the_result_is_saved_as_the_lab_now_shows_it():
    lab = descentlab.show(surface="ellipse")
    lab.param.update(theme="dark", window=(-5, 5, -4, 4))
    on_the_page(lab, "change", values={"view": "step"})
    assert (lab.result.viewing.theme, lab.result.viewing.view) == ("dark", "step")
    assert "window=-5,5,-4,4" in lab.result.link


@pytest.mark.parametrize(
    "bad",
    [
        {"eta": -5},
        {"beta": "banana"},
        {"eta": None},
        {"method": "newtn"},
        {"eta": 0.01, "beta": 7},
        {"theme": "dark", "method": "armijo", "sigma": 1},
        {"surface": "rosenbrock", "eta": "1/L"},
        {"steps": 10**6},
        {"run": 2},
        {"result": None},
        {"lr": 0.1},
        {"at": 3},
        pytest.param({"method": mistyped}, id="a rule that fails"),
    ],
    ids=str,
)
def test_a_bad_value_raises_and_changes_nothing(bad):
    lab = descentlab.show(surface="ellipse", method="momentum")
    session, heard = lab.dispatcher.session, watched(lab, *lab.param)
    before = lab.param.values(), session.link
    with pytest.raises(BadInput):
        lab.param.update(bad) if len(bad) > 1 else setattr(lab, *next(iter(bad.items())))
    assert (lab.param.values(), session.link) == before
    assert heard == session.problems == session.history.done == []


def test_one_update_is_one_change_and_one_undo():
    lab = descentlab.show(surface="ellipse", eta=0.0123)
    session, heard = lab.dispatcher.session, watched(lab, "method", "eta", "beta", "result")
    link = session.link
    lab.param.update(beta=0.3, eta=lab.eta, method="nesterov")  # a new method alone would bring its own η
    assert heard == [{"method": "nesterov", "beta": 0.3, "result": lab.result}]
    assert lab.result.settings["eta"] == 0.0123
    undo(session)
    assert session.link == link


def test_values_are_read_as_everywhere_else():
    lab = descentlab.show(surface="ellipse", clip=1)
    lab.param.update(eta="1/L", start="1, 2", clip=None)
    assert (lab.eta, lab.start, lab.clip) == (1 / 9, (1, 2), None)
    lab.L = 4
    assert lab.eta == 1 / 4
    with lab.param.update(steps=3):
        assert lab.result.steps == 3
    assert lab.result.steps > 3
    lab.formula = "x^2 + y^4"
    assert lab.surface == lab.result.experiment.surface != "ellipse"
    lab.data = {"u": [1, 2, 4], "v": [2, 4, 8]}
    assert (lab.surface, lab.columns) == ("line-fit", ("u", "v"))


def test_the_parameters_follow_the_page_and_the_selected_run():
    lab = descentlab.show(descentlab.compare("momentum,beta=0.5", "nesterov,beta=0.25", surface="ellipse"))
    slider = pn.widgets.FloatSlider.from_param(lab.param.beta)
    on_the_page(lab, "change", values={"run": 2})
    assert (lab.run, lab.method, slider.value, lab.result.settings["beta"]) == (2, "nesterov", 0.25, 0.25)
    slider.value = 0.6
    assert [run.beta for run in lab.dispatcher.session.experiment.runs] == [0.5, 0.6]
    on_the_page(lab, "undo")
    assert slider.value == 0.25


def test_a_watcher_may_change_the_lab():
    lab = descentlab.show(surface="ellipse", method="momentum")
    lab.param.watch(lambda event: setattr(lab, "eta", (1 - event.new) / 10), "beta")
    lab.beta = 0.5
    assert lab.eta == lab.result.settings["eta"] == 0.05


def test_the_param_pane_has_working_widgets():
    def halves(f, x, etas):
        for _ in etas:
            yield (x := x / 2)

    lab = descentlab.show(surface="ellipse")
    widgets = {each.label: each for each in pn.Param(lab, show_name=False).layout}
    assert list(widgets) == ["Method", "Learning rate η", "Momentum β", "Noise σ"]
    for widget, value in zip(widgets.values(), ["momentum", 0.05, 0.5, 0.25], strict=True):
        widget.value = value
    assert [lab.result.settings[name] for name in ("method", "eta", "beta", "sigma")] == ["momentum", 0.05, 0.5, 0.25]
    lab.surface = "rosenbrock"
    assert widgets["Learning rate η"].value == lab.result.settings["eta"] != 0.05
    lab.method = halves
    assert widgets["Method"].value.name == "halves"
    others = pn.Param(lab, parameters=["surface", "kappa"], display_threshold=-1, show_name=False).layout
    assert [each.value for each in others] == ["rosenbrock", 25]


def test_it_is_displayed_as_it_is_by_then():
    lab = descentlab.show(at=3)
    row = pn.Row(lab)
    lab.surface = "saddle"
    opening = json.loads(row.get_root().children[0].data.opening["text"])
    assert ("surface=saddle" in opening["link"], opening["cue"]) == (True, 3)


def test_a_file_given_later_is_not_saved_over(tmp_path):
    (own := tmp_path / "own.csv").write_text(rows := "u,v\n1.5,2\n2,4.5\n4,8\n")
    lab = descentlab.show(surface="line-fit")
    lab.data = own
    with pytest.raises(BadInput, match="would replace it"):
        lab.result.save(own)
    assert own.read_text() == rows


@pytest.mark.parametrize("back", [("formula", "x^2 + y^4"), ("surface", "typed")], ids=str)
def test_a_formula_that_was_left_can_be_returned_to(back):
    lab = descentlab.show()
    lab.formula = "x^2 + y^4"
    path = lab.result.path.tolist()
    lab.surface = "bowl"
    setattr(lab, *back)
    assert (lab.surface, lab.result.path.tolist()) == ("typed", path)


def test_a_widget_takes_the_range_of_each_surface():
    lab = descentlab.show(surface="rosenbrock")
    slider = pn.widgets.FloatSlider.from_param(lab.param.eta)
    assert slider.end < 0.1
    lab.surface = "bowl"
    assert slider.start < slider.value == lab.eta < 2 < slider.end


def test_a_drag_of_ones_own_slider_is_one_undo():
    lab = descentlab.show(method="momentum", beta=0.5)
    for beta in (0.6, 0.7, 0.8):
        lab.beta = beta
    on_the_page(lab, "undo")
    assert lab.beta == 0.5


def test_the_result_can_be_triggered():
    lab = descentlab.show()
    heard = watched(lab, "result")
    lab.param.trigger("result")
    assert heard == [{"result": lab.result}]


LONG = {"surface": "neural-net", "hidden": 2, "data": "chebyshev", "stop": "budget"}


@pytest.fixture
def every_run_is_long(monkeypatch):
    monkeypatch.setattr("descentlab.session.streaming.FIRST_SECONDS", 1e-9)
    monkeypatch.setattr("descentlab.session.streaming.SHORT_SECONDS", 0)


def is_still_running(lab):
    return not finish(lab.dispatcher.session.runs_so_far())[0].is_finished


@pytest.mark.usefixtures("every_run_is_long")
def test_a_long_run_is_finished_only_when_it_is_read():
    lab = descentlab.show(steps=5000, **LONG)
    pn.Row(lab, pn.widgets.FloatSlider.from_param(lab.param.eta))
    assert is_still_running(lab)
    lab.eta = 0.01
    assert is_still_running(lab)
    assert lab.result.path.tolist() == descentlab.run(steps=5000, eta=0.01, **LONG).path.tolist()
    heard = watched(lab, "result")
    lab.eta = 0.02  # no page is there to finish it later
    assert [each["result"].settings["eta"] for each in heard] == [0.02]


@pytest.mark.usefixtures("every_run_is_long")
def test_a_long_run_grows_on_the_page_and_watchers_hear_only_of_its_end():
    lab = descentlab.show(steps=1, **LONG)
    pn.Row(lab).get_root()
    heard, growing, send = watched(lab, "result"), [], lab.dispatcher._send
    lab.dispatcher._send = lambda parts: (growing.append(parts.get("growing")), send(parts))
    on_the_page(lab, "change", values={"steps": 5000})
    assert True in growing
    assert [each["result"].steps for each in heard if each["result"].steps > 1] == [5000]
