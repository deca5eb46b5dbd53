"""Folders, pipes, sinks, datagen and options. What the sinks must write was recorded on Flink."""

import gzip
import os
import resource
import subprocess
from pathlib import Path

import pytest
from command import BINARY, sql


def files(name, columns, path, form="csv", options="", partitioned=""):
    return f"""CREATE TABLE {name} ({columns}) {partitioned}
WITH ('connector' = 'filesystem', 'path' = '{path}', 'format' = '{form}'{options});
"""


def generated(columns, options):
    return f"CREATE TABLE g ({columns}) WITH ('connector' = 'datagen', {options});\n"


def counting(last):
    sequence = f"'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '{last}'"
    return generated("n INT", sequence)


def write(tree):
    for name, text in tree.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode() if isinstance(text, str) else text)


def written(folder):
    """The text of the part file in each folder. No other file is there but _SUCCESS."""
    paths = [path for path in Path(folder).rglob("*") if path.is_file() and path.name != "_SUCCESS"]
    assert all(path.name.startswith("part-") for path in paths)
    return {str(path.parent.relative_to(folder)): path.read_bytes().decode() for path in paths}


def test_a_folder_is_read_in_order_without_its_hidden_files():
    packed = gzip.compress("\ufeffv\r\n4\r\n".encode())
    write({"in/b/x": "v\n2\n", "in/a": "v\n1\n", "in/c": "", "in/d.gz": packed})
    write({"in/.a": "v\n8\n", "in/_b/x": "v\n9\n"})
    source = files("t", "v INT", "in", options=", 'oriel.skip-header' = 'true'")
    for threads in (1, 3):
        assert sql(source + "SELECT v FROM t;", f"--threads {threads}").out == "v\n1\n2\n4\n"


def test_an_empty_folder_has_no_rows():
    Path("in").mkdir()
    assert sql(files("t", "v INT", "in") + "SELECT v FROM t;").out == "v\n"


def test_a_pattern_matches_the_whole_absolute_path():
    write({"in/a.csv": "1\n", "in/a.csv.old": "2\n", "in/b/c.csv": "3\n"})
    source = files("t", "v INT", "in", options=r", 'source.path.regex-pattern' = '/.*\.csv'")
    assert sql(source + "SELECT v FROM t;").rows == ["1", "3"]


def test_metadata_of_files():
    write({"in/a.csv": "1\n"})
    os.utime("in/a.csv", (0, 1.5))
    columns = """p STRING METADATA FROM 'file.path', v INT, `file.name` STRING METADATA,
        z BIGINT METADATA FROM 'file.size',
        m TIMESTAMP_LTZ(3) METADATA FROM 'file.modification-time'"""
    for path in ("in", Path("in").resolve().as_uri()):
        assert sql(files("t", columns, path) + "SELECT * FROM t;").cells == [
            [str(Path("in/a.csv").resolve()), "1", "a.csv", "2", "1970-01-01 00:00:01.500"]
        ]


def few_descriptors():
    resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))


@pytest.mark.parametrize("threads", [1, 3])
def test_more_files_than_descriptors(threads):
    write({f"in/{n:03}": f"{n}\n" for n in range(200)})
    columns = "s BIGINT, ts AS TO_TIMESTAMP_LTZ(s, 0), WATERMARK FOR ts AS ts"
    query = """SELECT COUNT(*) FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' HOUR)
        GROUP BY window_start, window_end;"""
    run = sql(files("t", columns, "in") + query, f"--threads {threads}", preexec_fn=few_descriptors)
    assert run.rows == ["200"]


def test_rows_of_a_named_pipe_come_as_they_are_written():
    os.mkfifo("pipe")
    source = files("t", "v INT", "pipe", options=", 'oriel.skip-header' = 'true'")
    sink = files("o", "v INT", "-", "json")
    with subprocess.Popen(
        [BINARY, "sql", "--quiet", "-e", source + sink + "INSERT INTO o SELECT v FROM t"],
        stdout=subprocess.PIPE,
    ) as job:
        with Path("pipe").open("wb", buffering=0) as pipe:
            pipe.write(b"v\n1\n")
            assert job.stdout.readline() == b'{"v":1}\n'
        assert job.wait() == 0


def test_ignored_errors_are_counted():
    source = files("t", "a INT, b INT", "-", options=", 'csv.ignore-parse-errors' = 'true'")
    run = sql(source + "SELECT * FROM t;", stdin="1,x\n2,3,4\n5\n")
    assert run.out == "a,b\n1,\n5,\n"
    assert "2 fields" in run.err
    assert "1 row" in run.err


COLUMNS = """s STRING, d DOUBLE, c DECIMAL(12, 2), t TIMESTAMP(6), l TIMESTAMP_LTZ(3),
    a ARRAY<STRING>, r ROW<x INT, y DATE>"""
ROWS = r"""{"s":"a\"b\\😀","d":1e10,"c":100,"t":"2024-01-02 03:04:00","a":["a","b c",null]}
{"s":"","d":"NaN","c":-12.5,"l":"2024-01-01 19:04:05.120Z","r":{"y":"2024-01-02"}}
"""
CSV = r""""a""b\😀",1.0E10,1E+2,"2024-01-02 03:04:00",,"a;b c;",
,NaN,-12.5,,"2024-01-01 19:04:05.12Z",,;2024-01-02
"""
ESCAPED_CSV = r""""a""b\\😀"|1.0E10|1E+2|"2024-01-02 03:04:00"|N|"a;b c;N"|N
|NaN|-12.5|N|"2024-01-01 19:04:05.12Z"|N|"N;2024-01-02"
"""
JSON = (
    r'{"s":"a\"b\\\uD83D\uDE00","d":1.0E10,"c":1E+2,"t":"2024-01-02 03:04:00","l":null,'
    '"a":["a","b c",null],"r":null}\n'
    '{"s":"","d":"NaN","c":-12.5,"t":null,"l":"2024-01-01 19:04:05.12Z","a":null,'
    '"r":{"x":null,"y":"2024-01-02"}}\n'
)
SHORT_JSON = (
    r'{"s":"a\"b\\\uD83D\uDE00","d":1.0E10,"c":100.00,"t":"2024-01-02T03:04:00",'
    '"a":["a","b c",null]}\n'
    '{"s":"","d":"NaN","c":-12.50,"l":"2024-01-01T19:04:05.12Z","r":{"y":"2024-01-02"}}\n'
)
CSV_OPTIONS = r""", 'csv.field-delimiter' = '|', 'csv.escape-character' = '\',
    'csv.null-literal' = 'N'"""
JSON_OPTIONS = """, 'json.timestamp-format.standard' = 'ISO-8601',
    'json.encode.decimal-as-plain-number' = 'true', 'json.encode.ignore-null-fields' = 'true'"""
COPY = files("t", COLUMNS, "-", "json") + "INSERT INTO o SELECT * FROM t;"


@pytest.mark.parametrize(
    ("form", "options", "expected"),
    [
        ("csv", "", CSV),
        ("csv", CSV_OPTIONS, ESCAPED_CSV),
        ("json", "", JSON),
        ("json", JSON_OPTIONS, SHORT_JSON),
    ],
)
def test_files_are_spelt_as_by_flink(form, options, expected):
    sql(files("o", COLUMNS, "out/deep", form, options) + COPY, stdin=ROWS)
    assert written("out") == {"deep": expected}


def test_print_is_spelt_as_by_flink():
    sink = f"CREATE TABLE o ({COLUMNS}) WITH ('connector' = 'print'"
    lines = [
        '+I[a"b\\😀, 1.0E10, 100.00, 2024-01-02T03:04, null, [a, b c, null], null]',
        "+I[, NaN, -12.50, null, 2024-01-01T19:04:05.120Z, null, +I[null, 2024-01-02]]",
    ]
    assert sql(sink + ");" + COPY, stdin=ROWS).out.splitlines() == lines
    options = ", 'print-identifier' = 'id', 'standard-error' = 'true');"
    run = sql(sink + options + COPY, "--quiet", stdin=ROWS)
    assert (run.out, run.err.splitlines()) == ("", [f"id> {line}" for line in lines])


def test_partitions_are_written_and_read_as_folders():
    columns = "k STRING, v INT, t TIMESTAMP(3), d DATE"
    policy = ", 'sink.partition-commit.policy.kind' = 'success-file'"
    table = files("o", columns, "out", "csv", policy, "PARTITIONED BY (t, k, d)")
    rows = "../a b:%,1,2024-01-02 03:04:00,2024-01-02\n,2,1970-01-01 00:00:00.120,1970-01-01\n"
    sql(files("t", columns, "-") + table + "INSERT INTO o SELECT * FROM t;", stdin=rows)
    assert written("out") == {
        "t=2024-01-02T03%3A04/k=..%2Fa b%3A%25/d=19724": "1\n",
        "t=1970-01-01T00%3A00%3A00.120/k=__DEFAULT_PARTITION__/d=0": "2\n",
    }
    assert len(list(Path("out").rglob("_SUCCESS"))) == 2
    assert sql(table + "SELECT * FROM o;").cells == [
        ["", "2", "1970-01-01 00:00:00.120", "1970-01-01"],
        ["../a b:%", "1", "2024-01-02 03:04:00.000", "2024-01-02"],
    ]
    write({"out/stray": "3\n"})
    assert "in no folder named for" in sql(table + "SELECT * FROM o;", status=1).err


def test_threads_write_many_partitions_in_order():
    sink = files("o", "n INT, k INT", "out", partitioned="PARTITIONED BY (k)")
    script = counting(20000) + sink + "INSERT INTO o SELECT n, MOD(n - 1, 100) FROM g;"
    sql(script, "--threads 4", preexec_fn=few_descriptors)
    assert written("out") == {
        f"k={k}": "".join(f"{n}\n" for n in range(k + 1, 20001, 100)) for k in range(100)
    }


def test_a_job_that_fails_leaves_no_file():
    script = files("t", "v INT", "-") + files("o", "v INT", "out") + "INSERT INTO o SELECT * FROM t"
    sql(script, stdin="1\n" * 200000 + "x\n", status=1)
    assert written("out") == {}


def test_a_sink_needs_a_folder():
    write({"out.csv": "kept\n"})
    run = sql(files("o", "v INT", "out.csv") + "INSERT INTO o SELECT 1;", status=1)
    assert "written as a folder" in run.err
    assert Path("out.csv").read_text() == "kept\n"


def test_blackhole_counts_what_it_takes():
    sink = "CREATE TABLE o (n INT) WITH ('connector' = 'blackhole');"
    run = sql(counting(30) + sink + "INSERT INTO o SELECT n FROM g;")
    assert run.out == ""
    assert "30 results" in run.err


def test_random_fields_keep_their_bounds_and_repeat():
    table = generated(
        "n TINYINT, d DECIMAL(4, 2), s STRING, r ROW<x BIGINT, a ARRAY<BOOLEAN>>",
        """'number-of-rows' = '2000', 'fields.n.min' = '-1', 'fields.n.max' = '1',
        'fields.n.null-rate' = '0.5', 'fields.d.min' = '-2.5', 'fields.d.max' = '2.5',
        'fields.s.length' = '3', 'fields.s.var-len' = 'true', 'fields.r.a.length' = '2'""",
    )
    cells = sql(table + "SELECT n, d, s, CARDINALITY(r.a), r.x FROM g;").cells
    n, d, s, lengths, x = zip(*cells, strict=True)
    assert set(n) == {"", "-1", "0", "1"}
    assert 900 < n.count("") < 1100
    assert -2.5 <= min(map(float, d)) < -2.4 < 2.4 < max(map(float, d)) <= 2.5
    assert {len(text) for text in s} == {1, 2, 3}
    assert set(lengths) == {"2"}
    assert len(set(x)) == 2000
    assert sql(table + "SELECT r.x FROM g;").rows == list(x)


def test_datagen_keeps_its_pace_and_has_no_end():
    table = generated("t TIMESTAMP(3)", "'rows-per-second' = '100'")
    times = sql(table + "SELECT CAST(t AS STRING) FROM g LIMIT 6;").rows
    assert len(times) == 6
    assert times[0] < times[-1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("'null-literal' = ''", "did you mean 'csv.null-literal'?"),
        ("'json.ignore-parse-errors' = 'true'", "did you mean 'csv.ignore-parse-errors'?"),
        ("'csv.allow-comments' = 'yes'", "expected 'true' or 'false'"),
        ("'csv.quote-character' = '«'", "expected one ASCII character"),
        ("'csv.field-delimiter' = '\"'", "a delimiter and a quote that differ"),
        ("'format' = 'parquet'", "the format 'parquet' is not supported"),
        ("'path' = 's3://bucket/key'", "the file system 's3' is not supported"),
        ("'source.monitor-interval' = '1s'", "'source.monitor-interval' is not supported"),
        ("'source.path.regex-pattern' = '*.csv'", "is not a regular expression"),
        ("'connector' = 'jdbc'", "the connector 'jdbc' is not supported"),
        ("'connector' = 'print'", "cannot be read"),
    ],
)
def test_options_are_refused_at_their_place(options, message):
    run = sql(files("t", "v INT", "-", options=f",\n{options}") + "SELECT v FROM t;", status=2)
    assert run.err.startswith("oriel: job.sql:3: ")
    assert message in run.err


@pytest.mark.parametrize(("spelling", "mark"), [(r"\t", "\t"), (r"\001", "\x01"), (r"\u00a7", "§")])
def test_a_delimiter_may_be_a_java_escape(spelling, mark):
    source = files("t", "a INT, b INT", "-", options=f", 'csv.field-delimiter' = '{spelling}'")
    assert sql(source + "SELECT * FROM t;", stdin=f"1{mark}2\n").rows == ["1 2"]
