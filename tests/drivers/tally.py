"""A game whose picture is a count of what the pad has done, and fits a 20x16 bitmap."""

from breadcade import Game


class Tally(Game):
    def __init__(self, console):
        self.presses = [0] * 7
        self.knob = 10

    def update(self, pad):
        for bit in range(7):
            if pad.pressed(1 << bit):
                self.presses[bit] += 1
        self.knob += pad.knob

    def draw(self, screen):
        for bit in range(7):
            screen.rect(0, 2 * bit, 2 * self.presses[bit] + 1, 1, 8 + bit)
        screen.rect(self.knob, 14, 2, 2, 7)
        screen.text(f"knob {self.knob}", 30, 8, 7)
