"""The program that `breadcade saves` uploads for a moment, since Optiboot cannot reach EEPROM."""

from breadcade.chips.atmega328p import ATmega328P
from breadcade.chips.atmega328p.eeprom import BANK, Eeprom


class EepromTool:
    """Writes `image` to the EEPROM, unless it is empty, and then prints the EEPROM for ever."""

    def __init__(self, image: bytes) -> None:
        self.chip = ATmega328P()
        self.eeprom = Eeprom()
        self.image = image
        self.buffer = bytearray(BANK)

    def start(self) -> None:
        self.chip.start()
        for bank in range(len(self.image) // BANK):
            for offset in range(BANK):
                self.buffer[offset] = self.image[bank * BANK + offset]
            self.eeprom.erase(bank, BANK)
            self.eeprom.write(bank, 0, self.buffer, BANK)

    def wait(self) -> None:
        self.chip.sleep_us(10_000)

    def print_eeprom(self) -> None:
        for bank in range(2):
            self.eeprom.read(bank, 0, self.buffer, BANK)
            for byte in self.buffer:
                print(f"{byte:02x}", end="")
        print()
