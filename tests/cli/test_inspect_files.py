"""`oriel inspect` on files as people save them, and on awkward names."""

import csv
import gzip
import json
import os
import re
from pathlib import Path

import pytest
from command import oriel
from inspection import Inspection, results, shell
from orders import (
    CLEAN,
    EXPECTED,
    FORMS,
    HEADER,
    ROWS,
    START,
    as_csv,
    as_json,
    inspect,
    per_minute,
    refusal,
    since_1970,
    with_times,
)

# ---- Ordinary files ----


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(CLEAN.encode()),
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        CLEAN + "\n",
        CLEAN.replace("1.5\n", "1.5\n,,\n\nat,city,price\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";"),
        CLEAN.replace("\n", ",\n"),
        as_csv(ROWS, quoting=csv.QUOTE_ALL),
        as_csv([[*row, f"line\n{i}"] for i, row in enumerate(ROWS)], [*HEADER, "note"]),
    ],
)
def test_ordinary_csv_gives_the_same_jobs(content):
    found = inspect(content)
    assert found.check_jobs() == EXPECTED
    assert ("--rejects" in found.sql_command) == (isinstance(content, str) and "\n\n" in content)


@pytest.mark.parametrize("gap", ["\r\n", "\n\n", "\n \n", "\n\ufeff"])
def test_ordinary_json_lines_give_the_same_jobs(gap):
    assert inspect(as_json(ROWS).replace("\n", gap, 3), name="in.jsonl").check_jobs() == EXPECTED


@pytest.mark.parametrize(
    ("content", "options", "obstacle"),
    [
        (CLEAN.encode("utf-16"), "", "read only UTF-8"),
        (CLEAN.encode("utf-16-le"), "--encoding utf-16le", "read only UTF-8"),
        ("Sales in March\n\n" + CLEAN, "", "cannot pass over the lines above the header"),
        (CLEAN.replace(",", ", "), "", "keeps the spaces after the delimiters"),
        (
            json.dumps([dict(zip(HEADER, row, strict=True)) for row in ROWS], indent=2),
            "--format jsonl",
            "needs each row on a line of its own",
        ),
    ],
)
def test_a_file_that_flink_cannot_read_gets_no_statement(content, options, obstacle):
    found = inspect(content, options)
    assert re.search(f"no CREATE TABLE statement for this input: .* {obstacle}[.]$", found.prose)
    assert results(found.check_command()) == EXPECTED


def test_decimal_commas_are_numbers_to_the_command_and_text_to_sql():
    found = inspect(CLEAN.replace(",", ";").replace(".", ","))
    assert found.columns["price"] == ["number", "", "8", "0.5 to 7.5"]
    assert results(found.check_command()) == EXPECTED
    assert "Flink's formats do not read '0,5' in 'price'" in found.prose
    assert results(found.run_script()) == [row[:-1] for row in EXPECTED]


@pytest.mark.parametrize(
    ("delimiter", "prices", "options", "average"),
    [
        (",", ["1.250", "2.750"], "", 2),
        (",", ["1,250", "2,750"], "", None),
        (";", ["1.250", "2.750"], "", None),
        (";", ["1.250", "2.750"], "--decimal comma", 2000),
        (";", ["1.250", "2,5"], "", 626.25),
        (",", ["$1,250.50", "(0.50)", "NA"], "", 625),
    ],
)
def test_a_decimal_mark_is_shown_or_asked_for(delimiter, prices, options, average):
    text = as_csv([[START, price] for price in prices], ["at", "price"], delimiter=delimiter)
    found = Inspection(options, text.encode())
    assert ("--decimal point or --decimal comma" in found.prose) == (average is None)
    assert results(found.check_command())[0][3:] == ([] if average is None else [average])
    found.run_script()


def test_text_in_another_encoding_is_pointed_out():
    content = CLEAN.replace("Oslo", "Malmö").encode("latin1")
    assert "Name its --encoding" in inspect(content).prose
    assert "Malmö (50.0%)" in inspect(content, "--encoding latin1").text


def test_files_may_order_and_spell_their_columns_differently():
    Path("a.csv").write_text(
        as_csv([[*row, "ab"[i % 2]] for i, row in enumerate(ROWS[:4])], [*HEADER, "own"])
    )
    Path("b.csv").write_text(as_csv([row[::-1] for row in ROWS[4:]], ["Price", "City", "At"]))
    Path("empty.csv").touch()
    found = Inspection("empty.csv a.csv b.csv")
    assert list(found.columns) == [*HEADER, "own"]
    assert "'own' is not in every header" in found.prose
    assert results(found.check_command()) == EXPECTED
    assert "reads only the first input" in found.prose
    assert sum(int(row[3]) for row in found.run_script().cells) == 4


@pytest.mark.parametrize("files", ["a.csv b.jsonl", "b.jsonl a.csv"])
def test_a_member_that_a_header_lacks_is_not_used(files):
    Path("a.csv").write_text(as_csv([row[:2] for row in ROWS[:4]], HEADER[:2]))
    Path("b.jsonl").write_text(as_json(ROWS[4:]))
    found = Inspection(files)
    assert "'price' is not in every header" in found.prose
    assert results(found.check_command()) == [row[:-1] for row in EXPECTED]


def test_what_came_through_a_descriptor_is_to_be_piped():
    printed = shell("oriel inspect <(cat)", CLEAN.encode()).out
    piped = Inspection("", CLEAN.encode())
    assert printed.partition("\n")[2] == piped.text.partition("\n")[2]
    assert piped.check_jobs() == EXPECTED


# ---- Awkward names ----

NAMES = [
    "select",
    "null",
    "pi",
    "two words",
    "it's",
    '"a"b',
    "`a`b",
    "a,b",
    "a.b",
    "-x",
    "--help",
    "$(touch hit) !a \\n %s",
    "日本語",
    "event_time",
    "row_count",
    "1st",
]


@pytest.mark.parametrize("name", NAMES)
def test_awkward_column_names(name):
    for position, option in enumerate(["--time", "--key", "avg("]):
        header = [name if i == position else usual for i, usual in enumerate(HEADER)]
        file, form = FORMS[(position + len(name)) % 2]
        rows = with_times(since_1970) if name == "event_time" else ROWS
        found = inspect(form(rows, header), name=file)
        assert option in found.options
        assert found.check_jobs() == EXPECTED
    assert not Path("hit").exists()


@pytest.mark.parametrize(("name", "form"), FORMS)
def test_its_own_results_can_be_inspected(name, form):
    rows = [[*row, row[0]] for row in ROWS]
    found = inspect(form(rows, ["window_start", "city", "price", "window_end"]), name=name)
    assert found.check_jobs() == EXPECTED


def test_empty_and_repeated_names_are_left_out():
    found = inspect(
        as_csv([[0, *row, 1, 2, 3] for row in ROWS], ["", *HEADER, "x", "x", "column_1"])
    )
    assert list(found.columns) == [*HEADER, "column_1"]
    assert "leaves out 3 columns whose name is empty or comes twice" in found.prose
    assert found.check_jobs() == EXPECTED


@pytest.mark.parametrize(
    "name", ["-x.csv", "it's $HOME *.csv", "file:a.csv", ".hidden", "~", "a\n\x1b[2J\\'!\u202e.csv"]
)
def test_awkward_file_names(name):
    found = inspect(CLEAN, name=name)
    assert found.check_jobs() == EXPECTED
    assert found.text.replace("\n", "").isprintable()


def test_a_file_name_that_is_not_utf8_gets_no_statement():
    found = inspect(CLEAN, name=os.fsdecode(b"caf\xe9.csv"))
    assert "cannot hold the file's name" in found.prose
    assert results(found.check_command()) == EXPECTED


@pytest.mark.parametrize("escape", ["\x1b[31m", "\r", "\n", "\x9b", "\u202e"])
def test_terminal_escapes_stay_text(escape):
    header = [escape + name for name in HEADER]
    rows = [[time, escape + city, price] for time, city, price in ROWS]
    expected = per_minute(lambda city: escape + city)
    bad_rows = [[escape + "x", "x", 1]]
    in_csv = inspect(as_csv(rows + bad_rows, header, quoting=csv.QUOTE_ALL))
    assert in_csv.check_jobs() == expected
    in_json = inspect(as_json(rows, header) + f"{{{escape}x}}\n", name="in.jsonl")
    assert results(in_json.check_command()) == expected
    assert "no CREATE TABLE statement for this input: SQL cannot name the column" in in_json.prose
    for found in in_csv, in_json:
        assert found.text.replace("\n", "").isprintable()
        assert len(found.columns) == 3


def test_a_failure_shows_a_file_name_as_text():
    Path("\x1b[2J").write_text('a\n"')
    assert refusal("", "\x1b[2J").err.startswith("oriel: \\x1b[2J:2: ")


def test_a_warning_shows_a_file_name_as_text():
    Path("\x1b[2J").write_text(as_csv([[1_770_000_000]], ["ts"]))
    message = oriel("window \x1b[2J --time ts --tumble 1s").err
    assert "the first time in \\x1b[2J is 1970" in message
