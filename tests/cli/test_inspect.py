"""`oriel inspect`: columns, refusals and the manual's example."""

import gzip
import json
import random
import re
from collections import Counter
from pathlib import Path

import pytest
from command import oriel
from inspection import Inspection, number, shell
from orders import (
    CLEAN,
    EXPECTED,
    FORMS,
    HEADER,
    ROWS,
    as_csv,
    as_json,
    inspect,
    per_minute,
    refusal,
    since_1970,
    with_times,
)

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
