import pytest

from breadcade import boards
from breadcade.errors import UserError
from breadcade.fpga import art, font, pll
from breadcade.fpga.board import parse
from tests.fpga.helpers import preset


def board_file(tmp_path, lines, base="step-mxo2"):
    path = tmp_path / "mine.toml"
    path.write_text(f'extends = "{base}"\n{lines}\n')
    return parse(boards.load(path).tables)


def test_the_step_baseboard_has_two_doubts_and_the_ulx3s_none():
    assert list(preset("step-mxo2").doubts) == ["hdmi.pins", "keypad.rows"]
    assert preset("ulx3s").cautions() == []


def test_the_line_that_a_caution_offers_settles_it(tmp_path):
    lines = [caution.splitlines()[-1] for caution in preset("step-mxo2").cautions()]
    board = board_file(tmp_path, "\n".join(lines))
    assert board.cautions() == []
    assert board.pins == preset("step-mxo2").pins


def test_one_line_swaps_two_keypad_rows(tmp_path):
    board = board_file(tmp_path, 'keypad.rows = ["p6", "N5", " K3", "L3"]')
    assert [board.pins[f"keypad_rows_{n}"] for n in "1234"] == ["P6", "N5", "K3", "L3"]
    assert list(board.doubts) == ["hdmi.pins"]


def test_a_spare_pin_can_be_taken_away(tmp_path):
    assert "buzzer" not in board_file(tmp_path, 'buzzer.pin = "none"').pins


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('keypad.row = ["P6"]', 'keypad.row: there is no such setting. Did you mean "rows"?'),
        ('keypad.rows = ["P6"]', "keypad.rows: this should be a list of 4 pins"),
        ("keypad = 4", "keypad: this should be a table"),
        ('display.part = "ssd1306"', "display: an FPGA board has no such table"),
        ("lcd.sck = 'P7\"; BLOCK'", "should be a pin of the package"),
        ('buzzer.pin = "C8"', "pin C8 is both tilt_scl and buzzer"),
        ('keys.up = "P7"', "keys.up: pin P7 is both keys_up and lcd_sck"),
        ('keys.pressed = "down"', 'should be "low" or "high"'),
        ('tilt.right = "+y"', "right and down are on the same axis"),
        ("hdmi.differential = true", "only on an ECP5"),
        ("fpga.megahertz = 11", "the PLL cannot make 25.2 MHz from 11"),
        ('fpga.programmer = "--bulk-erase"', "should be a name from"),
        ('chip = "iCE40UP5K"', "is not the full name of an ECP5 or a MachXO2"),
        ('runtime = "micropython"', "an FPGA runs logic and nothing else"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, line, message):
    with pytest.raises(UserError) as error:
        board_file(tmp_path, line)
    assert "mine.toml:2: " in str(error.value)
    assert message in str(error.value)


def test_a_differential_pair_cannot_share_with_the_lcd(tmp_path):
    with pytest.raises(UserError, match="pin A16 is both lcd_sck and hdmi_blue_p"):
        board_file(tmp_path, 'lcd.sck = "A16"', base="ulx3s")


@pytest.mark.parametrize("megahertz", [12, 25, 50])
def test_the_pll_gives_sixty_frames_a_second_exactly(megahertz):
    d = pll.dividers(megahertz)
    vco = megahertz * 1_000_000 * d.feedback * d.loop / d.reference
    assert 400e6 <= vco <= 800e6
    assert (vco / d.pixel, vco / d.serial) == (800 * 525 * 60, 800 * 525 * 60 * 5)


def test_the_art_is_square_and_the_snakes_pieces_join_up():
    tiles = art.tiles()
    assert {(len(rows), len(row)) for rows in tiles.values() for row in rows} == {(20, 20)}
    assert len(font.glyphs()) <= 32

    def outline(edge):
        return [ink > 0 for ink in edge]

    body = outline(row[0] for row in tiles[art.Tile.BODY])
    for tile in (art.Tile.HEAD, art.Tile.DAZED, art.Tile.BEND):
        assert outline(row[0] for row in tiles[tile]) == body
    assert outline(row[-1] for row in tiles[art.Tile.TAIL]) == body
    assert outline(tiles[art.Tile.BEND][-1]) == body
