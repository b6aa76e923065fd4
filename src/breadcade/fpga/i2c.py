"""A part's I2C port: levels on the two wires in, whole transfers to its model out."""

from breadcade.sim.parts.base import I2CPart


class I2CTarget:
    """Call `see` whenever a wire moves. `pulling` says whether the part holds SDA low."""

    def __init__(self, part: I2CPart) -> None:
        self.part = part
        self.pulling = False
        self._scl = self._sda = 1
        self._state = "idle"  # or address, write, read
        self._clocks = 0  # of the byte's nine
        self._byte = 0
        self._written = bytearray()
        self._rose_at = 0.0
        self._hertz = 0.0

    def see(self, scl: int, sda: int, now: float) -> None:
        if scl and self._scl and sda != self._sda:
            self._condition(sda, now)
        elif scl > self._scl:
            self._rise(sda, now)
        elif scl < self._scl and self._state != "idle":
            self._fall(now)
        self._scl, self._sda = scl, sda

    def _condition(self, stop: int, now: float) -> None:
        if self._state == "read":
            self.part.fault("a read ended although its last byte was acknowledged")
        if self._written:
            self.part.write(bytes(self._written), now, self._hertz)
        self._written.clear()
        self._state = "idle" if stop else "address"
        self._clocks = 0

    def _rise(self, sda: int, now: float) -> None:
        self._hertz = max(self._hertz, 1e6 / (now - self._rose_at))
        self._rose_at = now
        self._clocks += 1
        if self._clocks <= 8:
            self._byte = (self._byte << 1 | sda) & 0xFF
        elif self._state == "read" and sda:
            self._state = "idle"

    def _fall(self, now: float) -> None:
        if self._clocks == 8:
            self.pulling = self._acknowledge()
            return
        if self._clocks == 9:
            self._clocks = 0
            if self._state == "read":
                self._byte = self.part.read(1, now)[0]
        self.pulling = self._state == "read" and not self._byte & 0x80

    def _acknowledge(self) -> bool:
        if self._state == "read":
            return False
        if self._state == "write":
            self._written.append(self._byte)
        elif self.part.connected and self._byte >> 1 == self.part.address:
            self._state = "read" if self._byte & 1 else "write"
        else:
            self._state = "idle"
        return self._state != "idle"
