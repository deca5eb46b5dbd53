"""What a job says at its end about rows that are in no result, and that its advice is true."""

import random
import re
from pathlib import Path

import pytest
from command import lines, sql, table, window

START = 1_700_000_000_000
JOB = "--time t --tumble 10s --delay 1s"


def rows_of(times):
    return "t,k\n" + "".join(f"{time},{i % 3}\n" for i, time in enumerate(times))


def steady(count=500):
    return [START + 1000 * i for i in range(count)]


def disordered(seed, count=5000):
    dice = random.Random(seed)
    return [START + 100 * i - int(dice.expovariate(1 / 4000)) for i in range(count)]


def explanations(run):
    return re.findall(r"^oriel: warning: (.*)\n  (.*)", run.err, re.M)


def only_explanation(run):
    (found,) = explanations(run)
    assert len(run.err.splitlines()) == 3
    return found


def late_count(run):
    return int((re.search(r"(\d+) late", run.summary) or "00")[1])


@pytest.mark.parametrize(
    "options",
    [
        JOB,
        "--time t --tumble 10s",
        "--time t --hop 1m --every 10s --delay 0 --key k",
        "--time t --cumulate 1m --every 10s --delay 0",
        "--time t --session 5s --delay 0 --key k --max-jump 1m",
        "--time t --tumble 1d --delay 0 --time-zone Asia/Kolkata --where 'k = 1'",
        "--ingestion-time --tumble 1h",
        "--count 100",
        "--count 100 --every 10",
        "--global --key k",
        "--global --trigger 'every 7 rows, purge'",
    ],
)
def test_a_healthy_job_says_only_its_summary(options):
    times = steady(250) + [time + 10**9 for time in steady(250)]
    run = window(options, rows_of(times))
    assert run.err == run.summary


def test_times_that_count_from_zero_are_not_taken_for_another_unit():
    assert explanations(window(JOB, rows_of(range(0, 10**7, 10**4)))) == []
    assert explanations(window(JOB, rows_of(range(40_000, 70_000, 500)))) == []


@pytest.mark.parametrize("time", ["1970-01-15", "1970-01-01T00:00:40"])
def test_a_date_in_1970_is_not_taken_for_a_number(time):
    assert explanations(window(JOB, rows_of([time]))) == []


# ---- Late rows ----


def test_late_rows():
    assert only_explanation(window(JOB, lines("t 1 25000 2 13000 24000"))) == (
        "2 of 5 rows (40.0%) were late, by up to 14s, and are in no result.",
        "--delay 16s would have kept all of them. --late FILE collects late rows.",
    )


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    "shape",
    [
        "--tumble 5s",
        "--tumble 5s --allowed-lateness 2s --time-zone Asia/Kathmandu",
        "--cumulate 6s --every 2s",
        "--hop 4s --every 2s",
        "--session 200ms",
    ],
)
def test_the_delays_that_are_advised_lose_what_is_said(shape, threads):
    rows = rows_of(disordered(shape))
    job = f"--time t --key k {shape} --threads {threads} --delay"
    run = window(f"{job} 1s", rows)
    cause, remedy = explanations(run)[0]
    assert cause.startswith(f"{late_count(run):,} of 5,000 rows")
    most, is_bound, lost, every = re.match(
        r"--delay (\w+) would have kept 99.9% \(losing (at most )?(\d+)\), and --delay (\w+) all",
        remedy,
    ).groups()
    really_lost = late_count(window(f"{job} {most}", rows))
    assert really_lost <= int(lost) <= 5
    assert is_bound or really_lost == int(lost)
    assert late_count(window(f"{job} {every}", rows)) == 0


def test_the_words_are_the_same_on_any_number_of_threads():
    Path("in.csv").write_text(rows_of(disordered(1, 60_000)))
    job = "in.csv --time t --key k --hop 4s --every 2s --delay 1s --threads"
    assert window(f"{job} 1").err == window(f"{job} 4").err


def test_rows_that_miss_only_some_of_their_windows():
    rows = rows_of(disordered(2))
    job = "--time t --hop 2m --every 2s"
    cause, remedy = only_explanation(window(f"{job} --delay 1s", rows))
    assert "came after the first of their windows had closed" in cause
    delay = re.match(r"--delay \w+", remedy)[0]
    assert window(f"{job} {delay}", rows) == window(job, rows)


def test_the_delay_for_all_windows_is_no_longer_than_the_late_rows_need():
    run = window("--time t --hop 1m --every 10s --delay 0", lines("t 5000 25000 15000 75000 9000"))
    assert explanations(run)[1][1].startswith("--delay 1m6s would have put every row in all")


@pytest.mark.parametrize(
    ("late_s", "interval"),
    [
        (21, "'12' SECOND"),
        (120, "'111' SECOND(3)"),
        (6000, "'100' MINUTE(3)"),
        (86_400 * 5, "'5' DAY"),
    ],
)
def test_sql_is_advised_an_interval_that_works(late_s, interval):
    times = [*range(1, late_s, max(late_s // 50, 1)), late_s, 1]
    script = table("t", " ".join(f"{time},a,1" for time in times)) + (
        "SELECT SUM(v) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND)) "
        "GROUP BY window_start, window_end"
    )
    _, remedy = only_explanation(sql(script))
    assert remedy.startswith(f"In the WATERMARK, INTERVAL {interval} would have kept all")
    assert explanations(sql(script.replace("'0' SECOND", interval))) == []


def test_rows_that_come_newest_first():
    script = table("t", " ".join(f"{time},a,1" for time in range(500, 0, -1))) + (
        "SELECT SUM(v) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND)) "
        "GROUP BY window_start, window_end"
    )
    cause, remedy = only_explanation(sql(script))
    assert cause.startswith("the input runs newest first, so 499 of 500 rows")
    assert remedy == "Sort the input oldest first."


# ---- A row from the far future ----


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("index", [0, 1, 100, 50_000, 59_990])
def test_a_far_future_row_is_named_by_its_line(index, threads):
    times = steady(60_000)
    times.insert(index, 1_900_000_000_000)
    Path("in.csv").write_text(rows_of(times))
    job = f"in.csv {JOB} --key k --threads {threads}"
    cause, remedy = only_explanation(window(job))
    assert cause.startswith(f"the row at in.csv:{index + 2} has the time 2030-03-17 17:46:40, ")
    mended = window(f"{job} {re.match(r'--max-jump [^ ]+', remedy)[0]}")
    assert mended.summary.endswith(" results, 1 rejected\n")


def test_a_far_future_row_is_not_blamed_for_the_rows_that_were_late_before_it():
    times = steady(50)
    times[30:30] = [START, 1_900_000_000_000]
    cause, _ = only_explanation(window(JOB, rows_of(times)))
    assert "rows after it. For this and other causes, 21 of 52 rows" in cause


def test_a_time_from_the_far_past_is_doubted():
    cause, _ = only_explanation(window(JOB, rows_of([*steady(), 0, START + 500_000])))
    assert cause.endswith("is likely wrong, and no reason for a delay.")


def test_a_straggler_after_a_real_pause_blames_no_row():
    times = [*steady(50), START + 10**9, START, *(time + 10**9 for time in steady(50))]
    cause, _ = only_explanation(window(JOB, rows_of(times)))
    assert cause.startswith("1 of 102 rows")


def test_the_far_future_row_in_sql_is_shown_on_the_jobs_clock():
    script = "SET 'table.local-time-zone' = 'Asia/Tokyo';"
    script += table("t", "1,a,1 2,a,1 864000,a,1 3,a,1 4,a,1 5,a,1") + (
        "SELECT SUM(v) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND)) "
        "GROUP BY window_start, window_end"
    )
    assert "t.csv:3 has the time 1970-01-11 09:00:00," in only_explanation(sql(script))[0]


# ---- Units ----


@pytest.mark.parametrize(
    ("scale", "given", "unit"),
    [
        (1, "", "s"),
        (10**6, "", "us"),
        (10**9, "", "ns"),
        (10**3, "--time-format s", "ms"),
        (1, "--time-format us", "s"),
    ],
)
def test_times_in_another_unit(scale, given, unit):
    rows = rows_of(time // 1000 * scale for time in steady())
    cause, remedy = only_explanation(window(f"{JOB} {given}", rows))
    assert cause.endswith("which make that about 2023-11-14.")
    assert remedy == f"--time-format {unit} reads them so."
    assert window(f"{JOB} --time-format {unit}", rows) == window(JOB, rows_of(steady()))


@pytest.mark.parametrize(
    ("clock", "pattern"), [("", "%Y%m%d"), ("0930", "%Y%m%d%H%M"), ("093000", "%Y%m%d%H%M%S")]
)
def test_dates_that_are_read_as_numbers(clock, pattern):
    rows = lines(f"t 19950101{clock} 20240105{clock}")
    cause, remedy = only_explanation(window(JOB, rows))
    assert cause.endswith("look like dates, which make that 1995-01-01.")
    assert remedy.startswith(f"--time-format {pattern} reads them so")
    assert explanations(window(f"{JOB} --time-format {pattern}", rows)) == []


def test_milliseconds_that_sql_reads_as_seconds():
    script = table("t", "1700000000,a,1").replace("(s, 0)", "(s, 3)") + "SELECT v FROM t"
    assert only_explanation(sql(script))[1] == "TO_TIMESTAMP_LTZ(number, 0) reads them so."


def test_a_number_that_is_too_great_for_its_unit_in_sql():
    script = table("t", "1700000000000,a,1") + (
        "SELECT SUM(v) FROM t GROUP BY TUMBLE(ts, INTERVAL '10' SECOND)"
    )
    assert "0 is for seconds, and 3 for milliseconds)\n" in sql(script, status=1).err


# ---- Rows that were not late ----


def test_rows_between_windows():
    cause, remedy = only_explanation(window("--time t --hop 10s --every 1m", rows_of(steady(600))))
    assert cause.startswith("500 of 600 rows (83.3%) fell between windows")
    assert "--every no longer than --hop" in remedy


@pytest.mark.parametrize(
    ("options", "left", "trigger"),
    [
        ("--count 7", 3, "every 7 rows, purge"),
        ("--count 7 --key k", 17, "every 7 rows, purge"),
        ("--global --trigger 'count 7'", 3, "every 7 rows"),
        ("--global --trigger 'count 7, purge'", 3, "every 7 rows, purge"),
    ],
)
def test_a_count_window_that_is_not_full(options, left, trigger):
    cause, remedy = only_explanation(window(options, rows_of(steady())))
    assert cause.startswith(f"{left} rows are in no result: a count window")
    assert remedy.startswith(f"--global --trigger '{trigger}' ")


def test_the_advice_for_sliding_count_windows_keeps_their_size():
    run = window("--count 9 --every 7", rows_of(steady()))
    advised = window(only_explanation(run)[1].split(" fires ")[0], rows_of(steady()))
    assert advised.rows == [*run.rows, "9"]


def test_rows_between_count_windows():
    run = window("--count 3 --every 7", rows_of(steady()))
    assert sum(map(int, run.rows)) == 500 - 287
    assert only_explanation(run)[0].startswith("287 of 500 rows (57.4%) fell between windows")


@pytest.mark.parametrize(
    ("options", "cause", "remedy"),
    [
        ("--processing-time --session 1d", "3 processing-time windows were", "--ingestion-time"),
        ("--global --trigger never", "3 global windows were", "'every'"),
    ],
)
def test_windows_that_are_open_at_the_end(options, cause, remedy):
    said = only_explanation(window(f"{options} --key k", rows_of(steady())))
    assert said[0].startswith(f"{cause} still open when the input ended")
    assert remedy in said[1]


def test_a_files_name_stays_text():
    Path("\x1b[2J.csv").write_text(rows_of([START, 1_900_000_000_000, *steady()]))
    run = window(f"'\x1b[2J.csv' {JOB}")
    assert "[2J.csv:3 " in only_explanation(run)[0]
    assert "\x1b" not in run.err
