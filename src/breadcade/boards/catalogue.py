"""Every part that a board file can name. To add one, add an entry to KINDS."""

from dataclasses import replace
from typing import Any

from breadcade.boards import values
from breadcade.boards.kinds import Kind, Lead, Setting, Use
from breadcade.boards.values import BUTTONS, Mistake, between, flag, listed, one_of, pair

Size = tuple[int, int]

# Any slower, and a Pico's long transfers would outlast their time-outs.
SLOWEST_I2C = 50_000

I2C = {"sda": Lead(Use.BUS, "SDA"), "scl": Lead(Use.BUS, "SCL")}
SPI = {
    "sck": Lead(Use.BUS, "SCL/SCK", aliases=("scl", "clk", "sclk", "d0")),
    "mosi": Lead(Use.BUS, "SDA/MOSI", aliases=("sda", "din", "sdi", "d1")),
    "reset": Lead(Use.OUTPUT, "RES", optional=True, aliases=("res", "rst")),
    "dc": Lead(Use.OUTPUT, "DC", aliases=("rs", "a0")),
    "cs": Lead(Use.OUTPUT, "CS", optional=True),
}
AXES = {name: Setting(flag, False) for name in ("invert_x", "invert_y")}

# The kit remotes all use address 0, and give the same code to different keys.
REMOTES = {
    name: dict(zip(BUTTONS, keys))
    for name, keys in {
        # up, down, left, right, A, B, START
        "car-mp3": (0x18, 0x52, [0x08, 0x44], [0x5A, 0x40], 0x1C, 0x16, 0x43),
        "elegoo": (0x09, 0x07, 0x44, 0x43, 0x40, 0x16, 0x45),
        "arrows-on-top": (0x46, 0x15, 0x44, 0x43, 0x40, 0x42, 0x4A),
        "digits-on-top": (0x18, 0x52, 0x08, 0x5A, 0x1C, 0x16, 0x0D),
    }.items()
}
KEYPADS = {"arrows": dict(up=2, down=8, left=4, right=6, a=[5, "A"], b="B", start="#")}
remote_keys = values.key_map(between(0, 255), REMOTES)
keypad_keys = values.key_map(values.keypad_key, KEYPADS)

FIVE_VOLT_LOGIC = (
    "This is a 3.3 V part and the chip's pins give 5 V. Unless the module is marked for 5 V "
    "signals, put a level shifter in every signal wire."
)


def _size(settings: dict[str, Any], sizes: list[Size]) -> Size:
    size: Size = settings.pop("size", sizes[0])
    if size not in sizes:
        choices = listed(f'"{width}x{height}"' for width, height in sizes)
        raise Mistake(f"this part does not come in {size[0]}x{size[1]}. Use {choices}.", "size")
    return size


def tft(name: str, hertz: int, top: int, glass: dict[Size, dict[str, Any]]) -> Kind:
    """A colour panel. `glass` has the usual settings of each size, held upright."""

    def complete(settings: dict[str, Any], wired: set[str]) -> None:
        if not wired & {"cs", "reset"}:
            raise Mistake(
                "with neither cs nor reset, one stray clock edge garbles it for good. Wire one."
            )
        width, height = _size(settings, [*glass, *(s[::-1] for s in glass if s[0] != s[1])])
        rotation = settings.setdefault("rotation", 90 if width > height else 0)
        if width > height and rotation in (0, 180):
            raise Mistake(
                f"{rotation} is upright, but the size {width}x{height} is on its side. "
                f'Use 90 or 270, or the size "{height}x{width}".',
                "rotation",
            )
        width, height = sorted((width, height))
        for key, value in glass[width, height].items():
            settings.setdefault(key, value)
        if rotation in (90, 270):
            width, height = height, width
        # Without CS, only a clock that idles high is sure to make no stray edge.
        mode = 0 if "cs" in wired and name != "ST7789" else 3
        settings.update(width=width, height=height, mode=mode)

    return Kind(
        "display",
        name.lower(),
        f"{name} colour LCD",
        f"displays.{name.lower()}.{name}",
        f"tft.{name}",
        SPI | {"backlight": Lead(Use.OUTPUT, "BLK", True, aliases=("bl", "blk", "led"))},
        {
            "size": Setting(pair),
            "rotation": Setting(one_of(0, 90, 180, 270)),
            "offset": Setting(pair),
            "invert": Setting(flag),
            "bgr": Setting(flag),
            "hertz": Setting(between(100_000, top), hertz),
        },
        "spi",
        complete,
        "3V3",
        {5.0: FIVE_VOLT_LOGIC},
    )


def oled(name: str, sizes: list[Size], spi_hertz: int = 0) -> Kind:
    bus = "spi" if spi_hertz else "i2c"

    def complete(settings: dict[str, Any], wired: set[str]) -> None:
        settings["width"], settings["height"] = _size(settings, sizes)
        if bus == "spi":
            settings["mode"] = 0 if "cs" in wired else 3

    settings = {"size": Setting(pair), "rotation": Setting(one_of(0, 180), 0)}
    if bus == "spi":
        settings["hertz"] = Setting(between(100_000, spi_hertz), spi_hertz)
    else:
        settings |= i2c(400_000, 0x3C, 0x3D)
    return Kind(
        "display",
        name.lower(),
        f"{name} OLED",
        f"displays.oled.{name}",
        f"oled.{name}",
        SPI | {"reset": replace(SPI["reset"], optional=False)} if bus == "spi" else I2C,
        settings,
        bus,
        complete,
        cautions={5.0: "Check that the module is marked for 5 V: the bare controller takes 3.3 V."},
    )


def i2c(hertz: int, *addresses: int) -> dict[str, Setting]:
    return {
        "address": Setting(values.address(*addresses), addresses[0]),
        "hertz": Setting(between(SLOWEST_I2C, hertz), hertz),
    }


def _complete_lcd(settings: dict[str, Any], wired: set[str]) -> None:
    columns, rows = _size(settings, [(16, 2), (20, 4), (20, 2), (16, 4)])
    settings.update(columns=columns, rows=rows)


def tilt(name: str, *addresses: int) -> Kind:
    return Kind(
        "tilt",
        name.lower(),
        f"{name} tilt sensor",
        f"inputs.{name.lower()}.{name}",
        f"tilt.{name}",
        I2C,
        i2c(400_000, *addresses)
        | AXES
        | {"swap": Setting(flag, False), "degrees": Setting(between(5, 45), 20)},
        "i2c",
        supply="3V3",
        cautions={5.0: FIVE_VOLT_LOGIC, 0: "Mount it face up, with its X arrow to the right."},
    )


IPS = {"invert": True, "bgr": False}
TN = {"invert": False, "bgr": True}
ST7789_GLASS = dict.fromkeys([(240, 240), (240, 320), (135, 240), (240, 280), (172, 320)], IPS)
ST7735_GLASS = {(128, 160): TN | {"bgr": False}, (128, 128): TN, (80, 160): IPS | {"bgr": True}}
PCF8574 = 0x27, *range(0x20, 0x27), *range(0x38, 0x40)

KINDS = [
    tft("ST7789", 62_500_000, 62_500_000, ST7789_GLASS),
    tft("ILI9341", 32_000_000, 40_000_000, {(240, 320): TN}),
    tft("ST7735", 15_000_000, 27_000_000, ST7735_GLASS),
    oled("SSD1306", [(128, 64), (128, 32)]),
    oled("SSD1306", [(128, 64), (128, 32)], spi_hertz=10_000_000),
    oled("SH1106", [(128, 64)]),
    oled("SH1106", [(128, 64)], spi_hertz=4_000_000),
    Kind(
        "display", "hd44780", "HD44780 character LCD",
        "displays.hd44780.HD44780", "hd44780.HD44780",
        I2C, {"size": Setting(pair)} | i2c(100_000, *PCF8574), "i2c", _complete_lcd, "5V",
        {
            3.3: "The backpack pulls SDA and SCL up to 5 V, which harms 3.3 V pins. Put a level "
            "shifter in both wires.",
            0: "If the screen is blank or all blocks, turn the contrast trimmer on the backpack.",
        },
    ),
    Kind(
        "buttons", "buttons", "Push buttons", "", "",
        {name: Lead(Use.EDGES, name.upper(), True, 0, name) for name in BUTTONS},
        supply="", cautions={0: "Each button joins its pin to ground. No resistors are needed."},
    ),
    Kind(
        "joystick", "joystick", "Joystick", "inputs.joystick.Joystick", "joystick.Joystick",
        {
            "x": Lead(Use.ANALOGUE, "VRx", aliases=("vrx",)),
            "y": Lead(Use.ANALOGUE, "VRy", aliases=("vry",)),
            "press": Lead(Use.EDGES, "SW", True, button="a", aliases=("sw",)),
        },
        AXES | {"dead_zone": Setting(between(0, 40), 10)},
        cautions={3.3: 'Power it from 3.3 V, although its pin is marked "+5V".'},
    ),
    Kind(
        "encoder", "encoder", "Rotary encoder", "inputs.encoder.Encoder", "encoder.Encoder",
        {
            "a": Lead(Use.EDGES, "A/CLK", aliases=("clk",)),
            "b": Lead(Use.EDGES, "B/DT", aliases=("dt",)),
            "press": Lead(Use.EDGES, "SW", True, button="start", aliases=("sw",)),
        },
        {"transitions": Setting(one_of(2, 4), 4)},
        cautions={3.3: "Power a module from 3.3 V, never 5 V. A bare encoder needs only ground."},
    ),
    Kind(
        "remote", "nec", "Infrared receiver", "inputs.remote.Remote", "remote.Remote",
        {"pin": Lead(Use.EDGES, "OUT")},
        {
            "keys": Setting(remote_keys, remote_keys("car-mp3")),
            "address": Setting(values.remote_address, 0),
        },
        cautions={0: "Receivers differ in the order of their legs: check before powering up."},
    ),
    Kind(
        "keypad", "keypad", "4x4 keypad", "inputs.keypad.Keypad", "keypad.Keypad",
        {
            "rows": Lead(Use.OUTPUT, "R", count=4),
            "columns": Lead(Use.EDGES, "C", count=4, aliases=("cols",)),
        },
        {"keys": Setting(keypad_keys, keypad_keys("arrows"))},
        supply=None,
    ),
    tilt("MPU6050", 0x68, 0x69),
    tilt("ADXL345", 0x53, 0x1D),
    Kind(
        "buzzer", "buzzer", "Passive buzzer", "buzzer.Buzzer", "buzzer.Buzzer",
        {"pin": Lead(Use.OUTPUT, "+")},
        supply="",
        cautions={0: "A piezo disc connects directly. A magnetic buzzer needs 330 ohms in series."},
    ),
]  # fmt: skip


def table_names() -> list[str]:
    return list(dict.fromkeys(kind.table for kind in KINDS))
