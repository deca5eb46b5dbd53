"""A checkpoint that a release has stored resumes, and the job writes what it would have."""

import json
import shutil
from pathlib import Path

import pytest
from jobs import BINARY, OUTPUTS, outcome, run, write_inputs

STORED = sorted((Path(__file__).parent / "checkpoints").glob("*/*"))


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folders = {}

    def enter(seed, rows, monkeypatch):
        is_new = (seed, rows) not in folders
        folders.setdefault((seed, rows), tmp_path_factory.mktemp("inputs"))
        monkeypatch.chdir(folders[seed, rows])
        if is_new:
            write_inputs(seed, rows)

    return enter


def test_there_are_checkpoints():
    assert len(STORED) >= 16


@pytest.mark.parametrize("kept", STORED, ids=lambda kept: f"{kept.parent.name}/{kept.name}")
@pytest.mark.parametrize("threads", ["1", "3"])
def test_it_resumes(kept, threads, inputs, monkeypatch):
    job = json.loads((kept / "job.json").read_text())
    inputs(*job["inputs"], monkeypatch)
    arguments = [BINARY, *job["arguments"], "--threads", threads]

    # The outputs as the killed run left them: right up to its checkpoint, and then anything.
    shutil.rmtree("state", ignore_errors=True)
    assert outcome(run(arguments)) == job["outcome"]
    for name in OUTPUTS:
        with Path(name).open("a") as file:
            file.write("what came after the checkpoint\n")
    shutil.rmtree("state")
    shutil.copytree(kept, "state", ignore=shutil.ignore_patterns("job.json"))

    done = run(arguments)
    assert "resuming from checkpoint" in done.stderr
    assert "after 0 rows" not in done.stderr
    assert outcome(done) == job["outcome"]
