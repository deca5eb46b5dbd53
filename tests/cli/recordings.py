"""Runs the checker of Flink SQL's recordings."""

import shlex
import subprocess
import sys
from pathlib import Path

from command import BINARY

TESTS = Path(__file__).parents[1]
CONFORMANCE = TESTS / "conformance" / "sql"


def check(folder, threads, *prefixes):
    command = shlex.join([str(BINARY), "sql", "--threads", str(threads)])
    done = subprocess.run(
        [sys.executable, CONFORMANCE / "check.py", command, "--cases", folder, *prefixes],
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
