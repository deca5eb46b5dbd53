"""`run_polars.py WORKLOAD ENGINE` writes polars.csv, and prints its seconds without the start."""

import sys
import time
from collections.abc import Callable
from typing import Literal

import polars as pl
from polars import col

BIDS = pl.Schema(
    dict.fromkeys(["ts", "auction", "bidder", "price"], pl.Int64) | {"channel": pl.String}
)
PRICES = [
    pl.len().alias("bids"),
    col("price").sum().alias("total"),
    col("price").max().alias("highest"),
]


def csv(name: str, schema: pl.Schema = BIDS) -> pl.LazyFrame:
    return pl.scan_csv(name, has_header=False, schema=schema)


def json(name: str) -> pl.LazyFrame:
    return pl.scan_ndjson(name, schema=dict.fromkeys(["ts", "auction", "price"], pl.Int64))


def as_time(ms: pl.Expr, name: str) -> pl.Expr:
    return ms.cast(pl.Datetime("ms")).alias(name)


def bounded(rows: pl.LazyFrame, keys: list[str], step_ms: int, steps: int = 1) -> pl.LazyFrame:
    """Turns the number `w` of each window's first step into its bounds."""
    start = as_time(col("w") * step_ms, "window_start")
    end = as_time((col("w") + steps) * step_ms, "window_end")
    return rows.select(*keys, start, end, pl.exclude(*keys, "w"))


def tumble(rows: pl.LazyFrame, key: str = "auction", size_ms: int = 60_000) -> pl.LazyFrame:
    return bounded(rows.group_by(key, w=col("ts") // size_ms).agg(PRICES), [key], size_ms)


def spread(slices: pl.LazyFrame, count: int) -> pl.LazyFrame:
    """Copies each slice to its windows."""
    steps = pl.LazyFrame({"back": range(count)})
    return slices.join(steps, how="cross").with_columns(w=col("w") - col("back"))


def hop() -> pl.LazyFrame:
    slices = csv("bids.csv").group_by("auction", w=col("ts") // 10_000).agg(PRICES)
    merged = [col("bids").sum(), col("total").sum(), col("highest").max()]
    return bounded(spread(slices, 60).group_by("auction", "w").agg(merged), ["auction"], 10_000, 60)


def sessions(gap_ms: int, results: list[pl.Expr]) -> pl.LazyFrame:
    """One sort serves all bidders: a session opens at a new bidder, or after a gap."""
    opens = (col("bidder") != col("bidder").shift()) | (col("ts").diff() > gap_ms)
    bounds = [
        as_time(col("ts").min(), "window_start"),
        as_time(col("ts").max() + gap_ms, "window_end"),
    ]
    rows = csv("bids.csv").sort("bidder", "ts")
    numbered = rows.with_columns(session=opens.fill_null(True).cum_sum().set_sorted())
    return (
        numbered.group_by("session").agg(col("bidder").first(), *bounds, *results).drop("session")
    )


def flights() -> pl.LazyFrame:
    types = {"sched_dep": pl.Datetime("ms"), "distance": pl.Int64(), "arr_delay": pl.Int64()}
    rows = pl.scan_csv("flights.csv", schema_overrides=types)
    days = rows.group_by("origin", "dest", w=col("sched_dep").dt.epoch("ms") // 86_400_000)
    totals = days.agg(flights=pl.len(), miles=col("distance").sum(), delay=col("arr_delay").mean())
    return bounded(totals, ["origin", "dest"], 86_400_000)


def text() -> pl.LazyFrame:
    rows = pl.scan_csv("text.csv", schema_overrides={"placed": pl.String, "price": pl.Float64})
    placed = col("placed").str.to_datetime("%Y-%m-%dT%H:%M:%S%.fZ", cache=False)
    return tumble(rows.with_columns(ts=placed.dt.epoch("ms")), "lot")


def q5() -> pl.LazyFrame:
    slices = csv("bids.csv").group_by("auction", w=col("ts") // 2000).agg(bids=pl.len())
    windows = spread(slices, 5).group_by("auction", "w").agg(col("bids").sum())
    hottest = windows.filter(col("bids") == col("bids").max().over("w"))
    return hottest.select(as_time((col("w") + 5) * 2000, "window_end"), "auction", "bids")


def q7() -> pl.LazyFrame:
    bids = csv("bids.csv")
    highest = bids.group_by(closes=(col("ts") // 10_000 + 1) * 10_000).agg(col("price").max())
    in_period = col("ts").is_between(col("closes") - 10_000, col("closes"))
    winners = bids.join(highest, on="price").filter(in_period)
    return winners.select("auction", "bidder", "price", as_time(col("ts"), "event_time"))


def q8() -> pl.LazyFrame:
    persons = csv("persons.csv", pl.Schema({"ts": pl.Int64, "id": pl.Int64, "name": pl.String}))
    auctions = csv("auctions.csv", pl.Schema(dict.fromkeys(["ts", "lot", "id", "kind"], pl.Int64)))
    period = (col("ts") // 10_000).alias("w")
    sellers = auctions.select("id", period)
    found = persons.select("id", "name", period).unique().join(sellers, ["id", "w"], how="semi")
    return found.select("id", "name", as_time(col("w") * 10_000, "window_start"))


QUERIES: dict[str, Callable[[], pl.LazyFrame]] = {
    "tumble": lambda: tumble(csv("bids.csv")),
    "tumble-json": lambda: tumble(json("bids.json")),
    "wide": lambda: tumble(csv("bids.csv"), "bidder", 3_600_000),
    "hop": hop,
    "session": lambda: sessions(5000, PRICES),
    "flights": flights,
    "text": text,
    "many-columns": lambda: tumble(pl.scan_csv("columns.csv")),
    "shuffled-json": lambda: tumble(json("shuffled.json")),
    "gzip": lambda: tumble(csv("bids.csv.gz")),
    "zstd": lambda: tumble(csv("bids.csv.zst")),
    "many-keys": lambda: tumble(csv("keys.csv"), "bidder", 3_600_000),
    "hot-key": lambda: tumble(csv("hot.csv")),
    "q5": q5,
    "q7": q7,
    "q8": q8,
    "q11": lambda: sessions(10_000, PRICES[:1]).select("bidder", "bids", "^window_.*$"),
}


def main() -> None:
    engine: Literal["streaming", "in-memory"] = (
        "streaming" if sys.argv[2] == "streaming" else "in-memory"
    )
    started = time.perf_counter()
    QUERIES[sys.argv[1]]().sink_csv("polars.csv", engine=engine)
    print(time.perf_counter() - started)


if __name__ == "__main__":
    main()
