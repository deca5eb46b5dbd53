"""A few orders in the forms that the tests of `oriel inspect` give it."""

import csv
import io
import json
import shlex
from datetime import UTC, datetime, timedelta
from pathlib import Path

from command import oriel
from inspection import Inspection

START = datetime(2026, 3, 13, 9)
SECONDS = [10, 65, 55, 150, 20, 200, 260, 255]
ROWS = [
    [str(START + timedelta(seconds=second)), ["Oslo", "Lima"][i % 2], f"{i}.5"]
    for i, second in enumerate(SECONDS)
]
HEADER = ["at", "city", "price"]


def as_csv(rows, header=HEADER, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows([header, *rows])
    return text.getvalue()


def as_json(rows, header=HEADER):
    return "".join(f"{json.dumps(dict(zip(header, row, strict=True)))}\n" for row in rows)


FORMS = [("in.csv", as_csv), ("in.jsonl", as_json)]


def inspect(content, options="", name="in.csv"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Inspection(f"{options} -- {shlex.quote(name)}")


def refusal(content, options="", status=1):
    return oriel(f"inspect {options}", content, status=status)


def since_1970(time):
    return int(time.replace(tzinfo=UTC).timestamp())


def with_times(spell, rows=ROWS):
    return [[spell(datetime.fromisoformat(time)), *rest] for time, *rest in rows]


def per_minute(key):
    """What the job on ROWS gives, where `key` stands for each city."""
    prices = {}
    for time, city, price in ROWS:
        prices.setdefault((key(city), f"{time[:16]}:00.000"), []).append(float(price))
    return [
        [
            city,
            start,
            f"{datetime.fromisoformat(start) + timedelta(minutes=1)}.000",
            str(len(all_)),
            sum(all_) / len(all_),
        ]
        for (city, start), all_ in sorted(prices.items())
    ]


EXPECTED = per_minute(str)
CLEAN = as_csv(ROWS)
