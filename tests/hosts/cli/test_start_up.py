import subprocess
import sys


def printed(code):
    return subprocess.check_output([sys.executable, "-c", code], encoding="utf-8")


def test_a_plain_run_loads_nothing_that_draws_or_serves():
    code = "import sys; from descentlab.hosts.cli import main; sys.argv[1:] = ['run']; main(); print(*sys.modules)"
    loaded = set(printed(code).split())
    assert "descentlab.experiment.results" in loaded
    assert not loaded & {"descentlab.pictures", "descentlab.session", "bokeh", "jinja2", "matplotlib", "asyncio"}


def test_the_first_screen_loads_no_map():
    opening = "from descentlab.session.dispatcher import Dispatcher, Session; Dispatcher(Session(), print).opening(60)"
    loaded = printed(f"import sys; {opening}; print(*sys.modules)").split()
    assert "descentlab.pictures.views.loss" in loaded
    assert "descentlab.mathematics.theory.studies.maps" not in loaded


def test_the_modules_that_the_manual_names_come_with_the_package():
    for name in ("problems.BadInput", "mathematics.formula.Formula", "experiment.fitted.fitted"):
        assert printed(f"import descentlab; print(descentlab.{name}.__name__)").strip() == name.split(".")[-1]
