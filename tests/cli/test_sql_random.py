"""Each shortcut of the planner against a plain model, on seeded rows that fill many chunks."""

import random
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest
from command import sql, table

BOUNDS = "window_start, window_end"
HOP = "HOP(TABLE {}, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '30' SECOND)"
CLOSES = "UNIX_TIMESTAMP(CAST({} AS STRING))"
DELAY = 5

pytestmark = pytest.mark.parametrize("seed", range(2))


@cache
def rows(seed, count=4000):
    """Seconds, key, value and number. Some are late, and some keys are NULL."""
    dice = random.Random(seed)
    return [
        (
            100 + i // 12 - dice.choice([0] * 20 + [4, 18, 50]),
            dice.choice([None, *range(12)]),
            dice.randint(0, 30),
            i,
        )
        for i in range(count)
    ]


def create(name, data, delay=DELAY):
    text = " ".join(",".join("N" if cell is None else str(cell) for cell in row) for row in data)
    return table(
        name, text, "k INT, v INT, id INT", delay=delay, options=", 'csv.null-literal'='N'"
    )


def windows(data, delay=DELAY):
    """The rows that are on time, by the end of each hopping window."""
    found = defaultdict(list)
    watermark = 0
    for row in data:
        for end in range(row[0] // 10 * 10 + 10, row[0] + 31, 10):
            if end > watermark:
                found[end].append(row)
        watermark = max(watermark, row[0] - delay)
    return found


def results(script):
    """As sorted text, once one thread and three have given the same bytes."""
    run = sql(script, "--threads 1")
    assert sql(script, "--threads 3") == run
    assert len(run.cells) > 20
    return sorted(run.cells)


def expected(model):
    return sorted(["" if cell is None else str(cell) for cell in row] for row in model)


@pytest.mark.parametrize("needs_bounds", ["", "WHERE window_start < window_end"])
def test_aggregates_with_and_without_a_copy_for_each_window(seed, needs_bounds):
    query = f"""SELECT {CLOSES.format("window_end")}, k, SUM(v), SUM(DISTINCT v), COUNT(DISTINCT v)
        FROM {HOP.format("t")} {needs_bounds} GROUP BY {BOUNDS}, k"""
    groups = defaultdict(list)
    for end, held in windows(rows(seed)).items():
        for _, k, v, _ in held:
            groups[end, k].append(v)
    model = [(*key, sum(vs), sum(set(vs)), len(set(vs))) for key, vs in groups.items()]
    assert results(create("t", rows(seed)) + query) == expected(model)


@pytest.mark.parametrize("most", [1, 3, 40])
@pytest.mark.parametrize("needs_bounds", ["", "WHERE window_start < window_end"])
def test_top_n_keeps_the_first_of_rows_that_tie(seed, needs_bounds, most):
    query = f"""SELECT {CLOSES.format("window_end")}, id, n FROM (
        SELECT *, ROW_NUMBER() OVER (PARTITION BY {BOUNDS} ORDER BY v DESC, k) AS n
        FROM {HOP.format("t")} {needs_bounds}) WHERE n <= {most}"""
    model = [
        (end, row[3], n + 1)
        for end, held in windows(rows(seed)).items()
        for n, row in enumerate(
            sorted(held, key=lambda row: (-row[2], -1 if row[1] is None else row[1]))[:most]
        )
    ]
    assert results(create("t", rows(seed)) + query) == expected(model)


def test_the_late_rows_of_several_operators_are_written_once_and_in_order(seed):
    counts = """SELECT COUNT(*) FROM t GROUP BY k, TUMBLE(ts, INTERVAL '{}' SECOND)"""
    script = create("t", rows(seed)) + f"{counts.format(7)} UNION ALL {counts.format(11)}"
    late, watermark = [], 0
    for seconds, _, _, number in rows(seed):
        if any((seconds // size + 1) * size <= watermark for size in (7, 11)):
            late.append(str(number))
        watermark = max(watermark, seconds - DELAY)
    for threads in (1, 3):
        sql(script, f"--late late.csv --threads {threads}")
        assert [line.split(",")[3] for line in Path("late.csv").read_text().split()] == late


def test_deduplication_keeps_the_last_of_rows_that_tie(seed):
    query = f"""SELECT {CLOSES.format("window_end")}, id FROM {HOP.format("t")}
        QUALIFY ROW_NUMBER() OVER (PARTITION BY {BOUNDS}, k ORDER BY ts DESC) = 1"""
    last = {}
    for end, held in windows(rows(seed)).items():
        for row in sorted(held, key=lambda row: row[0]):
            last[end, row[1]] = (end, row[3])
    assert results(create("t", rows(seed)) + query) == expected(last.values())


@pytest.mark.parametrize("kind", ["INNER", "LEFT", "RIGHT", "FULL", "EXISTS", "NOT EXISTS"])
def test_window_joins(seed, kind):
    sides = [rows(seed, 1500), rows(seed + 10, 1500)]
    on = """a.window_start = b.window_start AND a.window_end = b.window_end
        AND a.k = b.k AND a.v > b.v + 20"""
    query = (
        f"""SELECT a.id, CAST(NULL AS INT) FROM {HOP.format("a")} a
            WHERE {kind} (SELECT * FROM {HOP.format("b")} b WHERE {on})"""
        if "EXISTS" in kind
        else f"SELECT a.id, b.id FROM {HOP.format('a')} a {kind} JOIN {HOP.format('b')} b ON {on}"
    )
    left, right = (windows(side, delay=99) for side in sides)
    model = []
    for end in left.keys() | right.keys():
        pairs = [
            (a[3], b[3])
            for a in left[end]
            for b in right[end]
            if a[1] is not None and a[1] == b[1] and a[2] > b[2] + 20
        ]
        matched = [{pair[side] for pair in pairs} for side in (0, 1)]
        model += [(a, None) for a in matched[0]] if kind == "EXISTS" else []
        model += [] if "EXISTS" in kind else pairs
        if kind in ("LEFT", "FULL", "NOT EXISTS"):
            model += [(a[3], None) for a in left[end] if a[3] not in matched[0]]
        if kind in ("RIGHT", "FULL"):
            model += [(None, b[3]) for b in right[end] if b[3] not in matched[1]]
    script = create("a", sides[0], delay=99) + create("b", sides[1], delay=99) + query
    assert results(script) == expected(model)


@pytest.mark.parametrize("start", ["m.closes - INTERVAL '30' SECOND", "m.opens"])
def test_dropping_the_rows_that_can_no_longer_match_loses_no_pair_even_of_late_rows(seed, start):
    query = f"""SELECT t.id, {CLOSES.format("m.closes")} FROM t JOIN (
        SELECT window_start AS opens, window_end AS closes, MAX(v) AS top
        FROM {HOP.format("t")} GROUP BY {BOUNDS}) m
        ON t.v = m.top WHERE t.ts BETWEEN {start} AND m.closes"""
    tops = {end: max(row[2] for row in held) for end, held in windows(rows(seed)).items()}
    model = [
        (row[3], end)
        for row in rows(seed)
        for end, top in tops.items()
        if row[2] == top and end - 30 <= row[0] <= end
    ]
    script = create("t", rows(seed))
    assert "holding left rows while they can match" in sql(f"{script} EXPLAIN {query}").out
    assert results(script + query) == expected(model)


def test_an_interval_join_feeds_windows_without_making_rows_late(seed):
    data = rows(seed, 1500)
    query = """CREATE VIEW pairs AS SELECT a.ts FROM t a JOIN t b
        ON a.k = b.k AND b.ts > a.ts AND b.ts <= a.ts + INTERVAL '70' SECOND;
        SELECT MIN(UNIX_TIMESTAMP(CAST(ts AS STRING))), COUNT(*) FROM pairs
        GROUP BY TUMBLE(ts, INTERVAL '1' SECOND)"""
    counts = defaultdict(int)
    for a in data:
        counts[a[0]] += sum(
            a[1] is not None and a[1] == b[1] and 0 < b[0] - a[0] <= 70 for b in data
        )
    model = [pair for pair in counts.items() if pair[1] > 0]
    assert results(create("t", data, delay=51) + query) == expected(model)
