"""Turns dp into pixels: rows, columns and stacks, wrapped text, and scrolling."""

from replay.virtual.ui.sprites import text_width
from replay.virtual.ui.view import Box, View

LINE_HEIGHT = 1.3
UNBOUNDED = 1 << 20


class Layout:
    def __init__(self, scale: float, font_scale: float, offsets: dict[str, float]) -> None:
        self.scale = scale
        self.font_scale = font_scale
        self.offsets = offsets
        self._sizes: dict[tuple[View, int], tuple[int, int]] = {}

    def px(self, dp: float) -> int:
        return round(dp * self.scale)

    def fill(self, view: View, box: Box) -> View:
        self._place(view, box, box)
        return view

    def float_in(self, view: View, area: Box, at: tuple[float, float]) -> View:
        """Place a view at its own size, as a dialog or a toast is."""
        width, height = self._measure(view, area.width)
        return self.fill(view, _anchor(area, width, min(height, area.height), at))

    def _padding(self, view: View) -> tuple[int, int, int, int]:
        left, top, right, bottom = view.pad
        return self.px(left), self.px(top), self.px(right), self.px(bottom)

    def _font_size(self, view: View) -> int:
        return self.px(view.size * self.font_scale)

    def _wrap(self, view: View, room: int) -> list[str]:
        text = view.text or view.hint
        if view.editor or not view.shows_text:
            return [text] if view.editor else []
        lines: list[str] = []
        for word in text.split():
            if lines and text_width(f"{lines[-1]} {word}", self._font_size(view)) <= room:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return lines

    def _measure(self, view: View, room: int) -> tuple[int, int]:
        if (view, room) in self._sizes:
            return self._sizes[view, room]
        left, top, right, bottom = self._padding(view)
        outer = room if view.width is None else min(room, self.px(view.width))
        width, height = self._measure_content(view, outer - left - right)
        size = (
            min(outer, width + left + right) if view.width is None else outer,
            max(height + top + bottom, self.px(view.least_height)) if view.height is None else self.px(view.height),
        )
        self._sizes[view, room] = size
        return size

    def _measure_content(self, view: View, room: int) -> tuple[int, int]:
        if not view.children:
            lines, size = self._wrap(view, room), self._font_size(view)
            return max((text_width(line, size) for line in lines), default=0), len(lines) * round(size * LINE_HEIGHT)
        gaps = self.px(view.gap) * (len(view.children) - 1)
        if view.axis == "row":
            widths = self._widths(view, room)
            heights = [self._measure(child, width)[1] for child, width in zip(view.children, widths, strict=True)]
            return sum(widths) + gaps, max(heights)
        widths, heights = map(list, zip(*(self._measure(child, room) for child in view.children), strict=True))
        return max(widths), sum(heights) + gaps if view.axis == "column" else max(heights)

    def _widths(self, row: View, room: int) -> list[int]:
        own = [
            0 if child.grow else self._measure(child, UNBOUNDED if row.scroll else room)[0] for child in row.children
        ]
        return self._share(row, own, room)

    def _share(self, parent: View, own: list[int], room: int) -> list[int]:
        spare = max(0, room - sum(own) - self.px(parent.gap) * (len(own) - 1))
        shares = sum(child.grow for child in parent.children) or 1
        return [size + int(spare * child.grow / shares) for child, size in zip(parent.children, own, strict=True)]

    def _place(self, view: View, box: Box, clip: Box) -> None:
        shift = round(view.shift * box.width)
        view.box = box = box.inset(shift, 0, -shift, 0)
        view.visible = box.within(clip)
        inner = box.inset(*self._padding(view))
        if not view.children:
            self._place_text(view, inner)
        elif view.axis == "stack":
            for child in view.children:
                self._place(child, self._slot(child, inner), view.visible)
        else:
            self._place_in_line(view, inner)

    def _slot(self, child: View, room: Box) -> Box:
        if child.at is None:
            return room
        if child.span:
            return _anchor(room, round(room.width * child.span[0]), round(room.height * child.span[1]), child.at)
        width, height = self._measure(child, room.width)
        return _anchor(room, width, min(height, room.height), child.at)

    def _place_in_line(self, view: View, inner: Box) -> None:
        across = view.axis == "row"
        if across:
            sizes = self._widths(view, inner.width)
        else:
            own = [0 if child.grow else self._measure(child, inner.width)[1] for child in view.children]
            sizes = self._share(view, own, inner.height)
        gap = self.px(view.gap)
        start = inner.left if across else inner.top
        if view.scroll:
            view.scroll_range = max(0, sum(sizes) + gap * (len(sizes) - 1) - (inner.width if across else inner.height))
            self.offsets[view.scroll] = min(max(self.offsets.get(view.scroll, 0), 0), view.scroll_range)
            start -= round(self.offsets[view.scroll])
        for child, size in zip(view.children, sizes, strict=True):
            end = start + size
            room = Box(start, inner.top, end, inner.bottom) if across else Box(inner.left, start, inner.right, end)
            self._place(child, self._slot(child, room), view.visible)
            start = end + gap

    def _place_text(self, view: View, inner: Box) -> None:
        view.font_size = size = self._font_size(view)
        lines, height = self._wrap(view, inner.width), round(size * LINE_HEIGHT)
        top = inner.top + (inner.height - height * len(lines)) // 2
        placed = []
        for line in lines:
            width = text_width(line, size)
            left = inner.left + (inner.width - width) // 2 if view.centred else inner.left
            if view.editor and view.text:
                left = min(left, inner.right - width)  # a long entry shows its end, where the caret is
            placed.append((line, Box(left, top, left + width, top + height)))
            top += height
        view.lines = tuple(placed)


def _anchor(room: Box, width: int, height: int, at: tuple[float, float]) -> Box:
    left = room.left + round((room.width - width) * at[0])
    top = room.top + round((room.height - height) * at[1])
    return Box(left, top, left + width, top + height)
