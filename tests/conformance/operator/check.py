#!/usr/bin/env python3
"""Checks a runner against recorded scenarios. README.md describes the format."""

from __future__ import annotations

import argparse
import difflib
import gzip
import shlex
import subprocess
import sys
from itertools import groupby
from pathlib import Path

Scenario = list[str]

CASES = Path(__file__).resolve().parent / "cases"
DEPARTURES = CASES.parent / "departures.txt"
DIFF_LINES = 40


def read(path: Path) -> list[str]:
    data = path.read_bytes()
    return (gzip.decompress(data) if path.suffix == ".gz" else data).decode().splitlines()


def write(path: Path, lines: list[str]) -> None:
    data = "".join(line + "\n" for line in lines).encode()
    path.write_bytes(gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)


def is_output(line: str) -> bool:
    return line.startswith(">")


def is_comment(line: str) -> bool:
    return not line.strip() or line.startswith("#")


def split(lines: list[str]) -> list[Scenario]:
    """Cuts lines into scenarios, leaving out comments. Stray leading lines form their own."""
    scenarios: list[Scenario] = []
    for line in lines:
        if is_comment(line):
            continue
        if line.startswith("scenario ") or not scenarios:
            scenarios.append([])
        scenarios[-1].append(line)
    return scenarios


def position(line: str) -> tuple[str, list[int]]:
    """The sort key of an output line: its stream, then record timestamp, key, start and end."""
    words = line.split()[1:]
    cut = 2 if words[:1] == ["side"] else 1
    try:
        key, start, end, time = (0 if word == "-" else int(word) for word in words[cut : cut + 4])
    except ValueError:
        return " ".join(words[:cut]), []
    return " ".join(words[:cut]), [time, key, start, end]


def canonical(lines: list[str]) -> list[str]:
    """Sorts the output of each step. Lines of one stream, key and window keep their order."""
    result: list[str] = []
    for output, group in groupby(lines, is_output):
        run = list(group)
        result += sorted(run, key=position) if output else run
    return result


def fires_in_time_order(scenario: Scenario) -> bool:
    """Whether default-trigger results of each watermark or clock step have rising timestamps."""
    if "trigger default" not in scenario:
        return True
    timed = False
    latest: list[int] = []
    for line in scenario:
        if not is_output(line):
            timed, latest = line.startswith(("w ", "c ")), []
        elif timed and line.startswith("> out "):
            time = position(line)[1][:1]
            if time < latest:
                return False
            latest = time
    return True


def run(runner: str, lines: list[str], timeout: float) -> tuple[list[str], str | None]:
    """Returns what the runner printed and, if it did not end well, what went wrong."""
    script = "".join(line + "\n" for line in lines if not is_output(line)).encode()
    try:
        done = subprocess.run(
            shlex.split(runner), input=script, stdout=subprocess.PIPE, timeout=timeout, check=False
        )
    except subprocess.TimeoutExpired as late:
        printed, trouble = late.stdout or b"", f"the runner took more than {timeout:g} s"
    except OSError as error:
        printed, trouble = b"", f"the runner did not start: {error}"
    else:
        printed = done.stdout
        trouble = f"the runner exited with status {done.returncode}" if done.returncode else None
    return printed.decode(errors="replace").splitlines(), trouble


def record(runner: str, paths: list[Path], timeout: float) -> int:
    files = [[line for line in read(path) if not is_output(line)] for path in paths]
    script = [line for lines in files for line in lines]
    printed, trouble = run(runner, script, timeout)
    starts = [index for index, line in enumerate(printed) if not is_output(line)]
    if trouble or [printed[index] for index in starts] != script:
        print(f"nothing recorded: {trouble or 'the runner did not echo its input'}")
        return 1
    starts.append(len(printed))
    first = 0
    for path, lines in zip(paths, files, strict=True):
        write(path, canonical(printed[starts[first] : starts[first + len(lines)]]))
        first += len(lines)
    print(f"{len(split(script))} recorded")
    return 0


def difference(expected: Scenario, actual: Scenario | None, ordered: bool) -> list[str]:
    if actual is None:
        return ["no output"]
    if ordered and not fires_in_time_order(actual):
        return ["results of one step are not in timestamp order"]
    want, got = canonical(expected), canonical(actual)
    if want == got:
        return []
    diff = difflib.unified_diff(want, got, "expected", "actual", lineterm="")
    return expected[1:8] + list(diff)[:DIFF_LINES]


def check(runner: str, paths: list[Path], timeout: float, show: int, ordered: bool) -> int:
    cases = [(path, scenario) for path in paths for scenario in split(read(path))]
    printed, trouble = run(runner, [line for _, lines in cases for line in lines], timeout)
    answers: dict[str, list[Scenario]] = {}
    for answer in split(printed):
        answers.setdefault(answer[0], []).append(answer)

    failed = 0
    for path, expected in cases:
        candidates = answers.get(expected[0])
        report = difference(expected, candidates.pop(0) if candidates else None, ordered)
        if report:
            failed += 1
            if failed <= show:
                print(f"FAIL {expected[0]} ({path.name})", *report, "", sep="\n")
    if not trouble and any(answers.values()):
        trouble = "the runner printed lines that belong to no scenario"
    if not cases:
        trouble = "no scenario ran"
    if trouble:
        print(trouble)
    print(f"{len(cases) - failed} passed, {failed} failed")
    return 1 if failed or trouble else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runner", help="command line of the runner, as one argument")
    parser.add_argument("files", nargs="*", type=Path, help=".txt or .gz (default: all of cases/)")
    parser.add_argument("--show", type=int, default=5, help="failures to print (default: 5)")
    parser.add_argument("--timeout", type=float, default=600, help="seconds (default: 600)")
    parser.add_argument("--ordered", action="store_true", help="also check the firing order")
    parser.add_argument("--record", action="store_true", help="rewrite the files' > lines")
    parser.add_argument("--departures", action="store_true", help="also run departures.txt")
    args = parser.parse_intermixed_args()
    paths = args.files or sorted(CASES.glob("*.txt*"))
    if args.departures:
        paths.append(DEPARTURES)
    try:
        if args.record:
            return record(args.runner, paths, args.timeout)
        return check(args.runner, paths, args.timeout, args.show, args.ordered)
    except (OSError, EOFError, UnicodeDecodeError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    sys.exit(main())
