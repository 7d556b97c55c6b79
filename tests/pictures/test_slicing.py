"""The slice of a loss with more than two variables, and what is said and marked on it."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sessions import opened

import descentlab
from descentlab.mathematics.losses.principal import Outline, principal_directions
from descentlab.pictures.landscape import landscape
from descentlab.pictures.surface_3d import relief
from descentlab.problems import BadInput
from descentlab.tasks.pausable import finish


def scene_at(link):
    return finish(opened(link).scene())


def best_share(path):
    variances = np.linalg.svd(path - path.mean(axis=0), compute_uv=False) ** 2
    return variances[:2].sum() / variances.sum()


@given(st.integers(0, 10_000), st.integers(1, 900), st.integers(3, 40), st.integers(0, 5))
def test_directions_are_orthonormal_and_hold_nearly_all_that_any_plane_can(seed, points, variables, rank):
    random = np.random.default_rng(seed)
    path = 5 + random.standard_normal((points, rank)).cumsum(axis=0) @ random.standard_normal((rank, variables))
    directions = principal_directions([Outline.of(path)])
    np.testing.assert_allclose(directions @ directions.T, np.eye(2), atol=1e-9)
    if points > 1 and rank:
        assert (path @ directions.T).var(axis=0).sum() / path.var(axis=0).sum() > best_share(path) - 0.02


@pytest.mark.parametrize("link", ["?surface=worst-case&method=momentum", "?surface=spectrum&eta=1.99&steps=3000"])
def test_the_stated_share_is_true_and_nearly_the_best(link):
    scene = scene_at(link)
    path = scene.run.path
    share = (path @ np.transpose(scene.plane.directions)).var(axis=0).sum() / path.var(axis=0).sum()
    stated = float(re.search(r"([\d.]+)%", scene.slice_caption)[1]) / 100
    assert share - 0.001 <= stated <= share
    assert share > best_share(path) - 0.005
    assert scene.window.contains(scene.plane.places_of(path.T)).all()


def test_along_two_variables_the_others_stay_at_the_start():
    scene = scene_at("?formula=x^2+2y^2+z^4+xy&start=1,2,3&slice=z,x")
    assert scene.axis_names == ["z", "x"]
    assert scene.plane.restrict(scene.objective.function).value(np.array([2.0, -1.0])) == 1 + 8 + 16 - 2
    share = scene.run.path[:, [0, 2]].var(axis=0).sum() / scene.run.path.var(axis=0).sum()
    assert finish(scene.projection(0)).share == pytest.approx(share)


def test_a_quadratic_is_cut_exactly():
    scene, places = scene_at("?surface=worst-case&dim=30"), np.random.default_rng(0).standard_normal((2, 3, 4))
    function, plane = scene.objective.function, scene.plane
    np.testing.assert_allclose(plane.restrict(function).value(places), function.value(plane.points_at(places)))


@pytest.mark.parametrize(
    ("link", "label"),
    [
        ("?surface=spectrum&kappa=4", "minimum"),
        ("?surface=spectrum&steps=3", "minimum (off the slice)"),
        ("?surface=spectrum&dim=3&slice=1,2", "minimum (off the slice)"),
        ("?surface=spectrum&dim=3&slice=1,2&start=1,1,0", "minimum"),
    ],
)
def test_a_minimum_is_called_one_only_on_the_slice(link, label):
    assert [mark.label for mark in finish(landscape(scene_at(link))).marks if "minimum" in mark.label] == [label]


@pytest.mark.parametrize(
    "link",
    [
        "?surface=spectrum&eta=50",
        "?surface=spectrum&eta=1e100&vs=momentum",
        "?surface=spectrum&method=newton",
        "?surface=spectrum&dim=3&start=0,0,0",
        "?surface=spectrum&dim=3&start=1e60,1e-60,0",
        "?surface=spectrum&eta=1e-100&slice=2,3",
        "?formula=ln(x)+y^2+z^2&start=1,1,1&eta=2",
        "?formula=x+y+z&eta=1e50",
    ],
)
def test_runs_that_fly_off_or_never_move_still_get_a_picture(link):
    scene = scene_at(link)
    assert np.isfinite([*scene.plane.origin, *np.ravel(scene.plane.directions), *scene.window]).all()
    assert scene.window.contains(scene.plane.places_of(scene.run.path[0]))
    assert "A slice of" in finish(landscape(scene)).description
    assert finish(relief(scene)).mesh.is_slice


def test_in_3d_a_run_is_at_its_own_loss():
    scene = scene_at("?surface=worst-case&dim=20&steps=40")
    surface = finish(relief(scene))
    np.testing.assert_allclose(surface.heights[-1], surface.mesh.scale.height(scene.run.loss))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"surface": "spectrum", "slice": "x1,x11"}, "no variable “x11”"),
        ({"surface": "spectrum", "slice": "2,x_2"}, "Both are x₂"),
        ({"surface": "spectrum", "slice": "1,2,3"}, "two variables"),
        ({"surface": "bowl", "slice": "x,y"}, "needs more than two"),
        ({"surface": "spectrum", "slice_from": "1,2"}, "a start for each run"),
    ],
)
def test_a_slice_that_does_not_exist_is_refused(settings, words):
    with pytest.raises(BadInput, match=words):
        descentlab.run(**settings)


def test_every_export_holds_all_the_variables_or_says_that_it_is_a_slice(tmp_path):
    run = descentlab.run(surface="spectrum", dim=30, steps=6, start=np.linspace(-1, 2, 30) ** 3)
    for name, looks in ("a.svg", {"caption": False}), ("b.html", {"view": "table"}), ("c.html", {"relief": True}):
        assert "A slice of 30 variables" in run.save(tmp_path / name, **looks).read_text(encoding="utf-8")
    rows = np.loadtxt(run.save(tmp_path / "d.csv"), delimiter=",", skiprows=1, usecols=range(1, 31), encoding="utf-8")
    np.testing.assert_array_equal(rows, run.path)
    assert descentlab.compare(run.save(tmp_path / "e.json")).verify()
    exec(run.save(tmp_path / "f.py").read_text(encoding="utf-8"), names := {})
    np.testing.assert_array_equal(names["run"].path, run.path)
