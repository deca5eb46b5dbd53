"""The example in docs/scaling.md."""

import re
from pathlib import Path

HERE = Path(__file__).parent


def test_the_two_statements_give_the_same(cluster, tmp_path):
    manual = (HERE / "../../docs/scaling.md").read_text()
    statements = re.findall(r"```java\n(.*?)```", manual, re.DOTALL)
    job = "".join((HERE / "jobs/Manual.java").read_text().split())
    assert ["".join(one.split()) in job for one in statements] == [True, True]

    lines = [line.split(" ", 1) for line in cluster.submit("Manual", output=tmp_path).finish()]
    ours, theirs = (sorted(r for by, r in lines if by == name) for name in ("oriel", "flink"))
    assert ours == theirs
    windows = [row.split(", count")[0] for row in ours if row.startswith("Total")]
    assert 0 < len(set(windows)) < len(windows) < len(ours), "some fire again, and some are late"
