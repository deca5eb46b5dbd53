#!/usr/bin/env python3
"""Runs the pipelines on oriel in many ways, and compares the runs with each other and Flink."""

import argparse
import difflib
import gzip
import itertools
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

FEEDS = ("pull", "push", "push-rows")
# Several counts cut the input into parts, with a snapshot and a restore between them.
THREADS = ((1,), (2,), (3,), (8,), (1, 3), (8, 2, 1), (2, 8, 1, 3, 2, 2, 1))


@dataclass
class Output:
    """What one sink got. A line is a timestamp and the row's cells."""

    order: str  # in a recording, how much of it Flink fixes: "all", "key:COLUMNS" or "none"
    lines: list[str] = field(default_factory=list)


Outputs = dict[str, Output]


def parse(text: str) -> Outputs:
    outputs: Outputs = {}
    for line in text.splitlines():
        if line.startswith("# "):
            name, _, order = line[2:].partition(" ")
            output = outputs[name] = Output(order)
        else:
            output.lines.append(line)
    return outputs


def read_recording(path: Path) -> Outputs:
    data = path.read_bytes()
    return parse((gzip.decompress(data) if path.suffix == ".gz" else data).decode())


def run(runner: Path, rows: Path, feed: str, threads: tuple[int, ...]) -> Outputs:
    command = [str(runner), str(rows), feed, *map(str, threads)]
    finished = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if finished.returncode != 0:
        sys.exit(f"{' '.join(command)} ended with status {finished.returncode}")
    return parse(finished.stdout)


def arrange(lines: list[str], order: str) -> list[str]:
    """Sorts away the part of the order that is not fixed."""
    if order == "all":
        return lines
    if order == "none":
        return sorted(lines)
    key_columns = int(order.removeprefix("key:"))
    return sorted(lines, key=lambda line: line.split(",")[1 : 1 + key_columns])


def agree(expected: Outputs, actual: Outputs, orders: dict[str, str], title: str) -> bool:
    """Prints the start of each difference. Outputs that `orders` omits must be the same bytes."""
    if expected.keys() != actual.keys():
        print(f"{title}: only one has {sorted(expected.keys() ^ actual.keys())}")
        return False
    agreed = True
    for name in expected:
        order = orders.get(name, "all")
        wanted, got = arrange(expected[name].lines, order), arrange(actual[name].lines, order)
        if wanted != got:
            agreed = False
            print(f"{title}: {name} differs")
            difference = difflib.unified_diff(wanted, got, n=2, lineterm="")
            print(*itertools.islice(difference, 2, 14), sep="\n")
    return agreed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runner", type=Path, help="the pipeline-runner program")
    parser.add_argument("input", type=Path)
    parser.add_argument("recording", type=Path, help="Flink's output for that input")
    arguments = parser.parse_args()

    flink = read_recording(arguments.recording)
    orders = {name: output.order for name, output in flink.items()}
    interleaved = {name: order for name, order in orders.items() if order == "none"}
    runs = {
        (feed, threads): run(arguments.runner, arguments.input, feed, threads)
        for feed in FEEDS
        for threads in THREADS
    }

    pushed, pulled = runs["push", (1,)], runs["pull", (1,)]
    results = [agree(flink, pushed, orders, "Flink (-) and push 1 (+)")]
    for (feed, threads), outputs in runs.items():
        name = " ".join((feed, *map(str, threads)))
        # Pulls interleave inputs by watermark, and a pause for a snapshot changes that order.
        loose = interleaved if feed == "pull" else {}
        results.append(agree(pushed, outputs, loose, f"push 1 (-) and {name} (+)"))
        if feed == "pull" and len(threads) == 1:
            results.append(agree(pulled, outputs, {}, f"pull 1 (-) and {name} (+)"))
    if not all(results):
        return 1
    row_count = sum(len(output.lines) for output in flink.values())
    print(f"{len(runs)} runs agree with Flink on {row_count} rows in {len(flink)} outputs")
    return 0


if __name__ == "__main__":
    sys.exit(main())
