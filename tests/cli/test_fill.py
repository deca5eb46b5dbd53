"""--fill, with every option that bears on it."""

import random
from pathlib import Path

import pytest
from command import lines, start_window, window

JOB = "--time t --key k --tumble 10ms --fill"


@pytest.mark.parametrize("delay", ["", "--delay 0"])
def test_a_key_is_filled_from_its_first_row_to_the_newest_time(delay):
    run = window(f"{JOB} {delay} --agg 'count(*), sum(t)'", lines("t,k 1,b 22,a 35,a"))
    assert run.rows == [
        "b 0 10 1 1",
        "b 10 20 0 ",
        "a 20 30 1 22",
        "b 20 30 0 ",
        "a 30 40 1 35",
        "b 30 40 0 ",
    ]


@pytest.mark.parametrize("delay", ["", "--delay 0", "--delay 1s"])
def test_a_filtered_row_has_a_time_and_a_rejected_one_has_none(delay):
    options = f"{JOB} {delay} --where 'v > 0' --agg 'sum(4 / (v - 2))' --rejects bad.csv"
    run = window(options, lines("t,k,v 1,a,1 25,b,0 55,a,oops 95,a,2"))
    assert run.rows == ["a 0 10 -4.0", "a 10 20 ", "a 20 30 "]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--firing", ["0 10 1 on-time", "10 20 0 on-time", "10 20 1 late", "20 30 1 on-time"]),
        ("--final", ["0 10 1", "10 20 1", "20 30 1"]),
        ("--final --firing", ["0 10 1 on-time", "10 20 1 late", "20 30 1 on-time"]),
    ],
)
def test_a_late_row_corrects_an_empty_window(options, expected):
    options += " --time t --tumble 10ms --fill --delay 0 --allowed-lateness 10ms"
    assert window(options, lines("t 1 22 15")).rows == expected


def test_a_window_that_was_purged_was_not_empty():
    run = window(f"{JOB} --trigger 'every 1 row, purge' --firing --delay 0", lines("t,k 1,a 25,a"))
    assert run.rows == ["a 0 10 1 early", "a 20 30 1 early", "a 10 20 0 on-time"]


def sparse_rows():
    dice = random.Random(1)
    time = 1_762_000_000_000  # the day before New York's clocks go back
    rows = []
    for i in range(5000):
        time += dice.choice([5000] * 300 + [3_000_000])
        key = dice.randrange(1 + i // 200) ** 9
        rows.append(f"{time - dice.randrange(900_000)},{key},{dice.randrange(9)}\n")
    return "t,k,v\n" + "".join(rows)


@pytest.mark.parametrize(
    "options",
    [
        "--tumble 1m",
        "--hop 5m --every 2m --delay 5m --allowed-lateness 3m --where 'v > 4'",
        "--cumulate 10m --every 2m --delay 5m --allowed-lateness 3m --final --firing",
        "--tumble 4m --delay 5m --trigger 'every 1m' --evict 'count 2'",
    ],
)
def test_filling_adds_only_empty_windows_on_any_number_of_threads(options):
    Path("in.csv").write_text(sparse_rows())
    options += " in.csv --time t --key k --time-zone America/New_York"
    filled = window(f"{options} --fill --threads 1")
    assert window(f"{options} --fill --threads 3").out.splitlines() == filled.out.splitlines()
    plain = window(options).cells
    assert [row for row in filled.cells if row[3] != "0"] == plain
    assert len(filled.cells) > len(plain)


@pytest.mark.parametrize("delay", ["", "--delay 0"])
@pytest.mark.parametrize(
    ("first", "last"), [("1970-01-01", "2026-03-01"), ("2026-03-01", "9999-12-31")]
)
def test_a_stray_time_stops_the_job_at_once_and_alike_on_any_number_of_threads(delay, first, last):
    rows = f"t,k\n{first} 00:00,a\n" + "".join(f"{first} 00:0{i},{i}\n" for i in range(9))
    options = f"--time t --key k --tumble 1m --fill {delay}"
    one, three = (
        window(f"{options} --threads {n}", f"{rows}{last} 12:00,z\n", status=1) for n in (1, 3)
    )
    assert f"more than 1000000 windows to fill at once, from {first} to {last}. " in one.err
    assert "raise --max-fill" in one.err
    assert (one.out, one.err) == (three.out, three.err)


def test_a_job_that_stopped_at_the_limit_resumes_with_a_higher_one():
    Path("in.csv").write_text(lines("t,k 1,a 55,a"))
    job = f"in.csv {JOB} --output out.csv --checkpoint state"
    assert "more than 4 windows" in window(f"{job} --max-fill 4", status=1).err
    assert "resuming" in window(f"{job} --max-fill 6").err
    assert Path("out.csv").read_text() == window(f"in.csv {JOB}").out


def test_a_silence_gives_empty_windows_as_time_advances():
    with start_window(f"{JOB} --delay 0 --advance-after 10ms") as job:
        job.stdin.write("t,k\n1,a\n")
        job.stdin.flush()
        counts = [job.stdout.readline().rstrip().split(",")[-1] for _ in range(31)]
        job.communicate()
    assert counts == ["count(*)", "1", *["0"] * 29]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--time t --session 1s --fill", "--fill goes only with --tumble, --hop or --cumulate"),
        ("--count 5 --fill", "--fill goes only with --tumble, --hop or --cumulate"),
        (
            "--processing-time --tumble 1s --fill",
            "--fill goes only with --time or --ingestion-time",
        ),
        ("--time t --tumble 1s --max-fill 5", "--max-fill goes only with --fill"),
        (f"{JOB} --max-fill 0", "expected a number of windows, from 1 up"),
    ],
)
def test_what_cannot_be_filled(options, message):
    assert message in window(options, status=2).err
