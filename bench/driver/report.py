"""Tables go to standard output, and progress to standard error."""

import sys

Row = dict[str, str]


def progress(message: str) -> None:
    print(f"... {message}", file=sys.stderr, flush=True)


def ratio(value: float) -> str:
    return f"{value:.1f}x"


def print_table(title: str, note: str, rows: list[Row]) -> None:
    """Prints rows that share their keys, with the first column to the left."""
    if not rows:
        return
    lines = [list(rows[0]), *(list(row.values()) for row in rows)]
    widths = [max(4, *map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    print(f"## {title}\n\n{note}\n")
    for first, *rest in lines:
        cells = [first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]
        print(f"| {' | '.join(cells)} |")
    print(flush=True)
