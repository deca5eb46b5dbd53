"""Runs the binary that ORIEL_BINARY names."""

import csv
import io
import os
import shlex
import subprocess
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

BINARY = Path(os.environ["ORIEL_BINARY"]).resolve()


@dataclass
class Run:
    out: str
    err: str

    @property
    def summary(self):
        return self.err.splitlines(keepends=True)[-1]

    @property
    def header(self):
        return next(csv.reader(io.StringIO(self.out)))

    @property
    def cells(self):
        return list(csv.reader(io.StringIO(self.out)))[1:]

    @property
    def rows(self):
        """The results in short: cells parted by spaces, and bounds as milliseconds."""
        is_bound = [name in ("window_start", "window_end") for name in self.header]
        return [
            " ".join(str(ms(c)) if bound else c for c, bound in zip(row, is_bound, strict=True))
            for row in self.cells
        ]


def ms(time):
    return (datetime.fromisoformat(time) - datetime(1970, 1, 1)) // timedelta(milliseconds=1)


def lines(text):
    """A file's text from its lines parted by spaces."""
    return "".join(f"{line}\n" for line in text.split())


def oriel(arguments, stdin="", *, status=0, **streams):
    """`stdin` is text, bytes or an open file."""
    given = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run(
        [BINARY, *shlex.split(arguments)],
        **{"input" if isinstance(given, bytes) else "stdin": given},
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams},
        check=False,
    )
    run = Run((done.stdout or b"").decode(), done.stderr.decode())
    assert done.returncode == status, run.err
    assert "Sanitizer" not in run.err
    assert "runtime error" not in run.err
    return run


def window(arguments, stdin="", **options):
    return oriel(f"window {arguments}", stdin, **options)


def start_window(arguments):
    return start(["window", *shlex.split(arguments)])


def start(words):
    return subprocess.Popen(
        [BINARY, *words],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def sql(script, options="", stdin="", **more):
    Path("job.sql").write_text(script)
    return oriel(f"sql job.sql {options}", stdin, **more)


def table(name, rows, columns="k STRING, v INT", *, delay=0, options=""):
    """Writes NAME.csv, and gives its CREATE TABLE. Each row starts with a time in seconds."""
    Path(f"{name}.csv").write_text(lines(rows))
    return f"""CREATE TABLE {name} (
  s BIGINT, {columns}, ts AS TO_TIMESTAMP_LTZ(s, 0),
  WATERMARK FOR ts AS ts - INTERVAL '{delay}' SECOND
) WITH ('connector' = 'filesystem', 'path' = '{name}.csv', 'format' = 'csv'{options});
"""
