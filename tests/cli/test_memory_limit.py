"""--memory-limit: what it counts, what it advises, and that a job goes on from it."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
from command import BINARY, oriel, sql, table, window

ROWS = 60_000
LIMIT = "--memory-limit 4M --threads 1"


@pytest.fixture(autouse=True)
def rows(in_an_empty_folder):
    """A new key each millisecond."""
    Path("in.csv").write_text("t,k\n" + "".join(f"{i},{i:040}\n" for i in range(ROWS)))


def refusal(options, limit=LIMIT):
    return window(f"in.csv {options} {limit}", status=1).err


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ("--key k --tumble 1s", "With no --delay, no window closes"),
        ("--key k --session 1s", "With no --delay, no window closes"),
        ("--key k --tumble 1s --delay 1h", "open for all of --delay"),
        ("--key k --tumble 1s --delay 0 --allowed-lateness 1h", "all of --allowed-lateness"),
        ("--tumble 1h --agg 'count(distinct k)'", "use approx_count_distinct"),
        ("--tumble 1h --delay 0 --evict 'count 999999' --agg 'max(k)'", "With --evict"),
        ("--key k --count 5", "remember every key"),
        ("--key k --tumble 1h --delay 1s", "Use shorter windows or fewer keys"),
    ],
)
def test_the_advice_follows_the_evidence(options, advice):
    said = refusal(f"--time t {options}")
    assert advice in said
    assert re.fullmatch(
        r"oriel: the job needs at least [\d.]+ MiB, and --memory-limit is 4 MiB: the window "
        r"operator holds [\d.]+ MiB for \d+ open windows?[.,] .*, or raise the limit\.\n",
        said,
    )


def test_a_job_whose_windows_close_fits_and_gives_the_same():
    options = "in.csv --time t --key k --tumble 1s --delay 0"
    assert window(f"{options} {LIMIT}").out == window(options).out


def test_a_quiet_partition_is_named():
    Path("quiet.csv").write_text("t,k\n1,a\n")
    said = refusal("quiet.csv --follow --time t --key k --tumble 1s --delay 0")
    assert "'quiet.csv' is quiet, and holds the watermark back" in said
    assert "--idle" in said


def test_the_threads_share_one_limit():
    options = "--time t --key k --hop 20s --every 1s --evict 'count 5'"
    said = refusal(options, "--memory-limit 40M --threads 4")
    assert 15 < float(re.search(r"holds ([\d.]+) MiB", said)[1]) < 40


def test_a_limit_too_small_for_the_threads_says_so():
    said = refusal("--time t --key k --tumble 1s --delay 0", "--memory-limit 1M --threads 64")
    assert "fewer --threads" in said


DAYS = "TABLE(TUMBLE(TABLE a, DESCRIPTOR(ts), INTERVAL '1' DAY))"


@pytest.mark.parametrize(
    ("query", "megabytes", "step", "advice"),
    [
        (
            f"SELECT COUNT(DISTINCT k) FROM {DAYS} GROUP BY window_start, window_end",
            4,
            "Aggregate in TUMBLE of 1 d",
            "COUNT(DISTINCT) keeps",
        ),
        (
            f"SELECT l.k FROM (SELECT * FROM {DAYS}) l JOIN (SELECT * FROM {DAYS}) r ON l.k = r.k"
            " AND l.window_start = r.window_start AND l.window_end = r.window_end",
            20,
            "Inner join on 1 key in the input's TUMBLE of 1 d",
            "keeps rows until their window closes",
        ),
        (
            "SELECT l.k FROM a l JOIN a r ON l.k = r.k",
            12,
            "Inner join on 1 key",
            "A join holds rows",
        ),
    ],
)
def test_sql_names_the_step(query, megabytes, step, advice):
    script = table("a", " ".join(f"{i},{i:040},1" for i in range(ROWS))) + query
    said = sql(script, f"--memory-limit {megabytes}M --threads 1", status=1).err
    assert f"the step '{step}" in said
    assert advice in said


@pytest.mark.parametrize("threads", [1, 2])
def test_the_last_checkpoint_resumes_with_a_higher_limit(threads):
    """Half of the windows are in a checkpoint before the rest come."""
    options = "in.csv --time t --key k --hop 20s --every 10s --delay 30s"
    expected = window(options).out
    options += f" --output out.csv --checkpoint saved --threads {threads}"
    header, *lines = Path("in.csv").read_text().splitlines(keepends=True)
    Path("in.csv").write_text(header + "".join(lines[:40_001]))
    command = [BINARY, "window", *shlex.split(options), "--follow"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as job:
        while not Path("out.csv").exists() or Path("out.csv").read_text().count("\n") < 2:
            assert job.poll() is None
        job.terminate()
    with Path("in.csv").open("a") as file:
        file.writelines(lines[40_001:])

    said = []
    for megabytes in 1, 4, *range(6, 100):
        done = subprocess.run(
            [*command[:-1], "--memory-limit", f"{megabytes}M", "--checkpoint-every", "1ms"],
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode == 0:
            break
        assert done.returncode == 1
        assert "--memory-limit is" in done.stderr
        assert "damaged" not in done.stderr
        said.append(done.stderr)
    assert Path("out.csv").read_text() == expected
    assert all("resuming from the checkpoint needs at least" in one for one in said[:2])
    assert any("the same job resumes from its last checkpoint" in one for one in said)


@pytest.mark.parametrize(
    ("size", "shown"),
    [("2097152", "2 MiB"), ("2048k", "2 MiB"), ("'3 mb'", "3 MiB"), ("0.00390625GiB", "4 MiB")],
)
def test_sizes(size, shown):
    said = refusal("--key k --count 5", f"--threads 1 --memory-limit {size}")
    assert f"--memory-limit is {shown}:" in said


@pytest.mark.parametrize(
    "size", ["''", "500", "0G", "-1G", "G", "1.G", "1e9", "0x10M", "2X", "2Gi", "2GBs", "9999999T"]
)
def test_what_is_no_size_is_a_wrong_call(size):
    said = oriel(f"sql -e 'SELECT 1' --memory-limit {size}", status=2).err
    assert "expected a size of 1M or more" in said
