"""An Arduino Uno on avr8js: see rig.py for how to work it, and avr.js for the other end."""

import json
import math
import subprocess
from pathlib import Path

from tests.emulators.rig import Rig

MEGAHERTZ = 16
TWI = (18, 19)
SPI = (13, 11)
PINS_FROM = {0: 8, 8: 6, 14: 6}


class Uno(Rig):
    def power_on(self, program, storage, noise):
        self.stack = 0
        self._stops = {self.image.address(name): name for name in ("game_tick", "game_wait")}
        self._pins = self.wired_pins()
        self._modes = {}
        self._answering = None
        self._node = subprocess.Popen(
            ["node", Path(__file__).with_suffix(".js")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._send({
            "program": program.hex(), "ram": noise(2048).hex(), "eeprom": (storage or b"").hex(),
            "stops": list(self._stops),
        })  # fmt: skip
        self._serve()

    def close(self):
        self._node.communicate()

    def resume(self, until):
        address, result, self.stack = self._command("run", math.ceil(until * MEGAHERTZ))
        return None if address is None else (self._stops[address], result)

    @property
    def storage(self):
        return bytes.fromhex(self._command("eeprom"))

    def peek(self, address):
        return self._command("peek", address & 0xFFFF)

    def poke(self, address, data):
        self._command("poke", address & 0xFFFF, list(data))

    def profile(self):
        """Cycles spent so far, by address."""
        return dict(self._command("profile"))

    def _command(self, *command):
        self._reply(command)
        return self._serve()

    def _serve(self):
        while True:
            for kind, cycles, *details in json.loads(self._node.stdout.readline()):
                self.catch_up(cycles / MEGAHERTZ)
                if kind == "done":
                    return details[0]
                answer = getattr(self, f"_on_{kind}")(*details)
            self._reply(answer)

    def _reply(self, answer):
        due = self.next_event()
        voltages = self.bench.wires.voltages
        self._send({
            "answer": answer,
            "next": None if due == math.inf else math.ceil(due * MEGAHERTZ),
            "jammed": self.jammed(TWI),
            "levels": sum(self.level(pin) << pin for pin in self._pins),
            "volts": [5 * voltages.get(14 + channel, 0) for channel in range(8)],
        })  # fmt: skip

    def _send(self, message):
        self._node.stdin.write(json.dumps(message).encode() + b"\n")
        self._node.stdin.flush()

    def _on_time(self):
        pass

    def _on_port(self, first, outputs, levels):
        for bit in range(PINS_FROM[first]):
            pin = first + bit
            mode = outputs >> bit & 1, levels >> bit & 1
            if mode != self._modes.get(pin, (0, 0)):
                self._modes[pin] = mode
                (self.drive if mode[0] else self.release)(pin, mode[1])

    def _on_serial(self, byte, baud, bits):
        if abs(baud / 115200 - 1) > 0.025 or bits != 8:
            self.fault(f"the serial port runs at {baud} baud with {bits} bits")
        self.output.append(byte)

    def _on_spi(self, data, start, hertz, mode):
        self.spi(SPI, data, start / MEGAHERTZ, hertz, mode)

    def _on_address(self, address):
        """How many bytes the part will acknowledge, or None if it does not answer."""
        self._answering = self.i2c_part(TWI, address)
        return self._answering and min(self.i2c_allowance(), 1 << 30)

    def _on_read(self, address):
        return self._answering.read(1, self.now)[0]

    def _on_transfer(self, address, writing, data, start, hertz):
        if writing:
            self.i2c_write(self._answering, data, start / MEGAHERTZ, hertz)
        else:
            self.count(self._answering, 1 + len(data), self.now - start / MEGAHERTZ)
