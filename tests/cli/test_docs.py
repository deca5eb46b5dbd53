"""The README, docs/command.md and the help: examples run, and options are the command's."""

import gzip
import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from command import BINARY, oriel

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "command.md").read_text()


def shell(command):
    return subprocess.run(
        ["bash", "-c", command],
        env={**os.environ, "PATH": f"{BINARY.parent}:{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/command.md",
        "docs/explanations.md",
        "docs/formats.md",
        "docs/running.md",
        "docs/sql.md",
    ],
)
def test_the_examples_print_what_the_page_shows(page):
    """`$ cat FILE` defines a file that is not there yet."""
    sessions = "".join(re.findall(r"```console\n(.*?)```", (ROOT / page).read_text(), re.S))
    steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:[^$\n].*\n)*)", sessions, re.M)
    assert len(steps) >= 2
    for command, shown in steps:
        if command.startswith("cat ") and not Path(command[4:]).exists():
            Path(command[4:]).write_text(shown)
        assert shell(command).stdout == shown, command


@pytest.mark.parametrize(("command", "page"), [("window", "README.md"), ("sql", "docs/sql.md")])
def test_the_examples_of_reports_run_on_the_files_of_other_pages(command, page):
    test_the_examples_print_what_the_page_shows(page)
    text = (ROOT / "docs/report.md").read_text()
    example = re.search(rf"^oriel {command} (?:.*\\\n)*.* --report (.*)", text, re.M)
    assert shell(example[0]).returncode == 0
    assert "<svg" in Path(example[1]).read_text()


def test_links_and_paths_lead_somewhere():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("[bet]*/README.md")]
    for page in pages:
        text = re.sub(r"```.*?```", "", page.read_text(), flags=re.S)
        for path in re.findall(r"`((?:src|cli|tests|include|scripts|docs)/[\w./-]*)`", text):
            assert (ROOT / path).exists(), f"{page.name}: {path}"
        for path, anchor in re.findall(r"\]\((?!http)([\w./-]*)(?:#([\w-]+))?\)", text):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else [""]
            anchors = [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in titles]
            assert anchor in anchors, f"{page.name}: {path}#{anchor}"


def test_the_page_has_the_option_reference():
    reference = re.search(r"^Input:\n.*?\n(?=\nTriggers)", oriel("window --help").out, re.S | re.M)
    assert f"```text\n{reference[0]}```" in PAGE, "copy the options from `oriel window --help`"


@pytest.mark.parametrize(
    ("tables", "page"),
    [
        ("expression/loose/aggregates.c", "command.md"),
        ("plan/aggregates.c", "sql.md"),
        ("functions/*.c", "sql-functions.md"),
    ],
)
def test_the_manual_names_every_function_and_aggregate(tables, page):
    code = "".join(table.read_text() for table in (ROOT / "src" / "sql").glob(tables))
    names = re.findall(
        r'^    \{"(\w+)", (?!.*LOOSE_ONLY)(?:\d+, |true|false|\w+_\w+, )', code, re.M
    )
    text = (ROOT / "docs" / page).read_text()
    names = set(names) - {"item"}  # which is written x[i]
    assert len(names) > 10
    assert [name for name in names if not re.search(rf"`[^`\n]*\b{name}\b", text, re.I)] == []


@pytest.mark.parametrize("arguments", ["--help", "-h", "window --help", "window -h"])
def test_the_helps_examples_run(arguments):
    flights = b"sched_dep,origin,distance\n2013-01-01 05:15:00,EWR,1400\n"
    Path("flights.csv.gz").write_bytes(gzip.compress(flights))
    request = {"ts": 0, "client": "c", "status": 500, "bytes": 9, "request": {"path": "/"}}
    Path("access.jsonl").write_text(json.dumps(request))
    text = oriel(arguments).out
    assert max(map(len, text.splitlines())) <= 80
    examples = re.findall(r"^  (oriel (?:.*\\\n)*.*)", text.split("Usage:")[0], re.M)
    assert len(examples) >= 2
    for example in examples:
        done = shell(example.replace(" --follow", ""))  # so that it ends
        assert done.returncode == 0, done.stdout
        assert "oriel: 1 row read, " in done.stdout


def test_version():
    assert re.fullmatch(r"oriel \d+\.\d+\.\d+\n", oriel("--version").out)
