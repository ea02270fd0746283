"""Plain aligned columns, which are as easy to paste from as to read."""

from collections.abc import Sequence

from replay.base.text import printable

# One long cell should not push every row's next column off the terminal.
_WIDEST = 56


def print_columns(rows: Sequence[Sequence[str]]) -> None:
    from rich.cells import cell_len

    cells = [[printable(" ".join(cell.splitlines())) for cell in row] for row in rows]
    widths = [min(_WIDEST, max(map(cell_len, column))) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        print("  ".join(padded).rstrip())
