"""The part files of SQL tables: how they roll, and that a crash loses and repeats no row."""

import random
import shutil
import subprocess
from pathlib import Path

import pytest
from command import BINARY, oriel, sql
from test_follow import CHECKPOINTS, append, killed_afterwards, stop, wait_until

SIZE = "'sink.rolling-policy.file-size' = '{}'"
SUCCESS = "'sink.partition-commit.policy.kind' = 'success-file'"


def script(*options, source="in.csv", is_partitioned=False):
    text = f"""CREATE TABLE t (k STRING, v INT)
WITH ('connector' = 'filesystem', 'path' = '{source}', 'format' = 'csv');
CREATE TABLE o (k STRING, v INT) {"PARTITIONED BY (k)" if is_partitioned else ""}
WITH ({", ".join(["'connector' = 'filesystem', 'path' = 'out', 'format' = 'csv'", *options])});
INSERT INTO o SELECT * FROM t;"""
    Path("job.sql").write_text(text)
    return text


def parts():
    """Each finished file's folder and text, in the order of their numbers."""
    paths = sorted(Path("out").rglob("part-*"), key=lambda path: int(path.name.split("-")[-1]))
    return [(path.parent.name, path.read_text()) for path in paths]


def hidden():
    return list(Path("out").rglob(".part-*"))


def written_size():
    try:
        return sum(path.stat().st_size for path in Path("out").rglob("*part-*"))
    except FileNotFoundError:
        return 0


def times():
    return {path: path.stat().st_ctime_ns for path in Path("out").rglob("*")}


@pytest.mark.parametrize("threads", [1, 3])
def test_a_file_rolls_after_the_row_that_takes_it_past_the_size(threads):
    append("in.csv", '"a\nb",1000\n' * 5000)
    sql(script(SIZE.format("11 kB")), f"--threads {threads}")
    assert [len(text) // 11 for _, text in parts()] == [1025] * 4 + [900]


def test_a_failed_job_on_files_leaves_none_that_had_rolled():
    append("in.csv", "a,1\n" * 5000 + "a,bad\n")
    sql(script(SIZE.format("1k")), status=1)
    assert list(Path("out").iterdir()) == []


@pytest.mark.parametrize("checkpoints", ["", "--checkpoint state --checkpoint-every 1h"])
@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_text("a")])
def test_a_hidden_file_that_loses_rows_stops_the_job(harm, checkpoints):
    script()
    append("in.csv", "a,1\n")
    with killed_afterwards(f"sql job.sql --follow {checkpoints}") as job:
        wait_until(job, lambda: written_size() == 4)
        harm(*hidden())
        append("in.csv", "a,2\n")
        assert job.wait(60) == 1
        assert "it had 4 bytes, and has been removed or changed" in job.stderr.read()
    assert parts() == []


@pytest.mark.parametrize(
    "option",
    [SIZE.format("0"), SIZE.format("1 ell"), "'sink.rolling-policy.rollover-interval' = '0 s'"],
)
def test_a_policy_that_makes_no_sense_is_refused(option):
    assert "above 0" in sql(script(option), status=2).err


@pytest.mark.parametrize("checkpoints", ["", CHECKPOINTS])
@pytest.mark.parametrize("interval", ["rollover", "inactivity"])
def test_a_quiet_job_shows_a_file_once_its_time_is_up(interval, checkpoints):
    script(f"'sink.rolling-policy.{interval}-interval' = '20 ms'", source="-")
    command = [BINARY, "sql", "job.sql", *checkpoints.split()]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as job:
        for count in (1, 2):
            print(f"a,{count}", file=job.stdin, flush=True)
            wait_until(job, lambda count=count: len(parts()) == count)
    assert job.returncode == 0
    assert parts() == [("out", "a,1\n"), ("out", "a,2\n")]


def test_a_stopped_job_with_no_checkpoints_shows_its_rows():
    append("in.csv", "a,1\n")
    script()
    with killed_afterwards("sql job.sql --follow") as job:
        wait_until(job, hidden)
        stop(job)
    assert (parts(), hidden()) == ([("out", "a,1\n")], [])


@pytest.mark.parametrize("is_partitioned", [False, True])
@pytest.mark.parametrize("size", ["128 MB", "20 kb"])
def test_killed_runs_leave_the_files_of_an_unbroken_one(is_partitioned, size):
    dice = random.Random(size)
    pieces = [
        "".join(f"{run + dice.randint(0, 2)},{run * 10000 + i}\n" for i in range(5000))
        for run in range(8)
    ]
    script(SIZE.format(size), SUCCESS, is_partitioned=is_partitioned)
    append("in.csv", "".join(pieces))
    oriel("sql job.sql")
    unbroken = parts()
    shutil.rmtree("out")
    Path("in.csv").unlink()

    for run, piece in enumerate(pieces):
        enough = written_size() + dice.randint(1, 15000)
        append("in.csv", piece)
        with killed_afterwards(
            f"sql job.sql --follow {CHECKPOINTS} --threads {1 + run % 3}"
        ) as job:
            wait_until(job, lambda enough=enough: written_size() >= enough)
        assert set(parts()) <= set(unbroken)
    oriel(f"sql job.sql {CHECKPOINTS}")
    assert (parts(), hidden()) == (unbroken, [])
    assert len(list(Path("out").rglob("_SUCCESS"))) == (10 if is_partitioned else 0)

    before = times()
    oriel(f"sql job.sql {CHECKPOINTS}")
    assert times() == before
    shutil.rmtree("out")
    oriel(f"sql job.sql {CHECKPOINTS}")
    assert not Path("out").exists()


def stop_with_an_open_file():
    append("in.csv", "a,1\n")
    script(is_partitioned=True)
    with killed_afterwards(f"sql job.sql --follow {CHECKPOINTS}") as job:
        wait_until(job, written_size)
        stop(job)
    assert parts() == []


def test_an_earlier_checkpoint_takes_back_what_was_finished_since():
    stop_with_an_open_file()
    shutil.copytree("state", "earlier")
    append("in.csv", "a,2\nb,3\n")
    append("out/k=a/part-of-another-0-7", "7\n")
    oriel(f"sql job.sql {CHECKPOINTS}")
    Path("in.csv").write_text("a,1\na,4\n")
    assert "have been taken back" in oriel("sql job.sql --checkpoint earlier").err
    assert parts() == [("k=a", "1\n4\n"), ("k=a", "7\n")]


def test_a_commit_that_was_cut_short_is_completed():
    append("in.csv", "a,1\nb,2\n")
    script(SUCCESS, is_partitioned=True)
    oriel("sql job.sql --checkpoint state")
    (last,) = Path("out/k=b").glob("part-*")
    last.rename(last.with_name(f".{last.name}.inprogress"))
    for marker in Path("out").rglob("_SUCCESS"):
        marker.unlink()
    oriel("sql job.sql --checkpoint state")
    assert (parts(), hidden()) == ([("k=a", "1\n"), ("k=b", "2\n")], [])
    assert len(list(Path("out").rglob("_SUCCESS"))) == 2


def test_an_open_file_that_has_lost_rows_is_refused():
    stop_with_an_open_file()
    (path,) = hidden()
    path.write_text("")
    assert "it had 2 bytes, and has fewer now" in oriel(f"sql job.sql {CHECKPOINTS}", status=1).err
    path.unlink()
    assert "it had 2 bytes, and is gone" in oriel(f"sql job.sql {CHECKPOINTS}", status=1).err
