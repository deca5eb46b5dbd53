"""One workload on one input: runs each program on it, and checks its results."""

import filecmp
import shlex
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import duckdb

from . import flink
from .inputs import input_file
from .measure import ONE_CORE, BenchmarkError, Command, Run, measure, on_cores
from .plan import BENCH, BUILD, is_stale
from .workloads import WORKLOADS


class Job:
    def __init__(self, name: str, rows: int) -> None:
        self.name = name
        self.workload = WORKLOADS[name]
        self.inputs = [input_file(file, rows) for file in self.workload.inputs.split()]
        self.folder = self.inputs[0].parent
        self.script = self.workload.script(name)
        self.duckdb_script = BENCH / f"duckdb/{name}.sql"
        self.expected = self.folder / f"{name}.duckdb.csv"
        self.checked: Path | None = None
        self.checked_names: set[str] = set()
        self.results = 0

    def command(self, output: Path, threads: int, *, as_sql: bool = False) -> Command:
        running: Command = ["--threads", str(threads), "--output", output]
        options = self.workload.options
        if self.script and (as_sql or not options):
            return [BUILD / "oriel", "sql", self.script, *running]
        return [BUILD / "oriel", "window", *self.inputs, *shlex.split(options or ""), *running]

    def run_oriel(self, cores: Sequence[int] = ONE_CORE) -> Run:
        output = self.folder / ("oriel-again.csv" if self.checked else "oriel.csv")
        output.unlink(missing_ok=True)
        run = measure(on_cores(cores, self.command(output, len(cores))), self.folder)
        self.check(output)
        return run

    def run_oriel_sql(self, cores: Sequence[int]) -> Run:
        output = self.folder / "oriel-sql.csv"
        output.unlink(missing_ok=True)
        run = measure(on_cores(cores, self.command(output, len(cores), as_sql=True)), self.folder)
        self.check_once("sql", output)
        return run

    def run_peer(self, cores: Sequence[int], program: str, *arguments: str | Path) -> Run:
        command: Command = [sys.executable, Path(__file__).with_name(program), *arguments]
        run = measure(on_cores(cores, command), self.folder)
        return replace(run, seconds=float(run.output))

    def run_duckdb(self, cores: Sequence[int] = ONE_CORE) -> Run:
        run = self.run_peer(cores, "run_duckdb.py", self.duckdb_script)
        (self.folder / "duckdb.csv").replace(self.expected)
        return run

    def run_polars(self, cores: Sequence[int], engine: str) -> Run:
        run = self.run_peer(cores, "run_polars.py", self.name, engine)
        self.check_once(engine, self.folder / "polars.csv")
        return run

    def run_flink_sql(self, cores: Sequence[int], script: Path) -> Run:
        run = measure(on_cores(cores, flink.baseline("sql", script, str(len(cores)))), self.folder)
        return replace(run, seconds=float(run.output.split()[-2]))

    def check_once(self, program: str, output: Path) -> None:
        if program not in self.checked_names:
            if is_stale(self.expected, *self.inputs, self.duckdb_script):
                self.run_duckdb()
            self.results = count_equal_rows(output, self.expected)
            self.checked_names.add(program)

    def check(self, output: Path) -> None:
        """oriel's first output must have DuckDB's rows, and the later ones the same bytes."""
        if self.checked and not filecmp.cmp(self.checked, output, shallow=False):
            raise BenchmarkError(f"{self.name}: {self.checked} and {output} differ")
        self.check_once("oriel", output)
        self.checked = self.checked or output


def count_equal_rows(actual: Path, expected: Path) -> int:
    """Fails unless the two files hold the same rows, in any order, to six decimals."""
    with duckdb.connect() as database:
        database.execute("SET enable_progress_bar = false")
        types = [str(one) for one in database.read_csv(expected, header=True).types]
        types = ["DECIMAL(24, 6)" if one == "DOUBLE" else one for one in types]
        for table, path in ("actual", actual), ("expected", expected):
            source = "read_csv(?, header = true, types = ?)"
            database.execute(f"CREATE TABLE {table} AS FROM {source}", [str(path), types])
        for one, other, fault in ("actual", "expected", "has"), ("expected", "actual", "lacks"):
            row = database.sql(f"FROM {one} EXCEPT ALL FROM {other}").fetchone()
            if row:
                text = ",".join(map(str, row))
                raise BenchmarkError(f"unlike {expected}, {actual} {fault} the row {text}")
        return len(database.table("actual"))
