"""Runs a SQL script on one thread, and prints the seconds it took once DuckDB had started."""

import sys
import time
from pathlib import Path

import duckdb


def main() -> None:
    script = Path(sys.argv[1]).read_text(encoding="utf-8")
    with duckdb.connect(config={"threads": 1}) as database:
        database.execute("SET enable_progress_bar = false")
        started = time.perf_counter()
        database.execute(script)
        print(time.perf_counter() - started)


if __name__ == "__main__":
    main()
