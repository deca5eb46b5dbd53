"""`seed.py TARGET FOLDER` starts a corpus, with a first byte for each way of reading."""

import re
import sys
from pathlib import Path

TESTS = Path(__file__).parents[1]

CSV = [
    't,n,a\n2026-01-02 03:04:05,1.5,"x ""y""\nz"\r\n,,\n1767225600000,NA,007\n',
    "\ufeffSales;;\n\nT;N;A\n13.01.2026 10:00;1.234,5;x\n02.01.2026;(7);\nTotal;9;\n",
    'a,1,2.5,2026-01-02 03:04:05.678,1;2,1e3;2026-01-02\n"b",,,,,\n#c\n',
    "'a\\'b'§1§2.5§2026-01-02 03:04:05§1;2§1e3;2026-01-02\n",
]
JSON = [
    '{"a":12,"b":{"c":"x\\u00e9\\n"},"c":{"a":[1,{"z":null}]}}\n{"b.c":-0.5e3, "a":true}\r\n',
    '[{"t":"2026-01-02T03:04:05Z","b":{"a":1}},\n {"t":1767225600000}]',
    '{"a":"x","n":1,"d":2.5,"t":"2026-01-02 03:04:05","l":[1,null],"b":{"a":1,"c":"2026-01-02"}}\n',
]
TIMES = """2026-01-02T03:04:05.678901+05:45\n2026-01-02 03:04:05\n2018-11-04 00:30:00\n1767225600.5
02/Jan/2026:03:04:05 +0100\nFri, 2 Jan 2026 03:04:05 GMT\n1/2/26 3:04 PM\n13.01.2026 10:00,5
46024.125\n26002 03PM\n01/02/26 03:04:05 PM\nFri 2 January 2026 03.04.05.6
20260102\n-1.5e-300\nInfinity"""


def scripts():
    for path in TESTS.glob("**/*.sql"):
        yield path.read_bytes()
    for path in TESTS.glob("sql/expressions/*.txt"):
        for expression in re.findall(r"^([^#].*?) ==> ", path.read_text(), re.M):
            yield f"SELECT {expression}".encode()


def snapshots():
    names = re.findall(r'\{"([a-z-]+)", [a-z_]+\},', (TESTS / "stored/kinds.c").read_text())
    for choice, name in enumerate([*names, "job"]):
        for path in TESTS.glob(f"stored/snapshots/*/{name}"):
            yield bytes([choice]) + path.read_bytes()


def with_choices(texts, choices):
    return (bytes([choice]) + text for choice in choices for text in texts)


def main():
    target, folder = sys.argv[1:]
    csv = [*map(str.encode, CSV), CSV[1].encode("utf-16-le")]
    inputs = {
        "csv": with_choices(csv, [0, 8, 22, 128, 129, 192, 193, 202, 207]),
        "json": with_choices([*map(str.encode, JSON)], [0, 31, 128, 192, 195]),
        "times": with_choices([TIMES.encode()], range(0, 256, 3)),
        "sql": scripts(),
        "snapshot": snapshots(),
    }
    for number, seed in enumerate(inputs[target]):
        Path(folder, f"seed-{number}").write_bytes(seed)


if __name__ == "__main__":
    main()
