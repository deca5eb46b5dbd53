"""What a live job says while it gives no results, SIGUSR1, and the line of progress."""

import os
import pty
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from command import BINARY, start, start_window

TIMED = "--time t --tumble 1m --delay 1s"
SOON = "--advance-after 100ms --where 't < 1700000300000'"
ROWS = "t\n1700000000000\n1700000003000\n"

# They take seconds to lose patience, so all start at once. Each has its options and standard input.
JOBS = {
    "no delay": ("--time t --tumble 1m", ROWS),
    "global": ("--global", ROWS),
    "silence": (f"{TIMED} --time-zone +01:00", ROWS),
    "empty partition": (f"{TIMED} --follow {{folder}}/busy.csv {{folder}}/empty.csv", ""),
    "quiet pipe": (f"{TIMED} {{folder}}/busy.csv -", ROWS),
    "late": (f"{TIMED} --advance-after 1h", ROWS + "1700000300000\n1700000200000\n"),
    "falling": (f"{TIMED} --follow {{folder}}/falling.csv --advance-after 1h", ""),
    "held": (f"{TIMED} --max-jump 1h", ROWS + "1700000004000\n1800000000000\n"),
    "present": ("--time t --tumble 1000d --delay 1s", "t\n{now}\n"),
    "mended": (f"{TIMED} --advance-after 1h", ROWS),
    "moved on": (f"{TIMED} --follow {{folder}}/busy.csv {{folder}}/empty.csv {SOON}", ""),
    "clock": ("--processing-time --session 1d", ROWS),
}

LOCAL_SCRIPT = """SET 'table.local-time-zone' = 'GMT+14:00';
CREATE TABLE e (t BIGINT, ts AS TO_TIMESTAMP_LTZ(t, 3), WATERMARK FOR ts AS ts - INTERVAL '1' HOUR)
WITH ('connector' = 'filesystem', 'path' = '/dev/stdin', 'format' = 'csv');
SELECT COUNT(*) FROM e GROUP BY TUMBLE(ts, INTERVAL '1' MINUTE)"""


def send(job, text):
    job.stdin.write(text)
    job.stdin.flush()


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    (folder / "busy.csv").write_text(ROWS + "1700000300000\n")
    (folder / "falling.csv").write_text("t\n9000000\n8000000\n7000000\n6000000\n")
    (folder / "empty.csv").write_text("t\n")
    started = {"local": start(["sql", "-e", LOCAL_SCRIPT])}
    send(started["local"], f"{time.time_ns() // 10**6}\n")
    # The silent ones come first, so they have had their chance by the time that the others speak.
    for name, (options, rows) in reversed(JOBS.items()):
        started[name] = start_window(options.format(folder=folder))
        send(started[name], rows.format(now=time.time_ns() // 10**6))
    yield started
    for job in started.values():
        with job:
            job.kill()


def next_explanation(job):
    return job.stderr.readline() + job.stderr.readline()


def all_until_stopped(job):
    job.terminate()
    return job.stderr.read()


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("no delay", ["with no --delay, windows close only when it ends", "Give --delay"]),
        ("global", ["a global window fires only when it ends", "--trigger 'every"]),
        (
            "silence",
            [
                "no row has come for",
                "The watermark stands at 2023-11-14 23:13:21.999",
                "waits for a row of 2023-11-14 23:14:01 or later",
                "--advance-after",
            ],
        ),
        ("empty partition", ["empty.csv holds the watermark back: it has had no row.", "--idle"]),
        ("quiet pipe", ["standard input holds the watermark back", "22:13:21.999", "--idle"]),
        ("falling", ["runs newest first", "Sort the input"]),
        ("held", ["no row has come for", "--max-jump holds back 1 row,", "--advance-after"]),
        ("late", ["1 of 4 rows so far (25.0%) was late", "--delay 1m21s would have kept"]),
    ],
)
def test_it_says_once_what_it_waits_for(jobs, name, parts):
    said = next_explanation(jobs[name])
    assert [part for part in parts if part not in said] == [], said
    assert "warning" not in all_until_stopped(jobs[name])


@pytest.mark.parametrize("name", ["present", "local", "mended", "moved on", "clock"])
def test_a_job_whose_windows_are_not_due_says_nothing(jobs, name):
    assert "warning" not in all_until_stopped(jobs[name])


@pytest.mark.parametrize("threads", [1, 3])
def test_sigusr1_prints_the_state_and_the_job_goes_on(threads):
    with start_window(f"{TIMED} --quiet --threads {threads}") as job:
        send(job, ROWS + "1700000100000\n")
        job.stdout.readline()
        for _ in range(2):
            job.send_signal(signal.SIGUSR1)
            assert job.stderr.readline() == "oriel: so far 3 rows read, 1 result\n"
            assert job.stderr.readline().startswith(
                "  standard input: 3 rows, watermark 2023-11-14 22:14:58.999"
            )
            assert re.fullmatch(
                r"  window: 1 open window in .*B\. The watermark stands at .*22:14:58.999, and "
                r"the next window waits for a row of 2023-11-14 22:16:01 or later\.\n",
                job.stderr.readline(),
            )
        job.stdin.close()
        assert job.wait() == 0
        assert len(job.stdout.readlines()) == 2


# ---- On a terminal ----


def read_until(screen, ending):
    shown = b""
    while ending not in shown:
        shown += screen.read(4096)
    return shown


def as_seen(shown):
    """The lines that are left, where a carriage return starts a line anew."""
    lines = shown.decode().split("\r\n")
    return [line.split("\r")[-1].replace("\x1b[K", "") for line in lines]


def on_terminal(arguments, **streams):
    controller, terminal = pty.openpty()
    job = subprocess.Popen(
        [BINARY, "window", *arguments.split()],
        **{"stdin": terminal, "stdout": terminal, "stderr": terminal, **streams},
        env={**os.environ, "TERM": "xterm"},
        text=True,
    )
    os.close(terminal)
    return job, os.fdopen(controller, "r+b", buffering=0)


def test_the_line_of_progress_makes_way_for_results_and_is_gone_at_the_end():
    job, screen = on_terminal(
        f"{TIMED} --output-format csv --advance-after 1h", stdin=subprocess.PIPE
    )
    with job, screen:
        send(job, ROWS)
        shown = read_until(screen, b"oriel: 2 rows, 0 results, at 2023-11-14 22:13:23\x1b[K")
        job.stdin.close()
        shown += read_until(screen, b"1 result\r\n")
    assert as_seen(shown) == [
        "window_start,window_end,count(*)",
        "2023-11-14 22:13:00.000,2023-11-14 22:14:00.000,2",
        "oriel: 2 rows read, 1 result",
        "",
    ]


def test_the_line_says_how_much_of_a_file_is_left():
    """A slow reader of the results makes the run long."""
    Path("in.csv").write_text("t\n" + "".join(f"{10**12 + i}\n" for i in range(400_000)))
    job, screen = on_terminal(
        "in.csv --time t --tumble 1ms --delay 0 --threads 1", stdout=subprocess.PIPE
    )
    with job, screen:
        os.set_blocking(screen.fileno(), False)
        shown = b""
        while b"left" not in shown:
            assert job.stdout.read(2**16)
            time.sleep(0.02)
            shown += screen.read(4096) or b""
        job.kill()
    assert re.match(rb"\roriel: \d+%, [\w ]+ left, [\d,]+ rows, [\d,]+ results, at 2001-", shown)


def test_a_job_with_no_file_says_that_it_reads_the_terminal():
    job, screen = on_terminal("--count 1")
    with job, screen:
        read_until(screen, b"rows are read from the terminal")
        job.send_signal(signal.SIGUSR1)
        read_until(screen, b"waits for the first line")
        screen.write(b"v\n1\n\x04")
        assert job.wait() == 0
