"""--max-jump, against a plain model of its rule."""

import csv
import random
from pathlib import Path

import pytest
from command import lines, sql, start_window, table, window

JOB = "--time t --tumble 1s --delay 100ms --key k --agg 'count(*), sum(n)'"
LIMIT = 5000


def lone_rows(times):
    """The indexes of those that the rule rejects. None is a bad row."""
    newest = None
    for i, time in enumerate(times):
        if time is None:
            continue
        votes = [t >= time - LIMIT for t in times[i + 1 : i + 4] if t is not None]
        is_in_doubt = newest is None or time > newest + LIMIT
        if is_in_doubt and votes.count(False) > votes.count(True):
            yield i
        else:
            newest = time if newest is None else max(newest, time)


def random_times(dice):
    rarity = dice.choice([4, 30, 1000])
    now = 10**6
    for _ in range(dice.choice([3, 40, 20_000])):
        now += dice.randrange(20)
        kind = dice.randrange(4 * rarity)
        now += LIMIT + dice.randrange(-2, 3) * 1000 if kind == 0 else 0
        stray = now + dice.choice([LIMIT, 2 * LIMIT, 10**9])
        yield {1: stray, 2: None, 3: now - 2 * LIMIT}.get(kind, now - dice.randrange(150))


def write(name, times, without=()):
    rows = (f"{t or 'soon'},{n % 5},{n}\n" for n, t in enumerate(times) if n not in without)
    Path(name).write_text("t,k,n\n" + "".join(rows))


@pytest.mark.parametrize("seed", range(24))
def test_the_results_are_those_of_the_input_without_its_lone_rows(seed):
    dice = random.Random(seed)
    names = ["a.csv", "b.csv"][: dice.choice([1, 1, 2])]
    expected = set()
    for name in names:
        times = list(random_times(dice))
        lone = set(lone_rows(times))
        write(name, times)
        write(f"clean-{name}", times, lone)
        expected |= {(name, i + 2) for i, t in enumerate(times) if i in lone or t is None}
    clean = window(f"clean-{' clean-'.join(names)} {JOB} --late clean-late.csv --rejects r.csv")
    for threads in [1, 3]:
        options = f"--max-jump {LIMIT}ms --late late.csv --rejects r.csv --threads {threads}"
        assert window(f"{' '.join(names)} {JOB} {options}").out == clean.out
        assert Path("late.csv").read_text() == Path("clean-late.csv").read_text()
        with Path("r.csv").open() as file:
            assert {(row["file"], int(row["line"])) for row in csv.DictReader(file)} == expected


@pytest.mark.parametrize(
    ("times", "rejected"),
    [
        ("1 2 90000 3 4", 1),
        ("90000 1 2", 1),
        ("1 90000 80000 2 3", 2),
        ("1 90000 2", 1),
        ("1 2 90000 90001 90002", 0),
        ("1 90000 2 90001 90002", 0),  # a straggler after a pause
        ("1 90000 180000 270000", 0),
        ("1 2 90000", 0),
    ],
)
def test_a_lone_row_is_rejected_and_a_pause_is_not(times, rejected):
    run = window("--time t --tumble 1s --delay 0 --max-jump 5s", lines(f"t {times}"))
    assert (f", {rejected} rejected" in run.summary) if rejected else "rejected" not in run.err


def test_without_a_file_for_them_it_goes_on_and_names_the_first():
    run = window("--time t --tumble 1s --delay 0 --max-jump 5s", lines("t 1 90000 2 3"))
    assert run.rows == ["0 1000 3"]
    assert "rejected 1 row more than 5s ahead of the rows after it, at standard input:3." in run.err


def test_rows_that_are_held_come_before_a_bad_row_that_stops_the_job():
    rows = lines("t 1 2 3 90000 90001 soon")
    run = window("--time t --tumble 1s --delay 0 --max-jump 5s", rows, status=1)
    assert "standard input:7" in run.err
    assert run.rows == ["0 1000 3"]


def test_sql():
    script = table("t", "1,a,1 2,a,2 9000,a,4 3,a,8 4,a,16") + (
        "SELECT SUM(v) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND)) "
        "GROUP BY window_start, window_end"
    )
    assert sql(script).rows == ["3", "4"]
    assert sql(script, "--max-jump 1h").rows == ["27"]


def test_a_live_row_in_doubt_is_let_in_when_the_input_goes_quiet():
    with start_window("--time t --tumble 1s --delay 0 --max-jump 5s --advance-after 50ms") as job:
        job.stdin.write("t\n999\n")
        job.stdin.flush()
        assert job.stdout.readline().startswith("window_start")
        assert job.stdout.readline().endswith(",1\n")
        job.stdin.close()
        assert job.wait() == 0


def test_it_needs_event_time():
    assert "--time" in window("--count 2 --max-jump 1s", status=2).err
