"""Logs that grow and are rotated under a running job, and under one that was killed."""

import gzip
import os
import random
import shlex
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from command import BINARY, oriel, sql, window

CHECKPOINTS = "--checkpoint state --checkpoint-every 2ms"
EACH_ROW = "window log --count 1 --agg 'sum(v) as v' --output out.csv"
TABLE = """CREATE TABLE t (k STRING, v INT) WITH (
  'connector' = 'filesystem', 'path' = '{}', 'format' = 'csv', 'oriel.skip-header' = 'true');
SELECT v FROM t;"""


@contextmanager
def killed_afterwards(arguments):
    with subprocess.Popen(
        [BINARY, *shlex.split(arguments)], stderr=subprocess.PIPE, text=True
    ) as job:
        try:
            yield job
        finally:
            job.kill()


def wait_until(job, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert job.poll() is None, job.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.001)


def stop(job):
    job.send_signal(signal.SIGTERM)
    messages = job.stderr.read()
    assert job.wait() == 0, messages
    return messages


def append(path, text):
    with Path(path).open("a") as file:
        file.write(text)


def results():
    path = Path("out.csv")
    return path.read_text().split("\n")[1:-1] if path.exists() else []


def wait_for_rows(job, count):
    wait_until(job, lambda: len(results()) >= count)


def numbers(count):
    return [str(number) for number in range(1, count + 1)]


def rotate(log, count, *, copies):
    """As logrotate does with delaycompress, when there are `count` rotated files."""
    for number in range(count, 1, -1):
        Path(f"{log}.{number}.gz").rename(f"{log}.{number + 1}.gz")
    if count > 0:
        newest = Path(f"{log}.1").rename(f"{log}.2")
        Path(f"{log}.2.gz").write_bytes(gzip.compress(newest.read_bytes()))
        newest.unlink()
    if copies:
        Path(f"{log}.1").write_bytes(Path(log).read_bytes())
    else:
        Path(log).rename(f"{log}.1")
    Path(log).write_text("")


@pytest.mark.parametrize("command", [EACH_ROW, "sql job.sql --output out.csv"])
@pytest.mark.parametrize("copies", [False, True])
def test_each_row_comes_once_through_rotations_and_kills(command, copies):
    dice = random.Random(copies)
    Path("job.sql").write_text(TABLE.format("log"))
    append("log", "k,v\na,1\n")
    rows, rotations = 1, 0

    def write_and_rotate():
        nonlocal rows, rotations
        for _ in range(dice.randint(1, 4)):
            count = dice.choice([0, 1, 2, 3000])
            append("log", "".join(f"a,{rows + 1 + i}\n" for i in range(count)))
            rows += count
            if dice.random() < 0.5:
                rotate("log", rotations, copies=copies)
                rotations += 1
                append("log", "" if copies else "k,v\n")

    for run in range(8):
        with killed_afterwards(f"{command} --follow {CHECKPOINTS} --threads {1 + run % 3}") as job:
            wait_for_rows(job, rows)
            write_and_rotate()
            wait_for_rows(job, rows - dice.choice([0, 3000]))
        assert job.returncode == -signal.SIGKILL
        write_and_rotate()
    oriel(f"{command} {CHECKPOINTS} --threads 2")
    assert rotations > 8
    assert results() == numbers(rows)
    oriel(f"{command} {CHECKPOINTS}")
    assert results() == numbers(rows)


def test_a_truncation_with_no_copy_is_told():
    append("log", "v\n1\n2\n")
    with killed_afterwards(f"{EACH_ROW} --follow") as job:
        wait_for_rows(job, 2)
        Path("log").write_text("3\n")
        wait_for_rows(job, 3)
        assert "rows may have been lost" in stop(job)
    assert results() == numbers(3)


def test_a_file_that_is_not_there_at_the_start_is_an_error():
    assert "cannot read 'log': No such file" in oriel(f"{EACH_ROW} --follow", status=1).err


@pytest.mark.parametrize("command", [EACH_ROW, "sql job.sql --output out.csv"])
def test_a_job_resumes_while_the_path_is_absent_and_not_once_its_file_is_gone(command):
    Path("job.sql").write_text(TABLE.format("log"))
    command += f" --follow {CHECKPOINTS}"
    append("log", "k,v\na,1\n")
    with killed_afterwards(command) as job:
        wait_for_rows(job, 1)
        stop(job)
    append(Path("log").rename("log.1"), "a,2\n")
    with killed_afterwards(command) as job:
        wait_for_rows(job, 2)
        append("log", "k,v\na,3\n")
        wait_for_rows(job, 3)
        stop(job)
    Path("log.1").unlink()
    Path("log").write_text("k,v\na,5\n")
    refusal = oriel(command, status=1).err
    assert "cannot resume reading 'log': the file that was being read is gone" in refusal
    assert results() == numbers(3)


def test_a_file_that_has_ended_is_not_followed_by_a_job_that_goes_on():
    append("log", "v\n1\n")
    os.mkfifo("pipe")
    command = f"{EACH_ROW} pipe {CHECKPOINTS}"
    with Path("pipe").open("r+b", buffering=0) as pipe, killed_afterwards(command) as job:
        pipe.write(b"v\n2\n")
        wait_for_rows(job, 2)
        job.terminate()
        assert job.wait() == -signal.SIGTERM
        refusal = oriel(f"{command} --follow", status=1).err
    assert "'log' had been read to its end, and now has no end" in refusal


def test_a_job_that_has_finished_stays_so_with_follow():
    append("log", "v\n1\n")
    oriel(f"{EACH_ROW} {CHECKPOINTS}")
    assert "the job had finished" in oriel(f"{EACH_ROW} {CHECKPOINTS} --follow").err


def test_an_empty_file_holds_up_no_other_and_its_header_is_checked_when_it_comes():
    append("log", "v\n1\n")
    append("other", "")
    with killed_afterwards(f"{EACH_ROW} other --follow") as job:
        wait_for_rows(job, 1)
        append("other", "w,x\n1,2\n")
        assert "other: there is no column 'v'" in job.stderr.read()
        assert job.wait() != 0


def test_standard_input_ends_as_usual():
    assert window("--count 1 --agg 'sum(v)' --follow", "v\n1\n2").rows == numbers(2)


def test_a_followed_folder_reads_no_rotated_file_twice():
    Path("logs").mkdir()
    Path("job.sql").write_text(TABLE.format("logs"))
    command = f"sql job.sql --output out.csv {CHECKPOINTS}"
    append("logs/a.1", "k,v\nold,0\n")
    append("logs/a", "k,v\na,1\n")
    append("logs/b", "")
    with killed_afterwards(f"{command} --follow") as job:
        wait_for_rows(job, 1)
        append("logs/b", "k,v\nb,2\n")
        wait_for_rows(job, 2)
        assert "rotated files such as 'logs/a.1'" in stop(job)
    append("logs/a", "a,3\n")
    rotate("logs/a", 1, copies=False)
    append("logs/a", "k,v\na,4\n")
    for _ in range(2):
        oriel(command)
        assert results() == numbers(4)
    append("logs/c", "k,v\nc,5\n")
    assert "'logs/c': it was not among the job's inputs" in oriel(command, status=1).err


def test_monitor_interval_points_to_follow():
    script = TABLE.format("log").replace("'format'", "'source.monitor-interval' = '1s', 'format'")
    assert "run with --follow" in sql(script, status=2).err


def test_datagen_goes_on_with_the_values_of_an_unbroken_run():
    script = """CREATE TABLE t (n INT, s STRING, a ARRAY<INT>) WITH ('connector' = 'datagen',
      'fields.s.var-len' = 'true', 'fields.n.null-rate' = '0.5', 'rows-per-second' = '{}');
      SELECT n, s, a[2] FROM t"""
    Path("job.sql").write_text(script.format(20000))
    for _ in range(3):
        count = len(results())
        with killed_afterwards(f"sql job.sql --output out.csv {CHECKPOINTS}") as job:
            wait_for_rows(job, count + 100)
            stop(job)
    unbroken = sql(f"{script.format(10**9)} LIMIT {len(results())}")
    assert results() == unbroken.out.splitlines()[1:]


def test_an_output_that_is_replaced_stops_the_job_before_it_loses_a_row():
    append("log", "v\n1\n")
    arguments = f"{EACH_ROW} --follow {CHECKPOINTS}"
    with killed_afterwards(arguments) as job:
        wait_for_rows(job, 1)
        # As an editor or `sed -i` saves a file.
        Path("copy").write_text(Path("out.csv").read_text())
        Path("copy").replace("out.csv")
        append("log", "2\n")
        assert job.wait(60) == 1
        assert "'out.csv', which has the job's results so far, was removed" in job.stderr.read()
    oriel(f"{EACH_ROW} {CHECKPOINTS}")
    assert results() == ["1", "2"]


def test_an_output_that_is_emptied_stops_the_job():
    append("log", "v\n1\n")
    with killed_afterwards(f"{EACH_ROW} --follow {CHECKPOINTS}") as job:
        wait_for_rows(job, 1)
        stop(job)
    with killed_afterwards(f"{EACH_ROW} --follow {CHECKPOINTS}") as job:
        assert "resuming" in job.stderr.readline()
        Path("out.csv").write_text("")
        append("log", "2\n")
        assert job.wait(60) == 1
        assert "'out.csv', which has the job's results so far, " in job.stderr.read()
