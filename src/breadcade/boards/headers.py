"""Where the pins are on the boards that people buy, seen from above with USB at the top."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Header:
    title: str
    colour: str
    left: list[str]  # from the top; "-" is a gap
    right: list[str]
    five_volts: str = "5V"
    numbered: bool = False  # anticlockwise from the top left, as on a chip

    def number(self, pin: str) -> int | None:
        pins = self.left + self.right[::-1]
        return pins.index(pin) + 1 if self.numbered and pin != "GND" else None


def _pico(title: str) -> Header:
    left = "GP0 GP1 GND GP2 GP3 GP4 GP5 GND GP6 GP7 GP8 GP9 GND GP10 GP11 GP12 GP13 GND GP14 GP15"
    right = (
        "VBUS VSYS GND 3V3_EN 3V3 VREF GP28 GND GP27 GP26 "
        "RUN GP22 GND GP21 GP20 GP19 GP18 GND GP17 GP16"
    )
    return Header(title, "#14713d", left.split(), right.split(), "VBUS", numbered=True)


HEADERS = {
    "rp2040": _pico("Raspberry Pi Pico"),
    "rp2350": _pico("Raspberry Pi Pico 2"),
    "atmega328p": Header(
        "Arduino Uno",
        "#0b7285",
        "- - - - NC IOREF RESET 3V3 5V GND GND VIN - A0 A1 A2 A3 A4 A5".split(),
        "SCL SDA AREF GND D13 D12 D11 D10 D9 D8 - D7 D6 D5 D4 D3 D2 D1 D0".split(),
    ),
    "stm32f103": Header(
        "Blue Pill",
        "#1c4fa8",
        "PB12 PB13 PB14 PB15 PA8 PA9 PA10 PA11 PA12 PA15 PB3 PB4 PB5 PB6 PB7 PB8 PB9".split()
        + ["5V", "GND", "3V3"],
        ["GND", "GND", "3V3", "NRST"]
        + "PB11 PB10 PB1 PB0 PA7 PA6 PA5 PA4 PA3 PA2 PA1 PA0 PC15 PC14 PC13 VBAT".split(),
    ),
}
