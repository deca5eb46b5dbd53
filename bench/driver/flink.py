"""Starts flink/FlinkBaseline.java."""

import functools
import subprocess
from pathlib import Path

from .measure import BenchmarkError, Command
from .plan import BENCH, DATA, ROOT


@functools.cache
def class_path() -> str:
    """Fetches Flink if need be, and compiles the baseline."""
    home = subprocess.run([ROOT / "scripts/flink-home"], stdout=subprocess.PIPE, text=True)
    if home.returncode != 0:
        raise BenchmarkError("Flink is not to be had; --peers duckdb runs without it")
    jars = f"{home.stdout.strip()}/lib/*"
    classes = DATA / "classes"
    source = BENCH / "flink/FlinkBaseline.java"
    subprocess.run(["javac", "-proc:none", "-cp", jars, "-d", classes, source], check=True)
    return f"{classes}:{jars}"


def baseline(*arguments: str | Path) -> Command:
    options = ["-Xmx6g", "-XX:+UseParallelGC", "-Dorg.apache.logging.log4j.level=OFF"]
    return [
        "java",
        *options,
        "-Duser.language=en",
        "-cp",
        class_path(),
        "FlinkBaseline",
        *arguments,
    ]
