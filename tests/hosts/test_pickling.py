"""Results cross to other processes, as a sweep needs."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest

import descentlab


def wells(x):
    return np.sum((x * x - 1) ** 2)


def slopes(x):
    return 4 * x * (x * x - 1)


def plain_rule(f, x, etas):
    for eta in etas:
        x = x - eta * f.grad(x)
        yield x


@pytest.mark.parametrize("twin_of", [lambda it: pickle.loads(pickle.dumps(it)), copy.deepcopy], ids=["pickle", "copy"])
@pytest.mark.parametrize(
    "settings",
    [
        {"surface": "rosenbrock", "method": "sgd"},
        {"surface": "ellipse", "eta": "1/(L + k)"},
        {"formula": "x^4 + y^2 - 3", "method": "adam"},
        {"surface": "line-fit", "data": ([1, 2.5, 4], [52, 61, 70])},
        {"surface": "neural-net", "holdout": 0.2},
        {"function": wells, "gradient": slopes, "start": (0.2, 1, 2), "method": plain_rule},
    ],
)
def test_a_used_result_comes_back_whole(settings, twin_of, tmp_path):
    run = descentlab.run(**settings, steps=8)
    said = repr(run), run.link, len(run.bounds), run.save(tmp_path / "a.csv").read_bytes()
    twin = twin_of(run)
    assert (repr(twin), twin.link, len(twin.bounds), twin.save(tmp_path / "b.csv").read_bytes()) == said
    assert twin.recipe.method is run.recipe.method
    assert not np.shares_memory(twin.path, run.path)
    assert np.array_equal(descentlab.view("table", twin).runs[0].path, run.path)


@pytest.mark.parametrize("name", ["loss", "step", "maps", "noise", "holds", "table"])
def test_a_view_comes_back_with_its_comparison(name):
    view = descentlab.view(name, descentlab.compare("sgd", "adam", surface="ellipse", steps=8))
    twin = pickle.loads(pickle.dumps(view))
    assert (repr(twin), repr(twin.runs), type(twin.findings)) == (repr(view), repr(view.runs), type(view.findings))
    assert twin.runs["adam"].experiment is twin.runs.experiment


def test_another_process_reads_a_result():
    run = descentlab.run(formula="x^4 + y^2", method="momentum", steps=8)
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).path.tolist())"
    read = subprocess.run([sys.executable, "-c", code], input=pickle.dumps(run), capture_output=True, check=True)
    assert read.stdout.decode().strip() == str(run.path.tolist())


def test_a_lambda_is_copied_and_pickle_names_it():
    run = descentlab.run(function=wells, gradient=lambda x: slopes(x), start=(0.2, 2), steps=3)
    assert repr(copy.deepcopy(run)) == repr(copy.copy(run)) == repr(run)
    with pytest.raises((pickle.PicklingError, AttributeError), match="<lambda>"):  # which, depends on the Python
        pickle.dumps(run)
