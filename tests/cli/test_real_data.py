"""Real files, against Flink's recordings and DuckDB. They are in the folder ORIEL_DATA."""

import csv
import gzip
import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pytest
from command import ms, window

pytestmark = pytest.mark.skipif(
    not os.environ.get("ORIEL_DATA"), reason="ORIEL_DATA does not name the real data's folder"
)
DATA = Path(os.environ.get("ORIEL_DATA", "")).resolve()
RECORDINGS = Path(__file__).parent / "flights"
HOUR = 3_600_000


@pytest.mark.parametrize(
    ("recording", "options", "late"),
    [
        ("tumble-1d-origin", "--key origin --tumble 1d", 28),
        ("slide-7d-1d-carrier", "--key carrier --hop 7d --every 1d", 0),
        ("session-3h-origin", "--key origin --session 3h", 29),
        ("tumble-1h-origin-lateness-2h", "--key origin --tumble 1h --allowed-lateness 2h", 1961),
    ],
)
def test_flinks_rows_and_late_counts(recording, options, late):
    flights = DATA / "flights.csv.gz"
    options += (
        " --time sched_dep --delay 1h --late late.csv"
        " --agg 'count(*) as count, sum(distance) as sum, max(dep_delay) as max'"
    )
    run = window(f"{shlex.quote(str(flights))} {options}")
    with gzip.open(RECORDINGS / f"{recording}.csv.gz", "rt") as file:
        header, *expected = csv.reader(file)
    assert run.header == header
    assert sorted(run.cells) == sorted(expected)
    ending = f", {late} late" if late else ""
    assert run.summary == f"oriel: 328521 rows read, {len(expected)} results{ending}\n"
    assert len(Path("late.csv").read_text().splitlines()) == 1 + late
    assert window(options, gzip.decompress(flights.read_bytes())) == run


@dataclass
class Stream:
    file: str
    time: str
    time_ms: str  # in DuckDB's SQL
    delay: str  # long enough that no row is late
    key: str | None
    number: str
    text: str


STREAMS = [
    Stream(
        "flights.csv.gz", "sched_dep", "epoch_ms(sched_dep)", "1d", "origin", "arr_delay", "dest"
    ),
    Stream("access.jsonl.gz", "ts", "epoch_ms(ts)", "1m", "request.method", "bytes", "referrer"),
    Stream(
        "earthquakes.jsonl.gz",
        "properties.time",
        "properties.time",
        "1w",
        "properties.net",
        "properties.mag",
        "properties.place",
    ),
    Stream(
        "machine_temperature_system_failure.csv.gz",
        "timestamp",
        "epoch_ms(timestamp)",
        "1h",
        None,
        "value",
        "left(cast(timestamp as string), 13)",
    ),
]

# Each gives the rows of `events` with the bounds of their windows.
WINDOWS = {
    "--tumble 6h --offset -1h": f"""
        select *, t - (t + {HOUR}) % {6 * HOUR} as s, s + {6 * HOUR} as e from events""",
    "--hop 2d --every 1d": f"""
        select events.*, t - t % {24 * HOUR} - back * {24 * HOUR} as s, s + {48 * HOUR} as e
        from events, range(2) steps(back)""",
    "--cumulate 1d --every 8h": f"""
        select events.*, t - t % {24 * HOUR} as s, s + step * {8 * HOUR} as e
        from events, range(1, 4) steps(step) where t < e""",
    "--session 30m": f"""
        with starts as (
            select *, t - lag(t) over (partition by k order by t, arrival) > {HOUR // 2} as opens
            from events),
        numbered as (
            select *, count(*) filter (opens) over (partition by k order by t, arrival) as n
            from starts)
        select *, min(t) over w as s, max(t) over w + {HOUR // 2} as e
        from numbered window w as (partition by k, n)""",
}

# DuckDB's spelling is given where it differs. Then comes the relative error allowed.
AGGREGATES = [
    *[(f"{name}({{n}})", None, 1e-9) for name in ["count", "sum", "min", "max", "avg"]],
    *[(f"{name}({{n}})", None, 1e-9) for name in ["stddev", "stddev_pop", "variance", "var_pop"]],
    ("count(*)", None, 0),
    ("min({x})", None, 0),
    ("max({x})", None, 0),
    ("count(distinct {x})", None, 0),
    ("sum(abs({n}) * 2 + 1) / count(*)", None, 1e-9),
    ("count(*) filter (where {n} between 1 and 80 or {x} like '%A%')", None, 0),
    ("first_value({n})", "arg_min({n}, arrival)", 1e-9),
    ("last_value({x})", "arg_max({x}, arrival)", 0),
    ("approx_count_distinct({x})", "count(distinct {x})", 0.05),
    (
        "approx_percentile({n}, 0.75)",
        "list_sort(list({n}))[1 + cast(floor(0.75 * (count({n}) - 1)) as bigint)]",
        0.01,
    ),
]


def agrees(cell, expected, error):
    if expected is None or isinstance(expected, str):
        return cell == (expected or "")
    return float(cell) == pytest.approx(expected, rel=error * (1 + 1e-9), abs=1e-9)


@pytest.mark.parametrize("shape", WINDOWS)
@pytest.mark.parametrize("stream", STREAMS, ids=lambda stream: stream.file)
def test_agreement_with_duckdb(stream, shape):
    def listed(spellings):
        return ", ".join(spellings).format(n=stream.number, x=stream.text)

    path = str(DATA / stream.file)
    run = window(
        f"{shlex.quote(path)} --time {stream.time} --delay {stream.delay} {shape} "
        + (f"--key {stream.key} " if stream.key else "")
        + f'--agg "{listed(ours for ours, _, _ in AGGREGATES)}"'
    )
    assert "late" not in run.err

    database = duckdb.connect(config={"threads": 1})
    database.execute(
        f"""create table events as select *, row_number() over () as arrival,
            {stream.time_ms} as t, {stream.key or "''"} as k
            from {"read_json" if "jsonl" in stream.file else "read_csv"}(?)""",
        [path],
    )
    expected = database.sql(
        f"""select k, s, e, {listed(theirs or ours for ours, theirs, _ in AGGREGATES)}
            from ({WINDOWS[shape]}) group by k, s, e order by e, k, s"""
    ).fetchall()

    for cells, row in zip(run.cells, expected, strict=True):
        key, start, end, *values = cells if stream.key else ["", *cells]
        assert (key, ms(start), ms(end)) == row[:3]
        for cell, value, (name, _, error) in zip(values, row[3:], AGGREGATES, strict=True):
            assert agrees(cell, value, error), (key, start, name)


@pytest.mark.parametrize(
    ("file", "options", "delay", "late"),
    [
        ("flights.csv.gz", "--time sched_dep --key origin --tumble 1h", "1h", 16024),
        ("access.jsonl.gz", "--time ts --tumble 10s", "5s", 8034),
    ],
)
def test_the_delays_that_are_advised_lose_what_is_said(file, options, delay, late):
    job = f"{shlex.quote(str(DATA / file))} {options} --delay"
    run = window(f"{job} {delay}")
    assert f"warning: {late:,} of " in run.err
    advice = re.findall(r"--delay (\w+) (?:would have kept 99.9% \(losing (\d+)\))?", run.err)
    assert advice[-1][1] == ""
    for longer, lost in advice:
        assert window(f"{job} {longer}").summary.endswith(
            f" {lost} late\n" if lost else "results\n"
        )
