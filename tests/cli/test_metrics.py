"""--metrics. Each test polls for a state, and never waits for time to pass."""

import os
import re
import shlex
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

import pytest
from command import BINARY, oriel, table, window

SAMPLE = re.compile(
    r'(oriel_[a-z_]+)(?:\{(?:partition|operator)="(\d+)",name="((?:[^"\\\n]|\\["\\n])*)"\})?'
    r" (-?\d+(?:\.\d{3})?|\+Inf)"
)
COUNTS = "window --time t --key k --tumble 1s --delay 0"


def parse(text):
    """Values by name, or by name and number; and the names that go with the numbers."""
    values, names, families = {}, {}, []
    assert text.endswith("\n")
    for line in text[:-1].split("\n"):
        if line.startswith("# TYPE "):
            family, kind = line.split()[2:]
            assert kind == ("counter" if family.endswith("_total") else "gauge")
            assert family not in families
            families.append(family)
        elif not line.startswith("# HELP "):
            metric, number, name, value = SAMPLE.fullmatch(line).groups()
            assert metric == families[-1]
            short = metric.removeprefix("oriel_")
            key = short if number is None else (short, int(number))
            assert key not in values
            values[key] = float(value)
            if number is not None:
                names[short.split("_")[0], int(number)] = name
    return values, names


class Job:
    def __init__(self, process):
        self.process = process
        said = process.stderr.readline()
        found = re.fullmatch(r"oriel: metrics are at http://\[?(.*?)\]?:(\d+)/metrics\n", said)
        assert found, said
        self.address = found[1], int(found[2])
        self.names = {}

    def send(self, text):
        self.process.stdin.write(text)
        self.process.stdin.flush()

    def request(self, method, path):
        connection = HTTPConnection(*self.address, timeout=60)
        connection.request(method, path)
        with connection.getresponse() as response:
            return response.status, response.getheader("Content-Type"), response.read().decode()

    def shows(self, wanted):
        deadline = time.monotonic() + 60
        while True:
            status, kind, text = self.request("GET", "/metrics")
            assert (status, kind) == (200, "text/plain; version=0.0.4; charset=utf-8")
            values, self.names = parse(text)
            if wanted.items() <= values.items():
                return values
            assert time.monotonic() < deadline, text
            time.sleep(0.01)


@contextmanager
def running(arguments, *files, address="0"):
    """Stops the job with a signal, unless the test has ended it."""
    command = [BINARY, *shlex.split(arguments), "--metrics", address, *files]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, text=True, errors="replace") as process:
        try:
            yield Job(process)
        finally:
            process.terminate()
            errors = process.communicate()[1]
            assert process.returncode in (0, -signal.SIGTERM), errors
        assert "Sanitizer" not in errors


@pytest.mark.parametrize("threads", [1, 3])
def test_every_row_is_counted_as_it_comes(threads):
    options = "--time t --key k --hop 1s --every 2s --delay 0 --where 'v > 0' --rejects bad.csv"
    with running(f"window {options} --threads {threads} --memory-limit 1.5GiB") as job:
        assert job.address[0] == "127.0.0.1"
        assert "read_rows_total" not in job.shows({"job_number": 0})
        job.send("t,k,v\n1,a,1\n2,b,1\n3,a,0\nsoon,a,1\n1500,a,1\n2000,a,1\n4,a,1\n2001,b,1\n")
        values = job.shows(
            {
                "job_number": 1,
                "read_rows_total": 8,
                "results_total": 2,
                "late_rows_total": 1,
                "rejected_rows_total": 1,
                "filtered_rows_total": 1,
                "outside_rows_total": 1,
                ("partition_read_rows_total", 0): 8,
                ("partition_watermark_seconds", 0): 2,
                ("partition_idle", 0): 0,
                ("operator_open_windows", 0): 2,
                ("operator_watermark_seconds", 0): 2,
                "memory_limit_bytes": 3 << 29,
            }
        )
        assert 0 < values["operator_state_bytes", 0] < values["memory_used_bytes"]
        assert 0 < values["partition_lag_seconds", 0] <= time.time() - 2
        assert "checkpoint_number" not in values
        job.send("4000,a,1\n")
        job.shows({"read_rows_total": 9, "results_total": 4, ("operator_open_windows", 0): 1})


def test_a_quiet_partition_has_no_watermark_and_goes_idle():
    Path("a.csv").write_text("t,k\n-1500,a\n")
    Path("b.csv").write_text("t,k\n")
    with running(f"{COUNTS} --follow a.csv b.csv") as job:
        values = job.shows({("partition_watermark_seconds", 0): -1.501, ("partition_idle", 1): 0})
        assert ("partition_watermark_seconds", 1) not in values
        assert ("partition_lag_seconds", 1) not in values
        assert ("operator_watermark_seconds", 0) not in values
    with running(f"{COUNTS} --follow --idle 1ms a.csv b.csv") as job:
        job.shows({("partition_idle", 1): 1})


def test_any_file_name_is_a_label():
    names = {
        b'say "x"\\\n': r"say \"x\"\\\n",
        "é€😀".encode(): "é€😀",
        b"\xff\x1b\xed\xa0\x80\xe0\x80\x80": r"\\xff\\x1b\\xed\\xa0\\x80\\xe0\\x80\\x80",
        b"\xf4\x90\x80\x80\xc3": r"\\xf4\\x90\\x80\\x80\\xc3",
    }
    files = [os.fsdecode(name) for name in names]
    for file in files:
        Path(file).write_text("t,k\n1,a\n")
    with running(COUNTS, *files, files[0], "-") as job:
        job.send("t,k\n5,a\n")
        job.shows({"read_rows_total": 6, ("partition_watermark_seconds", 0): float("inf")})
        labels = list(names.values())
        assert [job.names["partition", i] for i in range(5)] == [*labels, labels[0]]


def test_checkpoints_show_unsaved_work():
    Path("in.csv").write_text("t,k\n1,a\n")
    options = f"{COUNTS} --follow in.csv --output out.csv --checkpoint saved --checkpoint-every"
    with running(f"{options} 1h") as job:
        job.shows({"read_rows_total": 1, "checkpoint_number": 1, "checkpoint_unsaved": 1})
    with running(f"{options} 5ms") as job:
        job.shows({"read_rows_total": 1, "checkpoint_unsaved": 0})
        with Path("in.csv").open("a") as file:
            file.write("2,b\n")
        values = job.shows({"read_rows_total": 2, "checkpoint_unsaved": 0})
        newest = Path(f"saved/checkpoint-{int(values['checkpoint_number']):010}")
        assert values["checkpoint_size_bytes"] == newest.stat().st_size
        assert values["checkpoint_age_seconds"] >= 0
        assert values["checkpoint_duration_seconds"] >= 0


def test_a_script_shows_the_job_that_runs():
    counts = "SELECT k, COUNT(*) FROM TABLE(TUMBLE(TABLE {}, DESCRIPTOR(ts), INTERVAL '1' MINUTE))"
    counts += " GROUP BY k, window_start, window_end;"
    live = table("live", "").replace("live.csv", "-")
    script = table("past", "1,a,1 2,b,1 3,c,1") + live + counts.format("past")
    Path("job.sql").write_text(script + counts.format("live"))
    with running("sql job.sql") as job:
        job.send("1,a,1\n61,a,1\n62,b,1\n2,a,1\n")
        job.shows(
            {
                "job_number": 2,
                "read_rows_total": 4,
                "results_total": 1,
                "late_rows_total": 1,
                ("operator_open_windows", 0): 2,
            }
        )
        assert job.names == {
            ("partition", 0): "standard input",
            ("operator", 0): "Aggregate in TUMBLE of 1 min, by k",
        }


def test_other_requests_are_refused_and_stalled_clients_hold_nothing_up():
    with running(COUNTS) as job:
        assert job.request("GET", "/")[0] == 404
        assert job.request("POST", "/metrics")[0] == 405
        assert job.request("HEAD", "/metrics")[::2] == (200, "")
        with socket.create_connection(job.address) as silent:
            silent.sendall(b"GET /metr")
            job.send("t,k\n1,a\n1000,a\n")
            job.shows({"results_total": 1})
            job.process.stdin.close()
            job.process.stdin = None
            assert job.process.wait() == 0


def test_a_port_that_is_taken_is_refused_before_any_output_is_touched():
    Path("out.csv").write_text("precious")
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        for command in COUNTS, "sql -e 'SELECT 1'":
            run = oriel(f"{command} --output out.csv --metrics :{port}", "t,k\n", status=1)
            assert f"cannot serve metrics on port {port} of '127.0.0.1': Address already" in run.err
    assert Path("out.csv").read_text() == "precious"


def test_a_job_that_is_restarted_gets_its_port_again():
    with running(COUNTS, address="127.0.0.1:0") as job:
        job.shows({})
    assert window(f"--count 1 --metrics {job.address[1]} --quiet", "k\na\n").err == ""


def test_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    with running(COUNTS, address="[::1]:0") as job:
        assert job.address[0] == "::1"
        job.shows({"job_number": 0})


@pytest.mark.parametrize(
    "address",
    ["''", "65536", "-1", "1x", "localhost", "localhost:", "::1", "[::1]", "[]:1", "a/b:1"],
)
def test_what_is_no_address_is_a_wrong_call(address):
    assert "expected a port" in window(f"--count 1 --metrics {address}", status=2).err


def test_the_example_of_the_manual():
    page = (Path(__file__).parents[2] / "docs/monitoring.md").read_text()
    arguments, port = re.search(r"```sh\noriel (.*) --metrics (\d+)\n", page).groups()
    assert f"\ncurl http://127.0.0.1:{port}/metrics\n" in page
    Path("access.jsonl").write_text('{"ts":1767225600000,"client":"c"}\n')
    with running(arguments) as job:
        job.shows({"read_rows_total": 1, ("operator_open_windows", 0): 1})
