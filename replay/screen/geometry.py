"""Points and rectangles in display pixels."""

from typing import NamedTuple

Point = tuple[int, int]


class Rect(NamedTuple):
    """A box whose right and bottom are exclusive. It may be empty or inverted, as Android reports some."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return max(0, self.right - self.left)

    @property
    def height(self) -> int:
        return max(0, self.bottom - self.top)

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def empty(self) -> bool:
        return self.right <= self.left or self.bottom <= self.top

    @property
    def centre(self) -> Point:
        return (self.left + self.right) // 2, (self.top + self.bottom) // 2

    def holds(self, point: Point) -> bool:
        return self.left <= point[0] < self.right and self.top <= point[1] < self.bottom

    def contains(self, other: "Rect") -> bool:
        return (
            self.left <= other.left
            and self.top <= other.top
            and other.right <= self.right
            and other.bottom <= self.bottom
        )

    def clip(self, other: "Rect") -> "Rect":
        """The part that both share, which may be empty."""
        return Rect(
            max(self.left, other.left),
            max(self.top, other.top),
            min(self.right, other.right),
            min(self.bottom, other.bottom),
        )

    def overlaps(self, other: "Rect") -> bool:
        return not self.clip(other).empty

    def is_level_with(self, other: "Rect") -> bool:
        """Whether the two reach the same height somewhere, as things on one line do."""
        return self.top < other.bottom and other.top < self.bottom

    def union(self, other: "Rect") -> "Rect":
        return Rect(
            min(self.left, other.left),
            min(self.top, other.top),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
        )

    def grow(self, margin: int) -> "Rect":
        return Rect(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def at(self, across: float, down: float) -> Point:
        """The pixel at these fractions of the width and height."""
        x = self.left + int(across * self.width)
        y = self.top + int(down * self.height)
        return max(self.left, min(x, self.right - 1)), max(self.top, min(y, self.bottom - 1))
