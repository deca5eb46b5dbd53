"""The Time, Window, Lateness and Result options."""

import random
from collections import Counter
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from command import lines, window

ROWS = lines("t,k,v 1,a,1 4,b,2 9,a,4 12,a,8 25,b,16")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--tumble 10ms", ["0 10 7", "10 20 8", "20 30 16"]),
        ("--tumble 10ms --key k", ["a 0 10 5", "b 0 10 2", "a 10 20 8", "b 20 30 16"]),
        ("--tumble 10ms --offset 3ms", ["-7 3 1", "3 13 14", "23 33 16"]),
        ("--tumble 10ms --offset -7ms", ["-7 3 1", "3 13 14", "23 33 16"]),
        ("--hop 20ms --every 10ms", ["-10 10 7", "0 20 15", "10 30 24", "20 40 16"]),
        ("--cumulate 20ms --every 10ms", ["0 10 7", "0 20 15", "20 30 16", "20 40 16"]),
        ("--session 3ms", ["1 7 3", "9 15 12", "25 28 16"]),
        ("--session-gap-from v", ["1 2 1", "4 6 2", "9 20 12", "25 41 16"]),
        ("--session 20ms --max-session 9ms", ["1 10 7", "12 21 8", "25 34 16"]),
        (
            "--session-gap-from v --max-session 3ms",
            ["1 2 1", "4 6 2", "9 12 4", "12 15 8", "25 28 16"],
        ),
        ("--count 2", ["3", "12"]),
        ("--count 3 --every 2", ["3", "14"]),
        ("--count 2 --key k", ["a 5", "b 18"]),
        ("--global --key k", ["a 13", "b 18"]),
        ("--tumble 1m0.5s", ["0 60500 31"]),
        ("--tumble 1w", ["0 604800000 31"]),
    ],
)
def test_each_kind_of_window(options, expected):
    assert window(f"--time t {options} --agg 'sum(v)'", ROWS).rows == expected


def test_count_and_global_windows_need_no_time_or_column():
    assert window("--count 2", ROWS).out == lines("count(*) 2 2")
    assert window("--global", ROWS).out == lines("count(*) 5")


def test_a_gap_is_milliseconds_or_a_duration():
    rows = lines("t,gap 0,1s 900,50 2000,2e3 9000,0 9000, 9000,soon 9000,1.5")
    run = window("--time t --session-gap-from gap --rejects bad.csv", rows)
    assert run.rows == ["0 1000 2", "2000 4000 1"]
    assert Path("bad.csv").read_text().count("column 'gap': expected a gap above 0") == 4


def test_rows_between_windows_are_counted():
    run = window("--time t --hop 5ms --every 10ms --where 'v > 1'", ROWS)
    assert run.summary == "oriel: 5 rows read, 2 results, 1 filtered, 2 outside every window\n"


DISORDERED = lines("t,v 1,1 11,2 2,4 12,8 3,16 30,32 4,64")


@pytest.mark.parametrize(
    ("options", "expected", "late"),
    [
        ("", ["0 10 85", "10 20 10", "30 40 32"], ""),
        ("--delay 0", ["0 10 1", "10 20 10", "30 40 32"], "2,4 3,16 4,64"),
        ("--delay 2ms", ["0 10 5", "10 20 10", "30 40 32"], "3,16 4,64"),
        ("--delay 2ms --where 't <> 12'", ["0 10 5", "10 20 2", "30 40 32"], "3,16 4,64"),
        (
            "--delay 0 --allowed-lateness 5ms --firing",
            [
                "0 10 1 on-time",
                "0 10 5 late",
                "0 10 21 late",
                "10 20 10 on-time",
                "30 40 32 on-time",
            ],
            "4,64",
        ),
        ("--delay 0 --allowed-lateness 5ms --final", ["0 10 21", "10 20 10", "30 40 32"], "4,64"),
        (
            "--delay 0 --allowed-lateness 5ms --final --firing",
            ["0 10 21 late", "10 20 10 on-time", "30 40 32 on-time"],
            "4,64",
        ),
    ],
)
def test_lateness(options, expected, late):
    run = window(f"--time t --tumble 10ms --agg 'sum(v)' --late late.csv {options}", DISORDERED)
    assert run.rows == expected
    assert Path("late.csv").read_text() == lines(f"t,v {late}")
    assert (f", {len(late.split())} late" in run.err) == bool(late)


def test_keys_are_text_with_null_first():
    run = window("--global --key 'a, b'", lines("a,b 7,x 007,x ,x 10,y 7,x 7,"))
    assert run.out == lines("a,b,count(*) ,x,1 007,x,1 10,y,1 7,,1 7,x,2")


def test_a_key_may_have_the_name_of_a_bound():
    run = window("--time t --key window_start --tumble 1s", lines("t,window_start 1,x"))
    assert run.cells == [["x", "1970-01-01 00:00:00.000", "1970-01-01 00:00:01.000", "1"]]


@pytest.mark.parametrize(
    ("aggregate", "expected"),
    [
        ("count(n)", "3"),
        ("sum(n)", "12"),
        ("sum(x)", "4.5"),
        ("sum(none)", ""),
        ("avg(n)", "4.0"),
        ("stddev(n)", "2.0"),
        ("variance(n)", "4.0"),
        ("round(var_pop(n), 3)", "2.667"),
        ("min(x)", "1.0"),
        ("max(x)", "2.0"),
        ("max(n)", "6"),
        ("min(day)", "2026-01-09"),
        ("max(code)", "x"),
        ("first_value(code)", "007"),
        ("last_value(n)", "6"),
        ("count(distinct code)", "3"),
        ("count(distinct n % 4)", "2"),
        ("approx_count_distinct(code)", "3"),
        ("round(approx_percentile(n, 0.5))", "4.0"),
        ("sum(n * x) / count(*)", "2.0"),
        ("count(*) filter (where n > 2)", "2"),
        ("sum(code) filter (where code <> 'x')", "21"),
        ("max(n > 5)", "true"),
        ("max(day) || '!'", "2026-02-01!"),
        ("1 + 1", "2"),
    ],
)
def test_aggregates(aggregate, expected):
    rows = lines(
        "n,x,day,code,none 2,1,2026-01-10,007, ,2,2026-01-09,7, 4,1.5,,x, 6,,2026-02-01,7,"
    )
    run = window(f'--global --key none --agg "{aggregate}"', rows)
    assert run.header == ["none", aggregate]
    assert run.cells == [["", expected]]


def test_results_may_use_keys_and_bounds():
    run = window(
        "--time t --key k --session 9ms --where 'v < 10' "
        "--agg 'upper(k) as name, window_end - window_start AS `how long`, count(*), count(*)'",
        ROWS,
    )
    assert run.header[3:] == ["name", "how long", "count(*)", "count(*)"]
    assert run.rows == ["b 4 13 B 9 1 1", "a 1 21 A 20 3 3"]


@pytest.mark.parametrize(
    ("options", "time"),
    [
        ("", "2026-01-02T03:04:05Z"),
        ("", "2026-01-02 04:04:05+01:00"),
        ("", "1767323045000"),
        ("--time-format s", "1767323045"),
        ("--time-format ms", "1767323045000"),
        ("--time-format us", "1767323045000999"),
        ("--time-format ns", "1767323045000999999"),
        ("--time-format '%d/%b/%Y:%H:%M:%S %z'", "02/Jan/2026:03:04:05 +0000"),
        ("--time-format %c", "Fri Jan  2 03:04:05 2026"),
        ("--time-format '%x %X'", "01/02/26 03:04:05"),
        ("--time-format '%-d.%-m.%EY %r'", "2.1.2026 03:04:05 AM"),
        ("--time-zone +08:00", "2026-01-01T19:04:05Z"),
        ("--time-zone Asia/Tokyo", "2026-01-02 03:04:05"),
    ],
)
def test_time_formats(options, time, monkeypatch):
    monkeypatch.setenv("TZ", "America/Lima")
    run = window(f"--time t --tumble 1ms {options}", f"t\n{time}\n")
    assert run.cells == [["2026-01-02 03:04:05.000", "2026-01-02 03:04:05.001", "1"]]


@pytest.mark.parametrize("zone", ["America/New_York", "Australia/Lord_Howe", "Asia/Kathmandu"])
@pytest.mark.parametrize(("size", "start"), [("1h", "%F %H:00:00.000"), ("1d", "%F 00:00:00.000")])
def test_windows_follow_the_wall_clock_through_a_year(zone, size, start):
    """Rows in order are never late, even when the clocks go back."""
    seconds = range(1767225600, 1767225600 + 365 * 86400, 1000)
    run = window(
        f"--time t --time-format s --time-zone {zone} --tumble {size} --delay 0",
        "t\n" + "".join(f"{s}\n" for s in seconds),
    )
    expected = Counter(datetime.fromtimestamp(s, ZoneInfo(zone)).strftime(start) for s in seconds)
    assert [(row[0], int(row[2])) for row in run.cells] == sorted(expected.items())


@pytest.mark.parametrize(
    "options",
    [
        "--tumble 50ms --allowed-lateness 30ms --firing",
        "--hop 90ms --every 20ms",
        "--session 15ms",
        "--count 7 --every 3",
        "--tumble 50ms --trigger 'every 3 rows' --evict 'count 5'",
    ],
)
def test_file_and_pipe_give_the_same_bytes(options):
    dice = random.Random(1)
    values = ["1", "2", "0.1", "1e9", "", "0", "oops"]
    text = "t,k,v\n" + "".join(
        f"{i + dice.randrange(60)},{dice.randrange(9)},"
        f"{dice.choices(values, [300, 300, 3, 3, 3, 1, 1])[0]}\n"
        for i in range(30000)
    )
    Path("in.csv").write_text(text)
    options += (
        " --time t --key k --delay 20ms --where '1 / v < 5' --late late.csv --rejects bad.csv"
        " --agg 'sum(v), stddev(v), max(v * 2), last_value(v)'"
    )

    def everything(run):
        rejects = [line.split(",", 1)[1] for line in Path("bad.csv").read_text().splitlines()]
        return run, Path("late.csv").read_text(), rejects

    from_file = everything(window(f"{options} in.csv"))
    assert from_file == everything(window(options, text))
    assert len(from_file[0].cells) > 1000
    assert len(from_file[2]) == 1 + text.count(",oops\n") + text.count(",0\n")


@pytest.mark.parametrize(
    ("options", "times"),
    [
        ("", "2026-01-31T09:00:00Z 2026-02-01T06:00:00-05:00 2026-02-01T13:00:00Z"),
        ("", "1769850000000 1769943600000 1769950800000"),
        ("--time-format s", "1769850000 1769943600 1769950800"),
        ("--time-format %d/%m/%Y:%H", "31/01/2026:09 01/02/2026:11 01/02/2026:13"),
        ("--time-zone +08:00", "2026-01-31T01:00Z 2026-02-01T03:00Z 2026-02-01T13:00"),
    ],
)
def test_the_time_column_compares_with_text_as_a_time(options, times):
    conditions = {
        "t >= '2026-02-01'": 2,
        "'2026-02-01 12:00:00' > t": 2,
        "t between '2026-02-01 10:00' and '2026-02-01 11:00'": 1,
        "t = '2026-02-01 11:00:00'": 1,
        "t not in ('2026-02-01 13:00', '2026-01-31 09:00')": 1,
        "t <> 'never'": 3,
    }
    counts = ", ".join(f"count(*) filter (where {condition})" for condition in conditions)
    run = window(f'--time t --global {options} --agg "{counts}"', lines(f"t {times}"))
    assert run.cells == [[str(count) for count in conditions.values()]]


def test_a_time_to_compare_with_may_be_in_the_pattern_of_the_column():
    run = window(
        "--time t --time-format %d/%m/%Y --global --where \"t > '31/01/2026'\"",
        lines("t 30/01/2026 01/02/2026"),
    )
    assert run.rows == ["1"]


@pytest.mark.parametrize("shape", ["--global", "--session 1w"])
def test_the_extremes_of_times_in_a_pattern_are_times(shape):
    run = window(
        f"--time t --time-format %d/%b/%Y --time-zone Asia/Tokyo {shape} "
        "--agg 'min(t), max(t) filter (where v = 1), max(t) - min(t)'",
        lines("t,v 31/Jan/2026,1 01/Feb/2026,1 02/Feb/2026,2"),
    )
    assert run.cells[0][-3:] == ["2026-01-31 00:00:00.000", "2026-02-01 00:00:00.000", "172800000"]


def test_two_columns_of_codes_are_equal_only_if_spelt_alike():
    rows = lines(
        "a,b 1,1.0 x,x 007,007 007,7 12e345,98e765 12345678901234567890,12345678901234567891"
    )
    run = window("--count 1 --where 'a = b' --agg 'first_value(b)'", rows)
    assert run.rows == ["1.0", "x", "007"]


@pytest.mark.parametrize(
    "options",
    [
        "--time t --global --allowed-lateness 1s",
        "--time t --count 5 --delay 0 --allowed-lateness 1s",
        "--ingestion-time --session 1w --delay 1s",
        "--ingestion-time --session 1w --allowed-lateness 1s",
    ],
)
def test_lateness_where_no_row_can_be_late_gets_a_warning(options):
    run = window(options, ROWS)
    assert [row[-1] for row in run.cells] == ["5"]
    assert "changes no result" in run.err


def test_stray_text_in_a_maximum_gets_a_warning():
    rows = lines("t,v,word 1,5,a 2,free,b 3,7,c")
    run = window("--time t --tumble 1s --agg 'max(v)'", rows)
    assert "'max(v)' met both numbers and text, such as 'free' at standard input:3" in run.err
    run = window(
        """--time t --tumble 1s --agg "max(nullif(v, 'free')), max(word), min(t)" """, rows
    )
    assert run.cells[0][2:4] == ["7", "c"]
    assert "warning" not in run.err


@pytest.mark.parametrize("bad", ["5000,oops", "5000,1,1", "noon,1", f"{2**63 - 1},1"])
def test_a_rejected_row_does_not_move_the_watermark(bad):
    run = window(
        "--time t --tumble 1s --delay 0 --agg 'sum(v)' --rejects bad.csv",
        lines(f"t,v 1,1 {bad} 2,2"),
    )
    assert run.rows == ["0 1000 3"]
