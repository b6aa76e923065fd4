"""The boxes of the panel that must be sent again, merged by what they cost on the bus."""

from typing import Final

from breadcade.engine.display import Display
from breadcade.engine.shape import BIAS, BOTTOM, LEFT, RIGHT, TOP
from breadcade.engine.view import View
from breadcade.portable import Long, Words, kernel, words

BOX: Final = 4

MAX_REACH: Final = 24


@kernel
def _merge(boxes: Words, at: int, other: int, overhead: Long) -> int:
    """Grow one box over another, unless sending both is cheaper. Says whether it did."""
    left, top = boxes[at + LEFT], boxes[at + TOP]
    right, bottom = boxes[at + RIGHT], boxes[at + BOTTOM]
    x0, y0 = boxes[other + LEFT], boxes[other + TOP]
    x1, y1 = boxes[other + RIGHT], boxes[other + BOTTOM]
    width: Long = right - left
    other_width: Long = x1 - x0
    apart: Long = width * (bottom - top) + other_width * (y1 - y0) + overhead
    # Of each two edges, the outer goes to the union and the inner to what they share.
    if x0 < left:
        left, x0 = x0, left
    if y0 < top:
        top, y0 = y0, top
    if x1 > right:
        right, x1 = x1, right
    if y1 > bottom:
        bottom, y1 = y1, bottom
    if x0 < x1 and y0 < y1:
        # What they share is sent once, but cutting it out leaves about one more piece.
        width = x1 - x0
        apart += overhead - width * (y1 - y0)
    width = right - left
    if width * (bottom - top) > apart:
        return 0
    boxes[at + LEFT], boxes[at + TOP] = left, top
    boxes[at + RIGHT], boxes[at + BOTTOM] = right, bottom
    return 1


@kernel
def _area(boxes: Words, at: int) -> Long:
    width: Long = boxes[at + RIGHT] - boxes[at + LEFT]
    return width * (boxes[at + BOTTOM] - boxes[at + TOP])


class Damage:
    """`add` boxes, then `plan`: boxes[:end] then cover them all and share no pixel."""

    def __init__(self, display: Display, view: View, capacity: int) -> None:
        self.view = view
        self.page = display.page_rows - 1
        self.overhead = display.region_cost
        # Boxes further apart than this are not tried for merging; it keeps the search cheap.
        self.reach = min(self.overhead // 8 + 5, MAX_REACH)
        self.limit = capacity * BOX
        # The rest is for the pieces that `plan` cuts.
        self.boxes = words(self.limit + max(capacity // 2, 3) * BOX)
        self.end = 0
        self.whole = 0
        self.spent = 0

    @kernel
    def clear(self) -> None:
        self.end = 0
        self.whole = 0
        self.spent = 0

    @kernel
    def everything(self, borders: int) -> None:
        """The whole picture, and with `borders` the rest of the panel too."""
        view: View = self.view
        page = self.page
        self.end = 0
        if borders:
            self._push(0, 0, view.panel_width, view.panel_height)
        else:
            self._push(view.left, view.top & ~page, view.right, view.bottom + page & ~page)
        self.whole = 1

    @kernel
    def add(self, left: int, top: int, right: int, bottom: int) -> int:
        """Take a box of the picture, with BIAS. Returns 1 once there is no use in adding more."""
        if self.whole:
            return 1
        view: View = self.view
        width, height = view.shown_width, view.shown_height
        left = left - BIAS if left > BIAS else 0
        top = top - BIAS if top > BIAS else 0
        right = right - BIAS if right - BIAS < width else width
        bottom = bottom - BIAS if bottom - BIAS < height else height
        if left >= right or top >= bottom:
            return 0
        boxes: Words = self.boxes
        end = self.end
        boxes[end + LEFT], boxes[end + TOP] = left, top
        boxes[end + RIGHT], boxes[end + BOTTOM] = right, bottom
        if view.scaled:
            self._place_scaled(end)
        page = self.page
        if page:
            boxes[end + TOP] = boxes[end + TOP] & ~page
            boxes[end + BOTTOM] = boxes[end + BOTTOM] + page & ~page
        # A moving thing's two boxes arrive together, so most merges are with the last.
        overhead: Long = self.overhead
        if end and _merge(boxes, end - BOX, end, overhead):
            return 0
        if end == self.limit:
            self._absorb(end)
        else:
            self.end = end + BOX
        spent: Long = self.spent + _area(boxes, end) + overhead
        whole: Long = view.area
        # A full list is slow to add to, so it gives up sooner.
        if spent > whole or (end == self.limit and spent > whole - (whole >> 2)):
            spent = self._unite()
            if spent > whole - (whole >> 4):
                self.everything(0)
                return 1
        self.spent = spent
        return 0

    @kernel
    def plan(self) -> None:
        if self.end > BOX:
            self._merge_neighbours()
            if not self._cut_overlaps():
                self._unite()

    @kernel
    def _place_scaled(self, at: int) -> None:
        """Turn a box of the picture into the box of the panel that shows it."""
        view: View = self.view
        boxes: Words = self.boxes
        width, height = view.shown_width, view.shown_height
        across: Long = view.right - view.left
        down: Long = view.bottom - view.top
        boxes[at + LEFT] = view.left + (boxes[at + LEFT] * across + width - 1) // width
        boxes[at + RIGHT] = view.left + (boxes[at + RIGHT] * across + width - 1) // width
        boxes[at + TOP] = view.top + (boxes[at + TOP] * down + height - 1) // height
        boxes[at + BOTTOM] = view.top + (boxes[at + BOTTOM] * down + height - 1) // height

    @kernel
    def _push(self, left: int, top: int, right: int, bottom: int) -> None:
        boxes: Words = self.boxes
        end = self.end
        boxes[end + LEFT], boxes[end + TOP] = left, top
        boxes[end + RIGHT], boxes[end + BOTTOM] = right, bottom
        self.end = end + BOX

    @kernel
    def _remove(self, at: int) -> int:
        boxes: Words = self.boxes
        end = self.end - BOX
        for i in range(BOX):
            boxes[at + i] = boxes[end + i]
        self.end = end
        return end

    @kernel
    def _absorb(self, extra: int) -> None:
        """The list is full: merge a box into the one whose corner is nearest its own."""
        boxes: Words = self.boxes
        left, top = boxes[extra + LEFT], boxes[extra + TOP]
        nearest = 0
        least = 0x7FFF
        at = 0
        while at < extra:
            down = boxes[at + TOP] - top
            if down < least and down > -least:
                across = boxes[at + LEFT] - left
                distance = (across if across > 0 else -across) + (down if down > 0 else -down)
                if distance < least:
                    least = distance
                    nearest = at
            at += BOX
        _merge(boxes, nearest, extra, 0x1000000)

    @kernel
    def _unite(self) -> Long:
        """Replace all the boxes by one around them, and return its area."""
        boxes: Words = self.boxes
        at = self.end - BOX
        while at:
            _merge(boxes, 0, at, 0x1000000)
            at -= BOX
        self.end = BOX
        return _area(boxes, 0)

    @kernel
    def _merge_neighbours(self) -> None:
        boxes: Words = self.boxes
        overhead: Long = self.overhead
        reach = self.reach
        end = self.end
        at = 0
        while at < end:
            left, top = boxes[at + LEFT] - reach, boxes[at + TOP] - reach
            right, bottom = boxes[at + RIGHT] + reach, boxes[at + BOTTOM] + reach
            other = at + BOX
            while other < end:
                if (
                    boxes[other + TOP] < bottom
                    and boxes[other + BOTTOM] > top
                    and boxes[other + LEFT] < right
                    and boxes[other + RIGHT] > left
                    and _merge(boxes, at, other, overhead)
                ):
                    end = self._remove(other)
                    at -= BOX  # it has grown, so look at it again
                    break
                other += BOX
            at += BOX

    @kernel
    def _cut_overlaps(self) -> int:
        """Cut each box out of those after it. Returns 0 if there is no room for the pieces."""
        boxes: Words = self.boxes
        end = self.end
        at = 0
        while at < end:
            left, top = boxes[at + LEFT], boxes[at + TOP]
            right, bottom = boxes[at + RIGHT], boxes[at + BOTTOM]
            other = at + BOX
            while other < end:
                if not (
                    boxes[other + TOP] < bottom
                    and boxes[other + BOTTOM] > top
                    and boxes[other + LEFT] < right
                    and boxes[other + RIGHT] > left
                ):
                    other += BOX
                    continue
                if _area(boxes, other) > _area(boxes, at):
                    # Cutting the smaller leaves fewer pieces: swap, and look at it again.
                    for i in range(BOX):
                        kept = boxes[at + i]
                        boxes[at + i] = boxes[other + i]
                        boxes[other + i] = kept
                    at -= BOX
                    break
                if end + 3 * BOX > len(self.boxes):
                    return 0
                x0, y0 = boxes[other + LEFT], boxes[other + TOP]
                x1, y1 = boxes[other + RIGHT], boxes[other + BOTTOM]
                self._remove(other)
                if y0 < top:
                    self._push(x0, y0, x1, top)
                    y0 = top
                if y1 > bottom:
                    self._push(x0, bottom, x1, y1)
                    y1 = bottom
                if x0 < left:
                    self._push(x0, y0, left, y1)
                if x1 > right:
                    self._push(right, y0, x1, y1)
                end = self.end
            at += BOX
        return 1
