"""Formats, keys, metadata, and the modes of starting and stopping, against Flink's results."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from broker import DEADLINE_S
from command import BINARY, sql
from source_cases import CASES, RESULTS, fill, sorted_rows

FLINK = json.loads(RESULTS.read_text())


@pytest.fixture(scope="module")
def runs(only_broker):
    """They mostly wait for the broker, so they run side by side."""
    only_broker.start()
    fill(only_broker)

    def run(script):
        command = [BINARY, "sql", "-e", script.replace("SERVERS", only_broker.address)]
        return subprocess.run(command, capture_output=True, timeout=DEADLINE_S, check=False)

    with ThreadPoolExecutor(6) as pool:
        return dict(zip(CASES, pool.map(run, CASES.values()), strict=True))


@pytest.mark.parametrize("name", CASES)
def test_a_script_gives_what_flink_gives(runs, name):
    run = runs[name]
    said = run.stderr.decode()
    assert "Sanitizer" not in said
    assert "runtime error" not in said
    assert run.returncode == (1 if FLINK[name] is None else 0), said
    assert FLINK[name] is None or sorted_rows(run.stdout.decode()) == FLINK[name]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("json", "1 message had more after the first row"),
        ("csv", "2 messages had more after the first row"),
        ("json-lenient", "made 1 field NULL and dropped 6 rows"),
        ("csv-lenient", "NULL and dropped"),
        ("json-9", "case-json[0]:9: column 'n' has 'x'; expected INT"),
        ("csv-12", "case-csv[0]:12: the message ends within quotes"),
        ("key-bad", "case-keyed[0]:5: in the key, expected a valid JSON object"),
        ("key-in-value", "2 messages had no key"),
        ("from-group-or-none", "case-times-a[1]: the group 'case-some' has committed no offset"),
        ("from-some-offsets-alone", "case-times-a[1]: no offset is given to start at"),
    ],
)
def test_what_gives_no_row_is_told(runs, name, message):
    assert message in runs[name].stderr.decode()


@pytest.mark.usefixtures("runs")
def test_a_pattern_that_matches_no_topic_is_a_failure(broker):
    script = CASES["pattern"].replace("SERVERS", broker.address).replace("[b-z]", "[x-z]")
    assert "has no partition of a topic that matches 'case-times-" in sql(script, status=1).err
