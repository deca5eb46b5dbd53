"""The chart of docs/performance.md: each peer's time as a multiple of oriel's, in SVG."""

import math
from collections.abc import Iterator, Mapping

Ratios = Mapping[str, Mapping[str, float]]  # by workload and then by peer

# The shapes differ as well as the colours, for those who cannot tell the colours apart.
MARKS = {
    "DuckDB": ("#c77700", "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0"),
    "Polars": ("#0072b2", "m0-6l6 10h-12"),
    "Flink SQL": ("#b0306a", "m0-6l6 6l-6 6l-6-6"),
}
WIDTH, LEFT, RIGHT, TOP, ROW_HEIGHT = 720, 120, 30, 80, 22
TICKS = [step * 10.0**power for power in range(-3, 5) for step in (1, 2, 5)]


def text(x: float, y: float, anchor: str, content: str) -> str:
    return f'<text x="{x:.0f}" y="{y + 4:.0f}" text-anchor="{anchor}">{content}</text>'


def mark(x: float, y: float, peer: str) -> str:
    colour, shape = MARKS[peer]
    return f'<path d="M{x:.0f} {y:.0f}{shape}z" fill="{colour}" fill-opacity=".85"/>'


def elements(ratios: Ratios, bottom: int) -> Iterator[str]:
    values = [1.0, *(value for peers in ratios.values() for value in peers.values())]
    least = max(tick for tick in TICKS if tick <= min(values))
    most = min(tick for tick in TICKS if tick > max(values))

    def x_of(value: float) -> float:
        return LEFT + (WIDTH - LEFT - RIGHT) * math.log(value / least, most / least)

    yield text(LEFT, 18, "start", "Each peer's time as a multiple of oriel's, file to file")
    for i, peer in enumerate(MARKS):
        yield mark(LEFT + 6 + 110 * i, 44, peer) + text(LEFT + 18 + 110 * i, 44, "start", peer)
    for tick in (tick for tick in TICKS if least <= tick <= most):
        colour = "#222" if tick == 1 else "#ddd"
        yield f'<path d="M{x_of(tick):.0f} {TOP - 14}V{bottom}" stroke="{colour}"/>'
        yield text(x_of(tick), bottom + 14, "middle", "oriel" if tick == 1 else f"{tick:g}x")
    for i, (workload, peers) in enumerate(ratios.items()):
        y = TOP + i * ROW_HEIGHT
        yield f'<path d="M{LEFT} {y}H{WIDTH - RIGHT}" stroke="#eee"/>'
        yield text(LEFT - 10, y, "end", workload)
        yield from (mark(x_of(value), y, peer) for peer, value in peers.items())


def draw(ratios: Ratios) -> str:
    bottom = TOP + len(ratios) * ROW_HEIGHT - 8
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 34}"'
            ' font-family="sans-serif" font-size="13" fill="#222">',
            '<rect width="100%" height="100%" fill="#fff"/>',
            *elements(ratios, bottom),
            "</svg>\n",
        ]
    )
