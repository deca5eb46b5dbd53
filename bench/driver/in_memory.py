"""The operator alone, on events in memory: oriel-bench and Flink's DataStream operator."""

import functools
import re
import statistics
from dataclasses import dataclass

from . import flink
from .measure import BenchmarkError, Command, measure
from .plan import BUILD, Plan, bids
from .report import Row, print_table, progress, ratio


@dataclass(frozen=True)
class Workload:
    flink_name: str
    row_divisor: int  # Flink would take many minutes over all the rows of some


WORKLOADS = {
    "tumble": Workload("tumble", 1),
    "wide": Workload("wide", 1),
    "count": Workload("count", 4),
    "session": Workload("session", 10),
    "hop": Workload("hop", 40),
    "custom": Workload("tumble", 1),
    "by-row": Workload("tumble", 1),
}
LINE = re.compile(r": (\d+) events, (\d+) results, sum (\d+), ([\d.]+) M events/s")


@dataclass(frozen=True)
class Counts:
    events: int
    results: int
    price_sum: int


@dataclass(frozen=True)
class Outcome:
    counts: Counts
    million_per_second: float


def repeat(command: Command, runs: int) -> Outcome:
    counts, rates = set(), []
    for _ in range(runs):
        output = measure(command).output
        line = LINE.search(output)
        if not line:
            raise BenchmarkError(f"no figures in {output!r}")
        counts.add(Counts(int(line[1]), int(line[2]), int(line[3])))
        rates.append(float(line[4]))
    if len(counts) > 1:
        raise BenchmarkError(f"runs of {command[0]} disagree: {counts}")
    return Outcome(counts.pop(), statistics.median(rates))


@functools.cache
def run_flink(name: str, rows: int, runs: int) -> Outcome:
    progress(f"operator: {name}, Flink")
    return repeat(flink.baseline("operator", name, bids(rows)), runs)


def run_workload(plan: Plan, name: str) -> Row:
    workload = WORKLOADS[name]
    rows = plan.share_of_rows(workload.row_divisor)
    progress(f"operator: {name}")
    ours = repeat([BUILD / "oriel-bench", name, bids(rows)], plan.runs)
    row = {
        "Workload": name,
        "Events": f"{ours.counts.events:,}",
        "Results": f"{ours.counts.results:,}",
        "oriel M/s": f"{ours.million_per_second:.2f}",
    }
    if "flink" in plan.peers:
        theirs = run_flink(workload.flink_name, rows, plan.flink_runs)
        if theirs.counts != ours.counts:
            raise BenchmarkError(f"{name}: oriel gives {ours.counts}, and Flink {theirs.counts}")
        row["Flink M/s"] = f"{theirs.million_per_second:.3f}"
        row["Against Flink"] = ratio(ours.million_per_second / theirs.million_per_second)
    return row


def run(plan: Plan) -> None:
    checked = "The events, the results and their sum agree with Flink's."
    print_table(
        "The operator alone, one thread",
        checked if "flink" in plan.peers else "Without Flink, these results were not checked.",
        [run_workload(plan, name) for name in plan.workloads if name in WORKLOADS],
    )
