"""A game that reports its inputs, sounds a note, counts its power-ons and can be made to fail."""

from breadcade import Button, Game, Sound

NOTE = Sound([(440, 60_000)])


class Probe(Game):
    fps = 50

    def __init__(self, console):
        self.x = 4
        self.ups = 0
        self.heights = [8, 5, 2]

    def start(self):
        boots = self.console.load("boots") + 1
        print("boot", boots)
        self.console.save("boots", boots)

    def update(self, pad):
        if pad.pressed(0x7F):
            print("pressed", pad.buttons)
        if pad.knob:
            print("turned", pad.knob)
        if pad.pressed(Button.DOWN):
            self.console.play(NOTE)
        self.x += pad.knob + 3 * pad.pressed(Button.RIGHT) - pad.pressed(Button.LEFT)
        self.ups += pad.pressed(Button.UP)

    def draw(self, screen):
        screen.rect(self.x, 2, 5, self.heights[self.ups], 8)  # the third UP is one too many
        screen.text(f"x {self.x}", 30, 8)
