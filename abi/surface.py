"""`surface.py ORIEL HEADER...` prints a line for each thing that users can rely on.

Growth only adds lines, and a break takes one away. So a struct that may grow, because it starts
with its size or is only ever made by oriel, has no line for its end.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

MADE_BY_ORIEL = {"oriel_context"}
STRUCT = re.compile(r"typedef struct (\w+) \{(.*?)\} \1;")


def members(name: str, body: str) -> Iterator[str]:
    declarations = [one.strip() for one in body.split(";")[:-1]]
    yield from (f"{name} {i:02}: {one}" for i, one in enumerate(declarations))
    if declarations[0] != "size_t size" and name not in MADE_BY_ORIEL:
        yield f"{name} {len(declarations):02}: ends"


def declared_in(header: Path) -> Iterator[str]:
    text = re.sub(r"/\*.*?\*/|\\\n", "", header.read_text(encoding="utf-8"), flags=re.S)
    for macro in re.findall(
        r"^#define (?!ORIEL_VERSION|ORIEL_API|ORIEL_LINKAGE)\S+ .*", text, re.M
    ):
        yield " ".join(macro.split())
    text = " ".join(re.sub(r"^#.*", "", text, flags=re.M).split())
    for name, body in STRUCT.findall(text):
        yield from members(name, body)
    text = STRUCT.sub("", text)
    yield from re.findall(r"ORIEL_\w+ = \d+", text)
    yield from re.findall(
        r"typedef enum \w+|(?:typedef|ORIEL_API|static inline) [^;{]*(?=;| \{)", text
    )


def options(oriel: str) -> Iterator[str]:
    for command in "window", "sql", "inspect":
        text = subprocess.check_output([oriel, command, "--help"], text=True)
        for option, value in re.findall(r"^  (--[a-z-]+)( [A-Z])?", text, re.M):
            yield f"oriel {command} {option}{' VALUE' if value else ''}"


def main() -> None:
    lines = list(options(sys.argv[1]))
    for header in map(Path, sys.argv[2:]):
        lines += (f"{header.name}: {line}" for line in declared_in(header))
    print("\n".join(sorted(lines)))


if __name__ == "__main__":
    main()
