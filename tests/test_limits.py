"""Each limit in docs/limits.md, tried at its value, just over and far over, in a process with memory and time capped.

`python tests/test_limits.py NAME` tries one.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest

from descentlab.experiment import data
from descentlab.experiment.course import folder, lessons, surfaces, toml_files
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.fitting import network
from descentlab.experiment.settings import declarations as settings
from descentlab.experiment.settings.table_types import LONGEST_LIST_OF_LINES
from descentlab.experiment.settings.viewing import VIEWING
from descentlab.experiment.storage import links, saved
from descentlab.experiment.storage.sources import set_up
from descentlab.mathematics import formula
from descentlab.problems import BadInput

MANUAL = Path(__file__).parents[1] / "docs" / "limits.md"
SURFACE = {"title": "A", "formula": "x^2", "window": [-1, 1, -1, 1], "start": [1, 1]}
STEP = {"notice": "A"}


class Limit(NamedTuple):
    most: int
    attempt: Callable[[int], object]
    far: int = 1_000_000
    words: str = ""  # of the refusal and the manual, if not the number itself


def raise_first(problems):
    for problem in problems:
        raise problem


def rows(count):
    return "a,b\n" + "1,0\n2,1\n" * (count // 2) + "3,1\n" * (count % 2)


def lesson(**keys):
    return lessons.checked_lesson({"title": "A", "step": [STEP]} | keys, Path("a.toml"))


def surface(**keys):
    return surfaces.checked_surface(SURFACE | keys, Path("a.toml"))


def pieces(count):
    return {"q" + "".join(chr(ord("a") + int(digit)) for digit in str(n)): "x" for n in range(count)}


def load_folder(files, size=0):
    with tempfile.TemporaryDirectory() as name:
        for n in range(files):
            text = 'title = "A"\n[[step]]\nnotice = "A"\n#'.ljust(size)
            (Path(name) / f"{files}-{size}-{n}.toml").write_bytes(text.encode())
        folder.use_folder(name)


def export_steps(count):
    from descentlab.pictures.exports.downloads import check_size

    check_size([SimpleNamespace(steps=steps, objective=Experiment().objective) for steps in (count - 1, 1)], "csv")


def on_the_page(**given):
    raise_first(Experiment(settings.MOST_STEPS_ON_PAGE).update(given))


def columns(count, features):
    """The features, and a target with two classes."""
    numbers = np.random.RandomState(0).rand(features, count)
    return data.read({f"u{i}": each for i, each in enumerate(numbers)} | {"v": np.arange(count) % 2}, data.Reading())


def network_of(parameters):
    """One feature and widths a, b make 2a + ab + 2b + 1 parameters: the nearest count on this side of the limit."""
    counts = {2 * a + a * b + 2 * b + 1: f"{a},{b}" for a in range(1, 200) for b in range(1, 200)}
    nearest = (
        min(each for each in counts if each >= parameters)
        if parameters % 100
        else max(each for each in counts if each <= parameters)
    )
    return {"surface": "neural-net", "data": "chebyshev", "hidden": counts[nearest]}


def own_function(variables, **given):
    return set_up(None, {"function": np.sum, "gradient": np.ones_like, "start": np.ones(variables), "steps": 1} | given)


def open_saved(length):
    given = {"vs": ["gd".ljust(length - len("[{'vs': []}, '']"))]}
    Experiment.of(saved.read_saved(json.dumps({"format": 2, "experiment": given})))


LIMITS = {
    "formula length": Limit(formula.LONGEST_TEXT, lambda n: formula.Formula("x".ljust(n - 2) + "+y"), 10**7),
    "formula depth": Limit(formula.DEEPEST_NESTING, lambda n: formula.Formula("sin " * n + "x"), 120),
    "expression length": Limit(formula.LONGEST_TEXT, lambda n: Experiment.of({"eta": "1".ljust(n - 2) + "/L"}), 10**7),
    "link length": Limit(links.LONGEST_LINK, lambda n: raise_first(links.read_link("?".ljust(n, "&"))[1]), 10**7),
    "runs": Limit(settings.MOST_RUNS, lambda n: Experiment.of({"vs": ["gd"] * (n - 1)})),
    "steps": Limit(settings.MOST_STEPS, lambda n: Experiment.of({"steps": n}), 10**30),
    "steps on the page": Limit(
        settings.MOST_STEPS_ON_PAGE, lambda n: raise_first(Experiment(settings.MOST_STEPS_ON_PAGE).update({"steps": n}))
    ),
    "table bytes": Limit(data.MOST_BYTES, lambda n: data.text.read_bytes(rows(2).encode().ljust(n)), 10**8, "10 MB"),
    "table rows": Limit(
        data.table.MOST_ROWS, lambda n: data.choose(data.text.read_text(rows(n)), "line-fit"), 2_400_000
    ),
    "table columns": Limit(data.table.MOST_COLUMNS, lambda n: data.text.read_text((",".join("1" * n) + "\n") * 3)),
    "logistic rows": Limit(
        data.MOST_ROWS_TO_FIT["logistic"],
        lambda n: data.choose(data.text.read_text(rows(n)), "logistic"),
        data.table.MOST_ROWS,
    ),
    "numbers in a fit": Limit(
        data.sample.MOST_NUMBERS_TO_FIT,
        lambda n: data.choose(columns(-(-n // 20), 20), "line-fit", range(1, 22)),
        2 * 10**6,
    ),
    "classes": Limit(
        data.classes.MOST_CLASSES,
        lambda n: Experiment.of(
            {
                "surface": "logistic",
                "data": "u,v" + "".join(f"~{k},{k % n}" for k in range(3 * n)),
                "columns": "u,v",
                "positive": "1",
            }
        ),
        90,
    ),
    "formula variables": Limit(
        formula.limits.MOST_VARIABLES, lambda n: formula.Formula("+".join(f"x_{k + 1}" for k in range(n))), 80
    ),
    "dim": Limit(1_000, lambda n: Experiment.of({"surface": "spectrum", "dim": n}), 10**12),
    "variables of a function": Limit(100_000, own_function),
    "variables for Newton": Limit(500, lambda n: own_function(n, method="damped-newton"), 100_000),
    "variables for BFGS": Limit(1_500, lambda n: own_function(n, method="bfgs"), 100_000),
    "numbers in the paths": Limit(
        settings.MOST_NUMBERS // 1000,
        lambda n: Experiment.of({"surface": "spectrum", "dim": 1000, "steps": n}),
        words="250",
    ),
    "numbers in the page's paths": Limit(
        settings.MOST_NUMBERS_ON_PAGE // 1000,
        lambda n: on_the_page(surface="spectrum", dim=1000, steps=n),
        100_000,
        "12",
    ),
    "parameters": Limit(network.MOST_PARAMETERS, lambda n: Experiment.of(network_of(n)), 30_001),
    "parameters on the page": Limit(network.MOST_PARAMETERS_ON_PAGE, lambda n: on_the_page(**network_of(n)), 30_001),
    "parameters times rows": Limit(
        network.MOST_WORK_ON_PAGE,
        lambda n: on_the_page(surface="neural-net", hidden=133, data=columns(-(-n // 400), 1)),
        4_000_000,
    ),
    "table numbers": Limit(50, lambda n: Experiment.of({"data": f"a,b~0,0~1e{n},1"}), 300, "±1"),
    "table spread": Limit(50, lambda n: Experiment.of({"data": f"a,b~0,0~1e-{n},1"}), 300, "tiny"),
    "table in a link": Limit(data.links.LONGEST_LINK_VALUE, lambda n: data.from_link("a,b~1,2".ljust(n))),
    "lines to skip": Limit(LONGEST_LIST_OF_LINES, lambda n: settings.reading_of({"skip": "1".ljust(n)})),
    "coordinates": Limit(60, lambda n: Experiment.of({"start": f"1e{n},0"}), 300, "10⁶⁰"),
    "saved settings": Limit(saved.LONGEST_SETTINGS, open_saved, 10**7),
    "exported steps": Limit(250_000, export_steps),
    "files in a folder": Limit(folder.MOST_FILES, load_folder, 2000),
    "file bytes": Limit(toml_files.LARGEST_FILE, lambda n: load_folder(1, n), 10**7),
    "lesson steps": Limit(lessons.MOST_LESSON_STEPS, lambda n: lesson(step=[STEP] * n), 5000),
    "title": Limit(80, lambda n: lesson(title="A" * n)),
    "summary": Limit(160, lambda n: lesson(summary="A" * n)),
    "teaches": Limit(160, lambda n: surface(teaches="A" * n)),
    "ask": Limit(600, lambda n: lesson(step=[STEP | {"ask": "A" * n}])),
    "notice": Limit(600, lambda n: lesson(step=[{"notice": "A" * n}])),
    "try": Limit(400, lambda n: lesson(step=[STEP | {"try": "A" * n}])),
    "let": Limit(surfaces.MOST_ENTRIES, lambda n: surface(let=pieces(n)), 10_000),
    "minima": Limit(surfaces.MOST_ENTRIES, lambda n: surface(minima=[[0, k / n] for k in range(n)]), 10_000),
}
# Small inputs whose cost could grow far faster than their size, each with the words of its refusal.
TRAPS = {
    "a row of separators": (lambda: lesson(settings={"vs": "gd" + "," * 1_000_000}), "none called"),
    "pieces that multiply": (
        lambda: surface(let={b: "+".join(a * 240) for a, b in zip("xabcdfgh", "abcdfghk", strict=True)}),
        f"{formula.MOST_OPERATIONS:,}",
    ),
    "a line of dashes": (lambda: data.text.read_text("a,b\n1,2\n" + "-" * 3_000_000 + "x"), "overlong cell"),
    "a tower of powers": (lambda: formula.Formula("x + 9^9^9^9"), "too large"),
}


def refusal(attempt, *arguments):
    try:
        attempt(*arguments)
    except BadInput as problem:
        return str(problem)
    except toml_files.Faults as faults:
        return str(faults.problems[0])
    return None


def try_capped(name):
    if sys.platform == "linux":
        import resource

        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (in_use + 10**9,) * 2)
    if name in TRAPS:
        return [refusal(TRAPS[name][0])]
    most, attempt, far, _ = LIMITS[name]
    return [refusal(attempt, size) for size in (most, most + 1, far)]


def refusals(name):
    printed = subprocess.run([sys.executable, __file__, name], stdout=subprocess.PIPE, check=True, timeout=120)
    return json.loads(printed.stdout)


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_is_as_the_manual_says(name):
    words = LIMITS[name].words or f"{LIMITS[name].most:,}"
    at_the_limit, just_over, far_over = refusals(name)
    assert at_the_limit is None
    assert words in just_over
    assert words in far_over
    assert words in MANUAL.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", TRAPS)
def test_a_small_input_cannot_cost_much(name):
    assert TRAPS[name][1] in refusals(name)[0]


EXTREMES = [
    "formula=0&steps=1",
    "formula=sqrt(-1-x^2)&method=newton",
    "formula=exp(exp(xy))&start=1e60,1e60&window=0,1e-68,0,1e-68",
    "surface=ellipse&kappa=1e6&L=1e6&method=sgd&eta=1e120&sigma=1e6",
    "surface=rosenbrock&method=adam&eta=1e-120&start=5e-324,0&window=-1e60,1e60,0,1e-68",
    "surface=line-fit&data=a,b~0,0",
    "surface=logistic&data=a,b~1e50,0~-1e50,1&l2=0",
    "surface=logistic&l2=5e-324",
    "formula=1e308*x&start=0,0&window=0,1e-68,0,1e-68",
    "formula=1e308*sin(xy)",
    "formula=1e160*x^2",
    "formula=y/x/y^1e300&method=sgd&start=1,1",
    "surface=logistic&l2=5e-324&method=adam&start=-1e60,0",
    "formula=1e-320*x^2&method=nesterov",
    "formula=max(y+1e308,2)&method=rmsprop",
    "formula=abs(x/1e300^x)&method=armijo",
    "formula=y^2-max(1e308,y)&method=momentum&steps=40&eta=1e-30&sigma=5e-324",
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("link", EXTREMES)
def test_extreme_settings_give_every_view(link):
    from descentlab.pictures.charts.packing import pack
    from descentlab.session.parts.controls import control_parts  # here, so that the capped processes do without
    from descentlab.session.parts.pictures import picture_parts
    from descentlab.session.session import Session

    for view in VIEWING["view"].options():
        session = Session()
        session.open(f"?steps=9&{link}&view={view}&relief=true")
        assert session.problems == []
        session.open(session.link)
        assert session.problems == []
        shown = control_parts(session)
        for parts in picture_parts(session):
            shown |= parts if isinstance(parts, dict) else {}
            if "html:notes" in shown:
                break
        assert json.loads(pack(shown)["text"]).keys() >= {"html:verdict", "html:notes"}


def test_a_fit_that_no_link_could_hold_is_refused():
    assert "too large to show" in refusal(Experiment.of, {"data": "a,b~1e-49,1e50~3e-49,0"})


if __name__ == "__main__":
    print(json.dumps(try_capped(sys.argv[1])))
