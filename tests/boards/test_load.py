import re

import pytest

from breadcade import boards
from breadcade.boards.catalogue import KINDS
from breadcade.errors import UserError

PICO = 'extends = "pico-st7789"\n'
UNO = 'extends = "uno-ssd1306"\n'
PILL = 'extends = "bluepill-ssd1306"\n'


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text):
        (tmp_path / "mine.toml").write_bytes(text.encode() if isinstance(text, str) else text)
        return boards.load("mine.toml")

    return load


def wiring(board):
    return {table: (part.name, part.pins) for table, part in board.parts.items()}


def test_the_presets_are_wired_as_documented():
    pico = boards.load("pico-st7789")
    assert (pico.chip, pico.runtimes, pico.size) == (
        "rp2040",
        ("micropython", "firmware"),
        (240, 240),
    )
    assert pico.display.bus_arguments() == (2, 3, 1, -1, 62_500_000, 3)
    assert pico.switches == ((7, 16), (8, 32), (6, 64))
    uno = boards.load("uno-lcd1602")
    assert (uno.runtime, uno.size, uno.display.bus_arguments()) == (
        "firmware",
        (80, 16),
        (18, 19, 100_000),
    )
    assert wiring(boards.load("bluepill-ssd1306")) == {
        "display": ("ssd1306", {"sda": 25, "scl": 24}),
        "encoder": ("encoder", {"a": 6, "b": 8}),
        "remote": ("nec", {"pin": 17}),
        "tilt": ("mpu6050", {"sda": 27, "scl": 26}),
        "buzzer": ("buzzer", {"pin": 7}),
    }


def test_the_connect_module_imports_only_the_drivers_in_use():
    board = boards.load("uno-lcd1602")
    assert re.findall(r"from (\S+) import", board.source()) == [
        "breadcade.drivers.displays.hd44780",
        "breadcade.drivers.inputs.joystick",
        "breadcade.engine.hardware",
    ]


def test_a_file_changes_adds_and_takes_away(load):
    board = load(
        PICO + 'runtime = "firmware"\nbuzzer = false\n[display]\ncs = 9\n'
        '[encoder]\npress = "none"\n[joystick]\nx = 26\ny = 27\npress = 10\n'
    )
    assert (board.runtime, board.description) == ("firmware", "")
    assert list(board.parts) == ["display", "buttons", "joystick", "encoder"]
    assert board.display.pins == {"sck": 2, "mosi": 3, "reset": 0, "dc": 1, "cs": 9}
    assert board.switches == ((7, 16), (8, 32), (10, 16))


def test_another_display_keeps_the_wiring_only_on_the_same_bus(load):
    board = load(PICO + '[display]\npart = "ili9341"\n')
    assert (board.size, board.display.pins["sck"]) == ((240, 320), 2)
    assert load(PICO + '[display]\npart = "ssd1306"\n').display.bus == "spi"
    board = load(PICO + '[display]\npart = "ssd1306"\nsda = 2\nscl = 3\n')
    assert (board.display.bus, board.display.pins) == ("i2c", {"sda": 2, "scl": 3})


def test_a_file_extends_one_beside_it(load, tmp_path):
    (tmp_path / "kit").mkdir()
    (tmp_path / "kit/base.toml").write_text(PICO + "[buzzer]\npin = 20\n")
    (tmp_path / "kit/top.toml").write_text('extends = "base.toml"\n')
    assert load('extends = "kit/top.toml"\n').parts["buzzer"].pins == {"pin": 20}


def test_parts_on_one_bus_share_it_at_the_slower_speed(load):
    board = load('extends = "uno-lcd1602"\n[tilt]\npart = "adxl345"\nsda = "A4"\nscl = "A5"\n')
    assert board.source().count("chip.i2c") == 1
    assert "chip.i2c(18, 19, 100000)" in board.source()


@pytest.mark.parametrize(
    ("chip", "pins"), [("ESP32", (18, 23)), ("Pico 2", (18, 19)), ("micropython", (36, 35))]
)
def test_other_micropython_chips(load, chip, pins):
    board = load(
        f'chip = "{chip}"\n[display]\npart = "st7789"\n'
        f"sck = {pins[0]}\nmosi = {pins[1]}\ndc = 2\ncs = 5\n"
    )
    assert (board.runtimes, board.display.bus_arguments()[:2]) == (("micropython",), pins)


CLEAN = 'chip = "rp2040"\n[display]\npart = "ssd1306"\nsda = 4\nscl = 5\naddress = 0x3D\n'


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.upper().replace("0X", "0x"),
        CLEAN.replace("= 4", '= "GP4"').replace("= 5", '= " gpio 5"'),
        CLEAN.replace("= 4", '= "4"').replace("0x3D", '"0x3d"'),
        CLEAN.replace("0x3D", "0x7A"),
        CLEAN.replace("rp2040", "Pico").replace("address", "addr"),
    ],
)
def test_a_file_means_the_same_however_it_is_typed_or_saved(load, text):
    assert load(text).source() == load(CLEAN).source()


def test_a_remotes_address_may_be_written_with_its_complement(load):
    assert load(PILL + "[remote]\naddress = 0xFB04").parts["remote"].settings["address"] == 4


def test_spi_pins_may_go_by_the_names_printed_on_the_module(load):
    board = load(PICO + "[display]\nSCL = 10\nSDA = 11\nRES = 12\nBLK = 13\n")
    assert board.display.pins == {"sck": 10, "mosi": 11, "reset": 12, "dc": 1, "backlight": 13}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            PICO + "[display]\nsck = 9",
            "3: display.sck: GP9 cannot be SPI sck on the RP2040 when mosi is GP3. Use GP2, GP6, "
            "GP18 or GP22.",
        ),
        (
            PICO + "[display]\nsck = 10",
            "3: display.sck: GP3 cannot be SPI mosi on the RP2040 when sck is GP10. Use GP11, "
            "GP15 or GP27.",
        ),
        (
            UNO + '[display]\nsda = "A5"\nscl = "A4"',
            "3: display.sda: sda and scl are the wrong way round for the ATmega328P. Swap them.",
        ),
        (
            PICO + "[buttons]\nup = 28",
            "3: buttons.up: GP28 is used twice, by buttons.up and by buzzer.pin. Move one of "
            "them. Free pins: GP9 to GP22, GP26 to GP27.",
        ),
        (
            PICO + "[display]\nrotaton = 90",
            '3: display.rotaton: the st7789 has no such key. Did you mean "rotation"?',
        ),
        (
            PICO + '[display]\npart = "st7798"',
            '3: display.part: there is no display part "st7798". Did you mean "st7789"?',
        ),
        (
            PICO + "[buzer]\npin = 9",
            '2: buzer: a board has no such key or table. Did you mean "buzzer"?',
        ),
        (
            'extends = "pico-st7798"',
            '1: extends: there is no preset or file "pico-st7798". Did you mean "pico-st7789"?',
        ),
        (
            'extends = "mine.toml"',
            "1: extends: mine.toml ends up extending itself. Extend a preset.",
        ),
        (
            PICO + "[buzzer]\npin = 31",
            "3: buzzer.pin: the RP2040 has no pin 31. Use GP0 to GP29.",
        ),
        (
            PICO + "[joystick]\nx = 26\ny = 22",
            "4: joystick.y: GP22 cannot read a voltage. Use GP26 to GP28.",
        ),
        (
            PICO + "[joystick]\nx = 26",
            "2: joystick: the joystick needs a pin for y.",
        ),
        (
            UNO + "[joystick]\nx = 1",
            "3: joystick.x: D1 is the serial port, which carries uploads and `print`. Use D2 to "
            "D13, A0 to A5.",
        ),
        (
            UNO + "[display]\naddress = 0x3E",
            "3: display.address: this part cannot have the address 0x3E. Use 0x3C or 0x3D.",
        ),
        (
            'extends = "uno-lcd1602"\n[display]\naddress = 27',
            "3: display.address: 27 is decimal. Addresses are hexadecimal: write 0x27.",
        ),
        (
            UNO + 'runtime = "micropython"',
            "2: runtime: the ATmega328P runs firmware, not micropython.",
        ),
        (
            UNO + '[display]\nsize = "96x16"',
            '3: display.size: this part does not come in 96x16. Use "128x64" or "128x32".',
        ),
        (
            UNO + "[display]\nhertz = 400",
            "3: display.hertz: 400 is out of range. Use 50,000 to 400,000.",
        ),
        (
            UNO + "[display]\nsck = 13\nmosi = 11\ndc = 12\nreset = 8",
            "5: display.dc: D12 is forced to be an input while SPI is on. Use another pin.",
        ),
        (
            'chip = "stm32f103"\n[tilt]\npart = "mpu6050"\nsda = "PB7"\nscl = "PB6"\n[display]\n'
            'part = "st7735"\nsck = "PB3"\nmosi = "PB5"\ndc = "PA0"\ncs = "PA1"',
            "4: tilt.sda: these pins cannot be used while the display's mosi is PB5. Use PB11 and "
            "PB10.",
        ),
        (
            PILL + '[buttons]\na = "PB6"',
            "3: buttons.a: PA6 and PB6 (buttons.a) share one interrupt. Move one to a pin with "
            "another number.",
        ),
        (
            PILL + '[tilt]\nsda = "PB7"\nscl = "PB6"',
            "3: tilt.sda: these pins and the display's belong to the same I2C unit, which can use"
            " only one pair. Share PB9 and PB8.",
        ),
        (
            PILL + "[remote]\nkeys = { a = 7, b = 7 }",
            "3: remote.keys: the key 7 is used twice. Give b another.",
        ),
        (
            PICO + '[display]\nsize = "240x135"\nrotation = 0',
            "4: display.rotation: 0 is upright, but the size 240x135 is on its side. Use 90 or "
            '270, or the size "135x240".',
        ),
        (
            PICO + '[display]\ninvert = "false"',
            '3: display.invert: "false" should be true or false, without quotes.',
        ),
        (
            PICO + '[display]\nruntime = "firmware"',
            "3: display.runtime: this belongs at the top of the file, above the first table.",
        ),
        (
            PICO + "[display]\nreset = false",
            "2: display: with neither cs nor reset, one stray clock edge garbles it for good. "
            "Wire one.",
        ),
        (
            CLEAN.encode("utf-16"),
            " this is not UTF-8 text. Save it as UTF-8.",
        ),
        (
            "#" * 70_000,
            " a board file has at most 65,536 bytes. Is this one?",
        ),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_mistake_is_named_with_its_line_and_a_fix(load, text, message):
    with pytest.raises(UserError) as error:
        load(text)
    assert str(error.value) == "mine.toml:" + message


def test_a_pin_name_without_quotes_is_shown_with_them(load):
    with pytest.raises(UserError, match=r'(?s)mine.toml:3: .*sck = GP2\n.*sck = "GP2"'):
        load(PICO + "[display]\nsck = GP2\n")


def test_an_unknown_name_suggests_a_preset():
    with pytest.raises(UserError, match='Did you mean "uno-lcd1602"'):
        boards.load("uno-1602")


ODD = [
    "true",
    "-1",
    "2.5",
    "inf",
    "nan",
    '""',
    '"x"',
    "[]",
    "[[1]]",
    "{}",
    "{ a = {} }",
    "1979-05-27",
]


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: f"{kind.name}-{kind.bus}")
def test_no_value_of_the_wrong_sort_gives_a_traceback(load, kind):
    head = f"{PICO}[{kind.table}]\n"
    texts = [f"{key} = {{}}\n" for key in ("extends", "chip", "runtime", "fpga", kind.table)]
    texts += [f'{head}part = "{kind.name}"\n{key} = {{}}' for key in [*kind.leads, *kind.settings]]
    for text in texts:
        refused = 0
        for value in ODD:
            try:
                load(text.replace("{}", value))
            except UserError as error:
                assert str(error).startswith("mine.toml")
                refused += 1
        assert refused >= len(ODD) - 1
