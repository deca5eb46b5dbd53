#!/usr/bin/env python3
"""Writes random input for the pipelines. README.md describes the columns."""

import argparse
import random
from collections.abc import Iterator

PARTITIONS = 3
MAX_LAG_MS = 1000  # the partitions pipeline waits this long, so that none of its rows is late
NAMES = ("ana", "bo", "chloé", "dmitri", "eve", "farouk-with-a-name-longer-than-most", "光")


def lag_ms(rng: random.Random) -> int:
    """How far a row is behind the clock: a little for most, and for some far enough to be late."""
    most_ms = rng.choices((0, 70, 300, MAX_LAG_MS - 10), weights=(4, 4, 2, 1))[0]
    # Times on and just before a multiple of 10 often meet window edges and watermarks.
    return rng.randrange(0, most_ms + 1, 10) + rng.choice((0, 0, 1))


def user(rng: random.Random, row: int) -> str:
    """A few busy users, and others who come and go."""
    if rng.random() < 0.8:
        return rng.choices(NAMES, weights=range(len(NAMES), 0, -1))[0]
    return f"guest{row // 20 + rng.randrange(4)}"


def lines(rng: random.Random, count: int) -> Iterator[str]:
    clock_ms = rng.choice((-1000, 0, 1_700_000_000_000))
    silent_until = [0] * PARTITIONS
    for row in range(count):
        clock_ms += rng.choices((0, 10, 20, 400), weights=(30, 45, 24, 1))[0]
        awake = [p for p in range(PARTITIONS) if silent_until[p] <= row]
        partition = rng.choice(awake or range(PARTITIONS))
        pauses = rng.random() < 0.06
        silent_until[partition] = row + rng.randrange(40) if pauses else 0
        cells = (clock_ms - lag_ms(rng), user(rng, row), rng.randrange(6), rng.randint(1, 100))
        yield ",".join(map(str, (*cells, partition, int(pauses))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", required=True)
    parser.add_argument("--count", type=int, required=True, help="of rows")
    arguments = parser.parse_args()
    for line in lines(random.Random(arguments.seed), arguments.count):
        print(line)


if __name__ == "__main__":
    main()
