"""Files as people and spreadsheets save them: the right values, or a message with the cause."""

import csv
import gzip
import io
import json
import random
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from command import lines, oriel, sql, window

JOB = "--time at --key home_town --tumble 1d --agg 'count(*), sum(price)'"
SUM = "--global --agg 'sum(v), count(v)'"
DAYS = "--time t --tumble 1d"

RECORDS = [
    {"at": "2026-01-02 09:00:00", "home_town": "Köln", "price": 1234.5},
    {"at": "2026-01-02 21:30:00", "home_town": "Köln", "price": -0.25},
    {"at": "2026-01-31 10:00:00", "home_town": "São Paulo", "price": 7},
]
RESULTS = [
    ["Köln", "2026-01-02 00:00:00.000", "2026-01-03 00:00:00.000", "2", "1234.25"],
    ["São Paulo", "2026-01-31 00:00:00.000", "2026-02-01 00:00:00.000", "1", "7"],
]
HEADER = "at,home_town,price\n"
ROWS = "".join(",".join(map(str, record.values())) + "\n" for record in RECORDS)
CSV = HEADER + ROWS
GERMAN = CSV.replace(",", ";").replace("1234.5", "1.234,50 €").replace(".25", ",25")
JSON_LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


def save(content, name="in.csv"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def column(name, cells, delimiter=","):
    text = io.StringIO()
    rows = [["k", name], *(["a", cell] for cell in cells)]
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def from_file_and_pipe(options, content, name="in.csv", **more):
    """One run, since the other must be the same."""
    run = window(f"{save(content, name)} {options}", **more)
    given = "" if name.endswith(".csv") else "--format jsonl"
    piped = window(f"{given} {options}", content, **more)
    assert (piped.out, piped.err.replace("standard input", name)) == (run.out, run.err)
    return run


def each_cell(options, content):
    """What each row's value was read as."""
    return [row[-1] for row in window(f"--count 1 --key k {options}", content).cells]


# ---- The layout ----

TABLES = {
    "byte order mark": CSV.encode("utf-8-sig"),
    "Excel's Unicode text": CSV.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "UTF-16BE": b"\xfe\xff" + CSV.encode("utf-16-be"),
    "CRLF and no last end": CSV.replace("\n", "\r\n").rstrip(),
    "CR": CSV.replace("\n", "\r"),
    "bars": CSV.replace(",", "|"),
    "semicolons": CSV.replace(",", ";"),
    "decimal commas": GERMAN,
    "decimal commas in quotes": CSV.replace("1234.5", '"1234,5"').replace("-0.25", '"-0,25"'),
    "sep=": "sep=;\r\n" + GERMAN,
    "titles": "Sales, by town,,\nExported,2026-02-01\n,,\n" + CSV,
    "a title with commas over semicolons": "Sales, by town, in euros\n\n" + GERMAN,
    "a title that has a name": "price\n\n" + CSV,
    "empty rows": "\n" + CSV.replace("\n", '\n,,\n\n  \n"","",""\n') + "\x1a",
    "files end to end": CSV.replace("\n2026-01-31", f"\n\ufeff{HEADER}2026-01-31"),
    "other names": " AT ,Home Town,Price\u00a0\n" + ROWS,
    "spaces after commas": CSV.replace(",", ", "),
    "a comma after each row": HEADER + ROWS.replace("\n", ",\n"),
    "a comma after the header": HEADER.replace("\n", ",\n") + ROWS,
    "compressed": gzip.compress(("Sales\n" + GERMAN).encode("utf-16")),
}
OBJECTS = {
    "Windows": JSON_LINES.replace("\n", "\r\n \r\n").encode("utf-8-sig"),
    "array": json.dumps(RECORDS),
    "PowerShell's array": json.dumps(RECORDS, indent=4).replace("\n", "\r\n").encode("utf-16"),
    "indented objects": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "numbers in strings": JSON_LINES.replace("1234.5", '" 1,234.50"'),
}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *(pytest.param("in.csv", TABLES[way], id=way) for way in TABLES),
        *(pytest.param("in.json", OBJECTS[way], id=way) for way in OBJECTS),
    ],
)
def test_ways_to_save_one_table(name, content):
    run = from_file_and_pipe(JOB, content, name)
    assert (run.cells, run.err) == (RESULTS, "oriel: 3 rows read, 2 results\n")


def test_lines_count_titles_and_empty_rows():
    run = window(SUM, "Sales\n\nk,v\n,\na,1\nb,some\n", status=1)
    assert run.err == "oriel: standard input:6: column 'v': expected a number, found 'some'\n"


def test_a_job_with_no_columns_says_which_row_was_the_header():
    run = from_file_and_pipe("--global", "Sales\nJanuary\n" + GERMAN)
    assert run.rows == ["3"]
    assert "in.csv:3: 'at;home_town;price' is taken for the header" in run.err


def test_an_exact_name_comes_first_and_two_like_ones_are_a_question():
    assert window(SUM, lines("V,v 1,2")).rows == ["2 1"]
    run = window("--global --key a_b", "A B,a-b\n1,2\n", status=2)
    assert "column 'a_b' may be 'A B' or 'a-b'; give its exact name" in run.err


@pytest.mark.parametrize("last", ["Total,,3", ",Grand Total:,3\n,,\n"])
def test_a_row_of_totals_is_not_summed_in_silence(last):
    run = from_file_and_pipe(SUM, f"k,j,v\na,x,1\nb,x,2\n{last}")
    assert run.rows == ["6 3"]
    assert run.err.count("in.csv: the last row looks like a row of totals") == 1


def test_total_may_be_a_key():
    assert window(SUM, lines("k,v Total,1 Shell,2")).err == "oriel: 2 rows read, 1 result\n"


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"PK\x03\x04\x14\x00\x06\x00\n", SUM, "save a workbook as CSV"),
        ("k,v\na,1\n".encode("utf-16-le"), SUM, "add --encoding utf-16le"),
        ("k;v\na;5 €\n".encode("cp1252"), SUM, "it may need --encoding windows-1252"),
        (json.dumps(RECORDS, indent=2), JOB, "add --format jsonl"),
        (json.dumps(RECORDS)[:-1], f"{JOB} --format jsonl", "it ends inside the JSON array"),
        ("t\n1.76723E+12\n", DAYS, "which a spreadsheet has rounded"),
        (CSV + "Total,,1241.25\n", JOB, ":5: column 'at' has 'Total'"),
    ],
    ids=range(7),
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, options, cause):
    assert cause in window(options, content, status=1).err


def test_a_name_is_not_found_in_another_encoding():
    run = window("--global --key größe", "größe\n1\n".encode("cp1252"), status=2)
    assert "whose header is not UTF-8; it may need --encoding windows-1252" in run.err


# ---- Numbers ----

WITH_POINTS = {
    "0.5": "0.5",
    " 12 ": "12",
    "+ 5": "5",
    "\u22123.5": "-3.5",
    "7-": "-7",
    "($1,200.50)": "-1200.5",
    "-£3": "-3",
    "1,234": "1234",
    "1.234": "1.234",
    "12,34,567": "1234567",
    "1\u202f234\u00a0567": "1234567",
    "1'234.5": "1234.5",
    **dict.fromkeys(["NA", "n/a", "#N/A", "<NA>", "NULL", "None", "\\N", "-", " "], ""),
}
WITH_COMMAS = {
    "0,5": "0.5",
    "1,234": "1.234",
    "1.234": "1234",
    "-1 234,5 €": "-1234.5",
    "1.234.567,25": "1234567.25",
    "1,5E+03": "1500.0",
    "null": "",
}


@pytest.mark.parametrize(("numbers", "delimiter"), [(WITH_POINTS, ","), (WITH_COMMAS, ";")])
def test_spellings_of_numbers(numbers, delimiter):
    assert each_cell("--agg 'sum(v)'", column("v", numbers, delimiter)) == [*numbers.values()]


def test_what_is_no_number_is_a_bad_row():
    cells = ["12,5", "1,23,4", "0,123", "5%", "5 kg", "--5", "(-5)", "$5€", "#DIV/0!", "1.2.3"]
    run = window(f"{SUM} --rejects bad.csv", column("v", ["0.5", *cells]))
    assert run.rows == ["0.5 1"]
    assert run.err.endswith(f"{len(cells)} rejected\n")


@pytest.mark.parametrize(
    ("content", "total"),
    [
        ("k;v\na;1.234\nb;2,5\n", "1236.5"),
        ("k;v\na;1.250\nb;2.5\n", "3.75"),
        ('k,v\na,"1,234"\nb,2.5\n', "1236.5"),
        ("w;v\n0,5;1,250\n1;2,500\n", "3.75"),
        ("k,v\na,1.250\nb,2.500\n", "3.75"),
    ],
)
def test_the_input_shows_its_decimal_mark(content, total):
    assert from_file_and_pipe(SUM, content).rows == [f"{total} 2"]


@pytest.mark.parametrize(
    ("content", "with_point", "with_comma"),
    [('k,v\na,"1,250"\n', "1250", "1.25"), ("k;v\na;1.250\n", "1.25", "1250")],
)
def test_a_mark_that_nothing_shows_is_a_question(content, with_point, with_comma):
    run = from_file_and_pipe(f"{SUM} --rejects bad.csv", content, status=1)
    assert "starts a fraction or parts thousands; add --decimal" in run.err
    assert window(f"{SUM} --decimal point", content).rows == [f"{with_point} 1"]
    assert window(f"{SUM} --decimal comma", content).rows == [f"{with_comma} 1"]


def test_a_row_of_units_does_not_hide_the_mark():
    job = f"{SUM} --rejects bad.csv"
    assert from_file_and_pipe(job, "k;v\n;kg\na;1.234\nb;2,5\n").rows == ["1236.5 2"]
    assert "add --decimal" in from_file_and_pipe(job, "k;v\n;kg\na;1.234\n", status=1).err


def test_rows_that_settle_one_column_of_a_pipe_count_for_the_others():
    blocks = f"01/02/2026\t0\t{'x' * 5000}\n" * 40
    content = f"t\tv\tnote\n{blocks}" + "13/02/2026\t2,5\t\n13/02/2026\t1.234\t\n"
    assert from_file_and_pipe(f"--time t {SUM}", content).rows == ["1236.5 42"]


def test_keys_and_columns_of_text_keep_what_is_written():
    cells = ["US", "NA", "null", " 1,5", "(3)"]
    content = column("v", cells)
    assert each_cell("--agg 'last_value(v)'", content) == cells
    assert [row[0] for row in window("--global --key v", content).cells] == sorted(cells)


# ---- Times ----

TIMES = {
    "31.01.2026 15:04": "15:04:00.000",
    "[31/Jan/2026:15:04:05 +0100]": "14:04:05.000",
    "31/Jan/2026:15:04:05 -0130": "16:34:05.000",
    "Sat, 31 Jan 2026 15:04:05 +0200": "13:04:05.000",
    "Sat, 31 Jan 2026 15:04:05 GMT": "15:04:05.000",
    "31 Jan 2026 15:04 EST": "20:04:00.000",
    "Sat Jan 31 15:04:05 UTC 2026": "15:04:05.000",
    "Sat Jan 31 2026 15:04:05 GMT+0100 (Central European Standard Time)": "14:04:05.000",
    "January 31st, 2026 at 3:04\u202fp.m.": "15:04:00.000",
    "31-JAN-26 03.04.05.678000 PM": "15:04:05.678",
    "31/1/26 12:04 AM": "00:04:00.000",
    "2026.01.31 15:04:05": "15:04:05.000",
    "2026年1月31日 15:04": "15:04:00.000",
    "2026-01-31 15:04:05 +0100 CET": "14:04:05.000",
    "2026-01-31T15:04:05+01:00[Europe/Paris]": "14:04:05.000",
    " 2026-01-31 ": "00:00:00.000",
    "1,769,871,845,000": "15:04:05.000",
}


def test_spellings_of_times():
    run = window("--time t --key t --tumble 1ms", column("t", TIMES))
    assert {row[0]: row[1] for row in run.cells} == {t: f"2026-01-31 {TIMES[t]}" for t in TIMES}


def test_the_extremes_of_the_time_column_go_by_time():
    run = window("--time t --global --agg 'min(t), max(t)'", lines("t 13/01/2026 02/02/2026"))
    assert run.cells == [["2026-01-13 00:00:00.000", "2026-02-02 00:00:00.000"]]


def test_what_is_no_time_is_a_bad_row():
    cells = ["31/02/2026", "01/31/2026", "Jan 31 15:04:05", "31 Jan 10:05:30", "15:04", "NA"]
    cells += ["2026-01-31 15:04 CST", "31/01/2026 13:04 PM", "31/01/2026 9.30"]
    run = window(f"{DAYS} --rejects bad.csv", column("t", ["31/01/2026", *cells]))
    assert run.err == f"oriel: {len(cells) + 1} rows read, 1 result, {len(cells)} rejected\n"
    assert "expected a date in the column's order, dmy" in Path("bad.csv").read_text()


def days(run):
    return [row[0][:10] for row in run.cells]


@pytest.mark.parametrize(
    ("cells", "dates"),
    [
        ("01/02/2026 13/02/2026", "2026-02-01 2026-02-13"),
        ("01/02/2026 02/13/2026", "2026-01-02 2026-02-13"),
        ("01.01.2026 02.02.2026", "2026-01-01 2026-02-02"),
        ("01/02/26 13/02/26 1/3/26", "2026-02-01 2026-02-13 2026-03-01"),
        ("1/2/26 1/13/26", "2026-01-02 2026-01-13"),
    ],
)
def test_the_input_shows_its_order_of_day_and_month(cells, dates):
    assert days(from_file_and_pipe(DAYS, lines(f"t {cells}"))) == dates.split()


@pytest.mark.parametrize(
    ("cells", "orders"),
    [
        ("01.02.2026 03.02.2026", "dmy or mdy"),
        ("26-01-10 26-01-25", "dmy or ymd"),
        ("20/01/01 23/01/01 26/01/01", "dmy or ymd"),
    ],
)
def test_an_order_that_nothing_shows_is_a_question(cells, orders):
    run = from_file_and_pipe(f"{DAYS} --rejects bad.csv", lines(f"t {cells}"), status=1)
    assert run.cells == []
    assert run.err == (
        f"oriel: in.csv:2: column 't' has '{cells.split()[0]}', and the input does not show which "
        f"part is the day; add --date-order {orders}\n"
    )
    assert "--date-order" in oriel("inspect in.csv", status=1).err


@pytest.mark.parametrize(
    ("order", "date"), [("dmy", "2003-02-01"), ("mdy", "2003-01-02"), ("ymd", "2001-02-03")]
)
def test_the_order_may_be_given(order, date):
    assert days(window(f"{DAYS} --date-order {order}", "t\n01/02/03\n")) == [date]


def test_the_days_of_a_spreadsheet():
    content = column("t", ["46053,33333", "46053,500005787", "46054"], ";")
    assert each_cell("--time t --time-format excel --agg 'max(t)'", content) == [
        "2026-01-31 08:00:00.000",
        "2026-01-31 12:00:00.500",
        "2026-02-01 00:00:00.000",
    ]
    assert "days, which make that 2026-01-31.\n  --time-format excel" in window(DAYS, content).err
    assert "warning" not in window(f"{DAYS} --time-format ms", content).err


# ---- Newest first ----

FALLING = lines("t,v 3000,a 2500,b 2000,c 1000,d 0,e")
ENDS = "--time t --tumble 2s --agg 'first_value(v), last_value(v)'"


def test_newest_first_gives_the_results_of_oldest_first():
    run = from_file_and_pipe(f"{ENDS} --delay 0 --newest-first", FALLING)
    assert run.rows == ["0 2000 e d", "2000 4000 c a"]
    assert run.err == "oriel: 5 rows read, 2 results\n"


def test_falling_times_are_told_only_where_they_matter():
    assert "warning" not in window("--time t --tumble 2s", FALLING).err
    assert "warning" not in window(ENDS, FALLING + "1,f\n").err
    for options in [ENDS, "--time t --count 5", "--time t --tumble 1s --delay 0"]:
        said = window(options, FALLING).err
        assert said.count("runs newest first") == said.count("\n  --newest-first takes") == 1
    rising = lines("t,v 0,a 1,b")
    assert "\n  Leave out --newest-first." in window(f"{ENDS} --newest-first", rising).err


def test_reversed_rows_keep_their_lines():
    options = f"{ENDS} --delay 0 --newest-first --late late.csv --rejects bad.csv"
    run = window(options, lines("t,v 5,late x,bad 2000,b short 0,a"))
    assert run.rows == ["0 2000 a a", "2000 4000 b b"]
    assert Path("late.csv").read_text() == "t,v\n5,late\n"
    rejected = list(csv.DictReader(Path("bad.csv").read_text().splitlines()))
    assert [(row["line"], row["row"]) for row in rejected] == [("5", "short"), ("3", "x,bad")]


def test_newest_first_needs_an_end_and_a_folder(monkeypatch):
    job = f"{save(FALLING)} {ENDS} --newest-first"
    assert "with --follow there is none" in window(f"{job} --follow", status=2).err
    monkeypatch.setenv("TMPDIR", "absent")
    assert "cannot keep its rows in 'absent'" in window(job, status=1).err


# ---- Many blocks ----


def test_a_long_export_gives_the_results_of_a_clean_file():
    """Day and month, and the decimal mark, are in doubt for many blocks."""
    dice = random.Random(7)
    clean, export = [], []
    for i in range(30_000):
        at = datetime(2026, 3, 1) + timedelta(seconds=37 * i - dice.randrange(90))
        at, town = max(at, datetime(2026, 3, 1)), f"town {dice.randrange(5)}"
        price = dice.randrange(1000, 9999) + (0.5 if i > 20_000 else 0)
        written = f"{price:,}".translate(str.maketrans(",.", ".,"))
        price, written = ("", "n/a") if i % 97 == 5 else (price, written)
        clean.append(f"{at},{town},{price}\n")
        filler = dice.choice(["", "", "", "", ";;\r\n", "\r\n"])
        export.append(f"{at:%d.%m.%Y %T};{town};{written}\r\n{filler}")
    job = "--time at --key home_town --tumble 1h --delay 30s --agg 'sum(price), last_value(price)'"
    expected = window(job, HEADER + "".join(clean))
    assert " late" in expected.summary
    titles = "Sales;;\r\n;;\r\nAt;Home town;Price\r\n"
    for options, rows in [("", export), ("--newest-first", reversed(export))]:
        content = (titles + "".join(rows)).encode("utf-16")
        for threads in [1, 3]:
            run = window(f"{save(content)} {job} {options} --threads {threads}")
            assert (run.out == expected.out, run.err) == (True, expected.err)
        assert window(f"{job} {options} --threads 2", content).out == expected.out


# ---- The other commands ----


@pytest.mark.parametrize(
    ("content", "options", "printed"),
    [
        ("date\n46053\n46054\n46055\n", "", "--time-format excel"),
        ("t\n01/02/2026\n13/02/2026\n", "", "--date-order dmy"),
        ("t\n2026-01-02\n2026-01-01\n", "--newest-first", "in.csv --newest-first --time t"),
    ],
)
def test_inspect_reads_as_a_job_does(content, options, printed):
    assert printed in oriel(f"inspect {save(content)} {options}").out


@pytest.mark.parametrize(
    ("format", "content"),
    [
        ("csv", "a;1\n"),
        ("csv", "Sales\na,1\n"),
        ("csv", 'a,"1,234.5"\n'),
        ("csv", "a,NA\n"),
        ("csv", "a,$5\n"),
        ("json", '{\n"k": "a",\n"v": 1\n}\n'),
    ],
)
def test_sql_keeps_the_formats_of_flink(format, content):
    script = f"""CREATE TABLE t (k STRING, v DOUBLE) WITH (
      'connector' = 'filesystem', 'path' = '{save(content)}', 'format' = '{format}');
    SELECT * FROM t;"""
    assert "in.csv:1: " in sql(script, status=1).err
