"""Runs on MicroPython: the usual way to draw there, with just enough of our API for the scenes.

Each frame is blitted into a whole `framebuf`, which goes to the ST7789 in one write.
"""

import time

import framebuf
import machine

SIDE = 240
CLEAR = 0x0100  # a colour that the palette lacks
# Filled in by `run`: each ink's RGB565, with its bytes in the wire's order.
INKS = []

Console = Pad = None


class Game:
    pass


class Sprite(framebuf.FrameBuffer):
    def __init__(self, width, height, inks):
        super().__init__(bytearray(2 * width * height), width, height, framebuf.RGB565)
        for at, ink in enumerate(inks):
            self.pixel(at % width, at // width, INKS[ink] if ink else CLEAR)


class Screen:
    def __init__(self):
        self.bytes = bytearray(2 * SIDE * SIDE)
        self.frame = framebuf.FrameBuffer(self.bytes, SIDE, SIDE, framebuf.RGB565)

    def sprite(self, sprite, x, y):
        self.frame.blit(sprite, x, y, CLEAR)

    def text(self, text, x, y, colour):
        self.frame.text(text, x, y, INKS[colour + 1])


def run(scene, rgb565, frames):
    """Prints the microseconds that each frame took."""
    INKS.extend(rgb565[at] | rgb565[at + 1] << 8 for at in range(0, len(rgb565), 2))
    screen, game = Screen(), scene(None)
    machine.freq(125_000_000, 125_000_000)  # without the second, SPI stops at 24 MHz
    spi = machine.SPI(0, 62_500_000, polarity=1, phase=1, sck=2, mosi=3)
    dc = machine.Pin(1, machine.Pin.OUT)
    machine.Pin(0, machine.Pin.OUT, value=1)

    def command(code, data=b""):
        dc(0)
        spi.write(bytes([code]))
        dc(1)
        spi.write(data)

    edges = bytes([0, 0, 0, SIDE - 1])
    for step in (0x01,), (0x11,), (0x3A, b"\x55"), (0x21,), (0x29,), (0x2A, edges), (0x2B, edges):
        time.sleep_ms(130)
        command(*step)
    times = []
    for _ in range(frames):
        began = time.ticks_us()
        game.update(None)
        screen.frame.fill(INKS[game.background + 1])
        game.draw(screen)
        command(0x2C, screen.bytes)
        times.append(time.ticks_diff(time.ticks_us(), began))
    print("times", *times)
