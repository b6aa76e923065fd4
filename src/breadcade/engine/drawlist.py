"""What this frame draws and what the last one drew, and where the two differ."""

from typing import Final

from breadcade.engine import pixels
from breadcade.engine.damage import Damage
from breadcade.engine.figures import BLOCK
from breadcade.engine.palette import ink_of
from breadcade.engine.shape import (
    AT,
    BIAS,
    BOTTOM,
    FULL_HEIGHT,
    FULL_WIDTH,
    INK,
    ITEM,
    JOB,
    LEFT,
    LIVE,
    MAX_SPAN,
    RIGHT,
    ROWS,
    SKIP_X,
    SKIP_Y,
    STRIDE,
    STYLE,
    TEXT,
    TOP,
    VALUE,
    WIDTH,
    Shape,
)
from breadcade.portable import Long, Words, kernel, words

NONE: Final = 0x7FFF
MAX_ITEMS: Final = 5000
MAX_TEXT: Final = 32000


def _full(capacity: int) -> None:
    if capacity == MAX_ITEMS:
        raise RuntimeError("max_items is at its limit of 5000: draw less, or use a Grid")
    raise RuntimeError(f"more than {capacity} things drawn in a frame: raise the game's max_items")


def _too_large() -> None:
    raise ValueError("cannot draw something over 16000 pixels across")


class DrawList:
    def __init__(self, capacity: int, text_capacity: int) -> None:
        self.capacity = capacity
        self.items = words(capacity * ITEM)
        self.old_items = words(capacity * ITEM)
        self.shapes: list[Shape] = [BLOCK] * capacity
        self.old_shapes: list[Shape] = [BLOCK] * capacity
        self.text = words(text_capacity)
        self.old_text = words(text_capacity)
        self.count = self.old_count = self.text_end = 0
        self.live = 0  # whether any item is LIVE
        self.background = 0  # an ink
        self.camera_x = self.camera_y = 0
        self.width = self.height = 0
        self.job = words(JOB)
        # A hash table of the old items, by where they are.
        buckets = 1
        while buckets * 4 <= capacity:
            buckets *= 2
        self.buckets = words(buckets)
        self.chain = words(capacity)

    def begin(self, background: int) -> None:
        self.items, self.old_items = self.old_items, self.items
        self.shapes, self.old_shapes = self.old_shapes, self.shapes
        self.text, self.old_text = self.old_text, self.text
        self.old_count = self.count
        self.camera_x = self.camera_y = 0
        self.clear(background)

    def clear(self, background: int) -> None:
        self.count = self.text_end = self.live = 0
        self.background = ink_of(background)

    @kernel
    def add(
        self, shape: Shape, x: Long, y: Long, width: Long, height: Long,
        colour: Long, style: int, value: int,
    ) -> int:  # fmt: skip
        """Append an item, unless none of it shows. Says whether it did."""
        if colour >> 4:
            ink_of(colour)
        x -= self.camera_x
        y -= self.camera_y
        if width <= 0 or height <= 0 or x >= self.width or y >= self.height:
            return 0
        if width <= -x or height <= -y:
            return 0
        if width > MAX_SPAN or height > MAX_SPAN:
            if shape is not BLOCK:
                _too_large()
            # A plain rectangle looks the same cut down.
            if x < 0:
                width += x
                x = 0
            if y < 0:
                height += y
                y = 0
            width = MAX_SPAN >> 1 if width > MAX_SPAN >> 1 else width
            height = MAX_SPAN >> 1 if height > MAX_SPAN >> 1 else height
        # Items must end within 15 bits, but may start on the screen and be MAX_SPAN long.
        if x + width >= BIAS or y + height >= BIAS:
            _too_large()
        count = self.count
        if count == self.capacity:
            _full(self.capacity)
        items: Words = self.items
        at = count * ITEM
        items[at + LEFT] = x + BIAS
        items[at + TOP] = y + BIAS
        items[at + RIGHT] = x + BIAS + width
        items[at + BOTTOM] = y + BIAS + height
        items[at + STYLE] = style | colour + 1
        items[at + VALUE] = value
        self.shapes[count] = shape
        self.count = count + 1
        if style & LIVE:
            self.live = 1
        return 1

    @kernel
    def compare(self, damage: Damage) -> None:
        """Damage all but a run of items that both frames have, alike and in the same order."""
        items: Words = self.items
        old_items: Words = self.old_items
        buckets: Words = self.buckets
        chain: Words = self.chain
        shapes: list[Shape] = self.shapes
        old_shapes: list[Shape] = self.old_shapes
        count, old_count = self.count, self.old_count
        mask = len(self.buckets) - 1
        for i in range(mask + 1):
            buckets[i] = NONE
        old = old_count
        while old:
            old -= 1
            bucket = (old_items[old * ITEM + LEFT] ^ (old_items[old * ITEM + TOP] & 255) * 5) & mask
            chain[old] = buckets[bucket]
            buckets[bucket] = old
        # Items before these have been dealt with.
        done = old_done = 0
        for new in range(count + 1):
            at = new * ITEM
            old = old_count  # the two ends match
            if new < count:
                old = buckets[(items[at + LEFT] ^ (items[at + TOP] & 255) * 5) & mask]
                while old != NONE:
                    was = old * ITEM
                    if (
                        old >= old_done
                        and items[at + LEFT] == old_items[was + LEFT]
                        and items[at + TOP] == old_items[was + TOP]
                        and items[at + RIGHT] == old_items[was + RIGHT]
                        and items[at + BOTTOM] == old_items[was + BOTTOM]
                        and items[at + STYLE] == old_items[was + STYLE]
                        and (
                            items[at + VALUE] == old_items[was + VALUE]
                            or items[at + STYLE] & (TEXT | LIVE)
                        )
                        and shapes[new] is old_shapes[old]
                    ):
                        break
                    old = chain[old]
                if old == NONE:
                    continue
            # In turns, so that a moving thing's old and new boxes come together.
            while done < new or old_done < old:
                if old_done < old:
                    was = old_done * ITEM
                    old_done += 1
                    damage.add(
                        old_items[was + LEFT], old_items[was + TOP],
                        old_items[was + RIGHT], old_items[was + BOTTOM],
                    )  # fmt: skip
                if done < new:
                    was = done * ITEM
                    done += 1
                    if damage.add(
                        items[was + LEFT], items[was + TOP], items[was + RIGHT], items[was + BOTTOM]
                    ):
                        return
            done += 1
            old_done += 1
            if new < count:
                was = old_items[old * ITEM + VALUE]
                if items[at + STYLE] & TEXT:
                    shapes[new].text_changes(damage, items, at, self.text, self.old_text, was)
                elif items[at + STYLE] & LIVE:
                    shapes[new].changes(damage, items, at, was)

    @kernel
    def settle(self) -> None:
        items: Words = self.items
        for index in range(self.count):
            if items[index * ITEM + STYLE] & LIVE:
                self.shapes[index].settle()

    @kernel
    def _select(self, left: int, top: int, right: int, bottom: int) -> int:
        """List the items in a box in `chain`, which `compare` is done with. Says how many."""
        items: Words = self.items
        chosen: Words = self.chain
        count = at = 0
        for index in range(self.count):
            if (
                items[at + TOP] < bottom
                and items[at + BOTTOM] > top
                and items[at + LEFT] < right
                and items[at + RIGHT] > left
            ):
                chosen[count] = index
                count += 1
            at += ITEM
        return count

    @kernel
    def compose(self, band: bytearray, left: int, top: int, width: int, rows: int) -> None:
        """Paint this box of the picture into `band`."""
        items: Words = self.items
        job: Words = self.job
        shapes: list[Shape] = self.shapes
        text: Words = self.text
        chosen: Words = self.chain
        left += BIAS
        top += BIAS
        right = left + width
        bottom = top + rows
        count = first = self._select(left, top, right, bottom)
        # A rectangle over the whole box hides all before it, and serves as the background.
        ground = self.background
        while first:
            index = chosen[first - 1]
            at = index * ITEM
            if (
                shapes[index] is BLOCK
                and items[at + TOP] <= top
                and items[at + BOTTOM] >= bottom
                and items[at + LEFT] <= left
                and items[at + RIGHT] >= right
            ):
                ground = items[at + STYLE] & INK
                break
            first -= 1
        pixels.fill(band, 0, 0, width * rows, 1, ground)
        job[STRIDE] = width
        for place in range(first, count):
            index = chosen[place]
            at = index * ITEM
            x0, y0 = items[at + LEFT], items[at + TOP]
            x1, y1 = items[at + RIGHT], items[at + BOTTOM]
            x = x0 if x0 > left else left
            y = y0 if y0 > top else top
            job[AT] = (y - top) * width + x - left
            job[WIDTH] = (x1 if x1 < right else right) - x
            job[ROWS] = (y1 if y1 < bottom else bottom) - y
            job[STYLE] = items[at + STYLE]
            job[VALUE] = items[at + VALUE]
            job[SKIP_X] = x - x0
            job[SKIP_Y] = y - y0
            job[FULL_WIDTH] = x1 - x0
            job[FULL_HEIGHT] = y1 - y0
            shapes[index].paint(band, job, text)
