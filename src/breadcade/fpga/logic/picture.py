"""The picture, for both displays, in two halves: what a cell shows, and each pixel of that."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from breadcade.fpga import art, font
from breadcade.fpga.art import TILE, Tile
from breadcade.fpga.logic.game import Stage
from breadcade.fpga.logic.rules import CELL, COLUMNS, DIRECTION, FIELD, ROWS
from breadcade.fpga.logic.table import rom, table

# All that decides a cell's pixels. Tiles are drawn facing right.
LOOK = data.StructLayout({"tile": 3, "facing": DIRECTION, "glyph": 5, "odd": 1})
RGB565 = data.StructLayout({"blue": 5, "green": 6, "red": 5})

# A display asks for a cell's look, and then for pixels of a look.
LOOK_CYCLES = 2
PIXEL_CYCLES = 3
PICTURE = wiring.Signature(
    {
        "cell": In(CELL),
        "look": Out(LOOK),
        "paint": In(LOOK),
        "x": In(range(TILE)),
        "y": In(range(TILE)),
        "colour": Out(RGB565),
    }
)

BANNERS = {
    Stage.TITLE: {3: "SNAKE!", 9: "<^v>"},
    Stage.PLAYING: {},
    Stage.BITTEN: {3: "GAME OVER!", 9: "<^v>"},
    Stage.WON: {3: "YOU WIN!", 9: "<^v>"},
}
SCORE_CELLS = 3
TILE_SLOT = 512


class Picture(wiring.Component):
    def __init__(self) -> None:
        super().__init__({"field": In(FIELD), "stage": In(Stage), "port": Out(PICTURE)})

    def elaborate(self, platform: None) -> Module:
        m = Module()
        cell = Signal(CELL)  # keeps pace with what the memories return
        m.d.comb += self.field.cell.eq(self.port.cell)
        m.d.sync += [cell.eq(self.port.cell), self.port.look.odd.eq(cell[0] ^ cell[4])]
        self._choose_tile(m, cell)
        self._choose_glyph(m, cell)
        self._paint(m)
        return m

    def _choose_tile(self, m: Module, cell: Signal) -> None:
        field, look = self.field, self.port.look
        entered, leaves = field.segment.entered, field.segment.leaves

        with m.If(~field.segment.occupied):
            cake = (cell == field.food) & field.food_placed & (self.stage != Stage.TITLE)
            m.d.sync += [look.tile.eq(Mux(cake, Tile.CAKE, Tile.EMPTY)), look.facing.eq(0)]
        with m.Elif(cell == field.head):
            head = Mux(self.stage == Stage.BITTEN, Tile.DAZED, Tile.HEAD)
            m.d.sync += [look.tile.eq(head), look.facing.eq(entered)]
        with m.Elif(cell == field.tail):
            m.d.sync += [look.tile.eq(Tile.TAIL), look.facing.eq(leaves)]
        with m.Elif(entered == leaves):
            m.d.sync += [look.tile.eq(Tile.BODY), look.facing.eq(entered)]
        with m.Else():  # the tile bends clockwise; the other way is the same bend, walked backwards
            clockwise = leaves == (entered + 1)[:2]
            m.d.sync += [
                look.tile.eq(Tile.BEND),
                look.facing.eq(Mux(clockwise, entered, leaves ^ 2)),
            ]

    def _choose_glyph(self, m: Module, cell: Signal) -> None:
        score, food, glyph = self.field.score, self.field.food, self.port.look.glyph
        text = "".join(
            lines.get(row, "").center(COLUMNS) for lines in BANNERS.values() for row in range(16)
        )
        codes = [font.code(character) for character in text]
        m.d.sync += glyph.eq(rom(m, "banners", 5, codes, Cat(self.port.cell, self.stage)))

        # The score sits top right, and drops to the bottom rather than hide the cake.
        first = COLUMNS - SCORE_CELLS
        row = Mux((food[4:] == 0) & (food[:4] >= first), ROWS - 1, 0)
        with m.If((cell[4:] == row) & (self.stage != Stage.TITLE)):
            with m.If((cell[:4] == first) & score.hundred):
                m.d.sync += glyph.eq(font.code("1"))
            with m.If((cell[:4] == first + 1) & (score.hundred | (score.tens != 0))):
                m.d.sync += glyph.eq(font.code("0") + score.tens)
            with m.If(cell[:4] == first + 2):
                m.d.sync += glyph.eq(font.code("0") + score.units)

    def _paint(self, m: Module) -> None:
        port, look = self.port, self.port.paint

        # Cycle 1: find the pixel in the tile as stored. A quarter turn swaps the axes. A half turn
        # reads the tile backwards: it sits in the middle of its slot, so that inverts the address.
        margin = (TILE_SLOT - TILE * TILE) // 2
        starts = [margin + row * TILE for row in range(TILE)]
        upright = table(m, "row_starts", 9, starts, port.y)
        turned = table(m, "turned_row_starts", 9, starts[::-1], port.x)
        offset = Mux(look.facing[0], turned, upright) + Mux(look.facing[0], port.y, port.x)
        tile_at = Signal(12)
        glyph_at = Signal(13)
        odd = Signal(2)
        m.d.sync += [
            tile_at.eq(Cat(offset[:9] ^ look.facing[1].replicate(9), look.tile)),
            glyph_at.eq(Cat(port.x[1:], port.y[1:], look.glyph)),
            odd.eq(Cat(look.odd, odd)),
        ]

        # Cycle 2: read the art.
        ink = rom(m, "tiles", 4, _slots([*art.tiles().values()], TILE_SLOT, margin, TILE), tile_at)
        stroke = rom(m, "glyphs", 2, _slots(font.glyphs(), 256, 0, 16), glyph_at)

        # Cycle 3: lay text over tile over lawn.
        index = Signal(4)
        with m.If(stroke != 0):
            m.d.comb += index.eq(table(m, "strokes", 4, art.STROKES, stroke))
        with m.Else():
            m.d.comb += index.eq(Mux(ink == 0, odd[1], ink))
        m.d.sync += port.colour.eq(table(m, "palette", 16, art.rgb565(), index))


def _slots(pictures: list[art.Rows], size: int, margin: int, stride: int) -> list[int]:
    """The pictures' pixels, each picture `margin` into a slot of `size`."""
    pixels = [0] * (len(pictures) * size)
    for number, rows in enumerate(pictures):
        for y, row in enumerate(rows):
            start = number * size + margin + y * stride
            pixels[start : start + len(row)] = row
    return pixels
