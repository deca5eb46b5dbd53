"""`oriel inspect`: times, their disorder, and the delays that it proposes."""

import random
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import pytest
from inspection import Inspection, count_in_summary, results
from orders import (
    EXPECTED,
    FORMS,
    HEADER,
    ROWS,
    SECONDS,
    START,
    as_csv,
    inspect,
    refusal,
    since_1970,
    with_times,
)

# ---- Times ----


def in_changing_zones(time):
    zone = timezone(timedelta(hours=time.second % 3))
    return time.replace(tzinfo=UTC).astimezone(zone)


@pytest.mark.parametrize(
    "spell",
    [
        datetime.isoformat,
        lambda time: f"{time.isoformat()}Z",
        lambda time: f"{time}.123456",
        lambda time: f"{time},123",
        lambda time: f"{time} UTC",
        lambda time: in_changing_zones(time).isoformat(),
        lambda time: f"{in_changing_zones(time):%d/%b/%Y:%T %z}",
        lambda time: f"{time:%a, %d %b %Y %T} GMT",
        lambda time: f"{time:%d.%m.%Y %T}",
        lambda time: f"{time:%-m/%-d/%y %-I:%M:%S %p}",
        lambda time: f"{time:%Y%m%d%H%M%S}",
        since_1970,
        lambda time: since_1970(time) + 0.25,
        lambda time: since_1970(time) * 10**3,
        lambda time: since_1970(time) * 10**6,
        lambda time: since_1970(time) * 10**9,
    ],
)
@pytest.mark.parametrize(("name", "form"), FORMS)
def test_usual_spellings_of_a_time_give_the_same_jobs(spell, name, form):
    assert inspect(form(with_times(spell)), "--tumble 1m", name).check_jobs() == EXPECTED


@pytest.mark.parametrize("zone", ["Europe/Paris", "-03:30"])
@pytest.mark.parametrize("spell", [str, since_1970, lambda time: f"{time}Z"])
def test_both_jobs_get_the_zone(zone, spell):
    found = inspect(as_csv(with_times(spell)), f"--time-zone={zone}")
    assert (found.check_jobs() == EXPECTED) == (spell is str)


@pytest.mark.parametrize(
    ("spell", "options"),
    [
        (lambda time: f"{time:%j of %Y, %T}", "--time at --time-format '%j of %Y, %T'"),
        (lambda time: since_1970(time) * 1000 if time.second % 10 == 0 else time, ""),
        (lambda time: time.isoformat() if time.second % 10 else f"{time:%d %b %Y %T}", ""),
    ],
)
def test_times_that_sql_cannot_read_get_no_statement(spell, options):
    found = inspect(as_csv(with_times(spell)), options)
    assert "no CREATE TABLE statement for this input: neither Flink's formats" in found.prose
    assert results(found.check_command()) == EXPECTED


def test_a_leap_second_gets_no_statement():
    found = inspect("at\n2016-12-31 23:59:59\n2016-12-31 23:59:60\n")
    assert found.script is None
    assert results(found.check_command())[0][2] == "2"


def test_day_against_month_is_a_question():
    text = as_csv([[time.replace("2026-03-13", "03/04/2026"), *rest] for time, *rest in ROWS])
    run = refusal(text)
    assert "the order of day and month is in doubt" in run.out
    assert "'03/04/2026 09:00:10'" in run.err
    assert run.err.endswith("add --date-order dmy or mdy\n")
    for order, day in [("dmy", "2026-04-03"), ("mdy", "2026-03-04")]:
        assert inspect(text, f"--date-order {order}").check_jobs()[0][1].startswith(day)


def test_a_last_row_settles_the_order_even_in_a_pipe():
    text = "at\n" + "03/04/2026\n" * 3000 + "13/04/2026\n"
    found = Inspection("", text.encode())
    assert "--date-order dmy" in found.options
    assert found.check_jobs()[0][0] == "2026-04-03 00:00:00.000"


def test_a_doubtful_date_after_clear_ones_is_a_question():
    assert "--date-order" in refusal("at\n" + "2026-04-03\n" * 100 + "03/04/2026\n").err


def test_the_likeliest_time_is_chosen_and_the_others_are_named():
    header = ["phone", "day", "sent", "eventTime", "rare_ts"]
    rows = [
        [1_700_000_000 + second % 7, "2026-03-13", row[0], row[0], row[0] if second < 60 else ""]
        for row, second in zip(ROWS, SECONDS, strict=True)
    ]
    found = inspect(as_csv(rows, header))
    assert "The event time is probably 'eventTime'." in found.prose
    assert "examine 'day' or 'sent' or 'rare_ts' instead" in found.prose
    assert found.columns["phone"][0] == "integer"
    assert "--time sent" in inspect(as_csv(rows, header), "--time SENT").options


def test_a_time_that_follows_the_rows_is_likelier_than_one_that_does_not():
    draw = random.Random(1)
    rows = [[f"{draw.randrange(1950, 2000)}-01-01", row[0]] for row in sorted(ROWS)]
    assert "--time joined" in inspect(as_csv(rows, ["born", "joined"])).options


@pytest.mark.parametrize("days", [1, 3])
def test_dates_get_windows_of_a_day_and_a_word_on_their_times_of_day(days):
    rows = [[f"2026-03-0{1 + i * days // 900}", f"09:{i % 60:02}"] for i in range(900)]
    found = inspect(as_csv(rows, ["Date", "Time"]))
    assert "--time Date --tumble 1d" in found.options
    assert "'Time' has times of day" in found.prose
    assert len(found.check_jobs()) == days


def test_a_column_that_is_only_named_like_a_time_is_pointed_out_and_not_averaged():
    text = as_csv([[i / 2, i / 4] for i in range(8)], ["time", "response_time"])
    found = inspect(text)
    assert "though 'time' is named like one" in found.prose
    assert "avg(response_time)" in found.options
    assert len(inspect(text, "--time time --time-format s").check_jobs()) == 4


def test_without_a_time_the_jobs_still_run():
    found = inspect(as_csv([row[1:] for row in ROWS], HEADER[1:]))
    assert "No column looks like a time." in found.prose
    assert results(found.run_command()) == [["Lima", "4", 4.5], ["Oslo", "4", 3.5]]
    assert found.run_script().cells == [row[1:] for row in ROWS]


def test_bad_rows_are_reported_and_rejected_to_a_new_file():
    Path("rejects.csv").write_text("mine")
    found = inspect(as_csv([*ROWS, ["soon", "Oslo", 1], ["", "Oslo", 1], [*ROWS[0], "more"]]))
    assert "1 more row cannot be read. On line 12, the row has 4 fields; expected 3." in found.prose
    assert "2 rows have no time: line 10 has 'soon'." in found.prose
    assert found.check_jobs() == EXPECTED
    assert Path("rejects.csv").read_text() == "mine"


# ---- Disorder and delays ----


def test_the_histogram_counts_rows_by_how_far_they_are_behind():
    found = inspect(
        "t\n" + "".join(f"{t}\n" for t in [9000, 9000, 8990, 8989, 6000, 9001, 0]), "--time t"
    )
    assert [row[:2] for row in found.table("behind by")] == [
        ["nothing", "3"],
        ["up to 10ms", "1"],
        ["up to 100ms", "1"],
        ["up to 3s", "1"],
        ["up to 10s", "1"],
    ]
    assert "The furthest is on line 8, 9s behind line 7." in found.prose


@pytest.mark.parametrize(
    ("seed", "step_ms", "options"),
    [
        (1, 1, "--tumble 7ms"),
        (2, 50, ""),
        (3, 1000, "--tumble 10s"),
        (4, 300_000, "--tumble 1h --time-zone Europe/Paris"),
        (5, 300_000, "--tumble 20m --time-zone Australia/Lord_Howe"),
    ],
)
def test_each_delay_loses_what_the_table_says(seed, step_ms, options):
    draw = random.Random(seed)
    # The clocks go back in Paris on 25 October, and forward on Lord Howe on 4 October.
    start = since_1970(datetime(2026, 10, 1 if seed == 5 else 22)) * 1000
    for name in "ab":
        steps = (i - int(draw.expovariate(0.1)) for i in range(1500))
        Path(name).write_text("ts\n" + "".join(f"{start + step * step_ms}\n" for step in steps))
    Inspection(f"a {options}").check_jobs()
    found = Inspection(f"a b {options}")
    found.check_command()
    assert found.promised_loss <= 3 < found.losses["0s"][0]
    for delay, (lost, most) in found.losses.items():
        assert count_in_summary(found.run_command(delay=delay), "late") == lost, delay
        smallest = found.run_command(delay=delay, tumble="1ms") if "zone" not in options else None
        assert smallest is None or count_in_summary(smallest, "late") == most, delay
        assert lost <= most


def test_sql_keeps_a_row_that_needs_the_whole_delay():
    found = inspect("ts\n1770000000999\n1770000000999\n", "--tumble 1s")
    assert found.check_jobs()[0][2] == "2"


@pytest.mark.parametrize(
    ("seconds", "reason"),
    [
        (range(200, 0, -1), "The newest rows come first"),
        ([i + i % 3 * 2 for i in range(200, 0, -1)], "The newest rows come first"),
        ([*range(100), *range(100)], "far from the order of time"),
        (random.Random(1).sample(range(200), 200), "far from the order of time"),
        ([*range(100), 10**9, *range(100, 200)], "1 row lies far after that, at 2057-11-19"),
    ],
)
def test_where_no_delay_helps_the_job_has_none(seconds, reason):
    found = inspect(as_csv([[START + timedelta(seconds=second)] for second in seconds], ["at"]))
    assert reason in found.prose
    assert "--delay" not in found.options
    assert sum(int(row[2]) for row in found.check_jobs()) == len(seconds)


def test_a_time_of_zero_does_not_stretch_the_delay():
    times = [*range(1_770_000_000, 1_770_000_100), 0, 1_770_000_100]
    found = inspect(as_csv([[time] for time in times], ["ts"]))
    assert "1 row lies far before that, at 1970-01-01 00:00:00, on line 102." in found.prose
    assert "--delay 0s" in found.options
    assert found.promised_loss == 1
    found.check_jobs()
