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
        ("method=nesterov-schedule&eta=1.9", "diverged", "With η = 0.6, it reaches a minimum"),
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
        ("surface=ellipse&method=momentum&eta=0.2", "minimum", "swings it past the bottom"),
        ("surface=ellipse&eta=0.3&start=-2,0", "minimum", "valley floor"),
        ("surface=ellipse&eta=2/L", "cycling", "exactly 2/L"),
        ("surface=ellipse&kappa=1e6&eta=1/L&stop=gap&start=1,2", "unfinished", "True, but a low loss"),
        ("surface=saddle&start=-2,0", "saddle", "misled"),
        ("surface=saddle&start=-2,0&stop=budget", "saddle", "stalls on a saddle"),
        ("surface=saddle&start=-2,0&steps=5", "unfinished", "gets to (x, y) = (−0.6554, 0) in 5 steps"),
        ("surface=saddle&start=-2,0&eta=2.5", "diverged", "above 2/L"),
        ("surface=saddle", "unbounded", "not η's fault"),
        ("surface=saddle&eta=2.5", "unbounded", "swings across it are η's doing"),
        ("surface=saddle&steps=10000", "unbounded", "overflow"),
        ("surface=saddle&method=adam", "unbounded", "unbounded"),
        ("surface=saddle&method=exact", "unbounded", "nowhere to stop"),
        ("surface=saddle&method=newton", "saddle", "Newton's method heads for any level spot"),
        ("surface=himmelblau&method=newton", "maximum", "top of a hill"),
        ("surface=rosenbrock", "unfinished", "2,000 steps"),
        ("surface=rosenbrock&method=sgd", "unfinished", "2,000 steps"),
        ("surface=rosenbrock&eta=0.01", "diverged", "With η = 0.00"),
        ("surface=rosenbrock&eta=0.0022&start=1,1.01&steps=20000", "cycling", "η = 0.0022 is above 2/λ = 0.002"),
        ("surface=rosenbrock&stop=change&tol=1e-3", "unfinished", "Without the stopping rule, f − f* ends at 0.078"),
        ("surface=rosenbrock&start=100,100&method=exact&steps=50", "unfinished", "still falling"),
        ("eta=1e-7&stop=step", "unfinished", "does not show that it has arrived"),
        ("stop=certificate", "minimum", "certificate rule"),
        ("surface=rastrigin", "minimum", "a local minimum"),
        ("surface=network&start=1,-1", "saddle", "saddle"),
        ("surface=huber&method=newton", "unfinished", "no curvature"),
        ("surface=huber&start=1000,0", "unfinished", "unfinished"),
        ("formula=x^4+y^4&method=bfgs&tol=1e-9", "minimum", "reaches a minimum"),
        ("formula=x^3+y^2&start=-1,1", "unbounded", "falls without limit"),
        ("surface=beale&method=bfgs&start=3.5,-1.816", "level-spot", "Neither the curvature"),
        ("formula=exp(-x^2-y^2)&start=30,0", "unfinished", "before its first step"),
        ("formula=max(0,x)^2+max(0,y)^2&start=-1,-1", "minimum", "starts at"),
        ("formula=x e^(x^2)+y e^(y^2)+e^(2x^2)&start=2,-2&eta=1", "diverged", "diverges"),
        ("method=sgd&schedule=inverse-sqrt&period=10&steps=2000", "unfinished", "Without noise, it reaches a minimum"),
        ("data=penguins&method=sgd", "unfinished", "Standardize"),
        ("stop=budget", "minimum", "is at the minimum after its 500 steps"),
        ("surface=rosenbrock&steps=10000", "unfinished", "still falling"),
        ("surface=saddle&eta=0.001", "unbounded", "is set to pass the saddle"),
        ("eta=1.999", "unfinished", "η = 1.999 is above 1/L = 1"),
        ("method=sgd&eta=2", "unfinished", "on average the loss keeps growing"),
        ("surface=rosenbrock&method=sgd&eta=0.003&sigma=1e-9&steps=12000", "unfinished", "still noisy"),
        ("surface=rastrigin&method=sgd&sigma=0.01", "noise-floor", "not the lowest"),
        ("surface=saddle&method=newton&sigma=0.1", "unfinished", "still noisy"),
        ("method=newton&eta=2.5", "diverged", "With η = 0.8, it reaches a minimum"),
        ("formula=|x|+|y|&eta=0.15", "cycling", "crease"),
        ("surface=rastrigin&eta=0.1", "unfinished", "swinging"),
        ("surface=beale&method=rmsprop", "unfinished", "cosine schedule, it ends at a minimum"),
        ("surface=ellipse&start=-2,0&eta=6", "diverged", "above 2/λ = 5.56"),
        ("surface=ellipse&kappa=2000&method=momentum&eta=0.2&beta=0.9999", "unfinished", "β = 0.9999, swings it"),
        ("surface=ellipse&kappa=1e4&eta=1e-6&start=0,1", "unfinished", "below 1/L"),
        ("method=sgd&schedule=inverse&period=1&eta=0.1", "unfinished", "With η = 0.3, f − f* ends at"),
        ("schedule=halving&period=3", "unfinished", "Without the schedule, it reaches a minimum"),
        ("surface=ellipse&kappa=100&eta=1/L&stop=certificate&tol=0.01", "unfinished", "only by |∇f|/μ"),
        ("formula=x^3+y^2&start=0,1", "saddle", "falls another. Stopped"),
        ("formula=x+y", "unbounded", "is unbounded"),
        ("formula=x+sin(y)&method=adam&steps=5000", "unfinished", "still falling"),
        ("formula=-x^2-y^2&start=0,0", "maximum", "maximum"),
        ("formula=-e^(-x^2-y^2)&start=4,4", "unfinished", "before its first step"),
        ("formula=|x|+|y|&eta=0.3", "cycling", "cycles"),
        ("formula=|x|+2|y|&method=bfgs", "minimum", "minimum"),
        ("formula=ln(x)+y^2&start=1,1", "undefined", "has no value at (−"),
        ("formula=ln(x)+y^2&start=-1,1", "undefined", "starts where"),
        ("formula=e^(x^2)+y^2&start=2,1&eta=1", "diverged", "diverges"),
        ("formula=e^(-x)+y^2&start=0,0&method=exact&steps=1&stop=budget", "unfinished", "nowhere to stop"),
        ("formula=|x|+|y|&eta=0.1&steps=500", "cycling", "crease"),
        ("formula=|x|+|y|&eta=0.1&steps=501", "cycling", "crease"),
        ("formula=sqrt(1+x^2)+sqrt(1+y^2)&method=newton", "diverged", "no curvature"),
        ("surface=logistic&method=newton&start=5,5", "diverged", "no curvature"),
        ("surface=logistic&data=u,v~1,0~2,0~3,0~4,1~5,1&method=newton", "unfinished", "separates the two classes"),
        ("method=sgd&eta=0.001", "unfinished", "still falling"),
        ("formula=log(1+exp(x))+y^2&start=800,1", "undefined", "cannot start"),
        ("formula=x^2+1e-17y", "unfinished", "does not show that it has arrived"),
        ("formula=x^2+y^2-x^3&start=0.1,0.1", "minimum", "The loss there is 0, but lower elsewhere"),
        ("surface=beale&start=-3,3", "diverged", "With η = "),
        ("surface=rosenbrock&eta=0.01&steps=10000", "diverged", "With η = "),
        ("formula=abs(x-200)+abs(y)&eta=0.3", "unfinished", "still falling"),
        ("formula=sqrt(1+(x-1000)^2+y^2)", "unfinished", "reaches a minimum in 2,532 steps"),
        ("formula=sin(x)*cos(y)&method=nesterov&eta=2.6&beta=0.99&steps=200", "unfinished", "swinging"),
        ("formula=exp(x)+exp(y)&method=exact", "unfinished", "nowhere to stop"),
        ("formula=(y-x^2)(y-2x^2)&start=0,1&eta=0.1", "saddle", "rises one way and falls another"),
        ("formula=(y-x^2)(y-2x^2)(x^2+y^2)&start=0,0", "saddle", "rises one way and falls another"),
        ("formula=x^2+y^2-3|x y|&start=0,0", "saddle", "rises one way and falls another"),
        ("formula=x^2+y^2-|x|&start=0,0", "saddle", "rises one way and falls another"),
        ("formula=x^4-y^4+1000000&start=1,0&method=newton", "saddle", "stalls on a saddle"),
        ("formula=x^4+y^4+1000000&start=1,0&method=newton", "minimum", "reaches a minimum"),
        ("formula=x^2*y^2", "minimum", "reaches a minimum"),
        ("formula=x^4-2x^2", "minimum", "reaches a minimum"),
        ("formula=x^8+y^2&method=newton", "minimum", "reaches a minimum"),
        ("formula=x^3-3x+y^2&start=2,1", "minimum", "a local minimum"),
        ("formula=tanh(x)+y^2&start=-30,1", "level-spot", "stops on a level spot"),
        ("formula=x/10^7+y^2+sin(y)^3/9", "unfinished", "does not show that it has arrived"),
        ("surface=beale&start=1,1&method=newton&eta=8.06&stop=step&tol=0.01", "unfinished", "unfinished"),
        ("surface=rosenbrock&eta=0.002095&steps=4000", "unfinished", "cannot settle"),
        ("steps=65", "unfinished", "Given 3,000 steps, it reaches a minimum in 67 steps"),
        ("surface=huber&method=momentum&beta=0.99&steps=100", "unfinished", "in 2,679 steps. With β = 0.9,"),
        ("method=adam&beta=0.95&steps=100", "unfinished", "reaches a minimum in 569 steps"),
        ("formula=abs(x)+y^2&method=adagrad", "unfinished", "swinging"),
        ("surface=rastrigin&method=nesterov&eta=0.0071&beta=0.99&schedule=cosine&steps=1000", "unfinished", "With η ="),
        ("formula=sqrt((x-3)^2+y^2)&method=cg&steps=50", "minimum", "is at a minimum"),
        ("formula=sqrt(x^2+y^2)&method=bfgs&steps=1000", "minimum", "reaches a minimum"),
        ("eta=2.2&schedule=halving&steps=100", "unfinished", "reaches a minimum in 115 steps"),
        ("surface=rosenbrock&method=sgd&eta=0.005", "unfinished", "With η = 0.002,"),
        ("formula=0.001*(abs(x-y)+0.1*(x+y)^2)&method=sgd&eta=2.1", "unfinished", "Without noise"),
        ("surface=rastrigin&method=momentum&sigma=1.1&steps=20", "unfinished", "in 20 steps"),
        ("surface=ellipse&method=sgd&eta=0.3&schedule=inverse&period=1000", "unfinished", "for the first 350 steps"),
        ("surface=saddle&method=sgd&start=0,0", "unbounded", "escapes the saddle"),
        ("surface=himmelblau&stop=change&tol=0.01", "unfinished", "at most 0.01 × max(1, |f|)"),
        ("stop=change&eta=2", "cycling", "misled: the run has not reached the bottom"),
        ("surface=saddle&start=-2,0&stop=change", "saddle", "misled: the run has not reached the bottom"),
        ("method=sgd&stop=certificate&tol=0.001", "unfinished", "need not stay there"),
    ],
)
def test_outcome_and_its_cause(link, outcome, words):
    run = descentlab.run("?" + link)
    assert run.outcome == outcome
    assert words in run.verdict
    assert "converge" not in run.verdict
    assert ("minimum" in run.verdict.partition(". ")[0]) == (outcome == "minimum")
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
