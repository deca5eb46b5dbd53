"""Checkpoints, savepoints and rescaling."""

import pytest
from comparison import assert_covers, assert_same, of_operator

CHECKPOINTS = {
    "execution.checkpointing.interval": "300 ms",
    "execution.checkpointing.min-pause": "200 ms",
}
RESTARTS = {
    "restart-strategy.type": "fixed-delay",
    "restart-strategy.fixed-delay.attempts": "20",
    "restart-strategy.fixed-delay.delay": "1 s",
}
ROCKSDB = {"state.backend.type": "rocksdb", "state.backend.rocksdb.timer-service.factory": "HEAP"}
FORST = {"state.backend.type": "forst"}
CHANGELOG = {"state.changelog.enabled": "true", "execution.state-recovery.claim-mode": "CLAIM"}
UNALIGNED = {"execution.checkpointing.unaligned.enabled": "true"}
STAGE = 4000  # records; far more than a job crawls through while a test waits


def advance(job, pace, index):
    """Until the records up to `index` are in a checkpoint."""
    pace(index)
    job.wait_for_checkpoints(3)


@pytest.mark.parametrize(
    ("config", "form"),
    [
        ({}, "CANONICAL"),
        pytest.param(ROCKSDB, "NATIVE", marks=pytest.mark.long),
        pytest.param(FORST, "NATIVE", marks=pytest.mark.long),
        pytest.param(CHANGELOG, "CANONICAL", marks=pytest.mark.long),
        pytest.param(UNALIGNED, "CANONICAL", marks=pytest.mark.long),
    ],
    ids=["heap", "rocksdb", "forst", "changelog", "unaligned"],
)
def test_a_kill_and_rescaling_change_no_result(cluster, tmp_path, pace, pytestconfig, config, form):
    scenarios = 5 if pytestconfig.option.short or config else 20
    options = {"seed": pytestconfig.option.seed, "scenarios": scenarios, "count": 5 * STAGE}
    unbroken = cluster.submit("Compare", operators="flink", output=tmp_path / "flink", **options)
    expected = of_operator(unbroken.finish(), "flink", with_watermarks=False)

    options |= {"operators": "oriel", "output": tmp_path / "oriel", "pace": pace.file}
    options["config"] = CHECKPOINTS | RESTARTS | config
    job = cluster.submit("Compare", parallelism=2, **options)
    advance(job, pace, STAGE)
    workers = job.workers()
    assert len(set(workers)) == 2
    pace(2 * STAGE)
    cluster.kill(workers[-1])
    cluster.add_task_manager()
    job.wait_for("its recovery", lambda: job.ask("/checkpoints")["counts"]["restored"] > 0)
    advance(job, pace, 2 * STAGE)
    cluster.wait_for_workers()

    sizes = []
    for stage, parallelism in (3, 3), (4, 1):
        savepoint = job.stop_with_savepoint(form=form)
        sizes.append(len(job.committed()))
        job = cluster.submit("Compare", parallelism=parallelism, savepoint=savepoint, **options)
        advance(job, pace, stage * STAGE)
    pace(5 * STAGE)
    ours = of_operator(job.finish(), "oriel", with_watermarks=False)
    assert 0 < sizes[0] < sizes[1] < len(ours)
    assert_same(ours, expected)
    assert_covers(ours, scenarios)


def savepoint_of(cluster, case, folder, pace, **how):
    options = {"count": 10**6, "pace": pace.file, "config": CHECKPOINTS}
    job = cluster.submit("Cases", case=case, output=folder, **options)
    advance(job, pace, 1000)
    return job.stop_with_savepoint(**how)


@pytest.mark.long
@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        ("counts", "other-size", "cannot restore the windows: "),
        ("counts", "other-key", "their key was Long, and is now Integer"),
        ("flinks", "counts", "the savepoint has open windows of Flink's own operator"),
    ],
)
def test_a_savepoint_of_other_windows_is_refused(cluster, tmp_path, pace, before, after, reason):
    savepoint = savepoint_of(cluster, before, tmp_path / "out", pace)
    job = cluster.submit("Cases", case=after, count=9, output=tmp_path, savepoint=savepoint)
    assert reason in job.fail()


@pytest.mark.long
@pytest.mark.parametrize(
    ("before", "after"),
    [("counts", "counts"), ("counts", "other-size"), ("flinks", "counts"), ("counts", "flinks")],
)
def test_a_job_goes_on_after_it_was_drained(cluster, tmp_path, pace, before, after):
    savepoint = savepoint_of(cluster, before, tmp_path / "before", pace, drain=True)
    options = {"case": after, "count": 2000, "edition": "second"}
    config = {"execution.state-recovery.ignore-unclaimed-state": "true"}
    resumed = cluster.submit(
        "Cases", output=tmp_path / "resumed", savepoint=savepoint, config=config, **options
    )
    fresh = cluster.submit("Cases", output=tmp_path / "fresh", **options)
    assert sorted(resumed.finish()) == sorted(fresh.finish()) != []


@pytest.mark.long
def test_a_subtask_takes_over_the_key_groups_of_one_that_had_finished(cluster, tmp_path):
    options = {"case": "half-finished", "output": tmp_path, "config": CHECKPOINTS}
    job = cluster.submit("Cases", parallelism=2, **options)
    job.wait_for("one to finish", lambda: job.ask()["vertices"][0]["tasks"]["FINISHED"] == 1)
    savepoint = job.stop_with_savepoint()
    assert job.committed() == []
    lines = cluster.submit("Cases", parallelism=1, savepoint=savepoint, **options).finish()
    assert 0 < len(set(lines)) == len(lines) < 10
    assert all(line.endswith(" 0 1") for line in lines)
