from pathlib import Path
from xml.etree import ElementTree

import pytest

from breadcade import boards
from breadcade.boards import wiring
from breadcade.boards.chips import CHIPS
from breadcade.errors import UserError

DOCS = Path(__file__).parents[2] / "docs"
WIRED = [board for board in map(boards.load, boards.presets()) if board.parts]


def words(svg):
    return [node.text for node in ElementTree.fromstring(svg).iter() if node.tag.endswith("text")]


def test_the_table_gives_pin_numbers_and_keeps_five_volts_from_a_pico():
    lines = wiring.table(boards.load("pico-lcd1602")).splitlines()
    assert lines[2:7] == [
        "HD44780 character LCD",
        "  SDA       GP4     pin 6, through a level shifter",
        "  SCL       GP5     pin 7, through a level shifter",
        "  VCC       VBUS    pin 40",
        "  GND       GND",
    ]
    assert "  VCC       3V3     pin 36" in lines[lines.index("Joystick") :]
    assert "shifter" in words(wiring.svg(boards.load("pico-lcd1602")))
    assert "shifter" not in wiring.table(boards.load("uno-lcd1602"))


@pytest.mark.parametrize("board", WIRED, ids=lambda board: board.name)
def test_every_wire_is_named_at_both_ends(board):
    drawn = words(wiring.svg(board))
    for part in board.parts.values():
        for _, pin in part.wires():
            assert drawn.count(CHIPS[board.chip].names[pin]) == 2


@pytest.mark.parametrize("board", WIRED, ids=lambda board: board.name)
def test_the_docs_are_up_to_date(board):
    """To renew a drawing: breadcade wiring NAME -o docs/wiring/NAME.svg"""
    page = (DOCS / "boards.md").read_text(encoding="utf-8")
    assert f"`{board.name}`" in page
    if not board.tables.get("ready_made"):
        assert f"(wiring/{board.name}.svg)" in page
        assert (DOCS / "wiring" / f"{board.name}.svg").read_text() == wiring.svg(board)


def test_every_board_file_in_the_docs_loads(tmp_path):
    blocks = (DOCS / "boards.md").read_text(encoding="utf-8").split("```toml\n")[1:]
    assert blocks
    for block in blocks:
        (tmp_path / "example.toml").write_text(block.split("```")[0])
        assert "Hardware(" in boards.load(tmp_path / "example.toml").source()


def test_a_description_stays_text(tmp_path):
    path = tmp_path / "R&D.toml"
    path.write_text('extends = "uno-ssd1306"\ndescription = "</text><script>\\u0000&"')
    assert {"R&D", "</text><script> &"} <= set(words(wiring.svg(boards.load(path))))


def test_a_browser_has_nothing_to_wire():
    assert wiring.table(boards.load("web")).endswith("There is nothing to wire.")
    with pytest.raises(UserError, match="no parts"):
        wiring.svg(boards.load("web"))
