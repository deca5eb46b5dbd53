"""Jobs of every kind of state, on seeded input with late and bad rows, and a way to run them."""

import gzip
import hashlib
import json
import os
import random
import shlex
import shutil
import subprocess
from datetime import datetime, timedelta
from pathlib import Path

BINARY = Path(os.environ["ORIEL_BINARY"]).resolve()
OUTPUTS = ["results.csv", "late.csv", "rejects.csv"]
COLUMNS = ["t", "k", "n", "price", "note"]
FIRST_MS = 1_700_000_000_000


def events(dice, count):
    """Sums of the prices depend on their order."""
    notes = ["", "plain", '"two\nlines"', '"a ""quote"""']
    for i in range(count):
        time = FIRST_MS + 20 * i - dice.randrange(30_000 if i % 37 == 0 else 900)
        yield [
            "soon" if dice.randrange(400) == 0 else time,
            f"key {dice.randrange(200)}",
            dice.randrange(100),
            dice.uniform(-1, 1) * 10 ** dice.randrange(9),
            dice.choice(notes),
        ]


def exported(rows):
    """As a German spreadsheet saves them. Only the last shows which part of a date is the day."""
    start = datetime(2026, 1, 2) - timedelta(milliseconds=FIRST_MS)
    yield "Events;;;;\n\n" + ";".join(COLUMNS).upper() + "\n"
    for time, key, number, price, note in rows:
        at = time if time == "soon" else f"{start + timedelta(milliseconds=time):%d.%m.%Y %T,%f}"
        yield f"{at};{key};{number};{str(price).replace('.', ',')};{note}\n" + ";;\n" * (
            number == 0
        )
    yield "13.01.2026;key 0;0;NA;\n"


def write_inputs(seed, count):
    dice = random.Random(seed)
    header = ",".join(COLUMNS) + "\n"
    for name in ["a.csv", "b.csv", "c.csv.gz"]:
        text = header + "".join(",".join(map(str, row)) + "\n" for row in events(dice, count))
        Path(name).write_bytes(gzip.compress(text.encode(), 1) if "gz" in name else text.encode())
    rows = [json.dumps(dict(zip(COLUMNS, row, strict=True))) for row in events(dice, count)]
    Path("d.jsonl").write_text("\n".join(rows))
    Path("e.json").write_text("[" + ",".join(reversed(rows)) + "]")
    Path("export.csv").write_text("".join(exported(events(dice, count))), "utf-16", newline="\r\n")
    strays = [
        [2 * 10**12 if i % 7 == 0 else t, *rest] for i, (t, *rest) in enumerate(events(dice, count))
    ]
    Path("strays.csv").write_text(
        header + "".join(",".join(map(str, row)) + "\n" for row in strays)
    )
    arrays = [f"[{','.join(rows[i : i + 1500])}]" for i in range(0, count, 1500)]
    Path("arrays.json").write_text("\n".join(arrays))


def table(name, path):
    format = "'json'" if "json" in path else "'csv', 'oriel.skip-header' = 'true'"
    return f"""CREATE TABLE {name} (
  t BIGINT, k STRING, n INT, price DOUBLE, note STRING, ts AS TO_TIMESTAMP_LTZ(t, 3),
  WATERMARK FOR ts AS ts - INTERVAL '2' SECOND
) WITH ('connector' = 'filesystem', 'path' = '{path}', 'format' = {format});
"""


def tumble(name):
    return f"TABLE(TUMBLE(TABLE {name}, DESCRIPTOR(ts), INTERVAL '10' SECOND))"


def window(options):
    return ["window", *shlex.split(options)]


def sql(query):
    tables = table("a", "a.csv") + table("b", "b.csv") + table("c", "arrays.json")
    return ["sql", "-e", tables + query]


TIMED = "--time t --delay 2s --key k"
FLOATS = "--agg 'count(*), sum(price), stddev(price), last_value(note)'"
SUMS = f"SELECT k, window_end, SUM(price) FROM {tumble('a')} GROUP BY k, window_start, window_end"
NUMBERS = """CREATE TABLE numbers (n INT) WITH (
  'connector' = 'datagen', 'number-of-rows' = '40000'
); SELECT n FROM numbers"""

JOBS = {
    "tumble": window(f"a.csv {TIMED} --tumble 10s {FLOATS}"),
    "hop on three files": window(f"a.csv b.csv c.csv.gz {TIMED} --hop 20s --every 5s {FLOATS}"),
    "cumulate": window(
        f"c.csv.gz {TIMED} --cumulate 1m --every 20s --where 'n > 9' --time-zone Asia/Kolkata "
        "--agg 'count(distinct n), approx_percentile(price, 0.5)'"
    ),
    "session": window(f"d.jsonl {TIMED} --session 5s --allowed-lateness 3s {FLOATS}"),
    "limited session": window(f"a.csv {TIMED} --session 9s --max-session 20s {FLOATS}"),
    "count": window(f"a.csv b.csv --key k --count 9 --every 4 {FLOATS}"),
    "general": window(
        f"a.csv {TIMED} --tumble 30s --trigger 'every 3 rows' --evict 'count 4' "
        f"--allowed-lateness 10s --firing {FLOATS}"
    ),
    "fill": window(
        f"a.csv b.csv {TIMED} --tumble 5s --fill --where 'n < 3' --time-zone Europe/Paris {FLOATS}"
    ),
    "export": window(f"export.csv {TIMED} --tumble 10s {FLOATS}"),
    "newest first": window(f"e.json --newest-first {TIMED} --tumble 10s {FLOATS}"),
    "no key": window("a.csv --time t --delay 1s --tumble 1s --final --trigger 'every 5 rows'"),
    "jumps": window(f"strays.csv a.csv {TIMED} --tumble 10s --max-jump 1h {FLOATS}"),
    "window join": sql(
        f"""SELECT l.k, l.window_end, l.price, r.note
        FROM (SELECT * FROM {tumble("a")}) l FULL JOIN (SELECT * FROM {tumble("b")}) r
        ON l.k = r.k AND l.n = r.n
        AND l.window_start = r.window_start AND l.window_end = r.window_end"""
    ),
    "interval join": sql(
        """SELECT a.k, a.t, b.t FROM a JOIN b
        ON a.k = b.k AND a.ts BETWEEN b.ts - INTERVAL '1' SECOND AND b.ts + INTERVAL '1' SECOND"""
    ),
    "top-n of arrays": sql(
        f"""SELECT k, window_end, price, place FROM (
          SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY price) place
          FROM {tumble("c")}) WHERE place <= 30"""
    ),
    "script": sql(f"SELECT 1; {NUMBERS} LIMIT 30000; EXPLAIN {SUMS}; {SUMS}; {SUMS}"),
}


def command(job, threads, every=None):
    files = ["--output", "results.csv", "--late", "late.csv", "--rejects", "rejects.csv"]
    checkpoints = ["--checkpoint", "state", "--checkpoint-every", every] if every else []
    return [BINARY, *JOBS[job], *files, *checkpoints, "--threads", str(threads)]


def run(arguments, **options):
    done = subprocess.run(arguments, capture_output=True, text=True, check=False, **options)
    assert "Sanitizer" not in done.stderr, done.stderr
    return done


def outcome(done):
    """What a run that has ended leaves. Digests, since pytest takes minutes to compare texts."""
    assert done.returncode == 0, done.stderr
    files = {name: hashlib.sha256(Path(name).read_bytes()).hexdigest() for name in OUTPUTS}
    return {**files, "summary": done.stderr.splitlines()[-1]}


def start_over():
    shutil.rmtree("state", ignore_errors=True)
    for name in OUTPUTS:
        Path(name).write_text("what an earlier job has left\n" * 3)
