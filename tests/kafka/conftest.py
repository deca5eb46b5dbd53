"""These tests need a broker, so `scripts/test kafka` runs them, and CTest does not."""

import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parent.parent / "cli"))
pytest.register_assert_rewrite("broker", "command")


def pytest_addoption(parser):
    parser.addoption("--short", action="store_true", help="fewer kills, and no test marked long")


def pytest_configure(config):
    config.addinivalue_line("markers", "long: left out by --short")


def pytest_collection_modifyitems(config, items):
    if config.getoption("short"):
        items[:] = [item for item in items if item.get_closest_marker("long") is None]


@pytest.fixture(scope="session")
def short(request):
    return request.config.getoption("short")


@pytest.fixture(scope="session")
def only_broker(tmp_path_factory):
    from broker import Broker

    one = Broker(tmp_path_factory.mktemp("broker"))
    yield one
    one.kill()


@pytest.fixture
def broker(only_broker):
    """It runs, even if the test before has left it dead."""
    only_broker.start()
    only_broker.relay.trap = None
    return only_broker


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
