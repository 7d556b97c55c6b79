import pytest
from harness import build_site
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--host", choices=("served", "site"), default="served", help="What the browser tests visit.")


def pytest_configure(config):
    config.addinivalue_line("markers", "served_only: it concerns the server, so --host site leaves it out")


def pytest_collection_modifyitems(config, items):
    if config.getoption("host") == "site":
        items[:] = [item for item in items if not item.get_closest_marker("served_only")]


@pytest.fixture(scope="session")
def site_folder(tmp_path_factory):
    """A built site. Tests that change it take a copy."""
    folder = tmp_path_factory.mktemp("www") / "descent lab"
    assert "longer to start" not in build_site(folder).stderr
    return folder
