"""A passive buzzer or piezo disc between a pin and ground."""

from breadcade.chips.base import Chip
from breadcade.engine.hardware import Speaker


class Buzzer(Speaker):
    def __init__(self, chip: Chip, pin: int) -> None:
        self.pwm = chip.pwm(pin)

    def start(self) -> None:
        self.pwm.start()
        self.pwm.tone(0)

    def tone(self, hertz: int) -> None:
        self.pwm.tone(hertz)
