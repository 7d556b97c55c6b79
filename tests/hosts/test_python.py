"""The Python functions, used with habits from pandas, SciPy and PyTorch."""

import copy

import numpy as np
import pandas
import pytest

import descentlab
from descentlab import BadInput

FRAME = pandas.DataFrame({"age": [20, 35, 31, 50, 44], "body  mass": [61.5, 80, 72, 66, 90], "y": [3, 9.5, 4, 7, 8]})


def halving(f, x, etas):
    for eta in etas:
        x = x - eta / 2 * f.grad(x)
        yield x


@pytest.fixture(scope="module")
def race():
    runs = "gd,eta=0.1", "gd,eta=0.2", "adam", {"method": "momentum", "label": "Mine"}, halving
    return descentlab.compare(*runs, steps=5)


@pytest.mark.parametrize(
    ("key", "place"),
    [("adam", 2), ("Adam", 2), ("mine", 3), ("momentum", 3), (halving, 4), ("GD (η = 0.2)", 1), (np.int64(-1), 4)],
)
def test_a_run_is_picked_by_label_method_or_rule(race, key, place):
    assert race[key] is race.results[place]


def test_a_comparison_is_still_a_sequence(race):
    assert [*race][1:3] == [*race[1:3]] == [*reversed(race)][3:1:-1]
    assert ("adam" in race, race[0] in race, "sgd" in race) == (True, True, False)
    with pytest.raises(IndexError, match="it has 5 runs"):
        race[5]


@pytest.mark.parametrize(
    ("key", "message"), [("gd", r"2 runs .*\[1\] is GD \(η = 0.2\)"), ("adma", "Did you mean Adam"), ("", "Choose")]
)
def test_a_name_that_picks_no_single_run_is_explained(race, key, message):
    with pytest.raises(BadInput, match=message):
        race[key]


def test_a_missing_attribute_says_what_to_write(race):
    for owner, name, message in [
        (race[0], "x", r"Use path\[-1\]"),
        (race[0], "losses", "Did you mean loss"),
        (race[0], "lr", r'settings\["eta"\]'),
        (race, "path", r"run\.path for run in"),
        (race, "plot", r"save\(path\)"),
        (descentlab.view("table", steps=2), "rows", "in findings"),
    ]:
        with pytest.raises(AttributeError, match=message):
            getattr(owner, name)
    assert copy.copy(race[0]).steps == 5


def test_a_fit_names_its_columns_once():
    said = "Read 5 rows, to predict “body mass” from “age”.\n<GD"
    assert repr(descentlab.run(data=FRAME, steps=2)).startswith(said)
    both = repr(descentlab.compare("gd", "adam", data=FRAME, steps=2))
    assert (both.startswith(said), both.count("Read 5 rows")) == (True, 1)


def test_a_network_says_when_it_takes_numbered_classes_for_a_quantity():
    settings = {"surface": "neural-net", "data": (np.arange(12.0), [0, 1, 2] * 4), "steps": 2}
    assert "fitted as a quantity" in repr(descentlab.run(**settings))
    assert repr(descentlab.run(**settings, positive="2")).startswith(
        "Read 12 rows, to predict “column 2” from “column 1”.\n"
    )
    assert repr(descentlab.run(surface="neural-net", steps=2)).startswith("<")


def test_a_prediction_finds_its_columns_by_name():
    features = FRAME[["age", "body  mass"]]
    fit = descentlab.run(data=(features, FRAME.y), standardize=True, tol=1e-10).fit
    design = np.c_[features, np.ones(5)]
    expected = design @ np.linalg.lstsq(design, FRAME.y)[0]
    reversed_ = FRAME[FRAME.columns[::-1]]
    for rows in FRAME.assign(who="Al"), reversed_, reversed_.to_dict("list"), pandas.DataFrame(features.to_numpy()):
        assert fit.predict(rows) == pytest.approx(expected)
    assert fit.predict(reversed_.iloc[1]) == pytest.approx(expected[1:2])
    with pytest.raises(BadInput, match="There is no “body mass”"):
        fit.predict(FRAME[["age", "y"]])
    with pytest.raises(BadInput, match="Each needs 2 numbers"):
        fit.predict([["old", 70]])


def test_a_prediction_from_one_feature_takes_a_series_or_a_frame():
    fit = descentlab.run(data=FRAME, columns="age,y", steps=2).fit
    for rows in FRAME, FRAME.age, {"age": FRAME.age}:
        assert fit.predict(rows) == pytest.approx(fit.w * FRAME.age.to_numpy() + fit.b)


def test_a_setting_with_no_effect_is_pointed_out(caplog):
    descentlab.compare("gd", "momentum", beta=0.5, eta=0.1, steps=2)
    assert not caplog.messages
    descentlab.run(method="sgd", beta=0.9, steps=2)
    descentlab.compare("gd,beta=0.5", "momentum", steps=2)
    descentlab.run(method="exact", eta=0.1, steps=2)
    said = [message.partition(" It is for momentum")[0] for message in caplog.messages]
    assert said[:2] == ["beta has no effect on SGD.", "beta has no effect on GD."]
    assert said[2].startswith("eta has no effect")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: descentlab.compare("gd", eta=np.logspace(-3, -1, 3)), r'compare\(\[\{"eta": each\}'),
        (lambda: descentlab.run(method=["gd", "adam"]), r'compare\(\[\{"method": each\}'),
        (lambda: descentlab.run("adam"), "for a method, method"),
        (lambda: descentlab.run(start=np.ones((2, 1))), r"shape \(2, 1\)"),
        (lambda: descentlab.view(descentlab.run(steps=2)), "name comes first"),
        (lambda: descentlab.run(steps=2).save("figure.png", dpi=300), r"save a \.pdf"),
    ],
)
def test_a_usual_slip_is_told_its_mend(call, message):
    with pytest.raises(BadInput, match=message):
        call()


def test_bounds_and_the_reasons_against_them_can_be_read():
    run = descentlab.run(surface="ellipse", steps=5)
    assert repr(run.bounds[0]) == f"<{run.bounds[0].name}: {run.bounds[0].statement}>"
    unmet = repr(descentlab.view("loss", run).findings.unmet)
    assert ("η = 0.2 is above 1/L" in unmet, "function" in unmet) == (True, False)


def test_an_array_without_axes_is_a_number():
    given = {"eta": 0.1, "beta": 0.5, "steps": 7}
    as_arrays = {name: np.array(value) for name, value in given.items()}
    assert descentlab.run(method="momentum", **as_arrays).link == descentlab.run(method="momentum", **given).link
