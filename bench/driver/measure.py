"""Runs a process and measures it."""

import os
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


class BenchmarkError(Exception):
    """A program failed, or gave a wrong result."""


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mb: float
    output: str


def on_cores(cores: Sequence[int], command: Command) -> Command:
    return ["taskset", "--cpu-list", ",".join(map(str, cores)), *command]


TWO_CORES = tuple(sorted(os.sched_getaffinity(0))[-2:])
ONE_CORE = TWO_CORES[-1:]


def measure(command: Command, folder: Path | None = None) -> Run:
    # GNU time stands between, because a child's peak memory starts from that of its parent.
    with tempfile.NamedTemporaryFile("r") as peak_kib:
        timed = ["time", "--format=%M", f"--output={peak_kib.name}", *command]
        started = time.perf_counter()
        done = subprocess.run(timed, cwd=folder, capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - started
        if done.returncode != 0:
            raise BenchmarkError(f"{shlex.join(map(str, command))} failed:\n{done.stderr}")
        return Run(seconds, int(peak_kib.read()) * 1024 / 1e6, done.stdout)


def median(runs: Sequence[Run]) -> Run:
    """The median time, with the highest peak of memory."""
    seconds = statistics.median(run.seconds for run in runs)
    return Run(seconds, max(run.peak_mb for run in runs), runs[-1].output)
