import pytest
from harness import build_site
from hypothesis import settings

from descentlab.experiment.course import folder
from descentlab.experiment.course.lessons import lessons
from descentlab.experiment.course.surfaces import presets

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# Sweeps, and tests that start many processes. A bare `pytest` leaves them out; naming a path, or --long, runs them.
LONG = (
    "tests/browser/",
    "tests/hosts/cli/test_server_processes.py",
    "tests/hosts/site/",
    "tests/pictures/views/test_many_variable_views.py",
    "tests/sweep/",
    "tests/test_example_notebook.py",
    "tests/test_limits.py",
)
QUICK_ALL_THE_SAME = ("tests/browser/test_page.py",)


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="Run the tests that a bare pytest leaves out.")
    parser.addoption("--host", choices=("served", "site"), default="served", help="What the browser tests visit.")


def pytest_configure(config):
    config.addinivalue_line("markers", "served_only: it concerns the server, so --host site leaves it out")


def is_long(item):
    return item.nodeid.startswith(LONG) and not item.nodeid.startswith(QUICK_ALL_THE_SAME)


def pytest_collection_modifyitems(config, items):
    if config.getoption("long") or not config.getoption("file_or_dir"):
        items[:] = [item for item in items if is_long(item) == config.getoption("long")]
    if config.getoption("host") == "site":
        items[:] = [item for item in items if not item.get_closest_marker("served_only")]


@pytest.fixture(scope="session")
def site_folder(tmp_path_factory):
    """A built site. Tests that change it take a copy."""
    folder = tmp_path_factory.mktemp("www") / "descent lab"
    assert "longer to start" not in build_site(folder).stderr
    return folder


@pytest.fixture
def forget_folders(monkeypatch):
    """Takes the courses that a test has loaded out of the menus again."""
    monkeypatch.setenv(folder.VARIABLE, "")
    before = [(known, dict(known)) for known in (presets(), lessons())]
    yield
    folder._load.cache_clear()
    for known, entries in before:
        known.clear()
        known.update(entries)
