"""--report: what the page says, and that it changes nothing else. tests/browser has its looks."""

import random
import re
import signal
from pathlib import Path

import pytest
from command import lines, ms, oriel, sql, start_window, table, window
from page import read_page

TAGS = {
    *("head", "meta", "title", "style", "body", "section", "header", "footer", "div", "figure"),
    *("h1", "h2", "h3", "p", "pre", "code", "strong", "bdi", "ul", "li", "figcaption"),
    *("table", "tr", "th", "td", "svg", "g", "path", "rect", "text", "time", "small"),
}
TUMBLE = "--time t --key k --tumble 1s"
SQL_TUMBLE = "TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND))"


def report(arguments, stdin="", **options):
    window(f"{arguments} --report r.html", stdin, **options)
    return read_page()


def sql_report(script, options="", **more):
    sql(script, f"{options} --report r.html", **more)
    return read_page()


def write_disordered(name="in.csv", count=3000, seed=1):
    draw = random.Random(seed)
    rows = (
        f"{10**7 + 20 * i - int(draw.expovariate(1 / 700))},k{draw.randrange(9)},{i % 10}\n"
        for i in range(count)
    )
    Path(name).write_text("t,k,v\n" + "".join(rows))


def number(text):
    return int(text.removeprefix("at most ").replace(",", ""))


def late_count(run):
    found = re.search(r"(\d+) late", run.summary)
    return int(found[1]) if found else 0


def bars(page):
    """For each key, the start, end and value of its windows."""
    parts = r"(.*) to (.*?)(?:: (\S+))?$"
    return {
        lane.one("text.key").text: [
            (ms(start), ms(end), value)
            for start, end, value in (re.match(parts, t).groups() for t in lane.texts("title"))
        ]
        for lane in page.one("figure.windows").all("g")
    }


def legend(page):
    return page.texts("bdi.key")


# ---- What the page shows ----


def test_a_small_job():
    rows = lines("t,k,v 100,a,1 1200,a,5 900,b,7 2500,a,3 2600,b,20 1900,b,9")
    page = report(f"{TUMBLE} --delay 300ms --agg 'sum(v) as total'", rows)
    assert page.one("h1").text == "6 rows read, 5 results, 1 late"
    assert "--tumble 1s" in page.one("header").texts("code")
    assert page.one(".note").text.startswith("1 of 6 rows (16.7%) was late")
    assert page.all("ul.legend")[0].texts("li") == ["k:", "b", "a"]
    assert bars(page) == {
        "b": [(0, 1000, "7"), (2000, 3000, "20")],
        "a": [(0, 1000, "1"), (1000, 2000, "5"), (2000, 3000, "3")],
    }
    line_of_a, line_of_b = page.one("figure.results").all("path.line")
    (x0, y0), (x1, y1), (x2, y2) = line_of_a.points
    assert x1 - x0 == pytest.approx(x2 - x1, abs=0.2)
    assert (y0 - y1) / (y0 - y2) == pytest.approx((5 - 1) / (3 - 1), rel=0.02)
    assert "L" not in line_of_b.attributes["d"], "b has no window in between"


def test_rows_are_drawn_against_the_watermark():
    page = report(f"{TUMBLE} --delay 0", lines("t,k 1000,a 3500,a 3200,a 2000,a 4000,a"))
    chart = page.one("figure.arrivals")
    first, second, behind, last = chart.one("path.row").points
    (late,) = chart.one("path.cross").points
    assert late[0] == pytest.approx((behind[0] + last[0]) / 2, abs=0.2)
    assert (first[1] - late[1]) / (first[1] - last[1]) == pytest.approx(1 / 3, abs=0.01)
    heights = [y for _, y in chart.one("path.watermark").points]
    assert heights == pytest.approx([first[1]] * 2 + [second[1]] * 6, abs=0.2)


@pytest.mark.parametrize(
    "job",
    [
        "--tumble 1s",
        "--hop 1s --every 250ms --offset 100ms",
        "--cumulate 1s --every 500ms --time-zone Asia/Kathmandu",
        "--tumble 500ms --allowed-lateness 400ms",
    ],
)
def test_the_late_rows_are_those_in_the_shade(job):
    write_disordered(count=200)
    chart = report(f"in.csv --time t {job} --delay 100ms").one("figure.arrivals")
    shade = chart.one("path.shade")
    steps = re.findall(r"H([\d.]+)V([\d.]+)", shade.attributes["d"])
    edge = shade.points + [(float(x), float(y)) for x, y in steps]

    def depths(selector):
        return [
            y - [top for left, top in edge if left <= x][-1] for x, y in chart.one(selector).points
        ]

    assert max(depths("path.row")) < 0.6
    assert min(depths("path.cross")) > -0.6


def test_a_result_stands_over_its_month():
    rows = lines("t 2026-01-20 2026-02-20 2026-03-20 2026-04-20")
    page = report("--time t --tumble 1mo --delay 0", rows)
    assert "at the start of its window" in page.text
    assert "event time is the time written in it" in page.text
    chart = page.one("figure.results")
    (march,) = [label for label in chart.all("text") if label.text == "12 Mar"]
    february, third, april = [x for x, _ in chart.one("path.line").points[1:]]
    assert february < third < float(march.attributes["x"]) < april


def test_windows_that_overlap_have_a_tier_each_while_there_is_room():
    rows = "t,k\n" + "".join(f"0,{key}\n" for key in "abcd")
    page = report("--time t --key k --cumulate 10s --every 1s", rows)
    assert "at the end of its window" in page.text
    assert list(bars(page)) == ["a", "b", "c"]
    assert len({bar.attributes["y"] for bar in page.all("rect")}) == 30
    assert "no room for more keys" in page.text


def test_a_long_run_has_a_close_up_of_its_first_late_row():
    times = [10 * i for i in range(5000)]
    times[3000] = times[4000] = 25_000
    page = report("--time t --tumble 1s --delay 0", "t\n" + "".join(f"{t}\n" for t in times))
    assert "Each of the rows 2,952 to 3,051." in page.one("figure.close-up").text
    assert len(page.one("figure.close-up").one("path.cross").points) == 1
    whole = page.one("figure.arrivals")
    assert "A sample of the 5,000 rows, with every late one." in whole.text
    xs = [x for x, _ in whole.one("path.row").points]
    shares = [(x - min(xs)) / (max(xs) - min(xs)) for x, _ in whole.one("path.cross").points]
    assert shares == pytest.approx([0.6, 0.8], abs=0.005)


def test_sessions():
    page = report("--time t --key k --session 1s", lines("t,k 0,a 600,a 5000,a 700,b"))
    assert "Sessions" in page.texts("h2")
    assert bars(page) == {"a": [(0, 1600, "2"), (5000, 6000, "1")], "b": [(700, 1700, "1")]}


def test_a_window_that_fires_again_shows_its_last_result():
    page = report(f"{TUMBLE} --delay 0 --allowed-lateness 5s", lines("t,k 0,a 1500,a 5,a 7,a"))
    assert bars(page) == {"a": [(0, 1000, "3"), (1000, 2000, "1")]}


def test_many_windows_are_drawn_as_means():
    rows = "t,v\n" + "".join(f"{1000 * i},{i % 2 * 10}\n" for i in range(3000))
    page = report("--time t --tumble 1s --agg 'sum(v)'", rows)
    assert "their mean over 10s" in page.text
    chart = page.one("figure.results")
    points = chart.one("path.line").points
    low, high = map(
        float, re.search(r" ([\d.]+)V([\d.]+)", chart.one(".spread").attributes["d"]).groups()
    )
    assert len(points) == 300
    assert [y for _, y in points] == pytest.approx([(low + high) / 2] * 300, abs=0.2)
    assert bars(page)["All rows"][:2] == [(0, 1000, "0"), (1000, 2000, "10")]


def test_a_far_future_row_does_not_squeeze_the_rest():
    times = [1000 * i for i in range(20)] + [10**12]
    page = report("--time t --tumble 1s", "t\n" + "".join(f"{t}\n" for t in times))
    assert "1 point lies far off in time" in page.text
    assert len({x for x, _ in page.one("figure.results").one("path.line").points}) == 20
    assert len({y for _, y in page.one("figure.arrivals").one("path.row").points}) == 20
    assert len(page.one("path.stray").points) == 1


def test_times_are_on_the_jobs_wall_clock():
    rows = "t\n2026-03-01T09:10:00Z\n2026-03-01T09:20:00Z\n"
    page = report("--time t --tumble 1h --delay 0 --time-zone +08:00", rows)
    assert page.one("rect").text == "2026-03-01 17:00:00 to 2026-03-01 18:00:00: 2"
    assert "from 2026-03-01 17:10:00 to 2026-03-01 17:20:00" in page.text


def test_a_global_window_is_a_table():
    rows = lines("id,k,v 1,a,1 2,b,2000 3,a,2 4,,")
    page = report("--global --key k --agg 'sum(v), avg(v)'", rows)
    assert page.one("table").cells == [
        ["b", "2,000", "2,000"],
        ["a", "3", "1.5"],
        ["(null)", *["\N{EN DASH}"] * 2],
    ]


def test_a_heavy_key_is_found_among_more_than_can_be_followed():
    light = "".join(f"{i},k{i},1\n" for i in range(20_000))
    late_comer = "".join(f"{20_000 + i},k{i},1\n{20_000 + i},heavy,1\n" for i in range(10_000))
    page = report(f"{TUMBLE} --delay 0", f"t,k,v\n{light}{late_comer}")
    assert legend(page)[0] == "heavy"
    assert "the order is an estimate" in page.text


# ---- The delay table ----


@pytest.mark.parametrize(
    ("job", "own"),
    [
        ("--tumble 1s", "--delay 750ms"),
        ("--tumble 1s", ""),
        ("--hop 1s --every 250ms", "--delay 750ms"),
        ("--hop 300ms --every 1s", "--delay 750ms"),
        ("--cumulate 2s --every 500ms", ""),
        ("--tumble 1s --allowed-lateness 400ms", ""),
        ("--tumble 1s --allowed-lateness 400ms --final", "--delay 750ms"),
    ],
)
def test_each_delay_loses_what_the_table_says(job, own):
    write_disordered()
    job = f"in.csv --time t --key k {job}"
    rows = report(f"{job} {own}").one("table.delays").cells
    assert len(rows) >= 4
    assert number(rows[-1][1]) == 0
    for delay, lost, *_ in rows:
        assert late_count(window(f"{job} {delay.removesuffix(' (this run)')}")) == number(lost)


def test_the_table_has_steps_even_if_few_rows_are_late():
    times = [1000 * i - (5 * i + 1000 if i % 200 == 0 else 0) for i in range(4001)]
    page = report("--time t --tumble 1s --delay 0", "t\n" + "".join(f"{t}\n" for t in times))
    assert [number(row[1]) for row in page.one("table.delays").cells] == [20, 10, 4, 2, 0]


def test_the_table_holds_for_several_files_and_a_filter():
    write_disordered()
    write_disordered("more.csv", seed=2)
    job = f"in.csv more.csv {TUMBLE} --where 'v < 3'"
    for delay, lost, *_ in report(f"{job} --delay 1s").one("table.delays").cells:
        assert late_count(window(f"{job} {delay.removesuffix(' (this run)')}")) == number(lost)
    page = report(job)
    assert page.all("table.delays") == []
    assert "Run the job with any --delay" in page.text


def test_the_table_tells_when_every_row_is_in_all_its_windows():
    write_disordered()
    job = "in.csv --time t --hop 1s --every 500ms"
    for delay, *_, missing, _ in report(f"{job} --delay 0").one("table.delays").cells:
        results = window(f"{job} {delay.removesuffix(' (this run)')}").cells
        shortfall = 2 * 3000 - sum(int(row[-1]) for row in results)
        assert number(missing) <= shortfall <= 2 * number(missing)


def test_for_sessions_the_table_is_an_upper_bound():
    write_disordered()
    job = "in.csv --time t --key k --session 300ms"
    rows = report(f"{job} --delay 500ms").one("table.delays").cells
    assert rows[0][1].startswith("at most ")
    for delay, lost, *_ in rows:
        real = late_count(window(f"{job} {delay.removesuffix(' (this run)')}"))
        assert real <= number(lost) if lost.startswith("at most") else real == number(lost)


# ---- Any input ----


def test_keys_and_names_stay_text():
    shown = {
        "<script>document.title='x'</script>": None,
        '"><img src=x onerror=alert(1)>&amp;': None,
        "</text></svg><!--": None,
        "=HYPERLINK(A1) %s%n": None,
        "\x1b[2J\x00\n\x9b\N{RIGHT-TO-LEFT OVERRIDE}": r"\x1b[2J\x00\x0a\xc2\x9b\u202e",
    }
    quoted = ['"' + key.replace('"', '""') + '"' for key in shown]
    name = Path("<i>.csv")
    name.write_text("t,k\n" + "".join(f"0,{key}\n" for key in quoted) + f"9000,{quoted[0]}\n0,x\n")
    page = report(f"'{name}' {TUMBLE} --delay 0 --agg 'count(*) as `<b>&`'")
    wanted = sorted(text or key for key, text in shown.items())
    assert sorted(legend(page)) == sorted(bars(page)) == wanted
    assert "<b>&" in page.texts("h3")
    assert "<i>.csv" in page.texts("code")
    assert {one.tag for one in page.walk()} <= TAGS
    assert not {"src", "href", "onerror"} & {a for one in page.walk() for a in one.attributes}
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]|url\(|@import", Path("r.html").read_text())


def test_a_failure_stays_text():
    page = report("--global --agg 'sum(v)'", "v\n<u>\n", status=1)
    assert "<u>" in page.one(".failure").text
    assert {one.tag for one in page.walk()} <= TAGS


def test_long_and_broken_keys_are_cut_and_escaped():
    rows = b"t,k\n0,a\xff\n0," + "é".encode() * 100_000 + b"\n"
    page = report(f"{TUMBLE} --output out.csv", rows)
    assert legend(page) == [r"a\xff", "é" * 60 + "…"]


@pytest.mark.parametrize(
    "job",
    [
        "--time t --tumble 1ms --delay 0",
        "--time t --session 1ms",
        "--time t --hop 100d --every 10d --delay 1s",
        "--count 1",
        "--ingestion-time --tumble 1h",
        "--processing-time --tumble 1h",
    ],
)
@pytest.mark.parametrize(
    "rows",
    [
        "",
        "5,",
        "0,0 0,0 0,0",
        "0,NaN 1,Infinity 2,1e308 3,-1e308 4,1e-320 5,1e299 6,-1e299",
        "9000000000000000000,9223372036854775807 9000000000000000001,9223372036854775806",
        "-9000000000000000000,1 9000000000000000000,1.0000000000001 0,1",
    ],
)
def test_extremes(job, rows):
    page = report(f"{job} --agg 'max(v), min(v), last_value(v)'", lines(f"t,v {rows}"))
    assert page.one("h1").text.startswith(f"{len(rows.split())} row")


def test_the_size_is_bounded():
    """Each key has as many points as it can, all of them apart, and with a spread."""
    draw = random.Random(3)
    rows = "".join(
        f"{10**7 + 2000 * (i // 32) - (10**6 if i % 4 == 3 else 0)},{'<' * 99}{i // 4 % 8},"
        f"{draw.random()}\n"
        for i in range(32 * 399)
    )
    job = f"{TUMBLE} --delay 0 --trigger 'every 1 rows' --agg 'sum(v), avg(v), max(v), min(v)'"
    page = report(job, f"t,k,v\n{rows}")
    assert len(page.all("figure.results")) == 3
    assert 400_000 < Path("r.html").stat().st_size < 600_000


# ---- The job around it ----


def test_it_changes_no_output_and_is_the_same_on_any_threads():
    write_disordered(count=20_000)
    with Path("in.csv").open("a") as rows:
        rows.write("99999999,k1,bad\n10400000,k1,1\n")
    job = f"in.csv {TUMBLE} --delay 1s --agg 'sum(v)' --late late.csv --rejects bad.csv"

    def outputs(options):
        run = window(f"{job} {options}")
        return run, Path("late.csv").read_text(), Path("bad.csv").read_text()

    plain = outputs("")
    for threads in (1, 3):
        assert outputs(f"--threads {threads} --report {threads}.html") == plain
    assert Path("1.html").read_text() == Path("3.html").read_text()


def test_quiet_keeps_the_explanations_on_the_page():
    page = report(f"{TUMBLE} --delay 0 --quiet", lines("t,k 0,a 1500,a 900,a"))
    assert "was late" in page.one(".note").text


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_job_writes_its_page(stop):
    with start_window(f"{TUMBLE} --delay 0 --report r.html") as job:
        job.stdin.write(lines("t,k 1,a 1500,a"))
        job.stdin.flush()
        job.stdout.readline()
        assert job.stdout.readline().startswith("a,")
        job.send_signal(stop)
        assert job.wait() == -stop
    page = read_page()
    assert f"stopped by {stop.name}. It had 1 open window," in page.text
    assert bars(page) == {"a": [(0, 1000, "1")]}


@pytest.mark.parametrize("threads", [1, 2])
def test_a_failed_job_shows_what_came_before(threads):
    rows = lines("t,k 1,a 1500,a never,a")
    page = report(f"{TUMBLE} --delay 0 --threads {threads}", rows, status=1)
    assert "'never'" in page.one(".failure").text
    assert page.one("h1").text == "Failed after 1 result"
    assert bars(page) == {"a": [(0, 1000, "1")]}


def test_a_resumed_job_says_so_and_a_finished_one_leaves_its_page():
    job = f"in.csv {TUMBLE} --delay 0 --checkpoint kept --report r.html"
    Path("in.csv").write_text(lines("t,k 1,a 5500,a"))
    with start_window(f"{job} --follow") as first:
        first.stdout.readline()
        assert first.stdout.readline().startswith("a,")
        first.terminate()
        assert first.wait() == 0
    with Path("in.csv").open("a") as rows:
        rows.write(lines("2500,a 7000,a"))
    window(job)
    page = read_page()
    assert page.one("h1").text == "4 rows read, 3 results, 1 late"
    assert "resumed from a checkpoint" in page.text
    assert bars(page) == {"a": [(5000, 6000, "1"), (7000, 8000, "1")]}
    assert page.one("table.delays").cells[-1][:2] == ["--delay 3s", "0"]
    before = Path("r.html").read_text()
    assert "had finished" in window(job).err
    assert Path("r.html").read_text() == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--report in.csv", "it is an input"),
        ("--report link.html", "it is an input"),
        ("--report old --output old", "would go to the same file"),
        ("--report old --late ./old", "would go to the same file"),
        ("--report old --rejects old", "would go to the same file"),
        ("--report -", "would go to the same file"),
        ("--report old --agg 'sum(nothing)'", "no column"),
    ],
)
def test_a_wrong_call_overwrites_nothing(options, cause):
    Path("in.csv").write_text("v\n1\n")
    Path("old").write_text("old")
    Path("link.html").symlink_to("in.csv")
    assert cause in window(f"in.csv --global {options}", status=2).err
    assert (Path("in.csv").read_text(), Path("old").read_text()) == ("v\n1\n", "old")


def test_a_page_that_cannot_be_written_fails_the_run():
    Path("folder").mkdir()
    assert window("--global --report folder", "v\n1\n", status=1).out == "", "found at the start"
    assert "No space left" in window("--global --report /dev/full", "v\n1\n", status=1).err


# ---- SQL ----


def test_sql():
    create = table("t", "101,a,1 112,a,2 105,b,3 125,b,40 108,a,5", delay=3)
    query = f"""SELECT CAST(SUM(v) AS DECIMAL(9, 2)) / 2 AS half, window_end, k, window_start
                FROM {SQL_TUMBLE} GROUP BY k, window_start, window_end;"""
    wanted = {
        "b": [(100_000, 110_000, "1.5"), (120_000, 130_000, "20")],
        "a": [(100_000, 110_000, "0.5"), (110_000, 120_000, "1")],
    }
    page = sql_report(create + query)
    assert page.one("h1").text == "5 rows read, 4 results, 1 late"
    assert "TUMBLE of 10 s" in page.one("pre").text
    assert bars(page) == wanted
    assert [row[:2] for row in page.one("table.delays").cells] == [
        ["INTERVAL '0' SECOND", "2"],
        ["INTERVAL '3' SECOND (this run)", "1"],
        ["INTERVAL '16' SECOND", "0"],
    ]
    sink = """CREATE TABLE o (half DECIMAL(9, 2), e TIMESTAMP(6), k STRING, s TIMESTAMP(3))
              WITH ('connector' = 'blackhole'); INSERT INTO o """
    assert bars(sql_report(create + sink + query)) == wanted


def test_sql_tells_grouped_numbers_and_ranks_from_values():
    create = table("t", "101,a,7 102,a,7 103,a,8 104,a,9 105,a,9 106,a,9")
    query = f"""SELECT * FROM (
        SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY n DESC) AS r
        FROM (SELECT v, window_start, window_end, COUNT(*) AS n FROM {SQL_TUMBLE}
              GROUP BY v, window_start, window_end)) WHERE r <= 2;"""
    page = sql_report(create + query)
    assert legend(page) == ["9", "7"]
    assert [chart.one("h3").text for chart in page.all("figure.results")] == ["n"]
    assert len(page.all("figure.arrivals")) == 1


def test_sql_joins_advise_a_further_delay():
    create = table("t", "101,a,1 125,a,2 103,a,3", delay=2) + table("u", "102,a,4 126,a,5", delay=9)
    query = f"""SELECT x.k, x.window_start, x.window_end, y.v FROM (SELECT * FROM {SQL_TUMBLE}) x
        JOIN (SELECT * FROM {SQL_TUMBLE.replace("TABLE t", "TABLE u")}) y
        ON x.k = y.k AND x.window_start = y.window_start AND x.window_end = y.window_end;"""
    page = sql_report(create + query)
    assert bars(page) == {"a": [(100_000, 110_000, "4"), (120_000, 130_000, "5")]}
    assert "Further delay" in page.one("table.delays").text


def test_sql_draws_only_what_a_limit_lets_through():
    query = f"""SELECT window_start, window_end, COUNT(*) FROM {SQL_TUMBLE}
                GROUP BY window_start, window_end LIMIT 2;"""
    page = sql_report(table("t", "101,a,1 111,a,1 121,a,1 131,a,1") + query)
    assert len(bars(page)["All rows"]) == 2


def test_sql_draws_each_table_of_a_statement_set():
    script = table("t", "101,a,1 102,a,5")
    inserts = ""
    for name, value in [("least", "MIN(v)"), ("most", "MAX(v)")]:
        script += f"""CREATE TABLE {name} (s TIMESTAMP(3), e TIMESTAMP(3), v INT)
                      WITH ('connector' = 'blackhole');"""
        inserts += f"""INSERT INTO {name} SELECT window_start, window_end, {value}
                       FROM {SQL_TUMBLE} GROUP BY window_start, window_end;"""
    page = sql_report(f"{script} EXECUTE STATEMENT SET BEGIN {inserts} END;")
    assert page.texts(".subject")[:2] == ["The table least", "The table most"]
    assert page.texts("text.value") == ["1", "5"]


def test_sql_on_the_clock_has_no_delay_table():
    create = table("t", "101,a,1", "k STRING, v INT, p AS PROCTIME()")
    query = f"""SELECT window_end, COUNT(*) FROM {SQL_TUMBLE.replace("(ts)", "(p)")}
                GROUP BY window_start, window_end;"""
    assert sql_report(create + query).all("table.delays") == []


def test_a_long_script_has_a_bounded_page():
    query = f"SELECT window_end, COUNT(*) FROM {SQL_TUMBLE} GROUP BY window_start, window_end;"
    page = sql_report(table("t", "101,a,1") + "SELECT 'secret';" + query * 19, "--threads 1")
    sections = page.all("section")
    assert "no windows" in sections[0].text
    assert (len(sections), len(page.all("figure.results"))) == (16, 6)
    assert "first 16 of 20 jobs" in page.text
    assert "secret" not in page.text, "the script's text is not shown"


def test_sql_does_not_overwrite_its_script_or_tables():
    script = table("t", "1,a,1") + "SELECT * FROM t;"
    for path in ("job.sql", "t.csv"):
        assert "it is an input" in sql(script, f"--report {path}", status=2).err
    oriel("sql -e 'EXPLAIN SELECT 1' --report r.html")
    assert read_page().one("h1").text == "No job has run"
