"""Each write, sync and rename of a job fails in turn, or is cut off by a kill."""

import itertools
import os
import random
import re
import signal
from pathlib import Path

import pytest
from jobs import OUTPUTS, command, outcome, run, start_over, write_inputs

JOB = "hop on three files"
PRELOADED = {
    **os.environ,
    "LD_PRELOAD": str(Path(os.environ["ORIEL_FAULTS"]).resolve()),
    "ASAN_OPTIONS": "verify_asan_link_order=0",
    "ORIEL_FAULT_LOG": "calls.txt",
}


def run_with_fault(threads, fault):
    start_over()
    Path("calls.txt").write_text("")
    done = run(command(JOB, threads, "1ms"), env={**PRELOADED, "ORIEL_FAULT": fault})
    return done, Path("calls.txt").read_text()


@pytest.mark.parametrize("how", ["fail", "kill"])
@pytest.mark.parametrize("kind", ["write", "sync", "rename"])
def test_the_job_resumes_after_each_fault(kind, how, request, capsys):
    is_long = request.config.getoption("kills") > 0
    dice = random.Random(request.config.getoption("seed"))
    write_inputs(1, 15_000 if is_long else 600)
    expected = outcome(run(command(JOB, 1)))
    # A checkpoint has a write for each key group, and the short form takes a few of them.
    numbers = itertools.count(1, 1 if is_long else {"write": 67, "sync": 2, "rename": 1}[kind])
    for count, number in enumerate(numbers):
        done, calls = run_with_fault(dice.choice([1, 2]), f"{kind} {number} {how}")
        if "FAULT" not in calls:
            assert count >= 2
            assert outcome(done) == expected
            break
        if how == "kill":
            assert done.returncode == -signal.SIGKILL
        else:
            assert done.returncode == 1, f"{kind} {number} went unnoticed"
            assert re.search("No space left on device|Input/output error", done.stderr)
        assert outcome(run(command(JOB, dice.choice([1, 2]), "1s"))) == expected, f"{kind} {number}"
    if is_long:
        with capsys.disabled():
            print(f"\n{kind}, {how}: {count} faults", end=" ")


def test_all_is_synced_before_a_checkpoint_counts():
    """What a kill cannot show: the order on which a power cut depends."""
    write_inputs(1, 600)
    start_over()
    done = run(command(JOB, 1, "1h"), env=PRELOADED)
    assert done.returncode == 0
    unsynced, renames = set(), 0
    for call in Path("calls.txt").read_text().splitlines():
        kind, name = call.split()
        if kind == "rename":
            assert unsynced == set()
            renames += 1
        if kind == "sync":
            unsynced.discard(name)
        else:
            assert name in [*OUTPUTS, "checkpoint.unfinished"] or kind == "rename"
            unsynced.add("state" if kind == "rename" else name)
    assert (unsynced, renames) == (set(), 2)
