"""All that a run writes is the same on any number of threads, from a file or from a pipe."""

import csv
import io
import json
import os
import random
import re
from collections import Counter
from functools import cache
from itertools import zip_longest
from pathlib import Path

import pytest
from command import Run, window

SEED = 20260329
ROW_COUNT = 24_000  # some 50 blocks of 64 KiB, where a round on two threads has 32
START_MS = 1_774_745_000_000  # a quarter of an hour before the clocks change in Paris
COLUMNS = ["t", "user", "url", "hot", "n", "price", "gap", "note"]
EVENT_TIME = "--time t --delay 2s --late late.csv"
FLOATS = "--agg 'count(*), sum(price), avg(price), stddev(price), last_value(note)'"


@cache
def events():
    """Out of order by up to a second, but for one in 30. Sums of the prices depend on the order."""
    dice = random.Random(SEED)
    notes = ["", "plain", 'a "quoted"\nline break', "\n\n", '",\r\n1,2,"', "long, " * 30]
    return [
        [
            START_MS + 75 * i - dice.randrange(40_000 if dice.randrange(30) == 0 else 1000),
            dice.randrange(60),
            f"https://example.org/a/long/way/down/{dice.randrange(300)}",
            "hot" if dice.randrange(50) else f"cold {dice.randrange(9)}",
            dice.randrange(1, 100),
            dice.uniform(-1, 1) * 10 ** dice.randrange(12),
            dice.randrange(500, 9000),
            dice.choice(notes),
        ]
        for i in range(ROW_COUNT)
    ]


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([COLUMNS, *rows])
    return text.getvalue()


def as_jsonl(rows):
    return "".join(json.dumps(dict(zip(COLUMNS, row, strict=True))) + "\n" for row in rows)


@cache
def events_csv():
    return as_csv(events())


def changed(column, cells):
    """The events, with other cells in the rows of these numbers."""
    at = COLUMNS.index(column)
    return [
        [*row[:at], cells[i], *row[at + 1 :]] if i in cells else row
        for i, row in enumerate(events())
    ]


def written(arguments, stdin, status):
    run = window(arguments, stdin, status=status)
    texts = {"out": run.out, "err": run.err}
    for path in filter(Path.exists, map(Path, ["late.csv", "bad.csv"])):
        texts[path.stem] = path.read_bytes().decode()
        path.unlink()
    return {name: text.replace("standard input", "input") for name, text in texts.items()}


def first_difference(a, b):
    """pytest would take minutes to compare texts this long."""
    pairs = zip_longest(a.split("\n"), b.split("\n"))
    return None if a == b else next((i, x, y) for i, (x, y) in enumerate(pairs, 1) if x != y)


def on_any_threads(options, text, *, other_files="", status=0):
    Path("input").write_bytes(text.encode())
    ways = [(name, threads) for name in ("input", "-") for threads in (1, 2, 3, 8)]
    if "ORIEL_TEST_BRIEFLY" in os.environ:
        ways = [("input", 2), ("input", 8), ("-", 3)]
    first = None
    for name, threads in ways:
        arguments = f"{name} {other_files} {options} --threads {threads}"
        texts = written(arguments, text if name == "-" else "", status)
        first = first or texts
        assert texts.keys() == first.keys()
        for part in first:
            difference = first_difference(first[part], texts[part])
            assert difference is None, f"{part} of: {arguments}"
    return first


def summary(texts):
    last_line = texts["err"].splitlines()[-1]
    return Counter({word: int(n) for n, word in re.findall(r"(\d+) (\w+)", last_line)})


def test_windows_and_late_rows_are_those_of_a_plain_model():
    sums, late, watermark = Counter(), [], 0
    for row in events():
        time, user, _, _, n, *_ = row
        start = time - time % 10_000
        if start + 9999 <= watermark:
            late.append(row)
        else:
            sums[start, str(user)] += n
        watermark = max(watermark, time - 2001)
    texts = on_any_threads(f"{EVENT_TIME} --key user --tumble 10s --agg 'sum(n)'", events_csv())
    assert Run(texts["out"], "").rows == [
        f"{user} {start} {start + 10_000} {total}" for (start, user), total in sorted(sums.items())
    ]
    assert first_difference(texts["late"], as_csv(late)) is None
    assert summary(texts) == {"rows": ROW_COUNT, "results": len(sums), "late": len(late)}


@pytest.mark.parametrize(
    "options",
    [
        "--key user --tumble 30s",
        "--key url --hop 20s --every 10s",
        "--key user --cumulate 30s --every 10s",
        "--key user,hot --session 4s",
        "--key url --session-gap-from gap",
        "--key hot --hop 10s --every 2s --where 'n > 20'",
        "--tumble 1s",
        "--key note --tumble 10s --evict 'time 3s'",
        "--key user --session 5s --evict 'count 2 after' --output-format jsonl",
        "--key user --tumble 20s --time-zone Europe/Paris",
    ],
)
def test_late_rows_and_late_firings(options):
    texts = on_any_threads(
        f"{EVENT_TIME} --allowed-lateness 5s --firing {FLOATS} {options}", events_csv()
    )
    firings = Counter(re.findall(r'[,"](on-time|late)(?:"})?\n', texts["out"]))
    assert firings["on-time"] > 500
    assert firings["late"] > 10
    assert sum(firings.values()) == summary(texts)["results"]
    assert len(Run(texts["late"], "").cells) == summary(texts)["late"] > 10


@pytest.mark.parametrize(
    "options",
    [
        "--key user --count 7",
        "--key url --count 10 --every 4",
        "--key url --global",
        "--key user --global --trigger 'count 9' --evict 'delta n 40'",
        "--key user --global --trigger 'delta n 70, purge'",
        "--time t --key url --session 1m",
        f"{EVENT_TIME} --key user --tumble 1m --trigger 'every 15s' --firing",
        f"{EVENT_TIME} --key user --session 9s --trigger 'every 3 rows, purge'",
        f"{EVENT_TIME} --key user --tumble 1m --trigger 'continuous 20s' --final",
        f"{EVENT_TIME} --key user --session 4s --allowed-lateness 20s --final",
    ],
)
def test_counts_and_triggers(options):
    texts = on_any_threads(f"{FLOATS} {options}", events_csv())
    assert summary(texts)["rows"] == ROW_COUNT
    assert len(Run(texts["out"], "").cells) == summary(texts)["results"] >= 300


def test_json_lines_give_what_csv_gives():
    options = f"{EVENT_TIME} --key url --hop 1m --every 30s --agg 'sum(price), max(n)'"
    texts = on_any_threads(f"{options} --format jsonl", as_jsonl(events()))
    assert texts["late"].count("\n") == summary(texts)["late"] > 0
    assert first_difference(texts["out"], window(options, events_csv()).out) is None


@pytest.mark.parametrize("time", [EVENT_TIME, "--time t"])
def test_several_files(time):
    Path("b").write_bytes(as_csv(events()[1::3]).encode())
    Path("c").write_bytes(as_csv(events()[2:9000:3]).encode())
    options = f"{time} --key user --tumble 10s {FLOATS}"
    texts = on_any_threads(options, as_csv(events()[::3]), other_files="b c")
    counted = sum(int(row[3]) for row in Run(texts["out"], "").cells)
    assert counted + summary(texts)["late"] == 19_000


def test_one_watermark_fires_more_windows_than_the_threads_may_hold():
    """A thread pauses at 16,384 results. The row after the watermark is late."""
    keys = [f"{i * 7919 % 20_000:05}" for i in range(20_000)]
    text = "t,k\n" + "".join(f"0,{key}\n" for key in keys) + "9000,next\n0,late\n"
    texts = on_any_threads(f"{EVENT_TIME} --key k --hop 7ms --every 1ms", text)
    results = [line[:5] for line in texts["out"].splitlines()[1:]]
    assert results == sorted(keys) * 7 + ["next,"] * 7
    assert texts["late"] == "t,k\n0,late\n"


def test_rejected_rows_of_every_stage_stay_in_order():
    rows = [list(row) for row in events()]
    spoilers = [(0, "soon"), (4, 0), (5, "dear"), (6, -1)]
    spoilt = {*range(0, ROW_COUNT, 97), *range(7000, 7600)}
    for i in spoilt:
        column, cell = spoilers[i % len(spoilers)]
        rows[i][0] += 3_600_000  # if this moved the watermark, all that follows would be late
        rows[i][column] = cell
    options = f"{EVENT_TIME} --key user --session-gap-from gap --where '1 / n > 0' {FLOATS}"
    texts = on_any_threads(f"{options} --rejects bad.csv", as_csv(rows))
    rejected = [next(csv.reader([row[3]])) for row in Run(texts["bad"], "").cells]
    assert [row[:7] for row in rejected] == [list(map(str, rows[i][:7])) for i in sorted(spoilt)]
    without = window(options, as_csv(row for i, row in enumerate(rows) if i not in spoilt))
    assert first_difference(texts["out"], without.out) is None


@pytest.mark.parametrize(
    ("column", "cell", "reason"),
    [("t", "soon", "'soon'"), ("n", 0, "division by zero"), ("gap", -1, "gap")],
)
def test_the_first_bad_row_stops_the_run_after_the_same_output(column, cell, reason):
    rows = changed(column, dict.fromkeys([17_000, 17_001, 17_900, 23_000], cell))
    options = f"{EVENT_TIME} --key user --session-gap-from gap --agg 'sum(1 / n)'"
    texts = on_any_threads(options, as_csv(rows), status=1)
    line = as_csv(rows[:17_000]).count("\n") + 1
    assert texts["err"].startswith(f"oriel: input:{line}: ")
    assert reason in texts["err"]
    before = written(options, as_csv(rows[:17_000]), 0)
    assert first_difference(texts["late"], before["late"]) is None
    assert before["out"].startswith(texts["out"])
    assert before["out"].count("\n") - 100 < texts["out"].count("\n")


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (f"{EVENT_TIME} --tumble 10s --agg 'sum(n)'", "overflows"),
        (f"{EVENT_TIME} --session 3s --agg 'sum(n)'", "overflows"),
        (f"{EVENT_TIME} --tumble 10s --trigger 'every 2 rows' --agg 'sum(n)'", "overflows"),
        ("--count 3 --agg 'sum(n)'", "overflows"),
        # When a stage after the window fails, how far --late has come depends on the threads.
        ("--time t --delay 2s --tumble 10s --agg 'max(n) * 2'", "max(n) * 2"),
    ],
)
def test_the_first_overflow_of_many_stops_the_run_after_the_same_output(options, reason):
    rows = changed("n", dict.fromkeys(range(17_000, 17_400), 2**63 - 1))
    options = f"--key user {options}"
    texts = on_any_threads(options, as_csv(rows), status=1)
    assert reason in texts["err"]
    sound = window(options, events_csv()).out.splitlines()
    assert texts["out"].splitlines()[:3000] == sound[:3000]
    assert texts["out"].count("\n") < 0.75 * len(sound)


@pytest.mark.parametrize("count", ["0", "-1", "257", "1.5", "two", "", "99999999999999999999"])
def test_a_wrong_number_of_threads(count):
    run = window(f"--global --threads '{count}'", "v\n1\n", status=2)
    assert f"--threads: expected a number from 1 to 256, found '{count}'" in run.err
    assert run.out == ""


def test_more_threads_than_key_groups():
    run = window("--global --key k --threads 256", "k\nb\na\nb\n")
    assert run.rows == ["a 1", "b 2"]
