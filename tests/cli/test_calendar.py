"""Local days, weeks, months and years, against Python's zoneinfo."""

import random
from collections import Counter
from datetime import date, datetime, timedelta, timezone
from functools import cache
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from command import lines, window

ZONES = [
    "Australia/Lord_Howe",  # changes by half an hour
    "Asia/Kathmandu",  # +05:30, then +05:45
    "America/Sao_Paulo",  # skips midnight, and repeats the hour before it
    "America/Havana",  # repeats midnight
    "America/St_Johns",  # went back over midnight, at 00:01
    "Pacific/Apia",  # skipped a day
    "Pacific/Kiritimati",  # skipped the last day of a year
    "Pacific/Chatham",
    "Pacific/Pago_Pago",
    "Antarctica/Troll",  # changes by two hours
    "Africa/Casablanca",  # four times a year
    "Africa/Cairo",
    "Africa/Monrovia",  # had an offset with seconds
    "Asia/Tehran",
    "Asia/Gaza",
    "America/Asuncion",  # skips the first midnight of a month
    "America/New_York",
    "Europe/Dublin",
    "Europe/Moscow",
    "Etc/UTC",
]
FIRST, LAST = -86400 * 365, 86400 * 365 * 80  # seconds: 1969 to 2049


def local(zone, second):
    return datetime.fromtimestamp(second, ZoneInfo(zone)).replace(tzinfo=None)


def offset(zone, second):
    return datetime.fromtimestamp(second, ZoneInfo(zone)).utcoffset()


@cache
def changes(zone):
    """The seconds at which the zone's offset changes."""
    found = []
    for before, after in pairwise(range(FIRST, LAST, 20 * 86400)):
        low, high = before, after
        if offset(zone, low) != offset(zone, high):
            while high - low > 1:
                middle = (low + high) // 2
                is_before = offset(zone, middle) == offset(zone, low)
                low, high = (middle, high) if is_before else (low, middle)
            found.append(high)
    return found


def random_times(zone):
    """Milliseconds in order: anywhere, around each change of the clocks, and beside midnights."""
    dice = random.Random(zone)
    seconds = [dice.randrange(FIRST, LAST) for _ in range(200)]
    for change in changes(zone):
        seconds += [
            change,
            change + dice.randint(-7200, 7200),
            change + dice.randint(-99999, 99999),
        ]
    for _ in range(100):
        month = dice.choice([1, dice.randint(1, 12)])
        first = datetime(dice.randint(1969, 2049), month, 1, tzinfo=ZoneInfo(zone))
        seconds.append(int(first.timestamp()))
    return sorted(1000 * second - back for second in seconds for back in (0, 1))


def first_of(month):
    return date(month // 12, month % 12 + 1, 1)


def months(day, size, start=0):
    month = day.year * 12 + day.month - 1
    month -= (month - start) % size
    return first_of(month), first_of(month + size)


def week(day):
    monday = day - timedelta(day.weekday())
    return monday, monday + timedelta(7)


WINDOWS = {
    "1d": lambda day: (day, day + timedelta(1)),
    "1w --offset 4d": week,
    "1mo": lambda day: months(day, 1),
    "3mo": lambda day: months(day, 3),
    "1y": lambda day: months(day, 12),
    "1y --offset 3mo": lambda day: months(day, 12, 3),
}


def csv_of(times):
    return "t\n" + "".join(f"{time}\n" for time in times)


def shown(counts):
    return [
        [f"{start} 00:00:00.000", f"{end} 00:00:00.000", str(count)]
        for (start, end), count in sorted(counts.items())
    ]


@pytest.mark.parametrize("zone", ZONES)
def test_windows_agree_with_zoneinfo_and_no_row_in_order_is_late(zone):
    times = random_times(zone)
    days = [local(zone, time // 1000).date() for time in times]
    shuffled = random.Random(1).sample(times, len(times))
    for index, (size, window_of) in enumerate(WINDOWS.items()):
        in_order = index == 0 or (index + ZONES.index(zone)) % 2 == 0
        options = f"--time t --time-zone {zone} --tumble {size} {'--delay 0' * in_order}"
        run = window(options, csv_of(times if in_order else shuffled))
        assert run.cells == shown(Counter(map(window_of, days))), options


def hourly(first, last):
    start, end = (
        int(datetime.fromisoformat(d).replace(tzinfo=timezone.utc).timestamp())
        for d in (first, last)
    )
    return csv_of(range(1000 * start, 1000 * end, 3600_000))


@pytest.mark.parametrize(
    ("zone", "first", "last", "hours"),
    [
        ("America/Sao_Paulo", "2017-10-14 03:00", "2017-10-17 02:00", [24, 23, 24]),
        ("America/Sao_Paulo", "2018-02-16 02:00", "2018-02-19 03:00", [24, 25, 24]),
        ("Pacific/Apia", "2011-12-29 10:00", "2011-12-31 10:00", [24, 24]),
    ],
)
def test_a_day_is_as_long_as_the_clocks_make_it_and_a_skipped_one_is_not_filled(
    zone, first, last, hours
):
    run = window(f"--time t --time-zone {zone} --tumble 1d --fill", hourly(first, last))
    assert [int(row[2]) for row in run.cells] == hours


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--tumble 1mo --offset 14d", ["01-15 02-15 1", "02-15 03-15 2"]),
        ("--tumble 1mo --offset -1d", ["01-31 02-29 1", "02-29 03-31 2"]),
        ("--tumble 0.5y", ["01-01 07-01 3"]),
        (
            "--hop 2mo --every 1mo",
            ["12-01 02-01 1", "01-01 03-01 2", "02-01 04-01 2", "03-01 05-01 1"],
        ),
        ("--cumulate 3mo --every 1mo", ["01-01 02-01 1", "01-01 03-01 2", "01-01 04-01 3"]),
        (
            "--cumulate 1mo --every 1d --where \"t < '2024-03-01'\"",
            ["01-01 02-01 1", "02-01 03-01 1"],
        ),
    ],
)
def test_shapes_in_months(options, expected):
    run = window(f"--time t {options}", lines("t 2024-01-31 2024-02-29 2024-03-01"))
    assert [f"{start[5:10]} {end[5:10]} {count}" for start, end, count in run.cells] == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--tumble 1mo1d", "--tumble cannot mix months or years with shorter units"),
        ("--tumble 1.5mo", "1w, 1mo or 1y, found '1.5mo'"),
        ("--tumble -1mo", "longer than 0"),
        ("--tumble 10001y", "--tumble is at most 10000y"),
        ("--tumble 1mo --offset 1mo", "--offset must be shorter than --tumble"),
        ("--tumble 1y --offset 28d", "and then less than 28d"),
        ("--tumble 90d --offset 1mo", "--offset may have months or years only if --tumble has"),
        ("--hop 90d --every 1mo", "--every may have months or years only if --hop has"),
        ("--hop 1mo --every 1d", "give the size in days"),
        ("--cumulate 1y --every 5mo", "--cumulate must be a multiple of --every"),
        ("--cumulate 1y --every 1w", "months, a day, or an even part of a day"),
        ("--session 1mo", "months and years have no fixed length"),
        ("--tumble 1y --delay 1mo", "months and years have no fixed length"),
    ],
)
def test_what_months_cannot_do(options, message):
    assert message in window(f"--time t {options}", status=2).err
