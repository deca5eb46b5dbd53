"""Where results, late rows and rejected rows go, and what is never overwritten."""

import csv
import json
import os
import pty
from pathlib import Path

import pytest
from command import lines, window

ROWS = lines("t,k 1,a 1000,b 2,c")
JOB = "--time t --tumble 1s --delay 0"


@pytest.mark.parametrize(
    ("options", "name"),
    [("", "out.jsonl"), ("", "out.ndjson"), ("--output-format jsonl", "out.csv")],
)
def test_json_lines(options, name):
    run = window(f"--global --key k --agg 'avg(t) as t' --output {name} {options}", ROWS)
    assert run.out == ""
    assert json.loads(Path(name).read_text().splitlines()[0]) == {"k": "a", "t": 1.0}


def test_a_terminal_gets_a_table():
    controller, terminal = pty.openpty()
    with os.fdopen(controller, "rb", buffering=0) as screen:
        window(JOB, ROWS, stdout=terminal)
        os.close(terminal)
        shown = screen.read(4096).decode().replace("\r\n", "\n")
    assert shown == window(f"{JOB} --output-format table", ROWS).out
    assert "," not in shown


def test_files_are_overwritten_even_with_nothing():
    for name in ["out.csv", "late.csv", "bad.csv"]:
        Path(name).write_text("old\n" * 99)
    window(f"{JOB} --output out.csv --late late.csv --rejects bad.csv", "t,k\n")
    assert Path("out.csv").read_text() == "window_start,window_end,count(*)\n"
    assert Path("late.csv").read_text() == "t,k\n"
    assert Path("bad.csv").read_text() == "file,line,reason,row\n"


@pytest.mark.parametrize(
    ("options", "text", "late"),
    [
        ("", '"t",k\n1000,a\n"2","b\n""c"""\n', '"t",k\n"2","b\n""c"""\n'),
        ("--columns t,k", "1000,a\n2,b", "2,b\n"),
        ("--format jsonl", '{"t": 1000}\n{ "t":2 }\n', '{ "t":2 }\n'),
        ("--time-zone Europe/Paris --where 't > 0'", "t\n1000\n0\n2\n", "t\n2\n"),
    ],
)
def test_late_rows_are_as_they_were_read(options, text, late):
    assert window(f"{JOB} {options} --late - --output /dev/null", text).out == late


def test_rejects_have_their_place_and_reason():
    Path("in.csv").write_text(lines("t,v 1,1 x,2 3,y 4 5,0 6,5"))
    run = window(f"in.csv {JOB} --where 'v is not null' --agg 'sum(10 / v)' --rejects bad.csv")
    assert run.rows == ["0 1000 12.0"]
    assert run.err == "oriel: 6 rows read, 1 result, 4 rejected\n"
    rejects = list(csv.reader(Path("bad.csv").read_text().splitlines()))[1:]
    expected = [
        ("3", "column 't'", "x,2"),
        ("4", "column 'v'", "3,y"),
        ("5", "1 field", "4"),
        ("6", "division by zero", "5,0"),
    ]
    for reject, (line, reason, row) in zip(rejects, expected, strict=True):
        assert reject[:2] + reject[3:] == ["in.csv", line, row]
        assert reason in reject[2]


def test_rejects_may_be_json_lines():
    window(f"{JOB} --rejects bad.jsonl", lines("t x"))
    assert json.loads(Path("bad.jsonl").read_text())["line"] == 2


def test_the_summary_and_quiet():
    assert window(JOB, ROWS).summary == "oriel: 3 rows read, 2 results, 1 late\n"
    assert window(f"{JOB} --trigger 'count 9' --quiet", ROWS).err == ""


@pytest.mark.parametrize("option", ["--output", "--late", "--rejects"])
@pytest.mark.parametrize("name", ["in.csv", "./in.csv", "soft.csv", "hard.csv"])
def test_an_input_is_never_an_output(option, name):
    source = Path("in.csv")
    source.write_text(ROWS)
    Path("soft.csv").symlink_to(source)
    Path("hard.csv").hardlink_to(source)
    assert "it is an input" in window(f"{JOB} in.csv {option} {name}", status=2).err
    with source.open() as stdin:
        assert "standard input" in window(f"{JOB} {option} {name}", stdin, status=2).err
    assert source.read_text() == ROWS


def test_standard_output_is_never_an_input():
    Path("in.csv").write_text(ROWS)
    with Path("in.csv").open("a") as stdout:
        assert "it is an input" in window(f"{JOB} in.csv", status=2, stdout=stdout).err


@pytest.mark.parametrize(
    "options",
    [
        "--output new.csv --late new.csv",
        "--late new.csv --rejects sub/../new.csv",
        "--output new.csv --rejects sub/link.csv",
        "--late -",
        "--late /dev/stdout",
    ],
)
def test_two_outputs_are_never_one_file(options):
    Path("sub").mkdir()
    Path("sub/link.csv").symlink_to("../new.csv")
    assert "would go to the same file" in window(f"{JOB} {options}", ROWS, status=2).err
    assert not Path("new.csv").exists()


def test_outputs_may_share_dev_null():
    assert window(f"{JOB} --output /dev/null --late /dev/null", ROWS).out == ""


def test_late_rows_of_unlike_files_cannot_share_a_header():
    Path("other.csv").write_text(lines("k,t a,1"))
    run = window(f"{JOB} - other.csv --late late.csv", ROWS, status=2)
    assert "cannot stand under one header" in run.err
    assert not Path("late.csv").exists()
