"""Seeded inputs for the report's pages."""

import math
import random
from datetime import datetime, timedelta

CITIES = {"Oslo": 9, "Lima": 6, "Accra": 3.5}


def orders():
    """A shop's day. Most orders arrive within a minute, and some much later."""
    draw = random.Random(7)
    rows = []
    for minute in range(12 * 60):
        for shift, (city, rate) in enumerate(CITIES.items()):
            wave = 1 + 0.7 * math.sin((minute - 150 * shift) / 110)
            for _ in range(round(draw.uniform(0.1, 0.5) * rate * wave)):
                at = datetime(2026, 3, 1, 8) + timedelta(seconds=60 * minute + draw.randrange(60))
                lag = draw.expovariate(1 / (600 if draw.random() < 0.12 else 25))
                user = f"u{draw.randrange(40)}"
                rows.append(
                    (at + timedelta(seconds=lag), f"{at},{city},{user},{draw.randint(2, 30)}\n")
                )
    return "at,city,user,price\n" + "".join(line for _, line in sorted(rows))
