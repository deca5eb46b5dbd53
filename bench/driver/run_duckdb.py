"""Runs a SQL script on the cores that it may use, and prints the seconds it took once started."""

import os
import sys
import time
from pathlib import Path

import duckdb


def main() -> None:
    script = Path(sys.argv[1]).read_text(encoding="utf-8")
    with duckdb.connect(config={"threads": len(os.sched_getaffinity(0))}) as database:
        database.execute("SET enable_progress_bar = false")
        started = time.perf_counter()
        database.execute(script)
        print(time.perf_counter() - started)


if __name__ == "__main__":
    main()
