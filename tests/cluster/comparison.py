"""The lines of jobs/Compare.java."""

import math


def of_operator(lines, name, *, with_watermarks=True):
    rows = []
    for line in lines:
        operator, scenario, timestamp, watermark, exact, rounded, estimated = line.split("\t")
        if operator == name:
            place = (int(scenario), int(timestamp), exact, watermark if with_watermarks else "")
            rows.append((place, rounded.split(), estimated.split()))
    return sorted(rows)


def are_close(ours, theirs, share):
    return all(
        a == b or math.isclose(float(a), float(b), rel_tol=share, abs_tol=1e-9)
        for a, b in zip(ours, theirs, strict=True)
    )


def assert_same(ours, theirs):
    for one, other in zip(ours, theirs, strict=False):
        assert one[0] == other[0]
        assert are_close(one[1], other[1], 1e-9), (one, other)
        assert are_close(one[2], other[2], 0.03), (one, other)
    assert len(ours) == len(theirs)


def assert_covers(rows, scenario_count):
    """Each scenario has results, and late rows too."""
    kinds = {(place[0], place[2].startswith("late")) for place, _, _ in rows}
    assert kinds == {(n, k) for n in range(scenario_count) for k in (False, True)}
