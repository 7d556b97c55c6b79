import csv
import json
import os
import subprocess
import sys

import numpy as np
import pytest

import descentlab
from descentlab.experiment.course.surfaces import presets
from descentlab.experiment.settings.declarations import SETTINGS
from descentlab.mathematics.methods.rules import METHODS

COMMAND = [sys.executable, "-m", "descentlab"]


def command(*arguments):
    return subprocess.run([*COMMAND, *arguments], capture_output=True, encoding="utf-8", check=False)


def strict_json(text):
    return json.loads(text, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))


def test_json_holds_the_run_and_its_resolved_settings():
    options = "--surface Ellipse --method momentum --eta 1/L --start=-2,1.8 --steps 40 --stop budget --format json"
    record = strict_json(command("run", *options.split()).stdout)
    run = descentlab.run(surface="ellipse", method="momentum", eta=1 / 9, steps=40, stop="budget")
    assert (record["steps"], record["trials"], record["outcome"]) == (40, 0, run.outcome)
    assert (record["path"], record["loss"]) == (run.path.tolist(), run.loss.tolist())
    assert record["settings"].items() >= {"eta": 1 / 9, "beta": 0.9, "kappa": 25, "start": [-2, 1.8]}.items()


@pytest.mark.parametrize(
    ("options", "outcome"), [("--eta 1e9", "diverged"), ("--formula ln(x) --start=-1,0", "undefined")]
)
def test_a_run_that_goes_wrong_is_still_a_result(options, outcome):
    done = command("run", *options.split(), "--format", "json")
    assert (done.returncode, done.stderr, strict_json(done.stdout)["outcome"]) == (0, "", outcome)


def test_a_link_is_replayed_and_options_override_it():
    done = command("run", "http://localhost:5006/app?surface=saddle&eta=0.5&view=maps", "--start", "-2,0")
    assert "GD, η = 0.5" in done.stdout
    assert "outcome: saddle" in done.stdout


def test_csv_of_a_comparison():
    rows = list(
        csv.DictReader(command("run", "--vs", "adam eta=0.3", "--steps", "3", "--format", "csv").stdout.splitlines())
    )
    assert [(row["run"], row["step"]) for row in rows] == [(run, step) for run in "12" for step in "0123"]
    np.testing.assert_allclose(float(rows[5]["x"]), -1.7)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--eta nan", "eta"),
        ("--surface elipse", "ellipse"),
        ("--sigmaa 1", "--sigma"),
        ("--lr 1", "--eta"),
        ("--format xml", "json"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(options, words):
    done = command("run", *options.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert words in done.stderr


def test_help_and_listing_cover_everything():
    help_text, listing = command("run", "--help").stdout, command().stdout
    assert all(f"--{name} " in help_text for name in SETTINGS)
    assert all(f"  {name} " in listing for name in [*METHODS, *presets(), "line-fit"])


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_million_steps_show_a_progress_bar_on_a_terminal():
    screen, terminal = os.openpty()
    arguments = [*COMMAND, "run", "--method", "sgd", "--steps", "1000000", "--stop", "budget"]
    with subprocess.Popen(
        arguments, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    ) as process:
        os.close(terminal)
        shown = b""
        try:
            while chunk := os.read(screen, 65536):
                shown += chunk
        except OSError:  # how Linux says that the other end has closed
            pass
        assert b"1,000,000 steps" in process.stdout.read()
    os.close(screen)
    assert b"Running" in shown


def test_importing_the_package_loads_no_web_or_plotting_library():
    code = "import sys, descentlab; descentlab.run(); print({'panel', 'bokeh', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_typed_formula_is_shown_as_it_was_understood():
    assert command("run", "--formula", "(x(1)-1)^2 + 2x(2)^2").stdout.startswith("f = (x₁ - 1)^2 + 2*x₂^2, from")
