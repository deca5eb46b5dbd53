"""Scripts over the real files in the folder ORIEL_DATA, against Flink's recordings."""

import os

import pytest
from recordings import CONFORMANCE, check

pytestmark = [
    pytest.mark.skipif(
        not os.environ.get("ORIEL_DATA"), reason="ORIEL_DATA does not name the real data's folder"
    ),
    pytest.mark.parametrize("threads", [1, 4]),
]


def test_the_conformance_cases(threads):
    check(CONFORMANCE / "cases", threads, "real-")


def test_no_row_is_lost_where_flink_loses_some(threads):
    check(CONFORMANCE / "defects", threads)
