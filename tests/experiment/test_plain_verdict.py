import re

import pytest
from sweep.experiments import PRESETS

import descentlab
from descentlab.experiment.verdicts.plain import plain_verdict
from descentlab.mathematics.methods.rules import METHODS


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("eta=1", "GD reaches the minimum in 1 step."),
        (
            "formula=x^2&start=10&eta=0.05&steps=10",
            "GD gets to x = 3.487 in 10 steps: the loss has gone from 100 to 12.2.",
        ),
        ("formula=x^2&start=10&eta=1.1", "η = 1.1 is too large, so each step overshoots by more than the last"),
        ("formula=x^2&start=10&eta=1", "cycles for ever: with η = 1, each step overshoots by just as much"),
        ("formula=(w-1)^2+b^2&start=0,1&eta=0.25&steps=2", "gets to (w, b) = (0.75, 0.25) in 2 steps"),
        (
            "formula=(u*e^v-2v*e^(-u))^2&start=1,1&eta=0.1&stop=loss&tol=1e-14",
            "gets the loss below 10⁻¹⁴ in 10 steps, at (u, v) = (0.04474, 0.02396).",
        ),
        ("surface=double-well", "a local minimum in 61 steps: the loss is lower somewhere else"),
        ("surface=saddle", "this loss has no lowest point"),
        ("surface=saddle&start=1,0", "it rises one way and falls another"),
        ("surface=rosenbrock", "is unfinished after 2,000 steps, with the loss still falling: it has gone from 24.2"),
        ("method=sgd", "hovers without settling"),
        ("stop=change&tol=0.1", "at a point that need not be a minimum"),
        ("formula=sqrt(x)&start=1", "where the formula is undefined"),
    ],
)
def test_the_plain_sentence(query, words):
    assert words in plain_verdict(descentlab.run(f"?{query}"))


def test_it_can_keep_the_cause_back():
    run = descentlab.run(formula="x^2", start=10, eta=1.1)
    assert plain_verdict(run, "A: fast", with_cause=False) == "A: fast diverges."


@pytest.mark.parametrize("method", METHODS)
def test_it_is_one_sentence_without_theory_and_calls_only_a_minimum_one(method):
    for surface in PRESETS:
        for eta in (0.01, 3):
            run = descentlab.run(surface=surface, method=method, eta=eta, steps=40)
            sentence = plain_verdict(run)
            assert re.findall(r"\.(?!\d)|f\*|[μκλ∇]|\bL\b|floor", sentence) == ["."]
            assert bool(re.search("(reaches|is at|starts at) .*minimum", sentence)) == (run.outcome == "minimum")


@pytest.mark.parametrize("asked", [{"steps": 20}, {"stop": "budget"}, {"stop": "loss", "tol": 1}])
def test_a_run_that_did_as_asked_is_not_scolded(asked):
    run = descentlab.run(surface="rosenbrock", **asked)
    assert run.outcome == "unfinished"
    for words in (run.verdict, plain_verdict(run), descentlab.run(run.link).verdict):
        assert "unfinished" not in words
        assert "(x, y) = (" in words
