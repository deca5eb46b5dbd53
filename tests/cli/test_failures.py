"""Wrong calls end with status 2 and touch nothing; bad data and failures end with status 1."""

import gzip
import os
from pathlib import Path

import pytest
from command import lines, oriel, window

ROWS = lines("time,origin,price 1,a,5")
JOB = "--time time --tumble 1s"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (f"{JOB} --dealy 1s", "there is no option '--dealy'; did you mean '--delay'?"),
        (f"{JOB} --allowed 1s", "did you mean '--allowed-lateness'?"),
        (f"{JOB} --sliding 1h", "there is no option '--sliding'; use --hop SIZE --every STEP"),
        (f"{JOB} -f job.sql", "there is no option '-f'; see --help"),
        (f"{JOB} --fi", "there is no option '--fi'"),
        (f"{JOB} -k origin", "there is no option '-k'"),
        (f"{JOB} -key origin", "did you mean '--key'?"),
        (f"{JOB} --key", "--key needs a value"),
        (f"{JOB} --key --final", "--key needs a value"),
        (f"{JOB} --final=yes", "--final takes no value"),
        (f"{JOB} --time time", "--time is given twice"),
        (f"{JOB} - -", "standard input is given twice"),
        ("--time time", "choose a window"),
        ("--tumble 1s", "need a time"),
        (f"{JOB} --global", "choose one of --tumble and --global"),
        (f"{JOB} --processing-time", "choose one of --time and --processing-time"),
        (f"{JOB} --every 1s", "--every goes only with"),
        (f"{JOB} --offset -1s", "--offset must be shorter than --tumble"),
        (f"{JOB} --delay -1s", "0 or longer"),
        (f"{JOB} --delay 5", "--delay: expected a duration such as"),
        (f"{JOB} --delay 1mo", "expected a duration"),
        (f"{JOB} --delay 0.5ms", "expected a duration"),
        (f"{JOB} --delay 99999999999999999w", "expected a duration"),
        ("--time time --tumble 0s", "longer than 0"),
        ("--time time --hop 1m", "--hop needs --every"),
        ("--time time --cumulate 1m --every 7s", "a multiple of --every"),
        ("--time time --session 1m --offset 1s", "--offset goes only with"),
        ("--count 5 --every 1s", "--every: expected a number of rows"),
        ("--global --delay 1s", "--delay goes only with --time"),
        ("--global --time-format s", "--time-format goes only with --time"),
        ("--global --allowed-lateness 1s", "--allowed-lateness goes only with"),
        (f"{JOB} --time-zone Mars/Olympus", "--time-zone: unknown time zone 'Mars/Olympus'"),
        (f"{JOB} --time-format seconds", "--time-format: unknown time format"),
        (f"{JOB} --format json", "expected csv or jsonl, found 'json'; did you mean 'jsonl'?"),
        (f"{JOB} --output-format xml", "expected csv, jsonl or table"),
        (f"{JOB} --output-format jsonl --key price --agg '1 as price'", "are named 'price'"),
        (f"{JOB} --rejects bad.csv.gz", "would not be compressed"),
        (f"{JOB} --delimiter ab", "expected one ASCII character"),
        (f"{JOB} --encoding klingon", "unknown encoding"),
        (f"{JOB} --format jsonl --columns a", "--columns is for CSV"),
        (f"{JOB} --key origin,", "expected the name of a column"),
        (f"{JOB} --key origin,origin", "'origin' is named twice"),
        ("--time tiem --tumble 1s", "--time: there is no column 'tiem'"),
        (f"{JOB} --key price,orign", "did you mean 'origin'?\n  price,orign\n        ^"),
        (f"{JOB} --key city", "it has 'time', 'origin', 'price'"),
        (f"{JOB} --agg 'sum(prize)'", "did you mean 'price'?\n  sum(prize)\n      ^"),
        (f"{JOB} --agg 'summ(price)'", "did you mean 'sum'?"),
        (f"{JOB} --agg 'median(price)'", "use approx_percentile(x, 0.5)"),
        (f"{JOB} --agg 'sum(price (EUR))'", "with brackets needs backticks"),
        (f"{JOB} --columns time,unit-price,x --agg 'sum(unit-price)'", "needs backticks"),
        (f"{JOB} --agg price", "must be inside an aggregate"),
        (f"{JOB} --where 'price >'", "--where: expected an expression"),
        (f"{JOB} --where \"time > '2026'\"", "expected a time such as"),
        (f"{JOB} --where 'price + 1'", "expected a condition"),
        (f"{JOB} --where 'origin = \"JFK\"'", "text goes in single quotes"),
        (f"{JOB} --key '\x1b[2J'", "'\\x1b[2J'"),
    ],
)
def test_wrong_calls(options, message):
    Path("out.csv").write_text("old\n")
    run = window(f"--output out.csv --late late.csv {options}", ROWS, status=2)
    assert message in run.err
    assert "\x1b" not in run.err
    assert Path("out.csv").read_text() == "old\n"
    assert not Path("late.csv").exists()


def test_wrong_commands():
    assert "did you mean 'window'?" in oriel("windwo", status=2).err
    assert "Usage:" in oriel("", status=2).err


def test_a_column_missing_from_the_second_file():
    Path("b.csv").write_text(lines("when 1"))
    assert "no column 'time' in 'b.csv'" in window(f"{JOB} - b.csv", ROWS, status=2).err


@pytest.mark.parametrize(
    ("rows", "parts"),
    [
        ("1,a,5 noon,b,6", ["in.csv:3: ", "column 'time'", "'noon'"]),
        ("1,a,5 ,b,6", ["in.csv:3: ", "column 'time'"]),
        ("1,a,5 2,b,free", ["in.csv:3: column 'price': expected a number, found 'free'"]),
        ('1,a,5 2,"b,6 3,c,7', ["in.csv:3: ", "unclosed quote"]),
        ("1,a,5 2,b", ["in.csv:3: ", "2 fields"]),
        ("1,a,9223372036854775807 2,b,1", ["sum(price)", "64"]),
    ],
)
def test_bad_data(rows, parts):
    Path("in.csv").write_text(lines(f"time,origin,price {rows}"))
    run = window(f"{JOB} in.csv --agg 'sum(price)'", status=1)
    assert run.out == ""
    assert [part for part in parts if part not in run.err] == []


def test_json_that_is_read_as_csv():
    assert "looks like JSON" in window(JOB, '{"time":1,"origin":"a"}\n', status=1).err


def test_results_before_a_bad_row_stand():
    run = window(f"{JOB} --delay 0", lines("time 1 1000 noon 2000"), status=1)
    assert run.rows == ["0 1000 1"]


@pytest.mark.parametrize("options", ["", "--rejects bad.csv"])
def test_a_result_that_cannot_be_computed_stops_the_run(options):
    run = window(
        f"{JOB} --key k --agg '1 / sum(v)' {options}", lines("time,k,v 1,a,1 1,b,0 1,c,1"), status=1
    )
    assert run.rows == ["a 0 1000 1.0"]
    assert "division by zero" in run.err
    assert "key 'b', from 1970-01-01 00:00:00.000" in run.err


def test_a_truncated_gzip_file():
    whole = gzip.compress(lines("time " + " ".join(map(str, range(50000)))).encode())
    Path("in.csv.gz").write_bytes(whole[: len(whole) // 2])
    run = window(f"{JOB} in.csv.gz --rejects bad.csv", status=1)
    assert "in.csv.gz" in run.err
    assert "truncated" in run.err
    assert run.out == ""


@pytest.mark.parametrize("options", ["missing.csv", "--late missing/late.csv"])
def test_a_missing_file_or_folder(options):
    run = window(f"{JOB} --output out.csv {options}", ROWS, status=1)
    assert "'missing" in run.err
    assert "No such file" in run.err
    assert not Path("out.csv").exists()


@pytest.mark.parametrize("option", ["--output", "--late", "--rejects"])
def test_a_full_disk(option):
    run = window(f"{JOB} {option} /dev/full", ROWS, status=1)
    assert run.err == "oriel: cannot write to '/dev/full': No space left on device\n"


def test_help_on_a_full_disk():
    with Path("/dev/full").open("w") as full:
        assert "No space left" in oriel("window --help", status=1, stdout=full).err


def test_a_closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    run = window("--count 1", "v\n" + "1\n" * 500000, status=1, stdout=writing)
    os.close(writing)
    assert run.err.startswith("oriel: cannot write to standard output: ")
    assert "pipe" in run.err
    assert run.err.count("\n") == 1
