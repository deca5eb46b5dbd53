"""What `oriel sql` does beyond giving Flink's rows: statements, options, reports and live input."""

import json
import subprocess
from pathlib import Path

import pytest
from command import BINARY, oriel, sql, table

TUMBLE = "TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND)"
HOP = "HOP(TABLE t, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '10' SECOND)"
BOUNDS = "window_start, window_end"
SUMS = f"SELECT {BOUNDS}, SUM(v) AS total FROM {TUMBLE} GROUP BY {BOUNDS};"
ROWS = "1,a,1 2,b,2 11,a,4 3,a,8 25,b,16"


def test_a_script_comes_from_a_file_standard_input_or_the_command_line():
    script = "-- sums\n" + table("t", ROWS) + SUMS
    expected = ["0 10000 3", "10000 20000 4", "20000 30000 16"]
    assert sql(script).rows == expected
    assert oriel("sql", script).rows == expected
    assert oriel('sql -e "-- one\nSELECT 1 AS n"').out == "n\n1\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_script_saved_on_windows(encoding):
    Path("job.sql").write_text("SELECT 'é' AS e\r\n-- end\r\n;\r\n", encoding=encoding)
    assert oriel("sql job.sql").out == "e\né\n"


def test_each_select_has_its_own_results_and_summary():
    run = sql(table("t", ROWS) + "SELECT k FROM t WHERE v > 4; SELECT v FROM t WHERE v = 1;")
    assert run.out == "k\na\nb\nv\n1\n"
    assert run.err.splitlines() == [
        "oriel: 5 rows read, 2 results, 3 filtered",
        "oriel: 5 rows read, 1 result, 4 filtered",
    ]


def test_a_script_with_no_job_says_so_and_leaves_no_old_results():
    Path("out.csv").write_text("old")
    assert "has no SELECT or INSERT" in sql(table("t", ROWS), "--output out.csv").err
    assert Path("out.csv").read_text() == ""


def test_a_mistake_in_the_last_statement_runs_nothing():
    Path("out.csv").write_text("kept")
    sql(table("t", ROWS) + SUMS + "SELECT w FROM t", "--output out.csv", status=2)
    assert Path("out.csv").read_text() == "kept"


def test_a_later_job_reads_what_an_earlier_one_wrote():
    script = f"""{table("t", ROWS)}
        CREATE TABLE sums (total BIGINT, note STRING, closes TIMESTAMP(3))
        WITH ('connector' = 'filesystem', 'path' = 'sums', 'format' = 'json');
        INSERT INTO sums (closes, total) SELECT window_end, SUM(v) FROM {TUMBLE} GROUP BY {BOUNDS};
        SELECT total, note, SECOND(closes) FROM sums"""
    assert sql(script).out.splitlines()[1:] == ["3,,10", "4,,20", "16,,30"]


@pytest.mark.parametrize("opening", ["EXECUTE STATEMENT SET BEGIN", "BEGIN STATEMENT SET;"])
def test_a_statement_set_reads_its_input_once(opening):
    script = f"""{table("t", "").replace("t.csv", "-")}
        CREATE TABLE shown (n BIGINT) WITH ('connector' = 'print');
        CREATE TABLE stored (k STRING)
        WITH ('connector' = 'filesystem', 'path' = 'out', 'format' = 'csv');
        {opening}
        INSERT INTO shown SELECT COUNT(*) FROM {TUMBLE} GROUP BY {BOUNDS};
        INSERT INTO stored SELECT k FROM t;
        END;"""
    run = sql(script, stdin="1,a,1\n2,b,2\n11,c,3\n")
    assert run.out == "+I[2]\n+I[1]\n"
    assert [part.read_text() for part in Path("out").iterdir()] == ["a\nb\nc\n"]
    assert run.err == "oriel: 3 rows read, 5 results\n"


def test_definitions_can_be_hidden_dropped_and_made_anew():
    script = """
        CREATE VIEW v (n) AS SELECT 1;
        CREATE VIEW IF NOT EXISTS v AS SELECT 2 AS n;
        SELECT n FROM v;
        CREATE TEMPORARY VIEW v AS SELECT 3 AS n;
        SELECT n FROM default_catalog.default_database.v;
        WITH v AS (SELECT n + 1 AS n FROM v) SELECT n FROM v;
        DROP TEMPORARY VIEW v;
        DROP TABLE IF EXISTS nothing;
        SELECT n FROM v"""
    assert sql(script).out.split()[1::2] == ["1", "3", "4", "1"]


def test_settings_hold_from_where_they_stand():
    now = "SELECT TO_TIMESTAMP_LTZ(0, 3);"
    script = f"""SET 'parallelism.default' = '8'; {now}
        SET table.local-time-zone=Asia/Tokyo; {now}
        RESET 'table.local-time-zone'; {now}
        SET 'table.local-timezone' = 'Asia/Tokyo'"""
    run = sql(script)
    assert [line[11:13] for line in run.out.splitlines()[1::2]] == ["00", "09", "00"]
    assert "has no effect; did you mean 'table.local-time-zone'?" in run.err


@pytest.mark.parametrize(
    ("key", "meant"),
    [("csv.allow-coments", "csv.allow-comments"), ("csv.ignore-first-line", "oriel.skip-header")],
)
def test_an_option_that_flink_ignores_changes_nothing_and_the_user_is_told(key, meant):
    run = sql(table("t", "1,a,1 2,b,2", options=f", '{key}' = 'true'") + "SELECT k FROM t")
    assert run.rows == ["a", "b"]
    assert f"has no effect, here or in Flink; did you mean '{meant}'?" in run.err


def test_a_week_is_an_hour_as_in_flink_and_the_user_is_told_once():
    view = "CREATE VIEW v AS SELECT TIMESTAMP '2026-01-01 00:00:00' + interval '2' weeks AS t;"
    run = sql(view + "SELECT t FROM v")
    assert run.rows == ["2026-01-01 02:00:00.000"]
    assert run.err.count("takes a WEEK for an hour") == 1


def test_random_numbers_with_a_seed_do_not_depend_on_the_threads():
    script = table("t", "1,a,1 " * 100_000) + "SELECT RAND_INTEGER(7, 10) FROM t"
    assert sql(script, "--threads 3").out == sql(script, "--threads 1").out


def test_a_hint_changes_the_options_of_one_use():
    Path("other.csv").write_text("1,z,9\n")
    query = "SELECT k FROM t /*+ OPTIONS('path' = 'other.csv') */ UNION ALL SELECT k FROM t"
    assert sorted(sql(table("t", "1,a,1") + query).rows) == ["a", "z"]


def test_explain_shows_the_strategy_and_the_columns_that_are_read_and_opens_nothing():
    script = table("t", "", delay=2).replace("t.csv", "absent.csv")
    query = f"EXPLAIN SELECT window_end, MAX(v) AS top FROM {HOP} WHERE v > 0 GROUP BY {BOUNDS}"
    assert sql(script + query).out.splitlines() == [
        "Select window_end TIMESTAMP(3), top INT",
        "  Aggregate in HOP of 10 s every 5 s [strategy: slices]",
        "    Filter v > 0",
        "      Read t: s, v; watermark for ts, delayed by 2 s",
    ]


def test_a_column_that_nobody_reads_is_not_parsed():
    assert sql(table("t", "1,a,oops") + "SELECT k FROM (SELECT *, v + 1 AS w FROM t)").rows == ["a"]


def test_json_results_keep_numbers_and_rows():
    query = "SELECT 1.50 AS d, CAST(0.1 AS FLOAT) AS f, ARRAY[1, 2] AS a, DATE '2026-01-31' AS t"
    out = sql(query, "--output-format jsonl").out
    assert out == '{"d":1.50,"f":0.1,"a":[1,2],"t":"2026-01-31"}\n'
    assert json.loads(out)["a"] == [1, 2]


# ---- Rows that give no result ----


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    "query",
    [
        SUMS,
        f"SELECT k, COUNT(*) FROM {TUMBLE} GROUP BY {BOUNDS}, ROLLUP (k, v)",
        f"SELECT MIN(window_end) FROM {HOP} GROUP BY {BOUNDS}",
        f"""SELECT v FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY {BOUNDS} ORDER BY v) AS n
            FROM {TUMBLE}) WHERE n = 1""",
        f"SELECT a.v FROM {TUMBLE} a JOIN {TUMBLE} b USING ({BOUNDS})",
        "SELECT LAG(v) OVER (ORDER BY ts) FROM t",
    ],
)
def test_a_late_row_is_counted_once_and_kept_as_it_was_read(query, threads):
    script = table("t", 's,k,v 1,a,1 21,a,4 03,"a",8', options=", 'oriel.skip-header' = 'true'")
    run = sql(script + query, f"--late late.csv --threads {threads}")
    assert Path("late.csv").read_text() == 's,k,v\n03,"a",8\n'
    assert run.err.endswith(", 1 late\n")
    uncollected = sql(script + query, f"--threads {threads}")
    assert (uncollected.out, uncollected.summary) == (run.out, run.summary)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("path", ["t.csv", "-"])
def test_late_rows_get_the_header_of_an_input_that_has_ended(path, threads):
    script = table("t", "s,k,v 21,a,4 3,a,8", options=", 'oriel.skip-header' = 'true'")
    sql(
        f"SELECT 1; {script.replace('t.csv', path)} SELECT SUM(v) FROM {TUMBLE} GROUP BY {BOUNDS}",
        f"--late late.csv --threads {threads}",
        stdin=Path("t.csv").read_text(),
    )
    assert Path("late.csv").read_text() == "s,k,v\n3,a,8\n"


@pytest.mark.parametrize("threads", [1, 3])
def test_rows_that_share_a_line_are_told_apart(threads):
    script = table("t", "").replace("'csv'", "'json'")
    Path("t.csv").write_text('{"s":21}\n[{"s":1},{"s":2},{"s":31,"v":1},{"s":31,"v":2}]')
    run = sql(
        f"{script} SELECT LAST_VALUE(v) FROM {TUMBLE} GROUP BY {BOUNDS}",
        f"--late late.json --threads {threads}",
    )
    assert run.out.split()[-1] == "2"
    assert Path("late.json").read_text() == '{"s":1}\n{"s":2}\n'


def test_rows_between_windows_are_counted():
    sparse = "HOP(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '2' SECOND)"
    run = sql(table("t", ROWS) + f"SELECT v FROM {sparse}")
    assert run.err == "oriel: 5 rows read, 2 results, 3 outside every window\n"


@pytest.mark.parametrize("threads", [1, 3])
def test_rejects_collects_bad_fields_times_and_expressions(threads):
    script = table("t", "1,a,1 99,a,x N,a,2 99,a,0 2,a,2", options=", 'csv.null-literal' = 'N'")
    query = f"SELECT SUM(4 / v) FROM {TUMBLE} GROUP BY {BOUNDS}"
    run = sql(script + query, f"--rejects bad.jsonl --threads {threads}")
    assert run.rows == ["6"]
    bad = [json.loads(line) for line in Path("bad.jsonl").read_text().splitlines()]
    assert [(row["line"], row["row"]) for row in bad] == [
        (2, "99,a,x"),
        (3, "N,a,2"),
        (4, "99,a,0"),
    ]
    assert "the time attribute 'ts' is NULL" in bad[1]["reason"]


def test_a_sum_that_wraps_is_reported_with_its_place():
    run = sql(table("t", "1,a,2147483647 2,a,1 11,a,1") + SUMS)
    assert run.rows == ["0 10000 -2147483648", "10000 20000 1"]
    assert run.err.startswith("oriel: warning: job.sql:5: a sum here overflowed INT in 1 result")
    assert sql(table("t", "1,a,2147483647 2,a,1") + SUMS, "--quiet").err == ""


@pytest.mark.parametrize("threads", [1, 3])
def test_json_that_gives_nothing_is_reported(threads):
    Path("t.json").write_bytes(b'{"n":1,"City":2}\r{"n":2}\n' * 2 + b'[{"n":3}] 4\n{"n":5} \r\n')
    script = """CREATE TABLE t (n INT, city INT, unused INT)
        WITH ('connector' = 'filesystem', 'path' = 't.json', 'format' = 'json');
        SELECT n, city FROM t"""
    run = sql(script, f"--threads {threads}")
    assert run.out == "n,city\n1,\n1,\n3,\n5,\n"
    assert "3 lines had more after the first JSON value" in run.err
    assert "no row has the member 'city'" in run.err
    assert run.err.count("warning") == 2


def test_insert_cuts_and_pads_strings():
    script = """CREATE TABLE o (a VARCHAR(2), b CHAR(3)) WITH ('connector' = 'print');
        INSERT INTO o SELECT k, 'c' FROM t"""
    assert sql(table("t", "1,hello,1") + script).out == "+I[he, c  ]\n"


def test_standard_input_is_read_once():
    script = table("t", "").replace("t.csv", "-") + "SELECT k FROM t;"
    assert "can be read only once" in sql(script + "SELECT v FROM t", status=2).err
    assert "can be read only once" in oriel("sql", script, status=2).err


@pytest.mark.parametrize("target", ["t.csv", "job.sql", "folder/results.csv"])
def test_no_output_overwrites_an_input(target):
    Path("folder").mkdir()
    script = table("t", ROWS) + table("u", "").replace("u.csv", "folder")
    run = sql(script + "SELECT k FROM t; SELECT k FROM u", f"--output {target}", status=2)
    assert "cannot write results to" in run.err
    assert Path("t.csv").stat().st_size > 0


# ---- Input that stays open ----


def start(script):
    Path("job.sql").write_text(script)
    pipe = subprocess.PIPE
    return subprocess.Popen([BINARY, "sql", "job.sql"], stdin=pipe, stdout=pipe, text=True)


def test_a_window_on_a_pipe_fires_before_the_pipe_ends():
    with start(table("t", "").replace("t.csv", "-") + SUMS) as job:
        job.stdin.write("1,a,5\n10,a,1\n")
        job.stdin.flush()
        assert [job.stdout.readline() for _ in range(2)][1].endswith(":10.000,5\n")
        job.stdin.close()
        assert job.stdout.read().endswith(":20.000,1\n")


def test_processing_time_windows_fire_by_the_clock_and_feed_others():
    script = f"""CREATE TABLE t (v INT, ts AS PROCTIME())
        WITH ('connector' = 'filesystem', 'path' = '-', 'format' = 'csv');
        CREATE VIEW sums AS SELECT window_time AS ts, SUM(v) AS v
        FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '0.05' SECOND) GROUP BY {BOUNDS}, window_time;
        SELECT SUM(v) FROM sums GROUP BY TUMBLE(ts, INTERVAL '0.1' SECOND)"""
    with start(script) as job:
        job.stdin.write("7\n")
        job.stdin.flush()
        assert [job.stdout.readline() for _ in range(2)][1] == "7\n"
        job.stdin.write("8\n")
        job.stdin.close()
        assert job.stdout.read() == "8\n"


def test_an_idle_table_does_not_hold_the_others_back():
    script = f"""SET 'table.exec.source.idle-timeout' = '20 ms';
        {table("quiet", "").replace("quiet.csv", "-")} {table("stored", ROWS)}
        CREATE VIEW t AS SELECT * FROM quiet UNION ALL SELECT * FROM stored; {SUMS}"""
    with start(script) as job:
        assert [job.stdout.readline() for _ in range(2)][1].startswith("1970-01-01 00:00:00.000,")
        job.stdin.close()


@pytest.mark.parametrize("threads", [1, 3])
def test_limit_ends_a_job_whose_input_does_not(threads):
    script = """CREATE TABLE t (n INT) WITH ('connector' = 'datagen', 'fields.n.min' = '4',
        'fields.n.max' = '4'); SELECT n FROM t LIMIT 3"""
    assert sql(script, f"--threads {threads}").out == "n\n4\n4\n4\n"
