"""One cluster for all tests. ORIEL_JAR names the operator's jar, and FLINK_HOME Flink."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

pytest.register_assert_rewrite("cluster", "comparison")
from cluster import JARS, Cluster  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--short", action="store_true", help="fewer scenarios and records")
    parser.addoption("--seed", type=int, default=1)
    parser.addoption("--record", metavar="VERSION", help="only store a savepoint of this release")


def pytest_configure(config):
    config.addinivalue_line("markers", "long: left out by --short")
    config.addinivalue_line("markers", "recording: all that --record runs")


def pytest_collection_modifyitems(config, items):
    is_recording = config.option.record is not None
    items[:] = [one for one in items if bool(one.get_closest_marker("recording")) == is_recording]
    # After a TaskManager is killed, Flink may give no fresh metrics for 100 s.
    items.sort(key=lambda item: item.path.name == "test_recovery.py")
    if config.option.short:
        items[:] = [item for item in items if not item.get_closest_marker("long")]


def pytest_unconfigure(config):
    outcomes = config.pluginmanager.get_plugin("terminalreporter").stats
    passed, failed, errors = (len(outcomes.get(k, [])) for k in ("passed", "failed", "error"))
    print(f"{passed} passed, {failed + errors} failed")


def build_jobs(folder):
    """One jar with the jobs and the operator, as a user's build would make."""
    jar = Path(shutil.copy(os.environ["ORIEL_JAR"], folder / "jobs.jar"))
    sources = sorted((Path(__file__).parent / "jobs").glob("*.java"))
    options = ["-proc:none", "-encoding", "UTF-8", "-cp", f"{jar}:{JARS}"]
    subprocess.run(["javac", *options, "-d", folder / "classes", *sources], check=True)
    subprocess.run(["jar", "--update", "--file", jar, "-C", folder / "classes", "."], check=True)
    return jar


@pytest.fixture(scope="session")
def started(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        cluster.start()
        jar = build_jobs(cluster.folder)
        cluster.wait_for_workers()
        cluster.upload(jar)
        yield cluster
    finally:
        cluster.stop()
    for log in cluster.folder.glob("worker-*.log"):
        assert "in native method" not in log.read_text(), log


@pytest.fixture
def cluster(started):
    started.wait_for_workers()
    yield started
    for job in started.ask("/jobs")["jobs"]:
        if job["status"] not in ("FINISHED", "FAILED", "CANCELED"):
            started.ask(f"/jobs/{job['id']}", b"", method="PATCH")


@pytest.fixture
def pace(tmp_path):
    """Sets the index up to which a job that is given `pace.file` runs at full speed."""

    def allow(index):
        (tmp_path / "next-pace").write_text(str(index))
        (tmp_path / "next-pace").replace(allow.file)

    allow.file = tmp_path / "pace"
    allow(0)
    return allow
