"""The Input options, and several files."""

import gzip
import resource
from pathlib import Path

import pytest
from command import lines, window

SUM = "--global --key k --agg 'sum(v)'"
JSON = b'{"k": "\xc3\xa9", "v": 1}\n{"v": 2, "k": "\\u00e9"}\n'
CSV = "k,v\né,1\né,2\n"


def zstd(data):
    """A frame of one raw block."""
    return b"\x28\xb5\x2f\xfd\x20%c%s%s" % (
        len(data),
        (len(data) << 3 | 1).to_bytes(3, "little"),
        data,
    )


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("in.txt", CSV.encode(), ""),
        ("in.csv.gz", gzip.compress(CSV.encode()), ""),
        ("in.csv.zst", zstd(CSV.encode()), ""),
        ("in.jsonl", JSON, ""),
        ("in.ndjson.gz", gzip.compress(JSON), ""),
        ("in.log", JSON, "--format jsonl"),
        ("in.json", CSV.encode(), "--format=csv"),
        ("in.csv", CSV.encode()[4:], "--columns k,v"),
        ("in.csv", CSV.replace(",", ";").encode(), "--delimiter ';'"),
        ("in.csv", CSV.replace(",", "\t").encode(), "--delimiter tab"),
        ("in.csv", CSV.replace(",", "\t").encode(), r"--delimiter '\t'"),
        ("in.csv", CSV.encode("latin1"), "--encoding latin1"),
        ("in.csv", CSV.encode("utf-16"), ""),
        ("--key", CSV.encode(), "--"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_ways_to_write_one_table(name, content, options):
    Path(name).write_bytes(content)
    assert window(f"{SUM} {options} {name}").rows == ["é 3"]


def test_standard_input_may_be_compressed():
    assert window(f"- {SUM}", gzip.compress(CSV.encode())).rows == ["é 3"]


@pytest.mark.parametrize("content", ["", "k,v\n"])
def test_no_rows_give_a_header(content):
    run = window(SUM, content)
    assert (run.out, run.err) == ("k,sum(v)\n", "oriel: 0 rows read, 0 results\n")


def test_nested_and_quoted_names():
    run = window(
        "--format jsonl --time @t --key a.b --tumble 1s --where 'ok' --agg 'sum(a.`c d`)'",
        '{"@t": 1, "ok": true, "a": {"b": "x", "c d": 2}}\n{"@t": 2, "ok": false, "a": {}}\n',
    )
    assert run.rows == ["x 0 1000 2"]


def test_an_optional_json_member_that_no_row_has_gets_one_warning():
    run = window(
        "--format jsonl --global --agg 'count(error), count(distinct error)'", '{"n": 1}\n'
    )
    assert run.rows == ["0 0"]
    assert run.err.count("warning: --agg: no row of the input has a column 'error'") == 1


@pytest.mark.parametrize(
    ("options", "hint"),
    [("--key city --agg 'max(city)'", "it has 'n'"), ("--where 'n = \"Oslo\"'", "single quotes")],
)
def test_a_key_or_a_quoted_name_that_no_json_row_has_fails(options, hint):
    assert hint in window(f"--format jsonl --global {options}", '{"n": 1}\n', status=1).err


def test_a_misspelt_json_column_fails_at_the_end():
    run = window("--format jsonl --global --agg 'sum(byts)'", '{"bytes": 1}\n', status=1)
    assert "warning: --agg: the first rows have no column 'byts'" in run.err
    assert "no row of the input has a column 'byts'; did you mean 'bytes'?" in run.err


def test_a_json_column_may_first_come_in_the_last_row_of_another_file():
    Path("a.jsonl").write_text('{"n": 1}\n')
    Path("b.jsonl").write_text('{"n": 1}\n' * 50000 + '{"error": null}\n')
    run = window("--global --agg 'count(error)' a.jsonl b.jsonl")
    assert (run.rows, run.err) == (["0"], "oriel: 50002 rows read, 1 result\n")


def test_each_file_has_its_own_watermark_and_order_of_columns():
    Path("a.csv").write_text(lines("t,v 1,a 15,b 30,c"))
    Path("b.csv").write_text(lines("v,t d,2 e,3 f,16"))
    Path("empty.csv").touch()
    run = window(
        "empty.csv a.csv b.csv --time t --tumble 10ms --delay 0 --agg 'count(*), last_value(v)'"
    )
    assert run.rows == ["0 10 3 e", "10 20 2 f", "30 40 1 c"]
    assert run.err == "oriel: 6 rows read, 3 results\n"


def test_without_a_delay_files_are_read_in_turn():
    Path("a.csv").write_text(lines("v 1 2 3"))
    assert window("a.csv - --count 2 --agg 'sum(v)'", lines("v 10")).rows == ["3", "13"]


@pytest.mark.parametrize(
    ("options", "content"), [("--delimiter ';'", "k;v é;4"), ("--columns k,v", "é,4")]
)
def test_options_of_csv_pass_over_json_files(options, content):
    Path("a.jsonl").write_bytes(JSON)
    assert window(f"{SUM} {options} a.jsonl -", lines(content)).rows == ["é 7"]


def test_more_files_than_the_soft_limit_lets_be_open():
    names = [f"{i}.csv" for i in range(100)]
    for name in names:
        Path(name).write_text(CSV)
    limits = (50, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    run = window(
        f"{SUM} {' '.join(names)}",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, limits),
    )
    assert run.rows == ["é 300"]


@pytest.mark.parametrize("keys", ['"a,b"," c",`d', "`a,b` , ` c`, `d"])
def test_a_key_may_be_quoted(keys):
    run = window(f"--global --key '{keys}'", '"a,b", c,`d\n1,2,3\n')
    assert (run.header, run.rows) == (["a,b", " c", "`d", "count(*)"], ["1 2 3 1"])
