"""What is refused when a job is built, what fails it later, and its memory."""

import pytest
from cluster import MANAGED_BYTES_OF_A_SLOT, RefusalError


@pytest.mark.parametrize(
    ("case", "reason"),
    [
        ("processing-time", "in event time, and not .*TumblingProcessingTimeWindows"),
        ("global", "in event time, and not .*GlobalWindows"),
        ("subclass", r"in event time, and not Cases\$"),
        ("staggered", "staggered windows are not supported"),
        ("double-key", "tuples of these, and not Double"),
        ("double-in-tuple", "tuples of these, and not Double"),
        ("sum-of-text", "sum needs a field of longs or doubles"),
        ("percentile", "the fraction 95.0; expected 0 to 1"),
        ("rich-condition", "cannot be a RichFunction, as Cases.RichCondition is"),
        ("no-aggregate", "there are 0 aggregates"),
        ("negative-lateness", "the allowed lateness is negative"),
    ],
)
def test_what_it_cannot_do_is_refused_when_the_job_is_built(cluster, tmp_path, case, reason):
    with pytest.raises(RefusalError, match=f"IllegalArgumentException: oriel: [^\\\\]*{reason}"):
        cluster.submit("Cases", case=case, count=9, output=tmp_path)


def test_so_is_batch_mode(cluster, tmp_path):
    config = {"execution.runtime-mode": "BATCH"}
    with pytest.raises(RefusalError, match=r"oriel: the operator needs .* STREAMING"):
        cluster.submit("Cases", case="counts", count=9, output=tmp_path, config=config)


def test_flink_itself_refuses_asynchronous_state(cluster, tmp_path):
    with pytest.raises(RefusalError, match="does not support async state"):
        cluster.submit("Cases", case="async-state", count=9, output=tmp_path)


def long(*values):
    return pytest.param(*values, marks=pytest.mark.long)


@pytest.mark.parametrize(
    ("case", "reason"),
    [
        ("overflow", "which overflows a 64-bit integer"),
        ("throwing", "IOException: the function's own failure"),
        long("last-time", "OrielException: oriel: the time 9223372036854775806 ms has a window"),
        long("no-timestamps", "OrielException: oriel: a record has no timestamp"),
        long("no-gap", "OrielException: oriel: a record's session gap is 0 ms"),
        long("wrong-subtask", "oriel: a record came to a subtask that does not own its key"),
        long("batch-at-last", "oriel: the operator needs execution.runtime-mode STREAMING"),
        long("wrong-type", "oriel: aggregate 0 is a long, not a double"),
        long("null-result", "oriel: aggregate 0 is null in this window"),
    ],
)
def test_a_failure_is_an_exception(cluster, tmp_path, case, reason):
    failure = cluster.submit("Cases", case=case, count=2000, output=tmp_path).fail()
    assert reason in failure


def test_memory_shows_in_the_metrics_and_is_bounded(cluster, tmp_path, pace):
    pace(100_000)
    options = {"case": "many-keys", "count": 10**9, "pace": pace.file}
    job = cluster.submit("Cases", output=tmp_path / "out", parallelism=1, **options)
    job.wait_for("its keys", lambda: job.metric("oriel.openWindows") >= 95_000)
    assert 16 * 95_000 < job.metric("oriel.memoryBytes") < 200 * 100_000
    assert job.metric("oriel.memoryLimitBytes") == MANAGED_BYTES_OF_A_SLOT
    (worker,) = job.workers()
    used = f"/taskmanagers/{worker}/metrics?get=Status.Flink.Memory.Managed.Used"
    assert int(cluster.ask(used)[0]["value"]) == MANAGED_BYTES_OF_A_SLOT
    pace(10**9)
    assert "raise taskmanager.memory.managed.size" in job.fail()
