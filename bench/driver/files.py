"""File to file on two cores: the oriel command, DuckDB, Polars and Flink SQL."""

from collections import defaultdict
from importlib.metadata import version

from .inputs import REAL_DATA
from .job import Job
from .measure import TWO_CORES, Run, median
from .plan import Plan
from .report import Row, print_table, progress, ratio
from .workloads import WORKLOADS

POLARS_ENGINES = ["streaming", "in-memory"]


def chosen(plan: Plan) -> list[str]:
    names = [name for name in plan.workloads if name in WORKLOADS]
    missing = [name for name in names if WORKLOADS[name].needs_real_data and not REAL_DATA]
    if missing:
        progress(f"skipping {', '.join(missing)}: ORIEL_DATA does not name the real data")
    return [name for name in names if name not in missing]


def take_turns(plan: Plan, job: Job) -> dict[str, Run]:
    """Each program's median. Turns spread any drift in the machine's speed over all of them."""
    runs = defaultdict(list)
    engines = POLARS_ENGINES if "polars" in plan.peers else []
    for turn in range(plan.runs):
        progress(f"files: {job.name}, run {turn + 1} of {plan.runs}")
        if "duckdb" in plan.peers:
            runs["DuckDB"].append(job.run_duckdb(TWO_CORES))
        runs["oriel"].append(job.run_oriel(TWO_CORES))
        if job.script and job.workload.options:
            runs["oriel sql"].append(job.run_oriel_sql(TWO_CORES))
        # Polars goes on with the engine that was faster in the first turn.
        for run, engine in sorted(
            ((job.run_polars(TWO_CORES, one), one) for one in engines), key=lambda r: r[0].seconds
        )[:1]:
            runs["Polars"].append(run)
            engines = [engine]
    if "flink-sql" in plan.peers and job.script and job.workload.options:
        progress(f"files: {job.name}, Flink SQL")
        runs["Flink SQL"] = [
            job.run_flink_sql(TWO_CORES, job.script) for _ in range(plan.flink_runs)
        ]
    return {program: median(its_runs) for program, its_runs in runs.items()}


def run_workload(plan: Plan, name: str) -> Row:
    rows = plan.share_of_rows(WORKLOADS[name].row_divisor)
    job = Job(name, rows)
    runs = take_turns(plan, job)
    ours = runs["oriel"]
    row = {
        "Workload": name,
        "Rows": f"{rows:,}",
        "Results": f"{job.results:,}",
        "oriel s": f"{ours.seconds:.2f}",
        "oriel MB": f"{ours.peak_mb:,.0f}",
        "oriel sql s": f"{runs['oriel sql'].seconds:.2f}" if "oriel sql" in runs else "",
    }
    for option, peer in ("duckdb", "DuckDB"), ("polars", "Polars"), ("flink-sql", "Flink SQL"):
        if option in plan.peers:
            theirs = runs.get(peer)
            row[f"{peer} s"] = f"{theirs.seconds:.2f}" if theirs else ""
            row[f"{peer} MB"] = f"{theirs.peak_mb:,.0f}" if theirs else ""
            row[f"Against {peer}"] = ratio(theirs.seconds / ours.seconds) if theirs else ""
    return row


def run(plan: Plan) -> None:
    print_table(
        "File to file, two cores",
        f"The rows of oriel and of Polars {version('polars')} equal those of DuckDB "
        f"{version('duckdb')}. oriel's time is that of the whole process; the peers' leave out "
        "their start.",
        [run_workload(plan, name) for name in chosen(plan)],
    )
