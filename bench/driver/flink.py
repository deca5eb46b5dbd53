"""Starts the Java programs in flink/."""

import functools
import subprocess
from pathlib import Path

from .measure import BenchmarkError, Command
from .plan import BENCH, DATA, ROOT

CLASSES = DATA / "classes"


def path_from(script: str) -> str:
    done = subprocess.run([ROOT / "scripts" / script], stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        raise BenchmarkError(f"scripts/{script} failed; --peers duckdb runs without Flink")
    return done.stdout.strip()


def compiled(folder: Path, class_path: str) -> str:
    sources = folder.glob("*.java")
    subprocess.run(["javac", "-proc:none", "-cp", class_path, "-d", CLASSES, *sources], check=True)
    return class_path


@functools.cache
def baseline_path() -> str:
    return compiled(BENCH / "flink", f"{CLASSES}:{path_from('flink-home')}/lib/*")


@functools.cache
def operator_path() -> str:
    return compiled(BENCH / "flink/operator", f"{baseline_path()}:{path_from('flink-jar')}")


def java(class_path: str, *arguments: str | Path) -> Command:
    options = ["-Xmx6g", "-XX:+UseParallelGC", "-Dorg.apache.logging.log4j.level=OFF"]
    return ["java", *options, "-Duser.language=en", "-cp", class_path, *arguments]


def baseline(*arguments: str | Path) -> Command:
    return java(baseline_path(), "FlinkBaseline", *arguments)


def with_operator(main: str, *arguments: str | Path) -> Command:
    return java(operator_path(), main, *arguments)
