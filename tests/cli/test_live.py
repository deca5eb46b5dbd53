"""Input that stays open. Each test waits for a result, never for time to pass."""

import os
from contextlib import contextmanager
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest
from command import start_window, window


def send(job, text):
    job.stdin.write(text)
    job.stdin.flush()


def receive(job):
    return job.stdout.readline().rstrip("\n").split(",")


@contextmanager
def running(arguments, first_lines):
    """Yields the job once its header has come, which is with its first result."""
    with start_window(arguments) as job:
        send(job, first_lines)
        assert receive(job) != [""], job.stderr.read()
        yield job
        job.stdin.close()
        assert job.wait() == 0, job.stderr.read()


def test_results_are_flushed_before_waiting():
    with running("--time t --tumble 1s --delay 0", "t\n1\n2\n1000\n") as job:
        assert receive(job) == ["1970-01-01 00:00:00.000", "1970-01-01 00:00:01.000", "2"]
        send(job, "2000\n")
        assert receive(job) == ["1970-01-01 00:00:01.000", "1970-01-01 00:00:02.000", "1"]


def test_late_and_rejected_rows_are_flushed_before_waiting():
    options = "--time t --tumble 1s --delay 0 --late late.csv --rejects bad.csv"
    with running(options, "t\n1\n1000\n2\nsoon\n") as job:
        receive(job)
        send(job, "2000\n")
        receive(job)
        assert Path("late.csv").read_text() == "t\n2\n"
        assert Path("bad.csv").read_text().endswith(",soon\n")


@pytest.mark.parametrize("time", ["--processing-time", "--ingestion-time"])
@pytest.mark.parametrize("offset_hours", [0, 9])
def test_the_clock_closes_a_window(time, offset_hours):
    zone = timezone(timedelta(hours=offset_hours))
    before = datetime.now(zone).replace(tzinfo=None)
    with running(f"{time} --time-zone +0{offset_hours}:00 --tumble 20ms", "v\n1\n") as job:
        start, end, count = receive(job)
    assert count == "1"
    assert before < datetime.fromisoformat(end)
    assert datetime.fromisoformat(start) < datetime.now(zone).replace(tzinfo=None)


def test_the_end_of_input_closes_ingestion_windows_and_drops_processing_ones():
    assert window("--ingestion-time --session 1d --agg 'sum(v)'", "v\n3\n").cells[0][2] == "3"
    assert window("--processing-time --session 1d", "v\n3\n").cells == []


def test_rows_or_time_whichever_is_first():
    options = "--global --trigger 'every 100 rows or 20ms, purge' --agg 'sum(v)'"
    with running(options, "v\n1\n") as job:
        assert receive(job) == ["1"]
        send(job, "2\n")
        assert receive(job) == ["2"]


def test_early_results_on_the_clock_end_with_the_on_time_one():
    options = "--time t --delay 0 --tumble 1s --trigger 'every 20ms clock' --firing"
    with running(options, "t\n1\n") as job:
        assert receive(job)[2:] == ["1", "early"]
        send(job, "2\n")
        assert receive(job)[2:] == ["2", "early"]
        send(job, "1000\n")
        assert receive(job)[2:] == ["2", "on-time"]


@pytest.mark.parametrize(
    "options",
    [
        "--global --trigger 'continuous 20ms clock, purge'",
        "--global --trigger 'count 100, timeout 20ms clear, purge'",
        "--global --trigger 'every 20ms'",
        "--processing-time --session 1d --trigger 'every 20ms, purge'",
        "--processing-time --session 1d --trigger 'every 5 rows or 20ms'",
        "--processing-time --session 20ms --trigger 'every 5 rows or 1d'",
        "--time v --tumble 1s --trigger 'end clock'",
    ],
)
def test_triggers_on_the_clock(options):
    with running(options, "v\n1\n") as job:
        assert receive(job)[-1] == "1"


def test_a_closed_pipe_stops_a_job_whose_input_is_still_open():
    with start_window("--count 1") as job:
        job.stdout.close()
        send(job, "v\n1\n")
        assert job.wait() == 1
        assert job.stderr.read().startswith("oriel: cannot write to standard output: ")


def test_in_quiet_the_last_window_closes():
    with running("--time t --tumble 100ms --delay 50ms --advance-after 10ms", "t\n1\n2\n") as job:
        assert receive(job) == ["1970-01-01 00:00:00.000", "1970-01-01 00:00:00.100", "2"]


def test_a_row_that_the_clock_has_made_late_is_not_put_down_to_the_delay_alone():
    with running("--time t --tumble 100ms --delay 50ms --advance-after 10ms", "t\n1\n") as job:
        send(job, "2\n")
        job.stdin.close()
        assert "kept all of them, unless --advance-after had moved time on" in job.stderr.read()


@pytest.mark.parametrize("option", ["--idle 20ms", "--advance-after 20ms"])
def test_a_pipe_that_never_speaks_stops_holding_windows_back(option):
    os.mkfifo("silent")
    silent = os.open("silent", os.O_RDWR)
    arguments = f"silent - --time t --tumble 1s --delay 0 --late late.csv {option}"
    with running(arguments, "t\n1\n1000\n") as job:
        assert receive(job) == ["1970-01-01 00:00:00.000", "1970-01-01 00:00:01.000", "1"]
        os.write(silent, b"t\n2\n")
        os.close(silent)
    assert Path("late.csv").read_text() == "t\n2\n"
