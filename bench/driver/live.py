"""A job that is left running: what checkpoints cost, how soon results come, and its memory."""

import filecmp
import json
import os
import shutil
import statistics
from pathlib import Path

import duckdb

from .measure import BenchmarkError, Command, Run, measure, median, on_cores
from .plan import BUILD, DATA, Plan, generated
from .report import Row, print_table, progress

CORES = sorted(os.sched_getaffinity(0))[-2:]
THREAD_COUNTS = range(1, len(CORES) + 1)
CHECKPOINTS = DATA / "checkpoints"


def window_command(options: str, threads: int, has_checkpoints: bool) -> Command:
    """Removes any checkpoints that the command would resume from."""
    shutil.rmtree(CHECKPOINTS, ignore_errors=True)
    DATA.mkdir(parents=True, exist_ok=True)
    options += f" --columns ts,key,price --time ts --key key --threads {threads} --quiet"
    checkpoints: Command = ["--checkpoint", CHECKPOINTS, "--checkpoint-every", "1s"]
    command: Command = [BUILD / "oriel", "window", *options.split(), "--agg", "count(*),sum(price)"]
    return [*command, *(checkpoints if has_checkpoints else [])]


class SteadyJob:
    """Each key has one window, which is open from the first rows to the end."""

    def __init__(self, windows: str, rows: int, keys: int) -> None:
        self.windows = windows
        self.input = generated(DATA / str(rows) / f"steady-{keys}.csv", "steady", rows, keys)
        self.checked: Path | None = None

    def run(self, threads: int, has_checkpoints: bool) -> Run:
        output = self.input.with_name("oriel-again.csv" if self.checked else "oriel.csv")
        output.unlink(missing_ok=True)
        command = window_command(f"{self.windows} --delay 2s", threads, has_checkpoints)
        run = measure(on_cores(CORES[-threads:], [*command, self.input, "--output", output]))
        if self.checked is None:
            self.compare_with_duckdb(output)
            self.checked = output
        elif not filecmp.cmp(self.checked, output, shallow=False):
            raise BenchmarkError(f"{self.checked} and {output} differ")
        return run

    def compare_with_duckdb(self, output: Path) -> None:
        with duckdb.connect() as database:
            database.execute("SET enable_progress_bar = false")
            expected = "SELECT #2, count(*), sum(#3) FROM read_csv(?, header = false) GROUP BY 1"
            actual = "SELECT #1, #4, #5 FROM read_csv(?, header = true)"
            theirs, ours = (
                database.execute(f"{query} ORDER BY 1", [str(path)]).fetchall()
                for query, path in ((expected, self.input), (actual, output))
            )
        if ours != theirs:
            raise BenchmarkError(f"{output} does not have DuckDB's counts and sums")


def cost_row(plan: Plan, job: SteadyJob, threads: int) -> Row:
    runs: dict[bool, list[Run]] = {False: [], True: []}
    for turn in range(plan.runs):
        progress(f"live: {job.windows} --threads {threads}, run {turn + 1} of {plan.runs}")
        for has_checkpoints in turn % 2 == 1, turn % 2 == 0:
            runs[has_checkpoints].append(job.run(threads, has_checkpoints))
    plain, saved = median(runs[False]), median(runs[True])
    ratios = [b.seconds / a.seconds for a, b in zip(runs[False], runs[True], strict=True)]
    return {
        "Windows": f"`{job.windows}`",
        "Threads": str(threads),
        "Without s": f"{plain.seconds:.2f}",
        "With s": f"{saved.seconds:.2f}",
        "Cost": f"{statistics.median(ratios) - 1:.1%}",
        "Without MB": f"{plain.peak_mb:,.0f}",
        "With MB": f"{saved.peak_mb:,.0f}",
    }


def run_checkpoints(plan: Plan) -> None:
    rows, keys = 5 * plan.rows, plan.share_of_rows(20)
    jobs = [SteadyJob(windows, rows, keys) for windows in ("--tumble 1h", "--session 1h")]
    print_table(
        "A checkpoint every second",
        f"File to file, {rows:,} rows with {keys:,} windows open throughout, on a core for each "
        "thread. The cost is the median over pairs of runs.",
        [cost_row(plan, job, threads) for job in jobs for threads in THREAD_COUNTS],
    )


def latency_row(samples: int, threads: int, has_checkpoints: bool) -> Row:
    checkpoints = "Every second" if has_checkpoints else "None"
    progress(f"live: latency with --threads {threads}, checkpoints: {checkpoints.lower()}")
    command = window_command("--tumble 5ms --delay 0ms", threads, has_checkpoints)
    times = json.loads(measure([BUILD / "bench/latency", str(samples), *command]).output)
    return {
        "Checkpoints": checkpoints,
        "Threads": str(threads),
        "Median ms": f"{times['median_ns'] / 1e6:.3f}",
        "99th percentile ms": f"{times['p99_ns'] / 1e6:.3f}",
        "Greatest ms": f"{times['most_ns'] / 1e6:.3f}",
    }


def run_latency(plan: Plan) -> None:
    samples = plan.share_of_rows(5000)
    print_table(
        "From the closing row to the result",
        f"Pipe to pipe at 100,000 rows a second: {samples:,} windows of 100 keys.",
        [latency_row(samples, n, saves) for saves in (False, True) for n in THREAD_COUNTS],
    )


def memory_row(rows: int, windows: str) -> Row:
    progress(f"live: {windows} on {rows:,} rows")
    command = window_command(f"{windows} --delay 2s", 1, has_checkpoints=True)
    sizes = measure([BUILD / "bench/endurance", str(rows), *command]).output.split()
    tenths = {f"{10 * n}%": f"{int(size) / 1e6:.1f}" for n, size in enumerate(sizes, 1)}
    return {"Windows": f"`{windows}`", **tenths}


def run_memory(plan: Plan) -> None:
    rows = 50 * plan.rows
    print_table(
        "Memory over a long run",
        f"Resident MB along {rows:,} rows through a pipe, with a new key every 20 rows and a "
        "checkpoint every second.",
        [memory_row(rows, windows) for windows in ("--tumble 1m", "--session 5s")],
    )


def run(plan: Plan) -> None:
    run_checkpoints(plan)
    run_latency(plan)
    run_memory(plan)
