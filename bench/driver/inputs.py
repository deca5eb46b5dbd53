"""The input files. bids.c writes the bids, and a query in inputs/ makes each other from them."""

import os
from pathlib import Path

import duckdb

from .plan import BENCH, ROOT, bids, is_stale
from .report import progress

REAL_DATA = os.environ.get("ORIEL_DATA")
BID_COLUMNS = (
    "{ts: 'BIGINT', auction: 'BIGINT', bidder: 'BIGINT', price: 'BIGINT', channel: 'TEXT'}"
)
PACKED = {"bids.csv.gz": "gzip", "bids.csv.zst": "zstd"}
WITH_HEADER = {"text.csv", "columns.csv", "flights.csv"}


def copy_options(name: str) -> str:
    if name.endswith(".json"):
        return "FORMAT csv, HEADER false, QUOTE '', DELIMITER '|'"  # its rows are whole lines
    return f"FORMAT csv, HEADER {name in WITH_HEADER}, COMPRESSION {PACKED.get(name, 'none')}"


def input_file(name: str, rows: int) -> Path:
    if name in ("bids.csv", "bids.json"):
        return bids(rows, name.removeprefix("bids."))
    source = bids(rows)
    path = source.with_name(name)
    script = BENCH / f"inputs/{name}.sql"
    if is_stale(path, source, Path(__file__) if name in PACKED else script):
        progress(f"writing {path.relative_to(ROOT)}")
        query = "FROM bids" if name in PACKED else script.read_text(encoding="utf-8")
        given = {"rows": rows, "data": REAL_DATA}
        partial = path.with_name("partial")
        with duckdb.connect() as database:
            database.execute("SET enable_progress_bar = false")
            database.execute("SET VARIABLE bids = ?", [str(source)])
            database.execute(
                "CREATE VIEW bids AS "
                f"FROM read_csv(getvariable('bids'), header = false, columns = {BID_COLUMNS})"
            )
            database.execute(
                f"COPY ({query}) TO $target ({copy_options(name)})",
                {"target": str(partial)} | {k: v for k, v in given.items() if f"${k}" in query},
            )
        partial.replace(path)
    return path
