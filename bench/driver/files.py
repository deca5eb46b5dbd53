"""File to file on one core: the oriel command, DuckDB and Flink SQL."""

import filecmp
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import duckdb

from . import flink
from .measure import ONE_CORE, BenchmarkError, Command, Run, measure, median, on_cores
from .plan import BENCH, BUILD, Plan, bids, is_stale
from .report import Row, print_table, progress, ratio


@dataclass(frozen=True)
class Workload:
    options: str
    form: str = "csv"
    row_divisor: int = 1


WORKLOADS = {
    "tumble": Workload("--key auction --tumble 1m"),
    "tumble-json": Workload("--key auction --tumble 1m", form="json", row_divisor=2),
    "wide": Workload("--key bidder --tumble 1h"),
    "hop": Workload("--key auction --hop 10m --every 10s"),
    "session": Workload("--key bidder --session 5s"),
}
FORM_OPTIONS = {"csv": "--columns ts,auction,bidder,price,channel", "json": "--format jsonl"}
AGGREGATES = "count(*) as bids, sum(price) as total, max(price) as highest"
RESULT_TYPES = "['BIGINT', 'TIMESTAMP', 'TIMESTAMP', 'BIGINT', 'BIGINT', 'BIGINT']"


class Job:
    """One workload on one input."""

    def __init__(self, name: str, rows: int) -> None:
        self.name = name
        self.workload = WORKLOADS[name]
        self.input = bids(rows, self.workload.form)
        self.folder = self.input.parent
        self.duckdb_script = BENCH / f"duckdb/{name}.sql"
        self.expected = self.folder / f"{name}.duckdb.csv"
        self.checked: Path | None = None
        self.has_checked_sql = False
        self.results = 0

    def command(self, output: Path, threads: int) -> Command:
        options = f"{FORM_OPTIONS[self.workload.form]} --time ts --delay 2s {self.workload.options}"
        arguments = [*options.split(), "--agg", AGGREGATES, "--threads", str(threads)]
        return [BUILD / "oriel", "window", self.input, *arguments, "--output", output]

    def run_oriel(self, cores: Sequence[int] = ONE_CORE) -> Run:
        output = self.folder / ("oriel-again.csv" if self.checked else "oriel.csv")
        output.unlink(missing_ok=True)
        run = measure(on_cores(cores, self.command(output, len(cores))))
        self.check(output)
        return run

    def run_oriel_sql(self) -> Run:
        """Flink's own script."""
        output = self.folder / "oriel-sql.csv"
        output.unlink(missing_ok=True)
        command: Command = [BUILD / "oriel", "sql", BENCH / f"flink/{self.name}.sql"]
        run = measure(on_cores(ONE_CORE, [*command, "--output", output]), self.folder)
        if not self.has_checked_sql:
            count_equal_rows(output, self.expected)
            self.has_checked_sql = True
        return run

    def run_duckdb(self) -> Run:
        script = Path(__file__).with_name("run_duckdb.py")
        run = measure(on_cores(ONE_CORE, [sys.executable, script, self.duckdb_script]), self.folder)
        (self.folder / "duckdb.csv").replace(self.expected)
        return replace(run, seconds=float(run.output))

    def run_flink_sql(self) -> Run:
        command = flink.baseline("sql", BENCH / f"flink/{self.name}.sql", "1")
        run = measure(on_cores(ONE_CORE, command), self.folder)
        return replace(run, seconds=float(run.output.split()[-2]))

    def check(self, output: Path) -> None:
        """The first output must have DuckDB's rows, and the later ones the bytes of the first."""
        if self.checked:
            if not filecmp.cmp(self.checked, output, shallow=False):
                raise BenchmarkError(f"{self.name}: {self.checked} and {output} differ")
            return
        if is_stale(self.expected, self.input, self.duckdb_script):
            self.run_duckdb()
        self.results = count_equal_rows(output, self.expected)
        self.checked = output


def count_equal_rows(actual: Path, expected: Path) -> int:
    """Fails unless the two files hold the same rows, in any order."""
    with duckdb.connect() as database:
        database.execute("SET enable_progress_bar = false")
        for table, path in ("actual", actual), ("expected", expected):
            source = f"read_csv(?, header = true, types = {RESULT_TYPES})"
            database.execute(f"CREATE TABLE {table} AS FROM {source}", [str(path)])
        for one, other, fault in ("actual", "expected", "has"), ("expected", "actual", "lacks"):
            row = database.sql(f"FROM {one} EXCEPT ALL FROM {other}").fetchone()
            if row:
                text = ",".join(map(str, row))
                raise BenchmarkError(f"unlike {expected}, {actual} {fault} the row {text}")
        return len(database.table("actual"))


def peer_cells(peer: str, theirs: Run, ours: Run) -> Row:
    return {
        f"{peer} s": f"{theirs.seconds:.2f}",
        f"{peer} MB": f"{theirs.peak_mb:,.0f}",
        f"Against {peer}": ratio(theirs.seconds / ours.seconds),
    }


def run_workload(plan: Plan, name: str) -> Row:
    rows = plan.share_of_rows(WORKLOADS[name].row_divisor)
    job = Job(name, rows)
    oriel_runs, sql_runs, duckdb_runs = [], [], []
    # Taking turns spreads any drift in the machine's speed over both.
    for turn in range(plan.runs):
        progress(f"files: {name}, run {turn + 1} of {plan.runs}")
        if "duckdb" in plan.peers:
            duckdb_runs.append(job.run_duckdb())
        oriel_runs.append(job.run_oriel())
        sql_runs.append(job.run_oriel_sql())
    ours = median(oriel_runs)
    row = {
        "Workload": name,
        "Rows": f"{rows:,}",
        "Results": f"{job.results:,}",
        "oriel s": f"{ours.seconds:.2f}",
        "oriel MB": f"{ours.peak_mb:,.0f}",
        "oriel sql s": f"{median(sql_runs).seconds:.2f}",
    }
    if duckdb_runs:
        row |= peer_cells("DuckDB", median(duckdb_runs), ours)
    if "flink-sql" in plan.peers:
        progress(f"files: {name}, Flink SQL")
        theirs = median([job.run_flink_sql() for _ in range(plan.flink_runs)])
        row |= peer_cells("Flink SQL", theirs, ours)
    return row


def run(plan: Plan) -> None:
    print_table(
        "File to file, one core",
        f"oriel's rows equal those of DuckDB {duckdb.__version__}. Its time is that of the whole "
        "process; the peers' times leave out their start.",
        [run_workload(plan, name) for name in plan.workloads if name in WORKLOADS],
    )
