import runpy

import numpy as np
import pytest

import descentlab
from descentlab import BadInput

WHERE = {"surface": "ellipse", "eta": 0.05, "steps": 40}


def heavy_ball(f, x, etas, *, beta=0.5):
    v = np.zeros_like(x)
    for eta in etas:
        v = beta * v - eta * f.grad(x)
        x = x + v
        yield x


def in_place(f, x, etas):
    for eta in etas:
        x -= eta * f.grad(x)
        yield x


def for_ever(f, x, etas):
    while True:
        x = x - 0.05 * f.grad(x)
        yield x


def as_tuples(f, x, etas):
    for eta in etas:
        x = x - eta * f.grad(x)
        yield x[0], x[1]


def test_the_textbook_rule_runs_as_ours_does():
    own, ours = descentlab.compare(heavy_ball, "momentum", beta=0.75, **WHERE)
    assert np.array_equal(own.path, ours.path)
    assert own.verdict.startswith("heavy_ball ")
    assert descentlab.run(method=heavy_ball, **WHERE).settings["beta"] == 0.5


@pytest.mark.parametrize("rule", [in_place, for_ever, as_tuples])
def test_harmless_liberties_give_the_right_path(rule):
    own, ours = descentlab.compare(rule, "gd", **WHERE)
    assert np.array_equal(own.path, ours.path)


def test_a_rule_that_stops_itself_stays_where_it_stopped():
    def three_steps(f, x, etas):
        for _, eta in zip(range(3), etas, strict=False):
            yield (x := x - eta * f.grad(x))

    own, ours = descentlab.compare(three_steps, "gd", **WHERE)
    assert np.array_equal(own.path, ours.path[np.minimum(np.arange(41), 3)])


def test_a_rule_can_race_itself():
    runs = descentlab.compare({"method": heavy_ball, "beta": 0.1}, {"method": heavy_ball, "beta": 0.8}, **WHERE)
    assert [run.name for run in runs] == ["heavy_ball (β = 0.1)", "heavy_ball (β = 0.8)"]


def test_a_namesake_is_never_taken_for_ours(tmp_path):
    def gd(f, x, etas):
        for eta in etas:
            yield (x := x + eta * f.grad(x))

    run = descentlab.run(method=gd, **WHERE)
    assert not run.bounds
    with pytest.raises(BadInput, match="my_gd"):
        descentlab.run(run.link)
    with pytest.raises(BadInput, match="own update rule"):
        descentlab.run(run.save(tmp_path / "a.json"))
    assert np.array_equal(runpy.run_path(str(run.save(tmp_path / "a.py")))["run"].path, run.path)


def returns(f, x, etas):
    return x


def setting_without_star(f, x, etas, beta=0.9):
    yield x


def unknown_setting(f, x, etas, *, gamma=0.9):
    yield x


def yields_after_the_loop(f, x, etas):
    for eta in etas:
        x = x - eta * f.grad(x)
    yield x


def has_no_loop(f, x, eta):
    yield x - eta * f.grad(x)


def calls_f(f, x, etas):
    yield x - f(x)


def yields_the_loss(f, x, etas):
    yield f.value(x)


def yields_a_pair(f, x, etas):
    yield x, f.value(x)


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (returns, "never yields"),
        (setting_without_star, "after a star"),
        (unknown_setting, "takes gamma"),
        (yields_after_the_loop, "inside the loop"),
        (has_no_loop, "failed at step 1.*for eta in etas"),
        (calls_f, r"f\.value\(x\)"),
        (yields_the_loss, "not a point"),
        (yields_a_pair, "not a point"),
    ],
)
def test_a_mistake_is_named_with_its_mend(rule, words):
    with pytest.raises(BadInput, match=words):
        descentlab.run(method=rule, **WHERE)


def unit_steps(f, x, etas):
    for eta in etas:
        g = f.grad(x)
        yield (x := x - eta * g / np.linalg.norm(g))


def unit_steps_by_column(f, x, etas):
    for eta in etas:
        g = f.grad(x)
        yield (x := x - eta * g / np.linalg.norm(g, axis=0))


def branches(f, x, etas):
    for eta in etas:
        yield (x := x - (eta if f.value(x) > 1 else eta / 2) * f.grad(x))


@pytest.mark.parametrize("kind", ["settings", "starts"])
@pytest.mark.parametrize("rule", [unit_steps, branches])
def test_a_rule_that_cannot_keep_runs_apart_gets_no_map(rule, kind):
    with pytest.raises(BadInput, match="axis=0"):
        descentlab.view("maps", method=rule, map=kind, **WHERE)


@pytest.mark.parametrize("kind", ["settings", "starts"])
@pytest.mark.parametrize("rule", [unit_steps_by_column, heavy_ball, in_place])
def test_a_rule_that_keeps_runs_apart_gets_a_true_map(rule, kind):
    cells = descentlab.view("maps", method=rule, map=kind, sigma=0.1, **WHERE).findings.map
    alone = descentlab.run(method=rule, sigma=0.1, **WHERE | cells.settings(0, 30))
    assert cells.loss[0, 30] == pytest.approx(alone.loss[-1])


def test_each_seed_of_the_noise_view_is_the_rule_run_alone():
    (study,) = descentlab.view("noise", method=unit_steps, sigma=1, seed=3, seeds=5, **WHERE).findings.studies
    alone = descentlab.run(method=unit_steps, sigma=1, seed=5, **WHERE)
    assert np.array_equal(study.ensemble.points[..., 2], alone.path)


def test_tuning_refuses_a_rule_that_mixes_the_runs_of_a_batch():
    def normalised(f, x, etas):
        for eta in etas:
            g = f.grad(x)
            x = x - eta * g / np.linalg.norm(g)
            yield x

    with pytest.raises(descentlab.BadInput, match="axis=0"):
        descentlab.run(method=normalised, tune=True)
