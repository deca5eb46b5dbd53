#!/usr/bin/env python3
"""Runs a command on Flink SQL scripts and compares its output with Flink's recorded results."""

from __future__ import annotations

import argparse
import gzip
import math
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOLERANCE = 1e-9
INPUT_PATH = re.compile(r"'path'\s*=\s*'([^']+)'")
FIELD = re.compile(r'(?:"([^"]*(?:""[^"]*)*)"|([^",\r\n]*))(,|\r?\n|\Z)')
FLOAT = re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|Infinity)|NaN")

Row = tuple[str | None, ...]


class Failure(Exception):
    """Why a case did not pass."""


def parse_csv(text: str) -> list[Row]:
    """Reads RFC 4180. Unlike the csv module, tells NULL (nothing) from the empty string ("")."""
    rows: list[Row] = []
    row: list[str | None] = []
    at = 0
    while at < len(text) or row:
        match = FIELD.match(text, at)
        if match is None:
            raise Failure(f"malformed CSV in record {len(rows) + 1}: {text[at : at + 60]!r}")
        quoted, plain, separator = match.groups()
        row.append(plain or None if quoted is None else quoted.replace('""', '"'))
        at = match.end()
        if separator != ",":
            rows.append(tuple(row))
            row = []
    return rows


def same_float(want: str | None, got: str | None) -> bool:
    if want == got:
        return True
    if want is None or got is None or not FLOAT.fullmatch(got):
        return False
    return math.isclose(float(want), float(got), rel_tol=TOLERANCE)


def compare(want: Sequence[Row], got: Sequence[Row], types: Sequence[str]) -> None:
    """Headers must be equal and rows equal as multisets; only float columns get a tolerance."""
    if not got:
        raise Failure("no output")
    if got[0] != want[0]:
        raise Failure(f"header is {got[0]}, expected {want[0]}")
    for row in got:
        if len(row) != len(types):
            raise Failure(f"row has {len(row)} fields, expected {len(types)}: {row}")
    floats = [i for i, name in enumerate(types) if name.startswith(("DOUBLE", "FLOAT"))]

    def exact_part(row: Row) -> Row:
        return tuple(value for i, value in enumerate(row) if i not in floats)

    unmatched: dict[Row, list[Row]] = defaultdict(list)
    for row in want[1:]:
        unmatched[exact_part(row)].append(row)
    extra = []
    for row in got[1:]:
        candidates = unmatched[exact_part(row)]
        for candidate in candidates:
            if all(same_float(candidate[i], row[i]) for i in floats):
                candidates.remove(candidate)
                break
        else:
            extra.append(row)
    missing = [row for rows in unmatched.values() for row in rows]
    if missing or extra:
        lines = [f"{len(missing)} of {len(want) - 1} rows missing, {len(extra)} unexpected"]
        lines += [f"missing    {row}" for row in missing[:3]]
        lines += [f"unexpected {row}" for row in sorted(extra, key=str)[:3]]
        raise Failure("\n    ".join(lines))


def lay_out(script: Path, data: Path, folder: Path) -> None:
    """Copies the script and its inputs: data/X from the data folder, the rest from its own."""
    shutil.copyfile(script, folder / "script.sql")
    for name in INPUT_PATH.findall(script.read_text(encoding="utf-8")):
        if Path(name).is_absolute() or ".." in Path(name).parts:
            sys.exit(f"{script}: input {name} must be a relative path without '..'")
        in_data = name.startswith("data/")
        source = data / name.removeprefix("data/") if in_data else script.parent / name
        packed = source.with_name(source.name + ".gz")
        target = folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.is_file():
            shutil.copyfile(source, target)
        elif packed.is_file():
            with gzip.open(packed) as reader, target.open("wb") as writer:
                shutil.copyfileobj(reader, writer)
        else:
            sys.exit(f"{script}: input {source} not found")


def run(command: Sequence[str], folder: Path, timeout: float) -> tuple[int, bytes, str]:
    """Returns the exit status, stdout and stderr of `command script.sql`."""
    try:
        process = subprocess.Popen(
            [*command, "script.sql"],
            cwd=folder,
            env={**os.environ, "TZ": "UTC"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    except OSError as error:
        raise Failure(f"cannot start {command[0]}: {error.strerror}") from None
    with process:
        try:
            out, err = process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            raise Failure(f"still running after {timeout:g} s") from None
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
    return process.returncode, out, err.decode(errors="replace").strip()


def expects_error(script: Path) -> bool:
    return script.name.startswith("error-")


def check(command: Sequence[str], script: Path, data: Path, timeout: float) -> None:
    with tempfile.TemporaryDirectory() as folder:
        lay_out(script, data, Path(folder))
        status, out, err = run(command, Path(folder), timeout)
    # A shell wrapper reports its child's death by signal n as status 128 + n.
    if status < 0 or 128 < status < 128 + signal.NSIG:
        raise Failure(f"ended by signal {-status if status < 0 else status - 128}")
    if expects_error(script):
        if status == 0:
            raise Failure("exit status 0, but Flink refuses this script")
        if not err:
            raise Failure(f"exit status {status} without a message on stderr")
        return
    if status != 0:
        raise Failure(f"exit status {status}: {err[:300]}")
    try:
        text = out.decode()
    except UnicodeDecodeError as error:
        raise Failure(f"output is not UTF-8: {error}") from None
    want = parse_csv(script.with_suffix(".csv").read_bytes().decode())
    types = script.with_suffix(".types").read_text(encoding="utf-8").splitlines()
    compare(want, parse_csv(text), types)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help='one argument, such as "build/oriel sql"')
    parser.add_argument("prefix", nargs="*", help="run only the cases whose names start so")
    parser.add_argument("--cases", type=Path, default=HERE / "cases", metavar="DIR")
    parser.add_argument(
        "--data", type=Path, default=os.environ.get("ORIEL_DATA", "data"), metavar="DIR"
    )
    parser.add_argument("--timeout", type=float, default=60, metavar="SECONDS", help="per case")
    args = parser.parse_intermixed_args()

    # The command runs in another folder, so files it names are made absolute. A bare first word
    # is left for the PATH search.
    command = [
        str(Path(word).absolute()) if Path(word).is_file() and (i > 0 or "/" in word) else word
        for i, word in enumerate(shlex.split(args.command))
    ]
    if not command:
        parser.error("the command is empty")
    prefixes = tuple(args.prefix) or ("",)
    scripts = [path for path in args.cases.glob("*.sql") if path.name.startswith(prefixes)]
    if not scripts:
        print(f"no case selected in {args.cases}")

    passed = failed = 0
    for script in sorted(scripts, key=lambda path: (expects_error(path), path.name)):
        try:
            check(command, script, args.data, args.timeout)
            if expects_error(script) and passed == 0:
                raise Failure("a refusal counts only once a case with a result has passed")
            passed += 1
        except Failure as failure:
            failed += 1
            print(f"FAIL {script.stem}: {failure}", flush=True)
    print(f"{passed} passed, {failed} failed")
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
