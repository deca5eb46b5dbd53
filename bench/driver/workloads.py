"""The jobs that run from file to file. Each has a script of its name in duckdb/."""

from dataclasses import dataclass
from pathlib import Path

from .plan import BENCH


@dataclass(frozen=True)
class Workload:
    inputs: str  # their names
    options: str | None  # of `oriel window`, if it can do the job
    sql_folder: str | None = None  # with a script that both `oriel sql` and Flink run
    row_divisor: int = 1
    needs_real_data: bool = False

    def script(self, name: str) -> Path | None:
        return BENCH / self.sql_folder / f"{name}.sql" if self.sql_folder else None


PRICES = "--agg 'count(*) as bids, sum(price) as total, max(price) as highest'"
NAMED = f"{PRICES} --time ts --delay 2s"
BARE = f"{NAMED} --columns ts,auction,bidder,price,channel"
TUMBLE = "--key auction --tumble 1m"
WIDE = "--key bidder --tumble 1h"
FLIGHTS = (
    "--time sched_dep --delay 1d --key origin,dest --tumble 1d "
    "--agg 'count(*) as flights, sum(distance) as miles, avg(arr_delay) as delay'"
)

WORKLOADS = {
    "tumble": Workload("bids.csv", f"{BARE} {TUMBLE}", "flink"),
    "tumble-json": Workload("bids.json", f"{NAMED} {TUMBLE}", "flink", row_divisor=2),
    "wide": Workload("bids.csv", f"{BARE} {WIDE}", "flink"),
    "hop": Workload("bids.csv", f"{BARE} --key auction --hop 10m --every 10s", "flink"),
    "session": Workload("bids.csv", f"{BARE} --key bidder --session 5s", "flink"),
    "flights": Workload("flights.csv", FLIGHTS, needs_real_data=True),
    "text": Workload(
        "text.csv", f"{PRICES} --time placed --delay 2s --key lot --tumble 1m", row_divisor=2
    ),
    "many-columns": Workload("columns.csv", f"{NAMED} {TUMBLE}", row_divisor=4),
    "shuffled-json": Workload("shuffled.json", f"{NAMED} {TUMBLE}", row_divisor=2),
    "gzip": Workload("bids.csv.gz", f"{BARE} {TUMBLE}"),
    "zstd": Workload("bids.csv.zst", f"{BARE} {TUMBLE}"),
    "many-keys": Workload("keys.csv", f"{BARE} {WIDE}"),
    "hot-key": Workload("hot.csv", f"{BARE} {TUMBLE}"),
    "q5": Workload("bids.csv", None, "nexmark", row_divisor=2),
    "q7": Workload("bids.csv", None, "nexmark", row_divisor=2),
    "q8": Workload("persons.csv auctions.csv", None, "nexmark", row_divisor=2),
    "q11": Workload("bids.csv", None, "nexmark", row_divisor=2),
}
