"""Runs the benchmarks beside their peers, checks the results and prints Markdown tables."""

import argparse
import sys
from collections.abc import Callable, Sequence

from . import cluster, files, in_memory, live, scaling, threads, workloads
from .measure import BenchmarkError
from .plan import PEERS, Plan

PARTS = {
    "files": files.run,
    "threads": threads.run,
    "operator": in_memory.run,
    "scaling": scaling.run,
    "live": live.run,
    "cluster": cluster.run,
}
WORKLOADS = list(dict.fromkeys([*workloads.WORKLOADS, *in_memory.WORKLOADS]))


def some_of(known: Sequence[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = [] if text == "none" else text.split(",")
        for name in names:
            if name not in known:
                raise argparse.ArgumentTypeError(f"{name} is not one of {', '.join(known)}")
        return names

    return parse


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not positive")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    for option, known in ("--parts", list(PARTS)), ("--workloads", WORKLOADS), ("--peers", PEERS):
        about = f"some of {','.join(known)}, or none (default: all)"
        parser.add_argument(option, type=some_of(known), default=known, metavar="A,B", help=about)
    for option, default, about in (
        ("--rows", 20_000_000, "of the bids; the other inputs keep their proportion"),
        ("--runs", 3, "of oriel and DuckDB, whose median counts"),
        ("--flink-runs", 1, "of Flink"),
    ):
        about += f" (default: {default})"
        parser.add_argument(option, type=positive, default=default, metavar="N", help=about)
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    plan = Plan(args.workloads, args.peers, args.rows, args.runs, args.flink_runs)
    try:
        for part in args.parts:
            PARTS[part](plan)
    except BenchmarkError as error:
        sys.exit(f"scripts/bench: {error}")


if __name__ == "__main__":
    main()
