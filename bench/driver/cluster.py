"""oriel as an operator inside Flink, beside Flink's own, and the cost of crossing into it."""

from . import flink
from .in_memory import WORKLOADS, Outcome, repeat
from .measure import BenchmarkError
from .plan import BUILD, Plan, bids
from .report import Row, print_table, progress, ratio

NAMES = ["tumble", "session", "hop"]


def check(name: str, ours: Outcome, theirs: Outcome) -> None:
    if ours.counts != theirs.counts:
        raise BenchmarkError(f"{name}: inside Flink oriel gives {ours.counts}, not {theirs.counts}")


def job_row(plan: Plan, name: str) -> Row:
    events = bids(plan.share_of_rows(WORKLOADS[name].row_divisor))

    def run_job(operator: str) -> Outcome:
        progress(f"cluster: {name}, {operator}")
        return repeat(flink.with_operator("WholeJob", name, operator, events), plan.flink_runs)

    theirs, ours = run_job("flink"), run_job("oriel")
    check(name, ours, theirs)
    return {
        "Workload": name,
        "Events": f"{ours.counts.events:,}",
        "Flink M/s": f"{theirs.million_per_second:.3f}",
        "oriel M/s": f"{ours.million_per_second:.2f}",
        "Against Flink": ratio(ours.million_per_second / theirs.million_per_second),
    }


def boundary_row(plan: Plan, name: str) -> Row:
    progress(f"cluster: {name}, the boundary")
    events = bids(plan.share_of_rows(WORKLOADS[name].row_divisor))
    native = repeat([BUILD / "oriel-bench", name, events], plan.runs)
    row = {"Workload": name, "From C": f"{1000 / native.million_per_second:.0f}"}
    for rows, heading in ("1024", "From Java"), ("1", "From Java, a crossing for each"):
        crossed = repeat(flink.with_operator("Boundary", name, rows, events), plan.flink_runs)
        check(name, crossed, native)
        row[heading] = f"{1000 / crossed.million_per_second:.0f}"
    return row


def run(plan: Plan) -> None:
    names = [name for name in plan.workloads if name in NAMES and "flink" in plan.peers]
    print_table(
        "Inside Flink",
        "The whole job on all cores. The events, the results and their sum agree.",
        [job_row(plan, name) for name in names],
    )
    print_table(
        "The JNI boundary",
        "Nanoseconds for each event, on one thread.",
        [boundary_row(plan, name) for name in names],
    )
