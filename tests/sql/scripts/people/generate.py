#!/usr/bin/env python3
"""Writes the synthetic input files in inputs/. Every run gives the same bytes."""

from __future__ import annotations

import json
from collections.abc import Iterable
from datetime import datetime, timedelta, timezone
from pathlib import Path
from random import Random

OUT = Path(__file__).resolve().parent / "inputs"
EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)

Event = tuple[datetime, str]


def at(text: str) -> datetime:
    return datetime.fromisoformat(text).replace(tzinfo=timezone.utc)


def millis(time: datetime) -> int:
    return (time - EPOCH) // timedelta(milliseconds=1)


def sql_time(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M:%S.%f}"[:-3]


def moments(rng: Random, start: str, seconds: int, count: int) -> list[datetime]:
    """Distinct instants in ascending order, with millisecond precision."""
    offsets = sorted(rng.sample(range(seconds * 1000), count))
    return [at(start) + timedelta(milliseconds=offset) for offset in offsets]


def arrive(rng: Random, events: Iterable[Event], jitter: float, stall: float = 0) -> list[str]:
    """Delays each line by up to `jitter` seconds, and one in 25 by up to `stall` more."""

    def arrival(event: Event) -> datetime:
        extra = rng.uniform(stall / 2, stall) if rng.random() < 0.04 else 0
        return event[0] + timedelta(seconds=rng.uniform(0, jitter) + extra)

    return [line for _, line in sorted(events, key=arrival)]


def row(*fields: object, separator: str = ",") -> str:
    return separator.join("" if field is None else str(field) for field in fields)


def record(members: dict[str, object]) -> str:
    return json.dumps(members, ensure_ascii=False, separators=(",", ":"))


def maybe(rng: Random, value: object, missing: float) -> object:
    return None if rng.random() < missing else value


def write(name: str, lines: Iterable[str]) -> None:
    data = "".join(line + "\n" for line in lines).encode()
    if len(data) >= 30_000:
        raise ValueError(f"{name} has {len(data)} bytes")
    (OUT / name).write_bytes(data)


def fridges(rng: Random) -> None:
    units = {
        "FR-01": ("leeds", 4),
        "FR-02": ("leeds", 5),
        "FZ-03": ("leeds", -19),
        "FR-11": ("bristol", 7),
        "FZ-12": ("bristol", -17),
    }
    events = []
    for time in moments(rng, "2025-06-17 05:52", 3 * 3600, 340):
        unit = rng.choice(list(units))
        site, usual = units[unit]
        door = rng.random() < 0.15
        temp = round(rng.gauss(usual + 2.5 * door, 1.1), 2)
        events.append(
            (
                time,
                row(
                    unit,
                    site,
                    sql_time(time),
                    maybe(rng, temp, 0.05),
                    maybe(rng, rng.randint(35, 80), 0.08),
                    str(door).lower(),
                ),
            )
        )
    write("fridges.csv", arrive(rng, events, 50, 1200))


def ads(rng: Random) -> None:
    campaigns = {101: "Spring Sale", 102: "retargeting_v2", 205: "Brand, Video", 310: "App Install"}
    shown, clicked = [], []
    for number, time in enumerate(moments(rng, "2025-03-04 14:00", 3000, 165), 1):
        campaign = rng.choice([101, 101, 102, 205, 310])
        user = f"u{rng.randint(1, 40)}"
        device = {
            "os": rng.choice(["iOS", "Android", "android", "Windows"]),
            "type": rng.choice(["phone", "phone", "tablet"]),
        }
        shown.append(
            (
                time,
                record(
                    {
                        "imp_id": f"i{number}",
                        "ts": millis(time),
                        "user_id": user,
                        "campaign": {"id": campaign, "name": campaigns[campaign]},
                        "device": maybe(rng, device, 0.06),
                        "country": maybe(rng, rng.choice(["US", "US", "DE", "BR"]), 0.05),
                        "cost_micros": rng.randint(8, 95) * 100,
                    }
                ),
            )
        )
        for _ in range(rng.choice([0, 0, 0, 0, 1, 1, 2])):
            click = time + timedelta(milliseconds=rng.randint(300, 70_000))
            query = rng.choice(["?utm_source=news&utm_medium=cpc", "?utm_source=social", ""])
            host = rng.choice(["shop.example.com", "m.example.org"])
            clicked.append(
                (
                    click,
                    record(
                        {
                            "click_id": f"c{len(clicked) + 1}",
                            "imp_id": f"i{number}",
                            "ts": millis(click),
                            "user_id": user,
                            "campaign_id": campaign,
                            "url": f"https://{host}/lp/{campaign}{query}",
                            "cpc": rng.randint(5, 180) / 100,
                        }
                    ),
                )
            )
    write("impressions.jsonl", arrive(rng, shown, 20, 400))
    write("ad_clicks.jsonl", arrive(rng, clicked, 20, 400))


def cards(rng: Random) -> None:
    merchants = [
        ("Corner Deli", 5411),
        ("FuelStop 24", 5541),
        ('"Books, Maps & Co"', 5942),
        ("Café Lumière", 5812),
        ("GADGETBARN*WEB", 5732),
    ]
    numbers = [f"9{rng.randrange(10**14, 10**15)}" for _ in range(9)]
    events = []
    for number, time in enumerate(moments(rng, "2025-01-31 21:30", 5 * 3600, 230), 70001):
        name, mcc = rng.choice(merchants)
        country, currency = rng.choice([("US", "USD")] * 3 + [("FR", "EUR"), ("GB", "GBP")])
        status = rng.choices(["APPROVED", "DECLINED", "REFUNDED"], [15, 4, 1])[0]
        fields = (
            f"T{number}",
            rng.choice(numbers),
            name,
            mcc,
            country,
            currency,
            f"{rng.lognormvariate(3.5, 1.2):.2f}",
            status,
        )
        events.append((time, row(*fields, sql_time(time))))
        if rng.random() < 0.1:
            retry = time + timedelta(milliseconds=rng.randint(500, 40_000))
            events.append((retry, row(*fields, sql_time(retry))))
    write("card_txns.csv", arrive(rng, events, 45, 1800))


def gateway(rng: Random) -> None:
    events = []
    for time in moments(rng, "2025-09-09 11:57", 900, 125):
        service = rng.choice(["cart", "search", "auth"])
        status = rng.choices([200, 201, 304, 401, 404, 500, 503], [12, 2, 2, 3, 2, 2, 2])[0]
        members: dict[str, object] = {
            "@timestamp": sql_time(time).replace(" ", "T") + "Z",
            "level": "ERROR" if status >= 500 else "warn" if status >= 400 else "INFO",
            "service": service,
            "http": {
                "method": rng.choice(["GET", "GET", "POST"]),
                "status": status,
                "path": f"/v{rng.randint(1, 2)}/{service}/{rng.randint(1, 999)}",
            },
            "took_ms": maybe(rng, int(rng.lognormvariate(4.5, 1.1)), 0.04),
            "ip": rng.choice(["192.0.2.", "198.51.100."]) + str(rng.randint(7, 10)),
            "labels": {"env": rng.choice(["prod"] * 5 + ["canary"]), "az": rng.choice("ab")},
        }
        if status >= 500:
            members["message"] = rng.choice(
                [
                    f"TimeoutException: no reply after {rng.randint(1, 9)}00 ms",
                    'IOException: pool "main" is full',
                    "upstream closed",
                ]
            )
        events.append((time, record(members)))
    write("gateway.jsonl", arrive(rng, events, 8, 150))


def game(rng: Random) -> None:
    players = {
        "Nyx": "Owls",
        "b0lt": "Owls",
        "Mörk": "Ravens",
        "xX_Ana_Xx": "Ravens",
        "solo_joe": None,
        "Kenji": "Foxes",
        "pip": "Foxes",
    }
    events = []
    for player, guild in players.items():
        time = at("2025-05-10 18:00") + timedelta(seconds=rng.randint(0, 1200))
        for _ in range(rng.randint(3, 4)):
            arena = rng.choice(["dunes", "harbor", "crypt"])
            for step in range(rng.randint(3, 12)):
                kind = "join" if step == 0 else rng.choice(["kill", "kill", "death", "loot"])
                points = {"kill": rng.randint(40, 250), "death": -25}.get(kind, 0)
                members: dict[str, object] = {
                    "t": millis(time) // 1000,
                    "player": player,
                    "guild": guild,
                    "event": kind,
                    "map": arena,
                    "points": points,
                }
                if kind == "loot":
                    members["items"] = rng.sample(
                        ["ammo", "medkit", "shield", "key"], rng.randint(1, 3)
                    )
                events.append((time, record(members)))
                time += timedelta(seconds=rng.randint(5, 140))
            time += timedelta(seconds=rng.randint(400, 1800))
    write("game_events.jsonl", arrive(rng, events, 25, 700))


def parcels(rng: Random) -> None:
    events = []
    for number, time in enumerate(moments(rng, "2025-10-23 04:00", 4 * 86400, 70), 4400):
        weight = f"{rng.uniform(0.2, 28):.2f}".replace(".", ",")
        postcode = rng.choice([1067, 4109, 20095, 50667, 80331])
        last = rng.choices(["DELIVERED", "FAILED"], [5, 1])[0]
        for status in ["PICKED_UP", "SORTED", "OUT_FOR_DELIVERY", last]:
            events.append(
                (
                    time,
                    row(
                        f"PK{number}DE",
                        rng.choice(["Köln", "Leipzig", "Hamburg"]),
                        status,
                        f"{time:%d.%m.%Y %H:%M:%S}",
                        weight,
                        postcode,
                        separator=";",
                    ),
                )
            )
            time += timedelta(minutes=rng.randint(40, 600))
    write("parcel_scans.csv", arrive(rng, events, 1500))


def trades(rng: Random) -> None:
    prices = {"ALDR": 182.4, "BRCH": 9.315, "CEDR": 54.0}
    events = []
    for number, time in enumerate(moments(rng, "2025-04-07 13:30", 480, 320), 1):
        symbol = rng.choice(list(prices))
        prices[symbol] *= 1 + rng.gauss(0, 0.001)
        events.append(
            (
                time,
                row(
                    number,
                    symbol,
                    rng.choice("BS"),
                    f"{prices[symbol]:.4f}",
                    rng.choice([1, 10, 25, 100, 100, 300, 1500]),
                    millis(time) * 1000 + rng.randrange(1000),
                    separator="|",
                ),
            )
        )
    write("trades.psv", arrive(rng, events, 1.5))


def rides(rng: Random) -> None:
    zones = ["Airport", "Old Town", "Docks", "University"]
    events = []
    for number, start in enumerate(moments(rng, "2025-08-15 20:00", 8 * 3600, 220), 1):
        km = rng.uniform(0.6, 19)
        end = start + timedelta(minutes=2 + km * rng.uniform(1.3, 2.6))
        payment = rng.choice(["card", "card", "app", "cash"])
        tip = None if payment == "cash" else f"{rng.uniform(0, 6):.2f}"
        events.append(
            (
                end,
                row(
                    number,
                    f"D{rng.randint(1, 8):02}",
                    sql_time(start)[:-4],
                    sql_time(end)[:-4],
                    rng.choice(zones),
                    rng.randint(1, 4),
                    f"{km:.1f}",
                    f"{3.2 + km * 1.85:.2f}",
                    tip,
                    payment,
                ),
            )
        )
    write("rides.csv", arrive(rng, events, 100, 3000))


def shop(rng: Random) -> None:
    goods = {"TEA-01": 39.9, "MUG-07": 25.0, "USB-22": 12.5, "FAN-03": 199.0, "PEN-15": 4.8}
    events = []
    for number, time in enumerate(moments(rng, "2025-11-10 11:00", 30 * 3600, 130), 1):
        basket = {sku: rng.randint(1, 4) for sku in rng.sample(list(goods), rng.randint(1, 2))}
        events.append(
            (
                time,
                record(
                    {
                        "order_id": 880000 + number,
                        "user_id": rng.randint(1, 45),
                        "province": rng.choice(["浙江", "广东", "四川", "北京"]),
                        "channel": rng.choice(["app", "app", "mini", "h5"]),
                        "amount": f"{sum(goods[sku] * qty for sku, qty in basket.items()):.2f}",
                        "items": [
                            {"sku": sku, "qty": qty, "price": goods[sku]}
                            for sku, qty in basket.items()
                        ],
                        "pay_time": millis(time),
                    }
                ),
            )
        )
    write("shop_orders.jsonl", arrive(rng, events, 4))


def pageviews(rng: Random) -> None:
    pages = ["/", "/pricing", "/pricing/", "/Blog/watering-ferns", "/blog/soil?ref=mail", "/signup"]
    agents = [
        "Mozilla/5.0 (iPhone) Safari",
        "Mozilla/5.0 (X11; Linux) Firefox",
        "Mozilla/5.0 (Windows) Chrome",
        "FernBot/2.1",
    ]
    events = []
    for time in moments(rng, "2025-02-12 08:00", 4 * 3600, 55):
        visitor = rng.randint(1, 16)
        referrer = rng.choice(
            ["https://www.example.com/s?q=ferns", "https://news.example.net/", "-"]
        )
        for _ in range(rng.randint(1, 7)):
            events.append(
                (
                    time,
                    row(
                        f"{time:%Y-%m-%dT%H:%M:%S}",
                        f"v{visitor}",
                        rng.choice(pages),
                        referrer,
                        agents[visitor % 4],
                        separator="\t",
                    ),
                )
            )
            referrer = "-"
            time += timedelta(seconds=rng.randint(3, 240))
    write("pageviews.tsv", arrive(rng, events, 25, 1500))


def calls(rng: Random) -> None:
    events = []
    for day in range(6, 12):
        for time in moments(rng, f"2025-01-{day:02} 08:00", 10 * 3600, 42):
            agent = maybe(
                rng, rng.choice(["maria lopez", "TOM O'NEIL", " Priya Rao", "li wei "]), 0.15
            )
            events.append(
                (
                    time,
                    row(
                        f"{time:%Y-%m-%d}",
                        f"{time:%H:%M:%S}",
                        rng.choice(["billing", "tech", "sales"]),
                        agent or "NULL",
                        int(rng.expovariate(1 / 45)),
                        rng.randint(40, 900) if agent else 0,
                        (agent and maybe(rng, rng.randint(1, 5), 0.4)) or "NULL",
                    ),
                )
            )
    write("calls.csv", arrive(rng, events, 600))


def playback(rng: Random) -> None:
    events = []
    for time in moments(rng, "2025-07-20 19:00", 2400, 135):
        payload = record(
            {
                "kbps": rng.choice([800, 2400, 5200]),
                "cdn": rng.choice(["east", "west"]),
                "stall": {"ms": rng.choice([0, 0, 0, rng.randint(80, 4000)])},
            }
        )
        events.append(
            (
                time,
                record(
                    {
                        "sentAt": sql_time(time).replace(" ", "T"),
                        "viewerId": rng.randint(1, 14),
                        "title": rng.choice(["Night Ferry", "Ocean's Edge", "Bake It!"]),
                        "appVersion": rng.choice(["4.9.2", "4.10.0", "5.0.1-beta"]),
                        "payload": maybe(rng, payload, 0.05),
                    }
                ),
            )
        )
    lines = arrive(rng, events, 12, 500)
    lines.insert(60, "connection reset by peer")
    write("playback.jsonl", lines)


def turbines(rng: Random) -> None:
    counters = {"WT1": 4_100_250_000, "WT2": 987_400_000, "WT3": 15_020_000}
    events = []
    for step in range(144):
        for turbine in counters:
            time = at("2025-04-04 12:00") + timedelta(minutes=30 * step, seconds=rng.randint(0, 40))
            wind = max(0.0, rng.gauss(7.5, 3.2))
            kw = 0.0 if wind < 3 else min(2000.0, 1.3 * wind**3)
            counters[turbine] += int(kw * 500)
            events.append(
                (
                    time,
                    row(
                        millis(time) // 1000,
                        turbine,
                        f"{wind:.1f}",
                        int(rng.gauss(350, 40)) % 360,
                        f"{kw:.1f}",
                        counters[turbine],
                    ),
                )
            )
    write(
        "turbines.csv", ["# epoch,turbine,wind_ms,direction,kw,total_wh", *arrive(rng, events, 60)]
    )


def main() -> None:
    OUT.mkdir(parents=True, exist_ok=True)
    for make in (
        fridges,
        ads,
        cards,
        gateway,
        game,
        parcels,
        trades,
        rides,
        shop,
        pageviews,
        calls,
        playback,
        turbines,
    ):
        make(Random(make.__name__))


if __name__ == "__main__":
    main()
