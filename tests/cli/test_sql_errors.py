"""Scripts that are refused: each message gives the place, the cause and the likely fix."""

import pytest
from command import sql, table

TUMBLE = "TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND)"
BOUNDS = "window_start, window_end"


def refusal(script, status=2):
    run = sql(table("t", "1,a,1") + script, status=status)
    assert run.out == ""
    return run.err


def test_a_message_has_the_line_and_a_caret():
    assert refusal(f"SELECT k,\n  SUM(V)\nFROM {TUMBLE} GROUP BY {BOUNDS}, k") == (
        "oriel: job.sql:6: there is no column 'V'; did you mean 'v'?\n    SUM(V)\n        ^\n"
    )


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("SELECT k, FROM t", "expected a name, found 'FROM'"),
        ("SELECT k FROM t SELECT v FROM t", "expected a semicolon"),
        ('SELECT k FROM t WHERE k = "a"', "Flink SQL has no double quotes"),
        ("SELECT v AS value FROM t", "needs backticks: `value`"),
        ("SELECT k FROM tt", "there is no table or view 'tt'; did you mean 't'?"),
        ("SELECT window_start FROM t", "it comes from TUMBLE, HOP"),
        ("SELECT v + 1 AS w FROM t WHERE w > 1", "a name after AS is known only to an outer query"),
        ("SELECT k.x FROM t", "only a ROW has fields, and this follows STRING"),
        ("SELECT k FROM t a, t b", "more than one table has a column 'k'"),
        ("SELECT 1 FROM t, t", "two tables here are named 't'"),
        ("SELECT k FROM t UNION ALL SELECT k, v FROM t", "this has 2 columns, and the first"),
        ("CREATE TABLE u (a TEXT)", "there is no type 'TEXT'; did you mean 'STRING'?"),
        ("CREATE TABLE u (a INT, a INT)", "two columns named 'a'"),
        ("CREATE TABLE u (a INT,)", "expected a column after the comma"),
        ("CREATE TABLE u (a BIGINT, WATERMARK FOR a AS a)", "TO_TIMESTAMP_LTZ(ms, 3)"),
        ("CREATE TABLE u (a TIMESTAMP, WATERMARK FOR a AS a)", "this is TIMESTAMP(6)"),
        ("CREATE TABLE t (a INT)", "there is already a table or view 't'"),
        ("CREATE VIEW u (a, b) AS SELECT k FROM t", "2 names here for 1 columns"),
        ("SELECT \u2018a\u2019", "this is a curly quote"),
        ("SELECT v::STRING FROM t", "Flink SQL has CAST(x AS type)"),
        ("USE shop", "there is no database 'shop'"),
        ("CREATE DATABASE d; USE d; SELECT k FROM t", "there is no table or view 't'"),
        ("CREATE TABLE u (WATERMARK FOR ts AS ts) LIKE t", "add (OVERWRITING WATERMARKS)"),
        ("SELECT U&'\\d83d'", "expected a character in four hexadecimal digits"),
        ("DROP VIEW t", "there is no lasting view 't'"),
        ("SET 'table.local-time-zone' = 'Mars/Base'", "unknown time zone 'Mars/Base'"),
        ("SET 'table.exec.source.idle-timeout' = 'soon'", "expected a duration"),
        ("INSERT INTO t SELECT s, k FROM t", "the query has 2 columns, and 't' takes 3"),
        ("INSERT INTO t SELECT s, v, k FROM t", "this is INT, and goes into the column 'k'"),
        ("INSERT INTO t (s, kk) SELECT s, k FROM t", "stores no column 'kk'; did you mean 'k'?"),
        ("SELECT * FROM TUMBLE(t, DESCRIPTOR(ts), INTERVAL '1' DAY)", "expected TABLE"),
        ("SELECT * FROM TUMBLE(TABLE t, ts, INTERVAL '1' DAY)", "expected DESCRIPTOR"),
        ("SELECT * FROM TUMBLE(TABLE t, DESCRIPTOR(s), INTERVAL '1' DAY)", "Declare WATERMARK"),
        ("SELECT * FROM TUMBLE(TABLE t, DESCRIPTOR(ts), 10)", "SIZE takes a fixed interval"),
        ("SELECT * FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '0' DAY)", "must be above 0"),
        ("SELECT * FROM HOP(TABLE t, DESCRIPTOR(ts), INTERVAL '1' DAY)", "lacks the interval SIZE"),
        (f"SELECT k, COUNT(*) FROM {TUMBLE} GROUP BY {BOUNDS}", "'k' is not in GROUP BY"),
        (f"SELECT ts FROM {TUMBLE} GROUP BY {BOUNDS}", "'ts' is not in GROUP BY"),
        (f"SELECT SUM(k) FROM {TUMBLE} GROUP BY {BOUNDS}", "SUM takes numbers, and this is STRING"),
        (f"SELECT SUM(MAX(v)) FROM {TUMBLE} GROUP BY {BOUNDS}", "cannot stand in another"),
        (f"SELECT 1 FROM {TUMBLE} WHERE COUNT(*) > 1 GROUP BY {BOUNDS}", "HAVING chooses"),
        (
            f"SELECT ROW_NUMBER() OVER (PARTITION BY {BOUNDS} ORDER BY v) FROM {TUMBLE}",
            "ROW_NUMBER needs a bound",
        ),
    ],
)
def test_mistakes(script, message):
    assert message in refusal(script)


@pytest.mark.parametrize(
    ("script", "fix"),
    [
        ("SELECT COUNT(*) FROM t", "add GROUP BY window_start, window_end"),
        ("SELECT k, COUNT(*) FROM t GROUP BY k", "group by window_start and window_end"),
        (f"SELECT COUNT(*) FROM {TUMBLE} GROUP BY window_start", "add window_end"),
        (f"SELECT DISTINCT k, window_end FROM {TUMBLE}", "add window_start"),
        (f"SELECT COUNT(*) FROM {TUMBLE} GROUP BY ROLLUP ({BOUNDS})", "before ROLLUP"),
        ("SELECT a.k FROM t a LEFT JOIN t b ON a.k = b.k", "require equal window_start"),
    ],
)
def test_a_result_that_would_update(script, fix):
    message = refusal(script)
    assert "would update" in message
    assert fix in message


@pytest.mark.parametrize(
    ("script", "name"),
    [
        ("SELECT k FROM t ORDER BY ts", "ORDER BY"),
        ("SELECT k FROM t UNION SELECT k FROM t", "'UNION'"),
        ("SELECT SUM(v) OVER (ORDER BY ts) FROM t", "'SUM' with OVER"),
        ("SELECT SUM(v) OVER (ORDER BY ts ROWS 1 PRECEDING) FROM t", "OVER aggregation"),
        ("SELECT ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts) FROM t", "ROW_NUMBER outside"),
        ("SELECT (SELECT 1) FROM t", "a subquery as a value"),
        ("SELECT k FROM t WHERE v IN (SELECT v FROM t)", "IN and EXISTS outside a window"),
        ("SELECT * FROM t MATCH_RECOGNIZE (ORDER BY ts)", "'MATCH_RECOGNIZE'"),
        ("SELECT 1 FROM t a JOIN t FOR SYSTEM_TIME AS OF a.ts b ON TRUE", "temporal and lookup"),
        ("SELECT 1 FROM t a LEFT JOIN t b ON a.ts BETWEEN b.ts AND b.ts", "outer interval joins"),
        ("SELECT * FROM TABLE(ML_PREDICT(TABLE t))", "the table function 'ML_PREDICT'"),
        (f"SELECT COLLECT(k) FROM {TUMBLE} GROUP BY {BOUNDS}", "the aggregate COLLECT"),
        ("SELECT X'00'", "literals of bytes"),
        ("SELECT 'a'\n'b'", "a string that continues another"),
        ("CREATE FUNCTION f AS 'F'", "the statement 'CREATE FUNCTION'"),
        ("CREATE TABLE u (b BYTES)", "the type BYTES"),
        ("CREATE TABLE u AS SELECT 1", "CREATE TABLE with 'AS'"),
        ("SET 'execution.runtime-mode' = 'batch'", "'execution.runtime-mode' = 'batch'"),
        ("SET 'table.exec.emit.early-fire.enabled' = 'true'", "'table.exec.emit.early-fire"),
    ],
)
def test_what_oriel_lacks_is_refused_by_name(script, name):
    assert f"oriel does not support {name}" in refusal(script)


def test_a_name_stays_text_in_a_message():
    assert "\x1b" not in refusal("SELECT `\x1b[31m` FROM t")


def chain(count, body):
    views = (f"CREATE VIEW v{i + 1} AS {body.format(v=f'v{i}')};" for i in range(count))
    return "CREATE VIEW v0 AS SELECT v FROM t;" + "".join(views) + f"SELECT v FROM v{count}"


DEEP = 50_000
LIMITS = {
    "brackets": ("SELECT " + "(" * DEEP + "1" + ")" * DEEP, "nested more than 200 deep"),
    "subqueries": ("SELECT * FROM (" * DEEP + "t" + ")" * DEEP, "nested more than 200 deep"),
    "tables": ("SELECT * FROM " + "(" * DEEP + "t" + ")" * DEEP, "nested more than 200 deep"),
    "joins": ("SELECT 1 FROM t" + ", t" * DEEP, "nested more than 200 deep"),
    "sums": ("SELECT 1" + " + 1" * DEEP, "nested more than 200 deep"),
    "types": ("CREATE TABLE u (a " + "ARRAY<" * DEEP, "nested more than 200 deep"),
    "sets": ("SELECT 1 FROM t GROUP BY " + "CUBE(" * DEEP, "nested more than 200 deep"),
    "views": (chain(300, "SELECT v FROM {v}"), "nested more than 200 deep"),
    "doubling": (chain(60, "SELECT v + v AS v FROM {v}"), "more than 10000 parts"),
    "unions": ("SELECT 1" + " UNION ALL SELECT 1" * 2000, "more than 1000 steps"),
    "columns": ("SELECT v" + ", 1" * 5000 + " FROM t", "more than 4000 columns"),
    "cube": (
        f"SELECT 1 FROM {TUMBLE} GROUP BY {BOUNDS}, CUBE(v{', v' * 40})",
        "more than 4096 grouping sets",
    ),
    "size": ("SELECT 1;" * 2_000_000, "longer than 1 MiB"),
}


@pytest.mark.parametrize("name", LIMITS)
def test_a_script_past_a_limit(name):
    script, message = LIMITS[name]
    assert message in refusal(script)


def test_a_runaway_regular_expression():
    message = refusal("SELECT REGEXP(REPEAT(k, 60) || '!', '^(a|aa)+$') FROM t", status=1)
    assert message.startswith("oriel: t.csv:1: ")
    assert "^(a|aa)+$" in message


def test_a_runaway_regular_expression_on_constants_is_tried_once():
    """Trying each while planning would outlast the test's timeout."""
    query = "SELECT REGEXP(REPEAT('a', 60) || '!', '^(a|aa)+$');"
    assert "backtracks too much" in refusal(query * 15_000, status=1)
