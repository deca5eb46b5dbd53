"""Reads what `oriel inspect` prints, and runs its jobs as a user would."""

import csv
import io
import os
import re
import subprocess
from pathlib import Path

import pytest
from command import BINARY, Run, oriel


def shell(command, stdin=b""):
    done = subprocess.run(
        ["bash", "-c", command],
        env={**os.environ, "PATH": f"{BINARY.parent}:{os.environ['PATH']}"},
        input=stdin,
        capture_output=True,
        check=False,
    )
    run = Run(done.stdout.decode(errors="replace"), done.stderr.decode())
    assert done.returncode == 0, f"{command}\n{run.err}"
    return run


def number(text):
    return int(text.replace(",", ""))


def count_in_summary(run, word):
    found = re.search(rf"([\d,]+) {word}", run.summary)
    return number(found[1]) if found else 0


def results(run):
    """In no order, and with averages that may differ in their last digits."""
    header, *rows = csv.reader(io.StringIO(run.out, newline=""))
    has_average = header[-1].startswith(("avg(", "average"))
    return [
        [*row[:-1], pytest.approx(float(row[-1]))] if has_average and row[-1] else row
        for row in sorted(rows)
    ]


class Inspection:
    def __init__(self, arguments, stdin=b""):
        run = oriel(f"inspect {arguments}", stdin)
        assert run.err == ""
        self.stdin = stdin
        self.text = run.out
        self.prose = " ".join(run.out.split())
        self.command = re.search(r"^  oriel window (?:.*\\\n)*.*", run.out, re.M)[0]
        self.options = " ".join(self.command.replace("\\\n", " ").split())
        sql = re.search(r"^  (oriel sql .*)\n\n((?:  .*\n)+)\Z", run.out, re.M)
        self.sql_command, self.script = sql.groups() if sql else (None, None)

    def table(self, heading):
        """The rows of the table whose heading starts so."""
        found = re.search(rf"^{heading} .*\n([- ]+)\n((?:.+\n)*)", self.text, re.M)
        spans = [rule.span() for rule in re.finditer("-+", found[1])]
        return [[line[a:b].strip() for a, b in spans] for line in found[2].splitlines()]

    @property
    def columns(self):
        return {name: rest for name, *rest in self.table("column")}

    @property
    def losses(self):
        """For each delay, the rows lost with the job's windows, and at most with any."""
        rows = self.table("--delay")
        return {delay: [number(cell.split()[0]) for cell in cells] for delay, *cells in rows}

    @property
    def promised_loss(self):
        return number(re.search(r"loses ([\d,]+|no) row", self.prose)[1].replace("no", "0"))

    def run_command(self, **changes):
        """Each change gives an option another value."""
        command = self.command
        for name, value in changes.items():
            command, count = re.subn(rf"--{name} \w+", f"--{name} {value}", command)
            assert count == 1
        return shell(command, self.stdin)

    def run_script(self):
        Path("job.sql").write_text(self.script)
        return shell(self.sql_command, self.stdin)

    def check_command(self):
        run = self.run_command()
        assert count_in_summary(run, "late") == self.promised_loss
        bad = re.search(r"puts the ([\d,]+) bad row", self.prose)
        assert count_in_summary(run, "rejected") == (number(bad[1]) if bad else 0)
        return run

    def check_jobs(self):
        """Both run as printed, lose what is promised, and agree. Gives the results."""
        run = self.check_command()
        assert self.script, self.text
        in_sql = self.run_script()
        assert count_in_summary(in_sql, "late") == self.promised_loss
        assert results(in_sql) == results(run)
        return results(run)
