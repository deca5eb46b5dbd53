"""A job that is killed again and again writes the bytes of one that is not."""

import random
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from jobs import JOBS, command, outcome, run, start_over, write_inputs

SHORT_KILLS = 3  # for each job


def run_for(arguments, seconds):
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as job:
        try:
            job.wait(seconds)
        except subprocess.TimeoutExpired:
            job.kill()
        said = job.stderr.read()
        assert "Sanitizer" not in said, said
        return subprocess.CompletedProcess(arguments, job.wait(), stderr=said)


@pytest.mark.parametrize("job", JOBS)
def test_the_files_are_those_of_an_unbroken_run(job, request, capsys):
    seed, all_kills = request.config.getoption("seed"), request.config.getoption("kills")
    wanted_kills = -(-all_kills // len(JOBS)) or SHORT_KILLS
    dice = random.Random(f"{seed} {job}")
    write_inputs(seed, 120_000 if all_kills else 12_000)
    started = time.monotonic()
    expected = outcome(run(command(job, 1)))
    usual_seconds = time.monotonic() - started
    assert Path("results.csv").read_text().count("\n") > 100

    kills, places = 0, set()
    while kills < wanted_kills or not places:
        start_over()
        lifetime = usual_seconds / 2
        while True:
            arguments = command(job, dice.choice([1, 1, 2, 3, 8]), dice.choice(["1ms", "5ms"]))
            done = run_for(arguments, dice.uniform(0, lifetime))
            resumed = set(re.findall(r"resuming from .* after ([1-9]\d*) row", done.stderr))
            # However slow the machine has become, the job gets on.
            lifetime = usual_seconds / 2 if resumed - places else lifetime * 1.3
            places |= resumed
            if done.returncode != -signal.SIGKILL:
                break
            kills += 1
        assert outcome(done) == expected, f"seed {seed}"
    if all_kills:
        with capsys.disabled():
            print(f"\n{job}: {kills} kills, resumed at {len(places)} places", end=" ")
