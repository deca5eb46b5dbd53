"""`oriel inspect`: what it finds, and that the jobs which it prints do what it says."""

import csv
import gzip
import io
import json
import os
import random
import re
import shlex
from collections import Counter
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import pytest
from command import oriel
from inspection import Inspection, count_in_summary, number, results, shell

START = datetime(2026, 3, 13, 9)
SECONDS = [10, 65, 55, 150, 20, 200, 260, 255]
ROWS = [
    [str(START + timedelta(seconds=second)), ["Oslo", "Lima"][i % 2], f"{i}.5"]
    for i, second in enumerate(SECONDS)
]
HEADER = ["at", "city", "price"]


def as_csv(rows, header=HEADER, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows([header, *rows])
    return text.getvalue()


def as_json(rows, header=HEADER):
    return "".join(f"{json.dumps(dict(zip(header, row, strict=True)))}\n" for row in rows)


FORMS = [("in.csv", as_csv), ("in.jsonl", as_json)]


def inspect(content, options="", name="in.csv"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Inspection(f"{options} -- {shlex.quote(name)}")


def refusal(content, options="", status=1):
    return oriel(f"inspect {options}", content, status=status)


def since_1970(time):
    return int(time.replace(tzinfo=UTC).timestamp())


def with_times(spell, rows=ROWS):
    return [[spell(datetime.fromisoformat(time)), *rest] for time, *rest in rows]


def per_minute(key):
    """What the job on ROWS gives, where `key` stands for each city."""
    prices = {}
    for time, city, price in ROWS:
        prices.setdefault((key(city), f"{time[:16]}:00.000"), []).append(float(price))
    return [
        [
            city,
            start,
            f"{datetime.fromisoformat(start) + timedelta(minutes=1)}.000",
            str(len(all_)),
            sum(all_) / len(all_),
        ]
        for (city, start), all_ in sorted(prices.items())
    ]


EXPECTED = per_minute(str)


# ---- Columns ----


def test_columns_have_their_types_and_values():
    found = inspect(
        "at,n,x,ok,zip,word,none,few\n"
        "2026-01-01,-3,1.5,true,00501,b,,NA\n"
        "2026-01-02,7,2,FALSE,10001,b,,4\n"
        "2026-01-03,,1e3,true,10001,NA,,5\n"
        "2026-01-04,7,-0.25,true,10001,b,,-\n"
    )
    assert found.text.startswith("in.csv: 4 rows of CSV\n")
    assert found.columns == {
        "at": ["time", "", "4", "2026-01-01 00:00:00 to 2026-01-04 00:00:00"],
        "n": ["integer", "25.0%", "2", "-3 to 7"],
        "x": ["number", "", "4", "-0.25 to 1000"],
        "ok": ["boolean", "", "2", "true (75.0%), FALSE (25.0%)"],
        "zip": ["text", "", "2", "10001 (75.0%), 00501 (25.0%)"],
        "word": ["text", "", "2", "b (75.0%), NA (25.0%)"],
        "none": ["empty", "100%", "0", ""],
        "few": ["integer", "50.0%", "4", "4 to 5"],
    }
    found.check_jobs()
    found.script += "SELECT * FROM events;"
    assert "-3,1.5,true,00501,b,,NA" in found.run_script().out


@pytest.mark.parametrize("form", [as_csv, as_json])
def test_counts_and_ranges_are_those_of_a_plain_count(form):
    draw = random.Random(1)
    rows = [
        [
            "".join(draw.choices("aé", k=draw.randrange(1, 10))),
            draw.randrange(-(10 ** draw.randrange(1, 18)), 1000),
            "usual" if i > 6000 and i % 3 == 0 else f"rare {i}",
            round(draw.uniform(-2000, 2000), 3),
        ]
        for i in range(9000)
    ]
    found = inspect(form(rows, "abcd"), f"--format {'csv' if form is as_csv else 'jsonl'}").columns
    words, integers, late, reals = zip(*rows, strict=True)
    word, count = Counter(words).most_common(1)[0]
    assert number(found["a"][2]) == len(set(words))
    assert found["a"][3].startswith(f"{word} ({count / 90:.1f}%)")
    assert found["b"][3] == f"{min(integers)} to {max(integers)}"
    assert number(found["c"][2].removeprefix("~")) == pytest.approx(len(set(late)), rel=0.03)
    assert found["c"][3].startswith("such as usual")
    assert found["d"][3] == f"{min(reals)} to {max(reals)}"


def test_json_members_are_found_wherever_they_first_come():
    rows = [{"e": {"at": 1_770_000_000_000 + i, "by": {"k": "ab"[i % 2]}}} for i in range(3000)]
    rows[2500] |= {"new": [1], "e.flat": 2, "odd": {"a": 1}, "none": {}}
    rows[2501] |= {"odd": 5}
    found = inspect("\n".join(map(json.dumps, rows)), name="in.jsonl")
    assert {name: cells[0] for name, cells in found.columns.items()} == {
        "e.at": "time",
        "e.by.k": "text",
        "new": "list",
        "e.flat": "integer",
        "odd.a": "integer",
        "odd": "integer",
    }
    assert "--key e.by.k" in found.options
    assert "leaves out 1 member that SQL cannot name" in found.prose
    found.check_jobs()


def test_a_key_of_integers_is_text_in_both_jobs():
    codes = {"Oslo": "+1", "Lima": "1"}
    rows = [[time, codes[city], price] for time, city, price in ROWS]
    assert inspect(as_csv(rows)).check_jobs() == per_minute(codes.get)


def test_a_column_with_stray_text_is_reported_and_not_averaged():
    rows = [[*row[:2], "1.5"] for row in ROWS * 5]
    rows[7][2] = "n.a."
    found = inspect(as_csv(rows))
    assert "'price' has 1 cell with no number, such as 'n.a.' on line 9." in found.prose
    assert "--agg" not in found.options
    found.check_jobs()


def test_columns_beyond_the_limit_are_left_out_but_for_the_time():
    header = [*(f"c{i}" for i in range(300)), "at"]
    rows = [[*range(300), row[0]] for row in ROWS]
    for name, form in FORMS:
        found = inspect(form(rows, header), "--time at", name)
        assert list(found.columns) == [*header[:256], "at"]
        assert "only the first 256 are examined" in found.prose
        found.check_jobs()


@pytest.mark.parametrize(("name", "form"), FORMS)
def test_a_late_column_that_is_named_like_a_time_is_found(name, form):
    header = [*(f"c{i}" for i in range(300)), "sentAt", *(f"time{i}" for i in range(40))]
    found = inspect(form([[*range(300), row[0], *range(40)] for row in ROWS], header), name=name)
    assert list(found.columns) == [*header[:256], *header[300:316]]
    assert "--time sentAt" in found.options
    found.check_jobs()


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("spell", [str, since_1970])
def test_a_file_with_no_header_keeps_its_first_row(delimiter, spell):
    first, *rest = with_times(spell, sorted(ROWS))
    found = inspect(as_csv(rest, first, delimiter=delimiter))
    assert "The first line is a row, not a header" in found.prose
    assert list(found.columns) == ["column_1", "column_2", "column_3"]
    assert found.check_jobs() == EXPECTED


def test_a_pipe_with_no_header_asks_for_names():
    text = as_csv(ROWS[1:], ROWS[0], delimiter=";")
    assert "name its 3 columns with --columns, and add --delimiter ';'" in refusal(text).err
    found = Inspection("--columns at,city,price --delimiter ';'", text.encode())
    assert "header" not in found.prose
    assert found.check_jobs() == EXPECTED


@pytest.mark.parametrize(
    ("header", "may_be_row"),
    [(["at", "Oslo", "price"], True), ([0, 1, 2], True), (["at", "city", "2026-03-13"], False)],
)
def test_a_header_that_may_be_a_row_is_only_pointed_out(header, may_be_row):
    found = inspect(as_csv(ROWS, header))
    assert ("The header looks like a row" in found.prose) == may_be_row
    assert found.check_jobs() == EXPECTED


def test_rows_within_one_object_are_pointed_out():
    rows = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
    found = inspect(json.dumps({"tags": ["a"], "data": rows}), name="in.json")
    assert re.findall("rows are those in its list (.*?),", found.prose) == ["'data'"]


# ---- Times ----


def in_changing_zones(time):
    zone = timezone(timedelta(hours=time.second % 3))
    return time.replace(tzinfo=UTC).astimezone(zone)


@pytest.mark.parametrize(
    "spell",
    [
        datetime.isoformat,
        lambda time: f"{time.isoformat()}Z",
        lambda time: f"{time}.123456",
        lambda time: f"{time},123",
        lambda time: f"{time} UTC",
        lambda time: in_changing_zones(time).isoformat(),
        lambda time: f"{in_changing_zones(time):%d/%b/%Y:%T %z}",
        lambda time: f"{time:%a, %d %b %Y %T} GMT",
        lambda time: f"{time:%d.%m.%Y %T}",
        lambda time: f"{time:%-m/%-d/%y %-I:%M:%S %p}",
        lambda time: f"{time:%Y%m%d%H%M%S}",
        since_1970,
        lambda time: since_1970(time) + 0.25,
        lambda time: since_1970(time) * 10**3,
        lambda time: since_1970(time) * 10**6,
        lambda time: since_1970(time) * 10**9,
    ],
)
@pytest.mark.parametrize(("name", "form"), FORMS)
def test_usual_spellings_of_a_time_give_the_same_jobs(spell, name, form):
    assert inspect(form(with_times(spell)), "--tumble 1m", name).check_jobs() == EXPECTED


@pytest.mark.parametrize("zone", ["Europe/Paris", "-03:30"])
@pytest.mark.parametrize("spell", [str, since_1970, lambda time: f"{time}Z"])
def test_both_jobs_get_the_zone(zone, spell):
    found = inspect(as_csv(with_times(spell)), f"--time-zone={zone}")
    assert (found.check_jobs() == EXPECTED) == (spell is str)


@pytest.mark.parametrize(
    ("spell", "options"),
    [
        (lambda time: f"{time:%j of %Y, %T}", "--time at --time-format '%j of %Y, %T'"),
        (lambda time: since_1970(time) * 1000 if time.second % 10 == 0 else time, ""),
        (lambda time: time.isoformat() if time.second % 10 else f"{time:%d %b %Y %T}", ""),
    ],
)
def test_times_that_sql_cannot_read_get_no_statement(spell, options):
    found = inspect(as_csv(with_times(spell)), options)
    assert "no CREATE TABLE statement for this input: neither Flink's formats" in found.prose
    assert results(found.check_command()) == EXPECTED


def test_a_leap_second_gets_no_statement():
    found = inspect("at\n2016-12-31 23:59:59\n2016-12-31 23:59:60\n")
    assert found.script is None
    assert results(found.check_command())[0][2] == "2"


def test_day_against_month_is_a_question():
    text = as_csv([[time.replace("2026-03-13", "03/04/2026"), *rest] for time, *rest in ROWS])
    run = refusal(text)
    assert "the order of day and month is in doubt" in run.out
    assert "'03/04/2026 09:00:10'" in run.err
    assert run.err.endswith("add --date-order dmy or mdy\n")
    for order, day in [("dmy", "2026-04-03"), ("mdy", "2026-03-04")]:
        assert inspect(text, f"--date-order {order}").check_jobs()[0][1].startswith(day)


def test_a_last_row_settles_the_order_even_in_a_pipe():
    text = "at\n" + "03/04/2026\n" * 3000 + "13/04/2026\n"
    found = Inspection("", text.encode())
    assert "--date-order dmy" in found.options
    assert found.check_jobs()[0][0] == "2026-04-03 00:00:00.000"


def test_a_doubtful_date_after_clear_ones_is_a_question():
    assert "--date-order" in refusal("at\n" + "2026-04-03\n" * 100 + "03/04/2026\n").err


def test_the_likeliest_time_is_chosen_and_the_others_are_named():
    header = ["phone", "day", "sent", "eventTime", "rare_ts"]
    rows = [
        [1_700_000_000 + second % 7, "2026-03-13", row[0], row[0], row[0] if second < 60 else ""]
        for row, second in zip(ROWS, SECONDS, strict=True)
    ]
    found = inspect(as_csv(rows, header))
    assert "The event time is probably 'eventTime'." in found.prose
    assert "examine 'day' or 'sent' or 'rare_ts' instead" in found.prose
    assert found.columns["phone"][0] == "integer"
    assert "--time sent" in inspect(as_csv(rows, header), "--time SENT").options


def test_a_time_that_follows_the_rows_is_likelier_than_one_that_does_not():
    draw = random.Random(1)
    rows = [[f"{draw.randrange(1950, 2000)}-01-01", row[0]] for row in sorted(ROWS)]
    assert "--time joined" in inspect(as_csv(rows, ["born", "joined"])).options


@pytest.mark.parametrize("days", [1, 3])
def test_dates_get_windows_of_a_day_and_a_word_on_their_times_of_day(days):
    rows = [[f"2026-03-0{1 + i * days // 900}", f"09:{i % 60:02}"] for i in range(900)]
    found = inspect(as_csv(rows, ["Date", "Time"]))
    assert "--time Date --tumble 1d" in found.options
    assert "'Time' has times of day" in found.prose
    assert len(found.check_jobs()) == days


def test_a_column_that_is_only_named_like_a_time_is_pointed_out_and_not_averaged():
    text = as_csv([[i / 2, i / 4] for i in range(8)], ["time", "response_time"])
    found = inspect(text)
    assert "though 'time' is named like one" in found.prose
    assert "avg(response_time)" in found.options
    assert len(inspect(text, "--time time --time-format s").check_jobs()) == 4


def test_without_a_time_the_jobs_still_run():
    found = inspect(as_csv([row[1:] for row in ROWS], HEADER[1:]))
    assert "No column looks like a time." in found.prose
    assert results(found.run_command()) == [["Lima", "4", 4.5], ["Oslo", "4", 3.5]]
    assert found.run_script().cells == [row[1:] for row in ROWS]


def test_bad_rows_are_reported_and_rejected_to_a_new_file():
    Path("rejects.csv").write_text("mine")
    found = inspect(as_csv([*ROWS, ["soon", "Oslo", 1], ["", "Oslo", 1], [*ROWS[0], "more"]]))
    assert "1 more row cannot be read. On line 12, the row has 4 fields; expected 3." in found.prose
    assert "2 rows have no time: line 10 has 'soon'." in found.prose
    assert found.check_jobs() == EXPECTED
    assert Path("rejects.csv").read_text() == "mine"


# ---- Disorder and delays ----


def test_the_histogram_counts_rows_by_how_far_they_are_behind():
    found = inspect(
        "t\n" + "".join(f"{t}\n" for t in [9000, 9000, 8990, 8989, 6000, 9001, 0]), "--time t"
    )
    assert [row[:2] for row in found.table("behind by")] == [
        ["nothing", "3"],
        ["up to 10ms", "1"],
        ["up to 100ms", "1"],
        ["up to 3s", "1"],
        ["up to 10s", "1"],
    ]
    assert "The furthest is on line 8, 9s behind line 7." in found.prose


@pytest.mark.parametrize(
    ("seed", "step_ms", "options"),
    [
        (1, 1, "--tumble 7ms"),
        (2, 50, ""),
        (3, 1000, "--tumble 10s"),
        (4, 300_000, "--tumble 1h --time-zone Europe/Paris"),
        (5, 300_000, "--tumble 20m --time-zone Australia/Lord_Howe"),
    ],
)
def test_each_delay_loses_what_the_table_says(seed, step_ms, options):
    draw = random.Random(seed)
    # The clocks go back in Paris on 25 October, and forward on Lord Howe on 4 October.
    start = since_1970(datetime(2026, 10, 1 if seed == 5 else 22)) * 1000
    for name in "ab":
        steps = (i - int(draw.expovariate(0.1)) for i in range(1500))
        Path(name).write_text("ts\n" + "".join(f"{start + step * step_ms}\n" for step in steps))
    Inspection(f"a {options}").check_jobs()
    found = Inspection(f"a b {options}")
    found.check_command()
    assert found.promised_loss <= 3 < found.losses["0s"][0]
    for delay, (lost, most) in found.losses.items():
        assert count_in_summary(found.run_command(delay=delay), "late") == lost, delay
        smallest = found.run_command(delay=delay, tumble="1ms") if "zone" not in options else None
        assert smallest is None or count_in_summary(smallest, "late") == most, delay
        assert lost <= most


def test_sql_keeps_a_row_that_needs_the_whole_delay():
    found = inspect("ts\n1770000000999\n1770000000999\n", "--tumble 1s")
    assert found.check_jobs()[0][2] == "2"


@pytest.mark.parametrize(
    ("seconds", "reason"),
    [
        (range(200, 0, -1), "The newest rows come first"),
        ([i + i % 3 * 2 for i in range(200, 0, -1)], "The newest rows come first"),
        ([*range(100), *range(100)], "far from the order of time"),
        (random.Random(1).sample(range(200), 200), "far from the order of time"),
        ([*range(100), 10**9, *range(100, 200)], "1 row lies far after that, at 2057-11-19"),
    ],
)
def test_where_no_delay_helps_the_job_has_none(seconds, reason):
    found = inspect(as_csv([[START + timedelta(seconds=second)] for second in seconds], ["at"]))
    assert reason in found.prose
    assert "--delay" not in found.options
    assert sum(int(row[2]) for row in found.check_jobs()) == len(seconds)


def test_a_time_of_zero_does_not_stretch_the_delay():
    times = [*range(1_770_000_000, 1_770_000_100), 0, 1_770_000_100]
    found = inspect(as_csv([[time] for time in times], ["ts"]))
    assert "1 row lies far before that, at 1970-01-01 00:00:00, on line 102." in found.prose
    assert "--delay 0s" in found.options
    assert found.promised_loss == 1
    found.check_jobs()


# ---- Ordinary files ----

CLEAN = as_csv(ROWS)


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


# ---- Refusals ----


@pytest.mark.parametrize(
    ("content", "options", "status", "message"),
    [
        ("", "", 1, "standard input has no rows to inspect"),
        ("a,b\n", "", 1, "standard input has no rows to inspect"),
        ("x\n", "--format jsonl", 1, "standard input:1: expected a JSON object"),
        (as_json(ROWS), "", 1, "--format jsonl"),
        (gzip.compress(CLEAN.encode())[:-9], "", 1, "standard input:"),
        (CLEAN, "--time prize", 2, "no single column 'prize'; did you mean 'price'?"),
        (CLEAN, "--time city", 1, "column 'city' has 'Oslo'; expected "),
        (CLEAN, "--time-format s", 2, "--time-format goes only with --time"),
        (CLEAN, "--time-zone Mars", 2, "--time-zone: "),
        (CLEAN, "--tumble 0", 2, "longer than 0"),
        ("", "kafka://", 2, "not Kafka"),
    ],
)
def test_refusals(content, options, status, message):
    assert message in refusal(content, options, status).err


# ---- The manual ----


def test_the_page_shows_what_is_printed():
    page = (Path(__file__).parents[2] / "docs" / "inspect.md").read_text()
    example = re.search(r"[$] cat (\S+)\n(.*?)[$] (.*?)\n(.*?)```", page, re.S)
    Path(example[1]).write_text(example[2])
    assert shell(example[3]).out == example[4]


def test_the_helps_examples_run():
    Path("flights.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    Path("access.jsonl").write_text('{"ts": 0}')
    text = oriel("inspect --help").out
    assert max(map(len, text.splitlines())) <= 80
    examples = re.findall(r"^  (oriel .*)", text, re.M)
    assert len(examples) == 2
    for example in examples:
        assert "oriel window" in shell(example).out
