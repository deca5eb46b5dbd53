"""`oriel inspect` on the real files in the folder ORIEL_DATA."""

import os
import shlex
from pathlib import Path

import pytest
from inspection import Inspection, count_in_summary

pytestmark = pytest.mark.skipif(
    not os.environ.get("ORIEL_DATA"), reason="ORIEL_DATA does not name the real data's folder"
)
DATA = Path(os.environ.get("ORIEL_DATA", "")).resolve()


def inspect(name, options=""):
    return Inspection(f"{shlex.quote(str(DATA / name))} {options}")


@pytest.mark.parametrize(
    ("name", "options", "job", "lost"),
    [
        ("flights.csv.gz", "", "--time sched_dep --tumble 1d --delay 5h20m --key origin", 28),
        ("flights.csv.gz", "--tumble 1h --time-zone America/New_York", "--delay 5h ", 290),
        ("access.jsonl.gz", "", "--time ts --tumble 1h --delay 59s", 0),
        ("access.jsonl.gz", "--tumble 10s", "--tumble 10s --delay 50s", 0),
        ("earthquakes.jsonl.gz", "", "--time properties.time --tumble 1h --delay 7d", 0),
        ("machine_temperature_system_failure.csv.gz", "", "--tumble 1d --delay 0s", 0),
    ],
)
def test_the_suggested_delay_loses_what_it_says(name, options, job, lost):
    found = inspect(name, options)
    assert job in found.options
    assert found.promised_loss == lost
    found.check_jobs()


@pytest.mark.parametrize(("name", "size"), [("flights.csv.gz", "1h"), ("access.jsonl.gz", "10s")])
def test_each_delay_of_the_table_loses_what_it_says(name, size):
    found = inspect(name, f"--tumble {size}")
    assert len(found.losses) > 5
    for delay, (lost, _) in found.losses.items():
        assert count_in_summary(found.run_command(delay=delay), "late") == lost, delay
