"""What to run, where things are, and the generated inputs."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from .report import progress

BENCH = Path(__file__).resolve().parents[1]
ROOT = BENCH.parent
BUILD = ROOT / "build"
DATA = BUILD / "bench-data"
PEERS = ["duckdb", "polars", "flink", "flink-sql"]


@dataclass(frozen=True)
class Plan:
    workloads: list[str]
    peers: list[str]
    rows: int
    runs: int
    flink_runs: int

    def share_of_rows(self, divisor: int) -> int:
        return max(1, self.rows // divisor)


def is_stale(target: Path, *sources: Path) -> bool:
    return not target.exists() or any(s.stat().st_mtime > target.stat().st_mtime for s in sources)


def generated(path: Path, program: str, *arguments: str | int) -> Path:
    """The file, which one of the benchmark's programs writes if need be."""
    if is_stale(path, BENCH / f"{program}.c"):
        progress(f"writing {path.relative_to(ROOT)}")
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        with partial.open("wb") as file:
            command = [str(part) for part in (BUILD / "bench" / program, *arguments)]
            subprocess.run(command, stdout=file, check=True)
        partial.replace(path)
    return path


def bids(rows: int, form: str = "csv") -> Path:
    """The peers' scripts expect the input's name in their folder."""
    return generated(DATA / str(rows) / f"bids.{form}", "bids", rows, form)
