"""Which values SQL takes for the same, and their order, against plain Python."""

import json
import random
from pathlib import Path

import pytest
from command import sql


def select(columns, rows, items):
    Path("t.json").write_text("".join(json.dumps(row) + "\n" for row in rows))
    script = f"""CREATE TABLE t ({columns})
        WITH ('connector' = 'filesystem', 'path' = 't.json', 'format' = 'json');
        SELECT {items} FROM t"""
    results = sql(script, "--output-format jsonl").out.splitlines()
    return [list(json.loads(line).values()) for line in results]


def distinct(values):
    kept = []
    for value in values:
        if value not in kept:
            kept.append(value)
    return kept


def some_map(draw):
    return {key: draw.choice([0.0, -0.0, None]) for key in draw.sample("abc", draw.randrange(3))}


@pytest.mark.parametrize(
    ("element", "make"),
    [
        ("INT", lambda draw: draw.choice([None, *range(6)])),
        ("ARRAY<STRING>", lambda draw: draw.choices(["", "a", None], k=draw.randrange(3))),
        ("MAP<STRING, DOUBLE>", some_map),
    ],
)
def test_the_functions_of_sets(element, make):
    draw = random.Random(7)
    rows = [{n: [make(draw) for _ in range(draw.randrange(12))] for n in "ab"} for _ in range(200)]
    results = select(
        f"a ARRAY<{element}>, b ARRAY<{element}>",
        rows,
        "ARRAY_DISTINCT(a), ARRAY_UNION(a, b), ARRAY_EXCEPT(a, b), ARRAY_INTERSECT(a, b)",
    )
    assert results == [
        [
            distinct(row["a"]),
            distinct(row["a"] + row["b"]),
            distinct(value for value in row["a"] if value not in row["b"]),
            distinct(value for value in row["a"] if value in row["b"]),
        ]
        for row in rows
    ]


def test_long_arrays_and_maps():
    """Comparing each element with each would take over an hour."""
    numbers = [number % 500_000 for number in range(600_000)]
    forwards = "MAP_FROM_ARRAYS(a, a)"
    backwards = "MAP_FROM_ARRAYS(ARRAY_REVERSE(a), ARRAY_REVERSE(a))"
    items = f"""CARDINALITY(ARRAY_DISTINCT(a)),
        CARDINALITY(ARRAY_EXCEPT(a, ARRAY_SLICE(a, 1, 400000))),
        CARDINALITY({forwards}), {forwards} = {backwards}"""
    assert select("a ARRAY<INT>", [{"a": numbers}], items) == [[500_000, 100_000, 500_000, True]]


def test_a_nan_ranks_above_every_number_whatever_its_sign():
    Path("t.csv").write_text("1,1.5\n2,NaN\n3,-Infinity\n")
    script = """CREATE TABLE t (n BIGINT, x DOUBLE, ts AS TO_TIMESTAMP_LTZ(n, 3),
            WATERMARK FOR ts AS ts)
        WITH ('connector' = 'filesystem', 'path' = 't.csv', 'format' = 'csv');
        SELECT n FROM (SELECT n, ROW_NUMBER() OVER (PARTITION BY window_start, window_end
                ORDER BY -x) AS place
            FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' SECOND)) WHERE place <= 3"""
    assert sql(script).rows == ["1", "3", "2"]
