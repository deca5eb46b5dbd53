"""How time and memory depend on the overlap of windows, the input's length and the keys seen."""

import json
import statistics
from dataclasses import dataclass

from .job import Job
from .measure import measure, median
from .plan import BUILD, Plan
from .report import Row, print_table, progress


@dataclass(frozen=True)
class Report:
    """What scaling.c prints once it has checked the sum of its results."""

    strategy: str
    seconds: float
    results: int
    bytes_before: int
    bytes_peak: int
    bytes_after: int


def run_program(*arguments: str | int) -> Report:
    progress(f"scaling: {' '.join(map(str, arguments))}")
    return Report(**json.loads(measure([BUILD / "bench/scaling", *map(str, arguments)]).output))


def overlap_row(plan: Plan, size_per_slide: int) -> Row:
    reports = [run_program("overlap", size_per_slide, plan.rows) for _ in range(plan.runs)]
    seconds = statistics.median(report.seconds for report in reports)
    return {
        "size / slide": f"{size_per_slide:,}",
        "Results": f"{reports[0].results:,}",
        "ns an event": f"{seconds / plan.rows * 1e9:.1f}",
        "Peak KB": f"{reports[0].bytes_peak / 1e3:,.0f}",
    }


def length_row(plan: Plan, name: str, rows: int) -> Row:
    progress(f"scaling: {name} on {rows:,} rows")
    job = Job(name, rows)
    run = median([job.run_oriel() for _ in range(plan.runs)])
    return {
        "Workload": name,
        "Rows": f"{rows:,}",
        "Seconds": f"{run.seconds:.3f}",
        "ns a row": f"{run.seconds / rows * 1e9:.1f}",
        "Peak MB": f"{run.peak_mb:.1f}",
    }


def churn_row(windows: str, keys: int) -> Row:
    report = run_program("churn", windows, keys)
    return {
        "Windows": windows,
        "Strategy": report.strategy,
        "KB before": f"{report.bytes_before / 1e3:,.0f}",
        "KB at the peak": f"{report.bytes_peak / 1e3:,.0f}",
        "KB after": f"{report.bytes_after / 1e3:,.0f}",
    }


def run(plan: Plan) -> None:
    print_table(
        "Overlapping windows",
        f"The operator alone on {plan.rows:,} events of 100 keys. The slide is fixed.",
        [overlap_row(plan, size_per_slide) for size_per_slide in (2, 10, 100, 1000)],
    )
    lengths = plan.share_of_rows(10), plan.rows
    print_table(
        "Ten times the input",
        "File to file on one core, with as many windows open. The rows equal DuckDB's.",
        [length_row(plan, name, rows) for name in ("tumble", "session") for rows in lengths],
    )
    keys = plan.share_of_rows(20)
    print_table(
        "Keys that come and go",
        f"The memory that the operator holds as {keys:,} keys pass, with four events each.",
        [churn_row(windows, keys) for windows in ("tumble", "hop", "session", "general")],
    )
