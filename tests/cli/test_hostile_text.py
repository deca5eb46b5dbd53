"""Text from the input stays text in a spreadsheet, in the table and in messages."""

import csv
import io
import json
from pathlib import Path

import pytest
from command import sql, table, window

ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b31m\u202e\r<script>"
SHOWN = r"\x1b]0;title\x07\x1b[2J"
SAFE = {
    "=1+1": "'=1+1",
    '=HYPERLINK("a","b")': """'=HYPERLINK("a","b")""",
    "+A1": "'+A1",
    "-2+3": "'-2+3",
    "@SUM(A1)": "'@SUM(A1)",
    "  =A1": "'  =A1",
    "\t=A1": "'\t=A1",
    "\uff1dA1": "'\uff1dA1",
    "a;=A1": "a;'=A1",
    "a\n=A1": "a\n'=A1",
    "\x1b[31m": r"\x1b[31m",
    "-1.5": "-1.5",
    "a=b": "a=b",
    "<b>é</b>": "<b>é</b>",
}


def objects(name, values):
    return "".join(json.dumps({name: value}) + "\n" for value in values)


def is_inert(text):
    return all(character == "\n" or character.isprintable() for character in text)


def test_safe_csv_has_no_formula():
    job = "--format jsonl --count 1 --key k --agg 'last_value(k) as `=x`, -1, -0.5'"
    run = window(f"{job} --safe-csv", objects("k", SAFE))
    assert run.header[:2] == ["k", "'=x"]
    assert run.cells == [[safe, safe, "-1", "-0.5"] for safe in SAFE.values()]
    assert [row[0] for row in window(job, objects("k", SAFE)).cells] == list(SAFE)


def test_safe_csv_is_for_rejects_and_for_sql_too():
    window("--time t --tumble 1s --safe-csv --rejects bad.csv", "t\n=A1\n")
    assert next(csv.DictReader(io.StringIO(Path("bad.csv").read_text())))["row"] == "'=A1"
    run = sql(table("t", "1,=A1,-2") + "SELECT k, v, ARRAY[k] AS a FROM t", "--safe-csv")
    assert run.cells[0][:2] == ["'=A1", "-2"]


def test_safe_csv_leaves_json_and_late_rows_as_they_are():
    job = "--time t --key k --tumble 1s --delay 0 --safe-csv --late late.csv --output-format jsonl"
    assert json.loads(window(job, "k,t\n=A1,5000\n=A2,1\n").out)["k"] == "=A1"
    assert Path("late.csv").read_text() == "k,t\n=A2,1\n"


def test_the_table_spells_out_what_would_act_on_a_terminal():
    job = "--format jsonl --global --key k --agg 'max(k)' --output-format table"
    shown = window(job, objects("k", [ESCAPES])).out
    assert is_inert(shown)
    assert shown.count(SHOWN) == shown.count("<script>") == 2


@pytest.mark.parametrize(
    ("options", "content", "status"),
    [
        ("--time k --tumble 1s", f'k\n"{ESCAPES}"\n', 1),
        ("--global --agg 'sum(k)'", f'k\n"{ESCAPES}"\n', 1),
        ("--global --key k --agg '1 / (count(*) - 1)'", f'k\n"{ESCAPES}"\n', 1),
        ("--global --agg 'max(k)'", f'k\n1\n"{ESCAPES}"\n', 0),
        ("--global --key absent", f'"{ESCAPES}",v\n1,2\n', 2),
        ("--global", f'Title\n"{ESCAPES}",v,w\n1,2,3\n', 0),
        ("--global --format jsonl", f"{ESCAPES}\n", 1),
    ],
    ids=["time", "number", "key", "warning", "header", "title", "line"],
)
def test_so_do_messages(options, content, status):
    said = window(options, content, status=status).err
    assert is_inert(said)
    assert SHOWN in said
