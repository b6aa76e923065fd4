"""The two serial bootloaders, on a pseudo-terminal, for the real flashing programs to talk to."""

import contextlib
import functools
import json
import operator
import os
import pty
import select
import subprocess
import threading
import tty
from pathlib import Path


class Gone(Exception):
    pass


class Bootloader:
    """`port` is the other end of its cable."""

    def __init__(self, size):
        self.flash = bytearray(b"\xa5" * size)
        self._cable, self._far_end = pty.openpty()
        tty.setraw(self._far_end)
        self.port = os.ttyname(self._far_end)
        self._done = False
        self._thread = threading.Thread(target=self._serve)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *error):
        self._done = True
        self._thread.join()
        os.close(self._cable)
        os.close(self._far_end)

    def take(self, count):
        data = b""
        while len(data) < count:
            if self._done:
                raise Gone
            if select.select([self._cable], [], [], 0.02)[0]:
                data += os.read(self._cable, count - len(data))
        return data

    def give(self, data):
        os.write(self._cable, bytes(data))

    def _serve(self):
        try:
            while True:
                self.command()
        except Gone:
            pass


class Optiboot(Bootloader):
    """The part of STK500 version 1 that Optiboot speaks."""

    ARGUMENTS = {0x41: 1, 0x42: 20, 0x45: 5, 0x55: 2, 0x56: 4, 0x64: 3, 0x74: 3}
    chip_erased = False
    address = 0

    def __init__(self):
        super().__init__(32256)

    def command(self):
        code = self.take(1)[0]
        arguments = self.take(self.ARGUMENTS.get(code, 0))
        answer = {0x41: b"\4", 0x56: b"\0", 0x75: b"\x1e\x95\x0f"}.get(code, b"")
        place = slice(self.address, self.address + int.from_bytes(arguments[:2], "big"))
        if code == 0x55:
            self.address = 2 * int.from_bytes(arguments, "little")
        elif code == 0x64:
            assert arguments[2:] == b"F"
            self.flash[place] = self.take(place.stop - place.start)
        elif code == 0x74:
            answer = self.flash[place].ljust(place.stop - place.start, b"\xb0")
        self.chip_erased |= code == 0x52 or arguments[:2] == b"\xac\x80"
        assert self.take(1) == b" "
        self.give(b"\x14" + answer + b"\x10")
        return code


class EmulatedUno(Optiboot):
    """Optiboot, and avr8js for a program that was uploaded in place of the first."""

    def __init__(self, eeprom):
        super().__init__()
        self.eeprom = eeprom
        self._first_program = bytes(self.flash)

    def command(self):
        if super().command() != 0x51 or self.flash == self._first_program:  # leave programming
            return
        request = {"program": self.flash.hex(), "eeprom": self.eeprom.hex(), "lineCount": 1}
        script = Path(__file__).parents[2] / "emulators/avr_serial.js"
        result = json.loads(
            subprocess.check_output(["node", script], input=json.dumps(request), text=True)
        )
        self.eeprom = bytes.fromhex(result["eeprom"])
        # The program repeats its line until the next reset, which a command stands in for.
        os.set_blocking(self._cable, False)
        while not self._done and not select.select([self._cable], [], [], 0.3)[0]:
            with contextlib.suppress(BlockingIOError):
                self.give(result["output"].encode())
        os.set_blocking(self._cable, True)


class StmRom(Bootloader):
    """ST's AN3155, as on an F103C8, without mass erase. A write fails after `writes_left`."""

    ACK, NACK = b"\x79", b"\x1f"
    COMMANDS = b"\x00\x01\x02\x11\x21\x31\x43"
    identity = b"\x04\x10"
    started_at = None
    writes_left = -1

    def __init__(self):
        super().__init__(65536)

    def command(self):
        code = self.take(1)[0]
        if code != 0x7F:
            assert self.take(1)[0] == code ^ 0xFF
        self.give(self.ACK)
        if code == 0x00:
            self.give(bytes([len(self.COMMANDS), 0x22]) + self.COMMANDS + self.ACK)
        elif code == 0x02:
            self.give(b"\x01" + self.identity + self.ACK)
        elif code == 0x11:
            at, count = self._address() - 0x08000000, self.take(2)[0] + 1
            self.give(self.ACK + self.flash[at : at + count].ljust(count, b"\0"))
        elif code == 0x21:
            self.started_at = self._address()
        elif code == 0x31:
            at, data = self._address() - 0x08000000, self._block()
            self.writes_left -= 1
            if self.writes_left == -1:
                return self.give(self.NACK)
            for offset, byte in enumerate(data, at):
                self.flash[offset] &= byte
            self.give(self.ACK)
        elif code == 0x43:
            for page in self._block():
                self.flash[1024 * page : 1024 * (page + 1)] = b"\xff" * 1024
            self.give(self.ACK)

    def _address(self):
        data = self.take(5)
        assert functools.reduce(operator.xor, data) == 0
        self.give(self.ACK)
        return int.from_bytes(data[:4], "big")

    def _block(self):
        count = self.take(1)[0]
        data = self.take(count + 2)
        assert functools.reduce(operator.xor, data, count) == 0
        return data[:-1]
