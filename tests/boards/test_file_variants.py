"""Board files as people type and save them."""

import pytest

from breadcade import boards
from breadcade.errors import UserError
from breadcade.fpga.board import parse

PICO = 'extends = "pico-st7789"\n'


def load_text(directory, text):
    path = directory / "board.toml"
    path.write_text(text, "utf-8")
    return boards.load(path)


@pytest.mark.parametrize("path", [r"'shared\base.toml'", r'"shared\\base.toml"'])
def test_extends_accepts_backslash_separator(tmp_path, path):
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared/base.toml").write_text(PICO + "buzzer.pin = 20")
    assert load_text(tmp_path, f"extends = {path}").parts["buzzer"].pins == {"pin": 20}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r'extends = "shared\base.toml"', ":1: .*a backslash starts an escape"),
        (r'extends = "C:\Users\base.toml"', "(?s):1: .*a backslash starts an escape"),
        ('extends = "~no-such-user/base.toml"', ":1: extends: there is no board file"),
        (PICO + 'buttons.a = "2 0"', ':2: buttons.a: the RP2040 has no pin "2 0"'),
        (PICO + "[joystick]\nx = 26\ny = 27\ndead-zone = 99", ":5: joystick.dead_zone: 99 is out"),
        (PICO + '[ "display" ]\n"rotation" = 45', ":3: display.rotation: 45 should be"),
        ('extends = "step-mxo2"\nlcd = false', ":2: lcd: .*cannot be removed"),
    ],
)
def test_load_names_line_and_cause(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        load_text(tmp_path, text)


@pytest.mark.parametrize("name", ["GP 20", " gp_20 ", "GPIO  20"])
def test_pin_name_may_have_separator_before_number(tmp_path, name):
    assert load_text(tmp_path, f'{PICO}buzzer.pin = "{name}"').parts["buzzer"].pins == {"pin": 20}


def test_load_names_file_saved_with_txt_extension(tmp_path):
    (tmp_path / "board.toml.txt").write_text(PICO)
    with pytest.raises(UserError, match="Rename board.toml.txt to board.toml"):
        boards.load(tmp_path / "board.toml")


def test_false_removes_optional_fpga_table(tmp_path):
    board = load_text(tmp_path, 'extends = "step-mxo2"\nbuzzer = false\ndigits = false')
    removed = parse(boards.load("step-mxo2").tables).pins.keys() - parse(board.tables).pins.keys()
    assert {signal.split("_")[0] for signal in removed} == {"buzzer", "digits"}


def test_load_rejects_integer_too_long_to_show(tmp_path):
    with pytest.raises(UserError, match="this is not TOML"):
        load_text(tmp_path, 'extends = "pico-st7789"\n[display]\nhertz = 0x' + "f" * 5000)
