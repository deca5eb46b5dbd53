"""File to file on two cores: the oriel command, DuckDB, Polars and Flink SQL."""

from collections import defaultdict
from importlib.metadata import version

from . import chart
from .inputs import REAL_DATA
from .job import Job
from .measure import TWO_CORES, Run, median
from .plan import DATA, ROOT, Plan
from .report import Row, print_table, progress, ratio
from .workloads import WORKLOADS

PEER_NAMES = {"duckdb": "DuckDB", "polars": "Polars", "flink-sql": "Flink SQL"}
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


def row_of(plan: Plan, job: Job, runs: dict[str, Run]) -> Row:
    ours = runs["oriel"]
    row = {
        "Workload": job.name,
        "Rows": f"{plan.share_of_rows(job.workload.row_divisor) / 1e6:g} M",
        "oriel": f"{ours.seconds:.2f} s, {ours.peak_mb:,.0f} MB",
        "oriel sql": f"{runs['oriel sql'].seconds:.2f} s" if "oriel sql" in runs else "",
    }
    for option, peer in PEER_NAMES.items():
        if option in plan.peers:
            theirs = runs.get(peer)
            row[peer] = (
                f"**{ratio(theirs.seconds / ours.seconds)}**, {theirs.peak_mb:,.0f} MB"
                if theirs
                else ""
            )
    return row


def run(plan: Plan) -> None:
    rows, ratios = [], {}
    for name in chosen(plan):
        job = Job(name, plan.share_of_rows(WORKLOADS[name].row_divisor))
        runs = take_turns(plan, job)
        rows.append(row_of(plan, job, runs))
        ratios[name] = {
            peer: runs[peer].seconds / runs["oriel"].seconds
            for peer in PEER_NAMES.values()
            if peer in runs
        }
    print_table(
        "File to file, two cores",
        f"The rows of oriel and of Polars {version('polars')} equal those of DuckDB "
        f"{version('duckdb')}. A peer's time is a multiple of oriel's. oriel's is that of the "
        "whole process; the peers' leave out their start.",
        rows,
    )
    path = DATA / "performance.svg"
    progress(f"writing {path.relative_to(ROOT)}")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(chart.draw(ratios), encoding="utf-8")
