"""SIGINT and SIGTERM stop a job, and close no window."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from command import BINARY, start_window, table, window

JOB = "--time t --tumble 1s --delay 0"
FIRST = "1970-01-01 00:00:00.000,1970-01-01 00:00:01.000,1\n"
both_signals = pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])


def await_first_result(job):
    assert job.stdout.readline() == "window_start,window_end,count(*)\n"
    assert job.stdout.readline() == FIRST


def send_rows(job):
    job.stdin.write("t\n1\n1500\n")
    job.stdin.flush()
    await_first_result(job)


@both_signals
@pytest.mark.parametrize("threads", [1, 2])
def test_a_job_with_input_left_ends_by_the_signal(number, threads):
    with start_window(f"{JOB} --threads {threads}") as job:
        send_rows(job)
        job.send_signal(number)
        assert job.wait() == -number
        assert job.stdout.read() == ""
        assert job.stderr.read() == (
            f"oriel: stopped by {number.name}; 1 open window was not written\n"
            "oriel: 2 rows read, 1 result\n"
        )


@pytest.mark.parametrize("threads", [1, 2])
def test_a_pipe_that_the_same_signal_closes_is_no_end_of_input(threads):
    with start_window(f"{JOB} --threads {threads}") as job:
        send_rows(job)
        job.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, job.pid, os.WSTOPPED)
        job.send_signal(signal.SIGINT)
        job.stdin.close()
        job.send_signal(signal.SIGCONT)
        assert job.wait() == -signal.SIGINT
        assert job.stdout.read() == ""


@both_signals
def test_an_endless_job_ends_well_and_its_open_window_goes_on(number):
    Path("in.csv").write_text("t\n1\n1500\n")
    kept = f"in.csv {JOB} --checkpoint state --checkpoint-every 1h"
    with start_window(f"{kept} --follow") as job:
        await_first_result(job)
        job.send_signal(number)
        assert job.wait() == 0
        assert "1 open window is in the checkpoint" in job.stderr.read()
    with Path("in.csv").open("a") as rows:
        rows.write("1600\n")
    assert window(kept).rows == ["1000 2000 2"]


def test_a_script_runs_no_further_job():
    script = table("t", "").replace("t.csv", "-") + "SELECT k FROM t; SELECT 2"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([BINARY, "sql", "-e", script], text=True, **pipes) as job:
        job.stdin.write("1,a,1\n")
        job.stdin.flush()
        assert [job.stdout.readline() for _ in range(2)] == ["k\n", "a\n"]
        job.terminate()
        assert job.wait() == -signal.SIGTERM
        assert job.stdout.read() == ""
