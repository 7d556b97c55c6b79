"""Paths, verdicts, links, views and exports as they stand. After an intended change, run this file to record them."""

import hashlib
import json
import re
import tempfile
from pathlib import Path

import pytest

import descentlab

GOLDEN = Path(__file__).parent / "data" / "golden.json"
METHODS = ("gd", "momentum", "sgd", "nesterov", "nesterov-schedule", "armijo", "exact")
METHODS += ("adagrad", "rmsprop", "adam", "newton", "bfgs", "cg")
# Polynomials take only the operations that IEEE 754 fixes, so their runs have the same bits on every processor.
SURFACES = ("ellipse", "saddle", "rosenbrock", "trough", "huber", "network", "himmelblau", "beale")
RUNS = [f"?surface={surface}&method={method}&steps=300" for surface in SURFACES for method in METHODS]
RUNS += [f"?surface=ellipse&schedule={name}&period=20" for name in ("inverse", "inverse-sqrt", "halving")]
RUNS += [f"?surface=ellipse&eta=1/L&stop={name}" for name in ("budget", "change", "step", "gap", "certificate")]
RUNS += ["?eta=2", "?eta=2.1", "?eta=5&clip=0.5", "?warmup=30", "?formula=|x|+2|y|", "?formula=x^4-y^4&start=1,0"]
RUNS += ["?surface=line-fit&method=newton", "?surface=line-fit&method=sgd&standardize=true&steps=200"]
EXPORTS = [
    (link, kind)
    for link in ("?surface=ellipse&steps=9&vs=momentum", "?formula=x^4+y^2&steps=9")
    for kind in ("csv", "py")
]
STEPS = [f"?surface=himmelblau&method={method}&at=2" for method in METHODS] + ["?method=sgd&clip=1&at=1"]


def run_record(link):
    run = descentlab.run(link)
    is_exact = "data=" not in run.link and not run.settings.get("sigma")
    return {
        "link": run.link,
        "bits": hashlib.sha256(run.path.tobytes() + run.loss.tobytes()).hexdigest()[:16] if is_exact else None,
        "end": [f"{each:.8g}" for each in run.path[-1]],
        "work": [run.steps, run.gradients, run.values, run.trials],
        "outcome": run.outcome,
        "verdict": re.sub(r" Certificate: .*", "", run.verdict) if not is_exact else run.verdict,
        "bounds": {bound.name: f"{bound.values[-1]:.8g}" for bound in run.bounds},
    }


def export_record(link, kind):
    with tempfile.TemporaryDirectory() as folder:
        return descentlab.compare(link).save(Path(folder) / f"golden.{kind}").read_text(encoding="utf-8")


def step_record(link):
    findings = descentlab.view("step", link).findings
    arrows = {piece.name: [f"{each:.6g}" for each in piece.vector] for piece in findings.step.pieces}
    return {"rule": list(findings.rule), "arrows": arrows, "caption": findings.caption}


CASES = {
    **{f"run {link}": (run_record, link) for link in RUNS},
    **{f"{kind} {link}": (export_record, link, kind) for link, kind in EXPORTS},
    **{f"step {link}": (step_record, link) for link in STEPS},
}


@pytest.fixture(scope="module")
def golden():
    return json.loads(GOLDEN.read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", CASES)
def test_it_is_as_recorded(name, golden):
    record, *arguments = CASES[name]
    assert record(*arguments) == golden[name]


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(f(*rest), ensure_ascii=False)}" for name, (f, *rest) in CASES.items())
    GOLDEN.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
