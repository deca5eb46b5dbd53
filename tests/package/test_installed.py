"""What the Debian package holds, unpacked in a folder of its own, serves its users."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGE = Path(os.environ["ORIEL_PACKAGE"]).resolve()


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked")
    subprocess.run(["dpkg-deb", "--extract", PACKAGE, folder], check=True)
    return folder / "usr"


@pytest.fixture(autouse=True)
def installed(prefix, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (library,) = prefix.glob("lib*/**/liboriel.a")
    monkeypatch.setenv("PATH", f"{prefix}/bin:{os.environ['PATH']}")
    monkeypatch.setenv("CMAKE_PREFIX_PATH", str(prefix))
    monkeypatch.setenv("PKG_CONFIG_PATH", str(library.with_name("pkgconfig")))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(library.parent))


def shell(command):
    done = subprocess.run(["bash", "-ec", command], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.S)


@pytest.fixture
def readme_program():
    """Writes it to main.c, and gives what its last comment says that it prints."""
    (program,) = blocks("README.md", "c")
    Path("main.c").write_text(program)
    return re.findall(r"/\* prints (.*?) \*/", program)[-1].replace(", then ", "\n") + "\n"


def test_the_examples_are_a_project_of_their_own():
    shell(f"cp -r {shlex.quote(str(ROOT))}/examples . && cmake -G Ninja -S examples -B build")
    said = shell("cmake --build build && ctest --test-dir build --output-on-failure")
    assert f"0 tests failed out of {len(list(ROOT.glob('examples/*.c')))}" in said

    command, shown = blocks("examples/README.md", "console")[0].removeprefix("$ ").split("\n", 1)
    assert shell(command.replace("build/examples/", "build/")) == shown


@pytest.mark.parametrize("target", ["oriel::oriel", "oriel::static"])
def test_a_cmake_project(target, readme_program):
    (project,) = blocks("docs/install.md", "cmake")
    Path("CMakeLists.txt").write_text(project.replace("oriel::oriel", target))
    shell("cmake -G Ninja -B build && cmake --build build")
    assert shell("build/app") == readme_program
    assert ("liboriel" in shell("readelf -d build/app")) == (target == "oriel::oriel")


def test_the_commands_with_pkg_config(readme_program):
    commands = [one for one in blocks("docs/install.md", "sh") if "pkg-config" in one]
    assert commands
    for command in "".join(commands).splitlines():
        assert shell(f"rm -f app; {command}\n./app") == readme_program
        assert ("liboriel" in shell("readelf -d app")) == ("-static" not in command)


def test_sql_with_pkg_config():
    source = shlex.quote(str(ROOT / "examples/sql.c"))
    printed = shell(f"cc {source} -o app $(pkg-config --cflags --libs oriel-sql) && ./app")
    assert printed == (ROOT / "examples/expected/sql.txt").read_text()


def test_the_c_in_the_manual_compiles_and_runs():
    (job,) = blocks("docs/streams.md", "c")
    (triggers,) = blocks("docs/windows.md", "c")
    Path("main.c").write_text(f"""#include <oriel/stream.h>
        #include <stdio.h>
        static const oriel_field fields[] = {{
            {{"at", ORIEL_TIMESTAMP}}, {{"province", ORIEL_TEXT}}, {{"yuan", ORIEL_INT64}}}};
        static oriel_status write(void *user, const oriel_batch *rows) {{ return ORIEL_OK; }}
        int main(void) {{
            oriel_timing timing = {{sizeof timing, "at"}};
            oriel_source source = {{sizeof source, "orders", fields, 3, 1, &timing}};
            oriel_sink_ops print = {{sizeof print, write}};
            oriel_error err = {{0}};
            {job}
            spec = oriel_spec_new(fields, 3, NULL);
            oriel_spec_aggregate(spec, ORIEL_COUNT, NULL, "rows");
            {triggers}
            oriel_window *window;
            const oriel_window_sink sink = {{sizeof sink}};
            status = status ? status : oriel_window_new(spec, &sink, &window, &err);
            puts(err.message);
            return status;
        }}""")
    shell("cc -Werror main.c -o app $(pkg-config --cflags --libs oriel) && ./app")


def test_the_package_names_what_it_needs():
    fields = shell(f"dpkg-deb --field {shlex.quote(str(PACKAGE))} Version Depends")
    assert shell("oriel --version").split()[1] in fields
    assert all(needed in fields for needed in ("libc6", "librdkafka1", "libsimdjson", "tzdata"))


def options_of(command):
    return re.findall(r"^  (--[a-z-]+)", shell(f"oriel {command} --help"), re.M)


def test_the_man_page_has_every_option(prefix):
    page = shell(f"MANWIDTH=200 man --warnings {prefix}/share/man/man1/oriel.1* 2>&1")
    assert "warning" not in page.partition("NAME")[0]
    for command in "window", "sql", "inspect":
        part = re.search(rf"^ORIEL {command.upper()}\n(.*?)^[A-Z]", page, re.S | re.M)[1]
        assert re.findall(r"^ {7}(--[a-z-]+)", part, re.M) == options_of(command)


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("oriel w", "window"),
        ("oriel window --tu", "--tumble"),
        ("oriel window in.csv --quiet --se", "--session --session-gap-from"),
        ("oriel sql --tu", ""),
        ("oriel sql --output-format ", "csv jsonl table"),
        ("oriel window --delay ", ""),
        ("oriel window --late ", "files"),
        ("oriel window --quiet in", "files"),
        ("oriel inspect a/*[ ", "files"),
    ],
)
def test_completion(line, offered, prefix):
    words = " ".join(map(shlex.quote, line.split(" ")))
    printed = shell(f"""source {prefix}/share/bash-completion/completions/oriel
        compopt() {{ echo files; }}
        COMP_WORDS=({words}) COMP_CWORD={line.count(" ")}
        _oriel oriel "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}" 2>&1
        echo "${{COMPREPLY[@]}}" """)
    assert printed.split() == offered.split()
