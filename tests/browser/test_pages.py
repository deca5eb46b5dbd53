"""The report in Chromium, from local files. Each page's screenshot is left in ORIEL_SCREENSHOTS."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest
from chromium import Chromium
from samples import orders

BINARY = Path(os.environ["ORIEL_BINARY"]).resolve()
SCREENSHOTS = Path(os.environ["ORIEL_SCREENSHOTS"]).resolve()

KEYS = [
    "<script>document.title='run'</script>",
    "'><img src=x.png onerror=document.title='run'>",
    "</text></svg><iframe src=x.html></iframe>",
    "=1+cmd|' /C calc'!A0",
    "\x1b]0;title\x07\x1b[2J",
]
SCRIPT = """CREATE TABLE orders (
  `at` TIMESTAMP(3), city STRING, `user` STRING, price INT,
  WATERMARK FOR `at` AS `at` - INTERVAL '2' MINUTE
) WITH ('connector' = 'filesystem', 'path' = 'bare.csv', 'format' = 'csv');
SELECT city, window_start, window_end, SUM(price) AS sales
FROM TABLE(CUMULATE(TABLE orders, DESCRIPTOR(`at`), INTERVAL '30' MINUTE, INTERVAL '4' HOUR))
GROUP BY city, window_start, window_end;
"""
JOBS = {
    "tumbling": "window orders.csv --time at --key city --tumble 30m --delay 2m "
    "--agg 'sum(price) as sales'",
    "sliding": "window orders.csv --time at --hop 1m --every 15s --delay 10s "
    "--agg 'count(*), avg(price), max(price) * 1e9 + 7 as large'",
    "sessions": "window far.csv --time at --key user --session 10m --delay 2m",
    "global": "window orders.csv --global --key user,city --agg 'sum(price), avg(price)'",
    "keys": "window keys.csv --time t --key k --tumble 1s --delay 0",
    "sql": "sql job.sql",
}

# Gives the labels of charts that stick out of theirs, or lie over one another.
FIND_UNREADABLE = """[...document.querySelectorAll('svg.chart')].flatMap(chart => {
  const frame = chart.getBoundingClientRect();
  const labels = [...chart.querySelectorAll('text')].map(t => [t, t.getBoundingClientRect()]);
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
                         Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
  const within = a => a.left >= frame.left - 1 && a.right <= frame.right + 1 &&
                      a.top >= frame.top - 1 && a.bottom <= frame.bottom + 1;
  return labels.filter(([t, a]) => !within(a) || labels.some(([u, b]) => t != u && meet(a, b)))
               .map(([t]) => t.textContent);
})"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    chromium = Chromium(tmp_path_factory.mktemp("profile"))
    yield chromium
    chromium.close()


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    rows = orders().splitlines(keepends=True)
    (folder / "orders.csv").write_text("".join(rows))
    (folder / "bare.csv").write_text("".join(rows[1:]))
    rows.insert(2500, "2062-03-01 11:00:00,Oslo,u1,3\n")
    (folder / "far.csv").write_text("".join(rows))
    (folder / "keys.csv").write_text("t,k\n" + "".join(f"0,{key}\n" for key in KEYS))
    (folder / "job.sql").write_text(SCRIPT)
    for name, job in JOBS.items():
        command = [BINARY, *shlex.split(job), "--quiet", "--report", f"{name}.html"]
        subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    SCREENSHOTS.mkdir(parents=True, exist_ok=True)
    return folder


def requests(browser):
    return [event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")]


@pytest.mark.parametrize("name", JOBS)
@pytest.mark.parametrize(("width", "scheme"), [(1060, "light"), (400, "dark")])
def test_a_page_loads_nothing_and_can_be_read(browser, pages, name, width, scheme):
    page = pages / f"{name}.html"
    browser.open(page, width=width, scheme=scheme)
    browser.save_screenshot(SCREENSHOTS / f"{name}-{scheme}.png")
    assert requests(browser) == [page.as_uri()]
    assert browser.seen("Log.entryAdded") == [], "such as a malformed path"
    assert browser.evaluate("document.documentElement.scrollWidth") <= width
    assert browser.evaluate("document.querySelectorAll('svg.chart text, td').length") > 10
    assert browser.evaluate(FIND_UNREADABLE) == []


def test_keys_stay_text_even_without_the_pages_policy(browser, pages):
    browser.open(pages / "keys.html", keeps_policy=False)
    wanted = sorted(key.replace("\x1b", r"\x1b").replace("\x07", r"\x07") for key in KEYS)
    for labels in ("bdi.key", "text.key"):
        shown = f"[...document.querySelectorAll('{labels}')].map(label => label.textContent)"
        assert sorted(browser.evaluate(shown)) == wanted
    assert browser.evaluate("document.querySelectorAll('script, img, iframe').length") == 0
    assert browser.evaluate("document.title") == "oriel report"
    assert len(requests(browser)) == 1


@pytest.mark.parametrize(("keeps_policy", "title"), [(True, "oriel report"), (False, "run")])
def test_the_policy_would_stop_a_script(browser, pages, keeps_policy, title):
    spoilt = pages / "spoilt.html"
    spoilt.write_text((pages / "keys.html").read_text().replace("<body>", f"<body>{KEYS[0]}"))
    browser.open(spoilt, keeps_policy=keeps_policy)
    assert browser.evaluate("document.title") == title
