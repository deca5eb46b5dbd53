"""The same jobs with Flink's operator and with ours."""

from collections import defaultdict

import pytest
from comparison import assert_covers, assert_same, of_operator


def compare(cluster, folder, **options):
    lines = cluster.submit("Compare", operators="flink,oriel", output=folder, **options).finish()
    ours = of_operator(lines, "oriel")
    assert_same(ours, of_operator(lines, "flink"))
    return ours


@pytest.mark.parametrize("turn", [0, *(pytest.param(n, marks=pytest.mark.long) for n in (1, 2))])
def test_results_and_late_rows_come_between_the_same_watermarks(
    cluster, tmp_path, pytestconfig, turn
):
    scenarios, count = (10, 7000) if pytestconfig.option.short else (20, 15_000)
    seed = pytestconfig.option.seed + 100 * turn
    assert_covers(
        compare(cluster, tmp_path, seed=seed, scenarios=scenarios, count=count), scenarios
    )


@pytest.mark.long
@pytest.mark.parametrize(
    ("parallelism", "config"),
    [
        (1, {"pipeline.object-reuse": "true"}),
        (3, {"pipeline.max-parallelism": "7"}),
        (4, {"pipeline.max-parallelism": "32768", "pipeline.operator-chaining.enabled": "false"}),
    ],
)
def test_other_settings(cluster, tmp_path, pytestconfig, parallelism, config):
    seed = pytestconfig.option.seed + parallelism
    options = {"parallelism": parallelism, "config": config}
    assert_covers(compare(cluster, tmp_path, seed=seed, scenarios=8, count=12_000, **options), 8)


def test_a_rich_function_has_the_keyed_state_of_its_result(cluster, tmp_path):
    numbers = defaultdict(list)
    lines = cluster.submit("Cases", case="keyed-state", count=2000, output=tmp_path).finish()
    for key, _, number in sorted(tuple(map(int, line.split())) for line in lines):
        numbers[key].append(number)
    assert len(numbers) > 40
    assert all(found == list(range(len(found))) for found in numbers.values())


@pytest.mark.long
def test_a_field_has_a_value_where_all_its_conditions_hold(cluster, tmp_path):
    lines = cluster.submit("Cases", case="conditions", count=2000, output=tmp_path).finish()
    assert {key for key, count in map(str.split, lines) if count != "0"} == {"6", "7"}


def test_a_batch_goes_out_by_itself_with_copies_of_reused_records(cluster, tmp_path):
    """No watermark or barrier comes to flush it."""
    config = {"pipeline.object-reuse": "true"}
    (output := tmp_path / "lines").touch()
    job = cluster.submit("Cases", case="quiet", output=output, config=config)
    job.wait_for("the batch", lambda: output.read_text().count("\n") == 4)
    assert sorted(output.read_text().splitlines()) == ["late 1", "late 2", "late 3", "window 4000"]


def test_rows_that_are_dropped_are_counted(cluster, tmp_path, pace):
    pace(200_000)
    job = cluster.submit("Cases", case="counts", count=10**6, pace=pace.file, output=tmp_path / "o")
    job.wait_for("late rows", lambda: job.metric("numLateRecordsDropped") > 40)
    assert job.metric("numLateRecordsDropped") < job.metric("numRecordsIn") / 10


def test_jobs_with_their_own_class_loaders_share_a_task_manager(cluster, tmp_path, pace):
    options = {"case": "counts", "count": 3000, "pace": pace.file}
    jobs = [cluster.submit("Cases", output=tmp_path / name, **options) for name in "ab"]
    for job in jobs:
        job.wait_for("a batch", lambda job=job: job.is_running() and job.metric("oriel.batches"))
    assert set(jobs[0].workers()) & set(jobs[1].workers())
    pace(3000)
    first, second = (sorted(job.finish()) for job in jobs)
    assert first == second != []
    assert list(cluster.folder.glob("tmp/oriel-*")) == []
