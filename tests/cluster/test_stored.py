"""A savepoint that a release has stored goes on as Flink's own operator would have."""

import json
import shutil
from pathlib import Path
from urllib.parse import urlparse

import pytest
from comparison import assert_same, of_operator

RELEASES = Path(__file__).parents[1] / "stored/savepoints"
OPTIONS = {"seed": 1, "scenarios": 8, "count": 2000, "config": {"pipeline.max-parallelism": "6"}}


def resume(cluster, savepoint, options, output):
    job = cluster.submit(
        "Compare", parallelism=3, operators="oriel", savepoint=savepoint, output=output, **options
    )
    return of_operator(job.finish(), "oriel", with_watermarks=False)


def test_the_savepoints_of_releases_go_on(cluster, tmp_path):
    releases = sorted(RELEASES.iterdir())
    assert releases
    for release in releases:
        kept = json.loads((release / "job.json").read_text())
        folder = tmp_path / release.name
        savepoint = shutil.copytree(release, folder / "savepoint").as_uri()
        ours = resume(cluster, savepoint, kept["options"], folder / "oriel")
        flinks = cluster.submit(
            "Compare", operators="flink", output=folder / "flink", **kept["options"]
        )
        unbroken = of_operator(flinks.finish(), "flink", with_watermarks=False)
        places = {place for place, _, _ in ours}
        assert_same(ours, [row for row in unbroken if row[0] in places])
        assert len(ours) == kept["lines"]


@pytest.mark.recording
def test_a_savepoint_is_recorded(cluster, tmp_path, pace, pytestconfig):
    pace(OPTIONS["count"] // 2)
    config = OPTIONS["config"] | {
        "execution.checkpointing.interval": "300 ms",
        # State that is small enough to lie in the metadata is named there by its whole path.
        "execution.checkpointing.data-inline-threshold": "0",
    }
    options = OPTIONS | {"operators": "oriel", "pace": pace.file, "config": config}
    job = cluster.submit("Compare", parallelism=2, output=tmp_path, discard="true", **options)
    job.wait_for_checkpoints(3)
    savepoint = job.stop_with_savepoint()
    lines = resume(cluster, savepoint, OPTIONS, tmp_path / "rest")
    assert lines
    kept = shutil.copytree(urlparse(savepoint).path, RELEASES / pytestconfig.option.record)
    (kept / "job.json").write_text(json.dumps({"options": OPTIONS, "lines": len(lines)}) + "\n")
