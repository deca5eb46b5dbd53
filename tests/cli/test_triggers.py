"""--trigger and --evict, where the clock plays no part. The rest is in test_live.py."""

import pytest
from command import lines, window

ROWS = lines("t,v 1,1 4,2 9,4 12,8 25,16")


@pytest.mark.parametrize(
    ("options", "expected", "warns"),
    [
        ("--global --trigger end", ["31"], False),
        ("--global --trigger never", [], True),
        ("--global --trigger 'count 2'", ["3", "15"], True),
        ("--global --trigger 'count 2, purge'", ["3", "12"], True),
        ("--global --trigger 'count 2' --final", ["15"], True),
        ("--global --trigger 'count 2 purge timeout 1d reset clear'", ["3", "12"], True),
        ("--global --trigger 'delta v 3'", ["15", "31"], True),
        ("--global --trigger 'every 2 rows'", ["3", "15", "31"], False),
        ("--global --trigger 'every 2 rows or 1d, purge'", ["3", "12", "16"], False),
        ("--global --trigger 'every 1d clock'", ["31"], False),
        ("--global --trigger 'continuous 1000w clock'", [], True),
        ("--tumble 20ms --trigger 'end'", ["0 20 15", "20 40 16"], False),
        ("--tumble 20ms --trigger 'count 3'", ["0 20 7"], True),
        ("--tumble 20ms --trigger 'every 1d clock'", ["0 20 15", "20 40 16"], False),
        ("--global --evict 'count 2'", ["24"], False),
        ("--count 4 --evict 'delta v 5'", ["12"], True),
        ("--global --evict 'time 16ms before'", ["24"], False),
        ("--global --evict 'delta `v` 12.5'", ["28"], False),
        ("--global --trigger 'every 2 rows' --evict 'count 1, after'", ["3", "14", "24"], False),
    ],
)
def test_spellings(options, expected, warns):
    run = window(f"--time t --agg 'sum(v)' {options}", ROWS)
    assert run.rows == expected
    assert ("warning: " in run.err) == warns


@pytest.mark.parametrize("word", ["every", "continuous"])
def test_early_results_in_event_time(word):
    run = window(f"--time t --delay 0 --tumble 20ms --trigger '{word} 10ms' --firing", ROWS)
    assert run.rows[:2] == ["0 20 4 early", "0 20 4 on-time"]
    assert run.rows[-1] == "20 40 1 on-time"


def test_a_global_window_that_fires_in_event_time_ends_with_the_input():
    run = window("--time t --delay 0 --global --trigger 'every 10ms'", ROWS)
    assert run.rows == ["4", "5", "5"]


def test_early_results_by_rows_keep_the_on_time_and_late_firings():
    run = window(
        "--time t --delay 0 --allowed-lateness 1s --tumble 10ms --trigger 'every 2 rows' --firing",
        lines("t 1 2 3 10 4"),
    )
    assert run.rows == ["0 10 2 early", "0 10 3 on-time", "0 10 4 late", "10 20 1 on-time"]


def test_sessions_that_merge_add_up_their_rows():
    run = window(
        "--time t --session 10ms --trigger 'every 3 rows or 1d' --firing", lines("t 0 20 10 25")
    )
    assert run.rows == ["0 30 3 early", "0 35 4 on-time"]


def test_delta_tells_large_integers_apart():
    run = window("--global --trigger 'delta v 0'", lines("v 9007199254740992 9007199254740993"))
    assert run.rows == ["2"]


@pytest.mark.parametrize("cell", ["", "NaN", "high"])
def test_delta_needs_a_number_in_every_row(cell):
    run = window("--global --trigger 'delta v 1'", f"k,v\na,{cell}\n", status=1)
    assert "standard input:2: column 'v': expected a number" in run.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--tumble 1m --trigger 'every 1s'", "early results need --delay"),
        ("--count 5 --trigger never", "--count sets its own trigger"),
        ("--count 5 --every 2 --evict 'count 1'", "sets its own evictor"),
        ("--global --trigger 'evry 1s'", "did you mean 'every'?"),
        ("--global --trigger ''", "found nothing"),
        ("--global --trigger 'every 100'", "expected a duration"),
        ("--global --trigger 'every 0 rows'", "from 1 up"),
        ("--global --trigger 'count 5 please'", "expected purge, timeout or the end"),
        ("--global --trigger 'delta v'", "expected a column and a distance"),
        ("--global --trigger 'delta vv 1'", "did you mean 'v'?"),
        ("--global --evict 'count 5 later'", "expected before or after"),
        ("--global --evict 'count 5 after all'", "expected the end"),
        ("--session 1s --trigger 'delta v 1'", "merge"),
    ],
)
def test_refusals(options, message):
    assert message in window(f"--time t {options}", ROWS, status=2).err


def test_policies_in_event_time_need_a_time():
    assert "no event time" in window("--global --trigger 'continuous 1s'", ROWS, status=2).err
    assert "needs --time" in window("--global --evict 'time 1s'", ROWS, status=2).err
