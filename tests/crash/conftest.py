import pytest


def pytest_addoption(parser):
    parser.addoption("--kills", type=int, default=0, help="the long form, with so many SIGKILLs")
    parser.addoption("--seed", type=int, default=1)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
