#!/usr/bin/env python3
"""Writes random scenarios, without expected output. README.md describes the format.

No scenario has a result that depends on hash or heap order in the JVM: see `Spec.needs_order`
and `Spec.timers_can_tie`. None makes Flink loop forever.
"""

from __future__ import annotations

import argparse
import gzip
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

MIN = -(2**63)
MAX = 2**63 - 1
EPOCH = 1_700_000_000_000
AGGREGATES = ("count", "sum", "sum", "min", "max")
TIME_WINDOWS = ("tumbling", "sliding", "session", "dynamic-session")


@dataclass
class Spec:
    """A scenario header, and the shape of the stream to go with it."""

    kind: str
    event_time: bool
    unit: int  # most durations are multiples of this, so that times often meet window edges
    size: int  # window size, session gap or element count
    slide: int
    offset: int
    origin: int  # where event time starts
    keyed: bool = True
    trigger: str = "default"
    evictor: str = "none"
    lateness: int = 0
    late_output: bool = False
    function: str = "aggregate sum"
    length: int = 30  # elements
    watermark_rate: float = 0.3  # per element
    jumps: bool = False  # whether time may skip hundreds of windows
    lowest: int = MIN + 1  # bounds on timestamps
    highest: int = MAX

    @property
    def is_session(self) -> bool:
        return self.kind.endswith("session")

    @property
    def is_global(self) -> bool:
        return self.kind not in TIME_WINDOWS

    @property
    def span(self) -> int:
        """A typical distance in time."""
        return 8 * self.unit if self.is_global else max(self.size, self.slide)

    @property
    def uses_clock(self) -> bool:
        timed = "processing" in self.trigger or "timeout" in self.trigger
        return timed or not (self.event_time or self.is_global)

    @property
    def needs_order(self) -> bool:
        """Whether the result would show the order in which two sessions were joined.

        Such a scenario gets rising timestamps, with which no element can bridge two sessions.
        """
        sensitive = self.evictor.startswith(("count", "delta")) or "horner" in self.function
        return self.is_session and sensitive

    @property
    def timers_can_tie(self) -> bool:
        """Whether two windows of a key can fire at one time, which per-key state would show."""
        free_timers = any(word in self.trigger for word in ("continuous", "timeout", "quiet"))
        return free_timers and not self.is_global

    @property
    def endless(self) -> bool:
        """Whether a final watermark would make the trigger fire for ever."""
        return "continuous-event" in self.trigger and self.is_global

    def header(self) -> list[str]:
        domain = "event" if self.event_time else "processing"
        arguments = {
            "tumbling": f" {domain} {self.size} {self.offset}",
            "sliding": f" {domain} {self.size} {self.slide} {self.offset}",
            "session": f" {domain} {self.size}",
            "dynamic-session": f" {domain}",
            "global": "",
            "count-tumbling": f" {self.size}",
            "count-sliding": f" {self.size} {self.slide}",
        }[self.kind]
        return [
            f"stream {'keyed' if self.keyed else 'all'}",
            f"assigner {self.kind}{arguments}",
            f"trigger {self.trigger}",
            f"evictor {self.evictor}",
            f"lateness {self.lateness}",
            f"late-output {'on' if self.late_output else 'off'}",
            f"function {self.function}",
        ]


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def duration(self, spec: Spec, most: int) -> int:
        """A positive multiple of the unit, up to about `most`."""
        return spec.unit * self.randint(1, max(1, most // spec.unit))


# Headers


def windows(dice: Dice, kind: str, event_time: bool = True) -> Spec:
    unit = dice.choice((1, 1, 1, 1, 10, 1000))
    size = slide = unit * dice.randint(1, 12)
    if kind == "sliding":
        slide = unit * dice.randint(1, 7)
        multiple = slide * dice.randint(1, 5)
        size = dice.choice((multiple, multiple, size, size, size + dice.randrange(unit)))
    offset = dice.randint(1 - slide, slide - 1) if dice.chance(0.5) else 0
    origin = dice.choice((0, 0, 0, -3 * size, -3 * size, -1000 * unit, EPOCH if unit > 1 else 100))
    if kind.startswith("count"):
        size, slide = dice.randint(1, 6), dice.randint(1, 5)
    spec = Spec(kind, event_time and kind in TIME_WINDOWS, unit, size, slide, offset, origin)
    spec.keyed = dice.chance(0.88)
    spec.late_output = dice.chance(0.5)
    spec.length = dice.randint(10, 36)
    spec.watermark_rate = dice.choice((0.15, 0.3, 0.3, 0.6))
    if dice.chance(0.5 if spec.event_time else 0.15):
        spec.lateness = dice.choice((1, slide, dice.duration(spec, 3 * spec.span)))
    return spec


def any_windows(dice: Dice, global_share: float = 0.12) -> Spec:
    kind = "global" if dice.chance(global_share) else dice.choice(TIME_WINDOWS)
    return windows(dice, kind, event_time=dice.chance(0.75))


def any_trigger(dice: Dice, spec: Spec) -> str:
    step = dice.duration(spec, spec.span)
    event = [f"continuous-event-time {step}", f"user-quiet {step}"]
    event.append(f"user-early {dice.randint(2, 4)}")
    processing = [f"continuous-processing-time {step}"]
    neutral = [f"count {dice.randint(1, 4)}"]
    if not spec.is_session:
        neutral.append(f"delta {dice.randint(0, 40)}")
    if spec.is_global:
        pool = 3 * (event + processing + neutral) + ["never", "end-of-stream", "end-of-stream"]
    else:
        event.append("event-time")
        processing.append("processing-time")
        own, other = (event, processing) if spec.event_time else (processing, event)
        pool = 4 * own + 3 * neutral + other
    trigger = dice.choice(pool)
    if dice.chance(0.25):
        trigger = f"purging {trigger}"
    if not spec.is_session and dice.chance(0.25):
        reset, clear = dice.choice(("reset", "no-reset")), dice.choice(("clear", "no-clear"))
        trigger = f"timeout {dice.duration(spec, spec.span)} {reset} {clear} {trigger}"
        if dice.chance(0.2):
            trigger = f"purging {trigger}"
    return trigger


def any_evictor(dice: Dice, spec: Spec) -> str:
    count = f"count {dice.randint(1, 4)}"
    time = f"time {dice.duration(spec, spec.span // 2)}"
    delta = f"delta {dice.randint(1, 40)}"
    return f"{dice.choice((count, time, delta))} {dice.choice(('before', 'after'))}"


def process_function(dice: Dice, spec: Spec) -> str:
    pool = ["process", "process-side", f"aggregate-process {dice.choice(AGGREGATES)}"]
    if not spec.timers_can_tie:
        pool += 2 * ["process-key-state" if spec.is_session else "process-state"]
    return dice.choice(pool)


def any_function(dice: Dice, spec: Spec) -> str:
    aggregate = f"aggregate {dice.choice(AGGREGATES)}"
    reduce = f"reduce {dice.choice(('sum', 'sum', 'horner'))}"
    return dice.choice((aggregate, reduce, "apply", "apply", process_function(dice, spec)))


def plain(kind: str) -> Callable[[Dice], Spec]:
    def family(dice: Dice) -> Spec:
        spec = windows(dice, kind)
        spec.function = f"aggregate {dice.choice(AGGREGATES)}"
        spec.jumps = dice.chance(0.25)
        if dice.chance(0.2):
            spec.length, spec.watermark_rate = dice.randint(100, 260), 0.02
        elif kind == "sliding" and dice.chance(0.08):
            spec.size = spec.slide * dice.randint(12, 40) + dice.randrange(spec.slide)
            spec.length, spec.lateness = 12, min(spec.lateness, spec.slide)
        return spec

    return family


def processing_time(dice: Dice) -> Spec:
    spec = windows(dice, dice.choice(TIME_WINDOWS), event_time=False)
    spec.function = any_function(dice, spec)
    spec.jumps = dice.chance(0.2)
    return spec


def sessions(dice: Dice) -> Spec:
    spec = windows(dice, dice.choice(("session", "dynamic-session", "dynamic-session")))
    if dice.chance(0.5):
        spec.lateness = dice.duration(spec, 5 * spec.span)
    if dice.chance(0.5):
        spec.trigger = any_trigger(dice, spec)
    spec.function = any_function(dice, spec).replace("horner", "sum")
    return spec


def count_and_global(dice: Dice) -> Spec:
    spec = windows(dice, dice.choice(("count-tumbling", "count-sliding", "global")))
    if spec.kind == "global":
        spec.trigger = any_trigger(dice, spec)
    spec.function = any_function(dice, spec)
    return spec


def triggers(dice: Dice) -> Spec:
    spec = any_windows(dice)
    spec.trigger = any_trigger(dice, spec)
    spec.function = any_function(dice, spec)
    return spec


def evictors(dice: Dice) -> Spec:
    spec = any_windows(dice)
    if spec.is_global or dice.chance(0.65):
        spec.trigger = any_trigger(dice, spec)
    spec.evictor = any_evictor(dice, spec)
    spec.function = any_function(dice, spec)
    return spec


def functions(dice: Dice) -> Spec:
    spec = any_windows(dice, global_share=0.05)
    if spec.is_global or dice.chance(0.3):
        spec.trigger = any_trigger(dice, spec)
    spec.function = process_function(dice, spec)
    return spec


def near_limits(dice: Dice) -> Spec:
    spec = windows(dice, dice.choice(("tumbling", "sliding", "session")))
    spec.function = dice.choice(("aggregate sum", "aggregate count", "apply", "process-side"))
    spec.length = dice.randint(6, 14)
    return spec


def extremes(dice: Dice) -> Spec:
    """Times close to the 64-bit limits, but no sum of them overflows."""
    spec = near_limits(dice)
    if dice.chance(0.5):
        spec.lowest = spec.origin = MIN + spec.size + 2 * spec.slide
    else:
        spec.highest = MAX - spec.span - spec.lateness
        spec.origin = spec.highest - 3 * spec.span
    return spec


# Each family with its share of 1,460 scenarios.
FAMILIES: dict[str, tuple[Callable[[Dice], Spec], int]] = {
    "plain-tumbling": (plain("tumbling"), 130),
    "plain-sliding": (plain("sliding"), 210),
    "plain-session": (plain("session"), 160),
    "processing-time": (processing_time, 110),
    "sessions": (sessions, 150),
    "count-and-global": (count_and_global, 100),
    "triggers": (triggers, 290),
    "evictors": (evictors, 150),
    "functions": (functions, 110),
    "extremes": (extremes, 50),
}


# Steps


class Stream:
    """Produces the steps of one scenario, aiming many of them at window and lateness edges."""

    def __init__(self, dice: Dice, spec: Spec) -> None:
        self.dice, self.spec = dice, spec
        self.keys = dice.choice((1, 2, 2, 3, 4)) * (3 if spec.watermark_rate < 0.1 else 1)
        self.disorder = int(spec.span * dice.choice((0, 0.5, 1, 2, 4)))
        pace = dice.choice((0.2, 0.4, 0.8)) * (2.5 / self.keys if spec.is_session else 1)
        self.pace = max(1, int(spec.span * pace))
        self.advance_rate = 0.25 if spec.watermark_rate < 0.1 else 0.8
        self.value_range = dice.choice(((-9, 9), (-20, 60), (-20, 60), (1, 99)))
        self.now = spec.origin
        self.watermark = MIN
        self.clock = 0
        self.latest = MIN
        self.ends: list[int] = []  # of the windows opened so far
        self.session_starts: set[tuple[int, int]] = set()
        self.session_ends: set[tuple[int, int]] = set()

    def steps(self, length: int) -> list[str]:
        dice, spec = self.dice, self.spec
        lines = []
        if spec.uses_clock and spec.origin > 0:
            self.clock = spec.origin
            lines.append(f"c {self.clock}")
        uses_watermarks = spec.event_time or spec.trigger != "default"
        for _ in range(length):
            lines.append(self.element())
            if dice.chance(spec.watermark_rate if uses_watermarks else 0.05):
                lines.append(self.next_watermark())
            if dice.chance(0.4 if spec.uses_clock else 0.02):
                lines.append(self.next_clock())
            if dice.chance(1 / length):
                lines.append("restart")
        if spec.uses_clock and dice.chance(0.7):
            lines.append(f"c {self.clock + 3 * spec.span}")
        if not spec.endless and dice.chance(0.85):
            lines.append(f"w {MAX}")
            if spec.lateness < 2**32 and spec.origin < 2**62 and dice.chance(0.05):
                lines.append(self.element())
        return lines

    def near(self, time: int) -> int:
        return time + self.dice.choice((-1, 0, 0, 1))

    def recent_end(self) -> int:
        return self.dice.choice(self.ends[-6:])

    def timestamp(self) -> int:
        dice, spec = self.dice, self.spec
        if dice.chance(self.advance_rate):
            self.now += dice.randint(0, self.pace)
        if spec.jumps and dice.chance(0.04):
            self.now += spec.span * dice.randint(20, 100_000)
        time = self.now - dice.randint(0, self.disorder)
        aim = dice.random()
        if aim < 0.12 and self.watermark > MIN:
            behind = dice.choice((0, spec.lateness, spec.lateness + spec.size - 1))
            time = self.near(self.watermark - (behind if behind < 2**32 else 0))
        elif aim < 0.27 and self.ends and spec.event_time:
            time = self.near(self.recent_end() - dice.choice((0, spec.size, 2 * spec.size)))
        elif aim < 0.30 and spec.jumps:
            time += spec.span * dice.randint(-5000, 5000)
        if spec.needs_order:
            time = self.latest = max(time, self.latest)
        return min(max(time, spec.lowest), spec.highest)

    def element(self) -> str:
        dice, spec = self.dice, self.spec
        key, time = dice.randint(1, self.keys), self.timestamp()
        value = 0 if dice.chance(0.04) else dice.randint(*self.value_range)
        line = f"e {key} {time} {value}"
        start = time if spec.event_time else self.clock
        if spec.kind == "dynamic-session":
            gap = self.gap(key if spec.keyed else 0, start)
            self.ends.append(start + gap)
            return f"{line} {gap}"
        if not spec.is_session:
            start -= (start - spec.offset) % spec.slide
        self.ends.append(start + spec.size)
        return line

    def gap(self, key: int, start: int) -> int:
        """A gap whose window cannot equal a merged session, on which Flink loses data."""
        gap = self.dice.duration(self.spec, 2 * self.spec.size)
        while (key, start) in self.session_starts and (key, start + gap) in self.session_ends:
            gap += 1
        self.session_starts.add((key, start))
        self.session_ends.add((key, start + gap))
        return gap

    def next_watermark(self) -> str:
        dice, spec = self.dice, self.spec
        time = self.now - dice.randint(0, self.disorder) - 1
        if spec.event_time and dice.chance(0.45):
            edge = self.recent_end() - 1 + dice.choice((0, spec.lateness))
            if edge <= self.now + spec.span + spec.unit:
                time = self.near(edge)
        time = min(max(time, MIN), MAX - 1)
        if time <= self.watermark and dice.chance(0.8):
            time = min(self.watermark + 1, MAX - 1)
        self.watermark = max(self.watermark, time)
        return f"w {time}"

    def next_clock(self) -> str:
        dice, spec = self.dice, self.spec
        time = self.clock + dice.randint(0, spec.span if spec.is_session else 2 * self.pace)
        if not (spec.event_time or spec.is_global) and dice.chance(0.3):
            time = self.near(self.recent_end() - 1)
        if spec.jumps and dice.chance(0.05):
            time += spec.span * dice.randint(20, 1000)
        self.clock = max(self.clock, time)
        return f"c {self.clock}"


def scenario(seed: str, family: str, number: int, stretch: float) -> str:
    dice = Dice(f"{seed}/{family}/{number}")
    spec = FAMILIES[family][0](dice)
    steps = Stream(dice, spec).steps(max(1, round(spec.length * stretch)))
    return "\n".join([f"scenario {family}-{number:04}", *spec.header(), *steps, "end", "", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--count", type=int, default=1460, help="scenarios over all families")
    parser.add_argument("--stretch", type=float, default=1, help="multiplies the stream length")
    parser.add_argument("--family", action="append", choices=FAMILIES, help="only this family")
    parser.add_argument("--out", type=Path, help="folder for one .gz a family (default: stdout)")
    args = parser.parse_args()
    shares = {family: FAMILIES[family][1] for family in args.family or FAMILIES}
    for family, share in shares.items():
        count = round(args.count * share / sum(shares.values()))
        text = "".join(scenario(args.seed, family, n + 1, args.stretch) for n in range(count))
        if args.out:
            args.out.mkdir(parents=True, exist_ok=True)
            (args.out / f"{family}.txt.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
        else:
            sys.stdout.write(text)


if __name__ == "__main__":
    main()
