import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import descentlab

TUNED = {"method": "momentum", "eta": "4/(sqrt(L)+sqrt(mu))^2", "beta": "((sqrt(kappa)-1)/(sqrt(kappa)+1))^2"}


@pytest.mark.parametrize(
    ("link", "outcome", "words"),
    [
        ("eta=2.1", "diverged", "diverges. η = 2.1 is above 2/L = 2,"),
        ("eta=2.0001&steps=3", "diverged", "η = 2.0001 is above 2/L = 2,"),
        ("eta=1e6", "diverged", "before the numbers overflow"),
        ("eta=2", "cycling", "η = 2 is exactly 2/L = 2"),
        ("eta=1.9999", "unfinished", "overshoots"),
        ("eta=1", "minimum", "in 1 step. η = 1/L lands"),
        ("eta=0.99", "minimum", "no step overshoots"),
        ("start=0,0", "minimum", "starts at the minimum"),
        ("method=momentum&eta=3.9", "diverged", "2(1+β)/L = 3.8"),
        ("method=momentum&eta=3.7", "minimum", "reaches the minimum"),
        ("method=nesterov&eta=1.4", "diverged", "= 1.36"),
        ("method=nesterov-schedule&eta=1.9", "diverged", "too large"),
        ("method=sgd", "noise-floor", "σ = 1"),
        ("method=sgd&sigma=0.001", "noise-floor", "noise floor"),
        ("method=sgd&eta=2.2", "diverged", "above 2/L"),
        ("method=sgd&stop=gap&tol=1e-5&steps=50000", "noise-floor", "lucky draw"),
        ("method=sgd&schedule=grow-batch&period=8", "minimum", "reaches the minimum"),
        ("eta=2.5&schedule=halving&period=20", "minimum", "reaches the minimum"),
        ("eta=5&clip=0.5", "cycling", "clipped at 0.5"),
        ("surface=ellipse", "minimum", "zig-zags because η = 0.2 is above 1/L = 0.111"),
        ("surface=ellipse&eta=0.13", "minimum", "zig-zags"),
        ("surface=ellipse&eta=1/L", "minimum", "settles the steep direction"),
        ("surface=ellipse&method=momentum&eta=0.2", "minimum", "swings past"),
        ("surface=ellipse&eta=0.3&start=-2,0", "minimum", "valley floor"),
        ("surface=ellipse&eta=2/L", "cycling", "exactly 2/L"),
        ("surface=ellipse&kappa=1e6&eta=1/L&stop=gap&start=1,2", "unfinished", "True, but a low loss"),
        ("surface=saddle&start=-2,0", "saddle", "misled"),
        ("surface=saddle&start=-2,0&stop=budget", "saddle", "stalls on a saddle"),
        ("surface=saddle&start=-2,0&steps=5", "unfinished", "unfinished"),
        ("surface=saddle&start=-2,0&eta=2.5", "diverged", "above 2/L"),
        ("surface=saddle", "unbounded", "not η's fault"),
        ("surface=saddle&eta=2.5", "unbounded", "unbounded"),
        ("surface=saddle&steps=10000", "unbounded", "overflow"),
        ("surface=saddle&method=adam", "unbounded", "unbounded"),
        ("surface=saddle&method=exact", "unbounded", "nowhere to stop"),
        ("surface=saddle&method=newton", "saddle", "Newton's method heads for any level spot"),
        ("surface=himmelblau&method=newton", "maximum", "top of a hill"),
        ("surface=rosenbrock", "unfinished", "2,000 steps"),
        ("surface=rosenbrock&method=sgd", "unfinished", "2,000 steps"),
        ("surface=rosenbrock&eta=0.01", "diverged", "η = 0.01 is too large"),
        ("surface=rosenbrock&eta=0.0022&start=1,1.01&steps=20000", "cycling", "too long"),
        ("surface=rosenbrock&stop=change&tol=1e-3", "unfinished", "progress was only slow"),
        ("surface=rosenbrock&start=100,100&method=exact&steps=50", "unfinished", "unfinished"),
        ("eta=1e-7&stop=step", "unfinished", "a short step can just mean a small η"),
        ("stop=certificate", "minimum", "certificate rule"),
        ("surface=rastrigin", "minimum", "a local minimum"),
        ("surface=network&start=1,-1", "saddle", "saddle"),
        ("surface=huber&method=newton", "unfinished", "no curvature"),
        ("surface=huber&start=1000,0", "unfinished", "unfinished"),
        ("formula=x^4+y^4&method=bfgs&tol=1e-9", "minimum", "lowest is not known"),
        ("formula=x^3+y^2&start=-1,1", "unbounded", "looks unbounded"),
        ("surface=beale&method=bfgs&start=3.5,-1.816", "unfinished", "unfinished"),
        ("formula=exp(-x^2-y^2)&start=30,0", "unfinished", "plateau"),
        ("formula=max(0,x)^2+max(0,y)^2&start=-1,-1", "minimum", "starts at"),
        ("formula=x e^(x^2)+y e^(y^2)+e^(2x^2)&start=2,-2&eta=1", "diverged", "diverges"),
        ("method=sgd&schedule=inverse-sqrt&period=10&steps=2000", "unfinished", "keeps lowering the noise floor"),
        ("data=penguins&method=sgd", "unfinished", "Standardize"),
        ("stop=budget", "minimum", "is at the minimum when its budget of 500 steps runs out"),
        ("surface=rosenbrock&steps=10000", "minimum", "is close to the minimum when its budget"),
        ("surface=saddle&eta=0.001", "unbounded", "will pass the saddle"),
        ("eta=1.999", "unfinished", "η = 1.999 is above 1/L = 1"),
        ("method=sgd&eta=2", "cycling", "on average the loss keeps growing"),
        ("surface=rosenbrock&method=sgd&eta=0.003&sigma=1e-9&steps=12000", "cycling", "too long"),
        ("surface=rastrigin&method=sgd&sigma=0.01", "noise-floor", "not the lowest"),
        ("surface=saddle&method=newton&sigma=0.1", "noise-floor", "around a saddle"),
        ("method=newton&eta=2.5", "diverged", "η = 2.5 is above 2,"),
        ("formula=|x|+|y|&eta=0.15", "cycling", "crease"),
        ("surface=rastrigin&eta=0.1", "cycling", "no fixed cycle"),
        ("surface=beale&method=rmsprop", "cycling", "however small the slope gets"),
        ("surface=ellipse&start=-2,0&eta=6", "diverged", "above 2/λ = 5.56"),
        ("surface=ellipse&kappa=2000&method=momentum&eta=0.2&beta=0.9999", "unfinished", "β = 0.9999 is more"),
        ("surface=ellipse&kappa=1e4&eta=1e-6&start=0,1", "unfinished", "below 1/L"),
        ("method=sgd&schedule=inverse&period=1&eta=0.1", "unfinished", "inverse schedule shrank η"),
        ("schedule=halving&period=3", "unfinished", "halving schedule shrank η"),
        ("surface=ellipse&kappa=100&eta=1/L&stop=certificate&tol=0.01", "unfinished", "only by |∇f|/μ"),
        ("formula=x^3+y^2&start=0,1", "saddle", "falls another. Stopped"),
        ("formula=x+y", "unbounded", "is unbounded"),
        ("formula=x+sin(y)&method=adam&steps=5000", "unbounded", "looks unbounded"),
        ("formula=-x^2-y^2&start=0,0", "maximum", "maximum"),
        ("formula=-e^(-x^2-y^2)&start=4,4", "unfinished", "plateau"),
        ("formula=|x|+|y|&eta=0.3", "cycling", "cycles"),
        ("formula=|x|+2|y|&method=bfgs", "minimum", "minimum"),
        ("formula=ln(x)+y^2&start=1,1", "undefined", "has no value at (−"),
        ("formula=ln(x)+y^2&start=-1,1", "undefined", "starts where"),
        ("formula=e^(x^2)+y^2&start=2,1&eta=1", "diverged", "diverges"),
        ("formula=e^(-x)+y^2&start=0,0&method=exact&steps=1&stop=budget", "unbounded", "nowhere to stop"),
    ],
)
def test_outcome_and_its_cause(link, outcome, words):
    run = descentlab.run("?" + link)
    assert run.outcome == outcome
    assert words in run.verdict
    assert "converge" not in run.verdict
    assert ("minimum" in run.verdict) == (outcome == "minimum")
    assert np.isfinite(run.path).all()


def test_growth_alone_is_not_divergence():
    climbing = descentlab.run(surface="ellipse", kappa=1e6, **TUNED, steps=400)
    whole = descentlab.run(surface="ellipse", kappa=1e6, **TUNED, steps=50_000)
    assert whole.loss.max() / whole.loss[0] == pytest.approx(135_000, rel=0.01)
    assert (climbing.outcome, whole.outcome) == ("unfinished", "minimum")


@given(
    st.sampled_from(["gd", "momentum", "nesterov"]),
    st.floats(0, 0.95),
    st.floats(0.02, 4.5),
    st.floats(1, 1e3),
    st.floats(-80, 40),
)
def test_divergence_on_a_quadratic_is_the_spectral_radius_passing_one(method, beta, eta_L, kappa, angle):
    beta *= method != "gd"
    look_ahead = 1 - eta_L if method == "nesterov" else 1
    radius = abs(np.roots([1, -(1 - eta_L + beta * look_ahead), beta * look_ahead])).max()
    run = descentlab.run(surface="ellipse", kappa=kappa, angle=angle, method=method, eta=eta_L / 9, beta=beta, steps=60)
    if abs(radius - 1) > 1e-6:
        assert (run.outcome == "diverged") == (radius > 1)


@given(st.integers(0, 10_000), st.sampled_from(["bowl", "ellipse", "trough"]), st.sampled_from([0.01, 1, 3]))
def test_a_flat_noisy_loss_is_a_noise_floor_for_any_seed(seed, surface, sigma):
    assert descentlab.run(surface=surface, method="sgd", seed=seed, sigma=sigma).outcome == "noise-floor"


@pytest.mark.parametrize("stop", ["gradient", "change", "step", "gap", "certificate"])
@given(tol=st.floats(1e-10, 1e-1), eta=st.floats(0.05, 0.21))
def test_a_rule_fires_at_the_first_step_that_meets_it(stop, tol, eta):
    whole = descentlab.run(surface="ellipse", eta=eta, stop="budget", steps=1500)
    f, slope = whole.loss, np.linalg.norm(whole.path * [0.36, 9], axis=1)
    met = {
        "gradient": slope <= tol,
        "change": np.r_[False, abs(np.diff(f)) <= tol * np.maximum(1, f[:-1])],
        "step": np.r_[False, np.linalg.norm(np.diff(whole.path, axis=0), axis=1) <= tol],
        "gap": f <= tol * f[0],
        "certificate": slope**2 / 0.72 <= tol,
    }[stop]
    run = descentlab.run(surface="ellipse", eta=eta, stop=stop, tol=tol, steps=1500)
    assert (run.steps, run.stopped_by) == (met.argmax(), stop)
