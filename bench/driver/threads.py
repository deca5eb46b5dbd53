"""File to file on two cores: two threads against one."""

import statistics
from concurrent.futures import ThreadPoolExecutor

from .files import chosen
from .job import Job
from .measure import TWO_CORES, measure, median, on_cores
from .plan import Plan
from .report import Row, print_table, progress
from .workloads import WORKLOADS


def seconds_side_by_side(job: Job, cores: list[int]) -> float:
    """The whole job on each core at once, which shows how much the cores slow each other."""
    outputs = [job.folder / f"oriel-core-{core}.csv" for core in cores]
    for output in outputs:
        output.unlink(missing_ok=True)
    commands = [on_cores([core], job.command(o, 1)) for core, o in zip(cores, outputs, strict=True)]
    with ThreadPoolExecutor(len(cores)) as pool:
        runs = list(pool.map(lambda command: measure(command, job.folder), commands))
    for output in outputs:
        job.check(output)
    return statistics.mean(run.seconds for run in runs)


def run_workload(plan: Plan, name: str, cores: list[int]) -> Row:
    job = Job(name, plan.share_of_rows(WORKLOADS[name].row_divisor))
    ones, twos, pairs = [], [], []
    for turn in range(plan.runs):
        progress(f"threads: {name}, run {turn + 1} of {plan.runs}")
        ones.append(job.run_oriel())
        twos.append(job.run_oriel(cores))
        pairs.append(seconds_side_by_side(job, cores))
    one, two = median(ones), median(twos)
    return {
        "Workload": name,
        "1 thread s": f"{one.seconds:.2f}",
        "2 threads s": f"{two.seconds:.2f}",
        "2 threads MB": f"{two.peak_mb:,.0f}",
        "Gain": f"{one.seconds / two.seconds:.2f}x",
        "Gain of 2 processes": f"{2 * one.seconds / statistics.median(pairs):.2f}x",
    }


def run(plan: Plan) -> None:
    cores = list(TWO_CORES)
    if len(cores) < 2:
        progress("threads: skipped, because there is only one core")
        return
    print_table(
        "Two threads",
        "File to file; all outputs are the same bytes. The last column is the most that the "
        "machine gives: two separate runs at once, a core each.",
        [run_workload(plan, name, cores) for name in chosen(plan)],
    )
