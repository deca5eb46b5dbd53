"""`record.py FOLDER` keeps a checkpoint from the middle of each job of the crash tests."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from jobs import JOBS, command, outcome, run, start_over, write_inputs

SEED, ROWS = 1, 12_000


def keep_checkpoint(arguments, kept):
    """Whether the run was killed in the middle of its rows."""
    start_over()
    with subprocess.Popen(arguments, stderr=subprocess.DEVNULL) as job:
        try:
            job.wait(random.uniform(0, 0.1))
            return False
        except subprocess.TimeoutExpired:
            job.kill()
    written = sorted(Path("state").glob("checkpoint-*"))
    if not written:
        return False
    shutil.rmtree(kept, ignore_errors=True)
    kept.mkdir(parents=True)
    shutil.copy(written[-1], kept)
    said = run(arguments).stderr
    resumed = re.search(r"resuming from .* after ([\d,]+) row", said)
    total = re.findall(r"(\d+) rows read", said)
    return bool(resumed) and 2000 < int(resumed[1].replace(",", "")) < int(total[-1]) - 2000


def main():
    release = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        write_inputs(SEED, ROWS)
        for job in JOBS:
            kept = release / job.replace(" ", "-")
            arguments = command(job, 1, "1ms")
            while not keep_checkpoint(arguments, kept):
                pass
            facts = {
                "inputs": [SEED, ROWS],
                "arguments": arguments[1:-2],
                "outcome": outcome(run(command(job, 1))),
            }
            (kept / "job.json").write_text(json.dumps(facts, indent=1) + "\n")


if __name__ == "__main__":
    main()
