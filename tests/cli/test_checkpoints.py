"""What resumes, and what is refused. tests/crash has the kills and the failing writes."""

import os
from pathlib import Path

import pytest
from command import lines, oriel, sql, start_window, table, window

ROWS = lines("t,k 1,a 1500,a 2,late soon,a 2500,b")
JOB = "in.csv --time t --key k --tumble 1s --delay 0 --rejects bad.csv --late late.csv"
KEPT = f"{JOB} --output out.csv --checkpoint state"
SUMMARY = "oriel: 5 rows read, 3 results, 1 late, 1 rejected\n"
FINISHED = "oriel: the job had finished; to run it again, remove its checkpoint folder\n"


@pytest.fixture(autouse=True)
def rows(in_an_empty_folder):
    Path("in.csv").write_text(ROWS)


def all_files():
    files = filter(Path.is_file, Path().rglob("*"))
    return {str(file): (file.read_bytes(), file.stat().st_mtime_ns) for file in files}


def checkpoints():
    return sorted(Path("state").glob("checkpoint-*"))


def refusal(arguments):
    """Which must touch nothing."""
    before = all_files()
    run = window(arguments, status=1)
    assert all_files() == before
    return run.err


def test_a_finished_job_changes_nothing():
    assert window(KEPT).summary == SUMMARY
    assert Path("out.csv").read_text() == window(JOB).out
    with Path("out.csv").open("a") as results:
        results.write("the user's own line\n")
    before = all_files()
    assert window(f"{KEPT} --threads 3 --checkpoint-every 1s --idle 1s").err == FINISHED + SUMMARY
    assert window(f"--quiet {KEPT}").err == ""
    assert all_files() == before


def test_the_folder_is_made_with_those_above_it():
    window(f"{JOB} --output out.csv --checkpoint a/b/state/")
    names = sorted(path.name for path in Path("a/b/state").iterdir())
    assert names == ["checkpoint-0000000001", "checkpoint-0000000002", "lock"]


def test_only_the_newest_two_are_kept():
    sql("SELECT 1; SELECT 2; SELECT 3", "--output out.csv --checkpoint state")
    assert [path.name[-1] for path in checkpoints()] == ["5", "6"]


DAMAGES = {
    "empty": lambda old: b"",
    "cut short": lambda old: old[:-1],
    "longer": lambda old: old + b"\0",
    "zeros": lambda old: bytes(len(old)),
    "version": lambda old: old[:11] + b"\2" + old[12:],
    "heading": lambda old: old[:40] + bytes([old[40] ^ 1]) + old[41:],
    "state": lambda old: old[:-99] + bytes([old[-99] ^ 1]) + old[-98:],
    "an older one": lambda old: checkpoints()[0].read_bytes(),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_checkpoint_gives_way_to_the_one_before(damage):
    unbroken = window(KEPT)
    expected = [Path(name).read_bytes() for name in ["out.csv", "late.csv", "bad.csv"]]
    newest = checkpoints()[-1]
    newest.write_bytes(DAMAGES[damage](newest.read_bytes()))
    assert window(KEPT).err == (
        f"oriel: warning: {newest.name} in 'state' is damaged; going back to the one before\n"
        f"oriel: resuming from checkpoint 1, after 0 rows\n{unbroken.err}"
    )
    assert [Path(name).read_bytes() for name in ["out.csv", "late.csv", "bad.csv"]] == expected
    assert window(KEPT).err == FINISHED + SUMMARY


def test_with_all_damaged_the_job_does_not_start_over_by_itself():
    window(KEPT)
    for path in checkpoints():
        path.write_bytes(b"nothing")
    assert "there is no older one, so remove the folder to start over" in refusal(KEPT)


def test_a_second_process_is_refused():
    with start_window("--count 1 --checkpoint state") as first:
        first.stdin.write("v\n1\n")
        first.stdin.flush()
        assert first.stdout.readline() == "count(*)\n"
        assert "'state' is in use by another process" in refusal(KEPT)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("1s", "2s", "it had '--tumble 1s', and now has '--tumble 2s'"),
        ("--key k", "", "it had '--key k';"),
        ("--key k", "--key k --final", "it did not have '--final';"),
        ("out.csv", "other.csv", "it had '--output out.csv', and now has '--output other.csv'"),
        ("in.csv", "in.csv more.csv", "it did not have 'input more.csv';"),
    ],
)
def test_a_changed_job_is_refused(old, new, reason):
    window(KEPT)
    said = refusal(KEPT.replace(old, new))
    assert f"oriel: cannot resume from 'state': the job has changed: {reason}" in said


@pytest.mark.parametrize(
    ("name", "change", "reason"),
    [
        ("in.csv", lambda text: text.replace("1500", "1501"), "in.csv"),
        ("in.csv", lambda text: text[:-7], "in.csv"),
        ("out.csv", lambda text: text[:-1], "'out.csv', which has the job's results so far, is sh"),
        ("late.csv", str.upper, "late rows so far, has been changed or replaced"),
        ("bad.csv", None, "rejected rows so far, is gone"),
    ],
)
def test_a_replaced_file_is_refused(name, change, reason):
    window(KEPT)
    file = Path(name)
    file.write_text(change(file.read_text())) if change else file.unlink()
    assert reason in refusal(KEPT)


@pytest.mark.parametrize("command", ["window", "sql"])
def test_a_job_that_has_stopped_at_a_bad_row_goes_on_with_rejects(command):
    script = table("t", " ".join(f"{'soon' if i == 40_000 else i},a,1" for i in range(41_000)))
    Path("job.sql").write_text(script + "SELECT s FROM t")
    job = "sql job.sql" if command == "sql" else "window t.csv --columns s,k,v --time s --count 9"
    kept = f"{job} --output out.csv --checkpoint state --checkpoint-every 1ms"
    for _ in range(2):
        assert "t.csv:40001: " in oriel(kept, status=1).err
    assert "resuming" in oriel(f"{kept} --rejects bad.csv").err
    assert Path("out.csv").read_text() == oriel(f"{job} --rejects unbroken.csv").out
    assert Path("bad.csv").read_text() == Path("unbroken.csv").read_text()
    assert "it had 'rejected rows'" in oriel(kept, status=1).err


def test_pipes_are_said_not_to_be_exactly_once():
    job = "--time t --tumble 1s --checkpoint state --late /dev/null"
    run = window(job, "t\n1\n")
    warnings = [line.split(" cannot ")[0] for line in run.err.splitlines() if "exactly" in line]
    assert warnings == [
        f"oriel: warning: {name}" for name in ["'standard input'", "standard output", "'/dev/null'"]
    ]
    again = window(job, "t\n1\n")
    assert (run.rows, again.out) == (["0 1000 1"], "")


def test_a_file_that_has_become_a_pipe_is_refused():
    window(KEPT)
    Path("in.csv").unlink()
    os.mkfifo("in.csv")
    assert "'in.csv' was a file, and is now a pipe" in refusal(f"{KEPT} --idle 1s")


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("SELECT k", "-- the keys\nSELECT\n  k", None),
        ("SELECT", "SET 'parallelism.default' = '4'; SET pipeline.name = mine; SELECT", None),
        ("'format'", "'sink.parallelism' = '2', 'format'", None),
        ("SELECT k", "SELECT v", "it had 'statement 2 with the digest "),
        ("'0' SECOND", "'1' SECOND", "it had 'statement 1 with the digest "),
        ("SELECT", "SET table.local-time-zone = Asia/Tokyo; SELECT", "the time zone Asia/Tokyo"),
    ],
)
def test_a_script_may_change_only_in_what_changes_no_result(old, new, reason):
    script = table("t", "1,a,1") + "SELECT k FROM t"
    options = "--output out.csv --checkpoint state"
    sql(script, options)
    run = sql(script.replace(old, new), options, status=1 if reason else 0)
    assert (reason or FINISHED) in run.err


def test_a_file_that_has_left_a_table_is_refused():
    script = table("t", "").replace("t.csv", "t") + "SELECT k FROM t"
    Path("t").mkdir()
    for name in "ab":
        Path("t", name).write_text("1,a,1\n")
    assert "all of the folder 't' is a table" in sql(script, "--checkpoint t/state", status=2).err
    sql(script, "--checkpoint state")
    Path("t/a").unlink()
    assert (
        "'t/a' was an input of the job, and is gone"
        in sql(script, "--checkpoint state", status=1).err
    )


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--checkpoint-every 1s", 2, "--checkpoint-every goes only with --checkpoint"),
        ("--checkpoint state --checkpoint-every 0", 2, "--checkpoint-every"),
        ("--checkpoint ''", 2, "--checkpoint needs a folder"),
        ("--checkpoint in.csv", 1, "cannot keep checkpoints in 'in.csv': Not a directory"),
        ("--advance-after 1s", 2, "--advance-after goes only with --delay"),
        ("--checkpoint state --output-format table", 2, "choose csv or jsonl"),
        ("--idle soon", 2, "--idle"),
    ],
)
def test_wrong_calls(options, status, message):
    assert message in window(f"in.csv --time t --tumble 1s {options}", status=status).err


@pytest.mark.parametrize("place", ["in.csv", "out.csv"])
def test_a_password_in_an_address_is_not_shown_as_a_change(place):
    window(KEPT)
    said = window(KEPT.replace(place, "kafka://ada:hush@127.0.0.1:1/t"), status=2).err
    assert "no user or password before its host" in said
    assert "hush" not in said
