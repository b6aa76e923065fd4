"""Film bots playing the four games for the README: `.venv/bin/python -m tools.film`."""

import random
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from breadcade import Button
from breadcade.testing import Play
from tests.games.breakout import bot as breakout_bot
from tests.games.dino import bot as dino_bot
from tests.games.snake import bot as snake_bot

SHOT_US = 40_000
SHOTS = 200
BACKDROP = (20, 18, 28)
HEADINGS = (Button.RIGHT, Button.DOWN, Button.LEFT, Button.UP)


def dino(play):
    play.hold(dino_bot.buttons(play.game.run))


def snake(play):
    play.hold(HEADINGS[snake_bot.greedy(play.game.rules)])


def breakout(play):
    play.lean(breakout_bot.lean(play.game.court))


def duel(play):
    leap, tick = divmod(play.frames, 47)
    play.hold(Button.A if tick < random.Random(leap).randint(14, 34) else 0)


class Act:
    def __init__(self, bot, board, label, place, scale, skip):
        self.bot, self.label, self.place, self.scale = bot, label, place, scale
        self.play = Play(bot.__name__, board, seed=4)
        for _ in range(2):
            self.play.wait(3)
            self.play.press(Button.A)
        self.began = skip * 1_000_000

    def show(self, sheet, micros):
        while self.play.session.now < self.began + micros:
            self.bot(self.play)
        picture = Image.fromarray(self.play.session.picture())
        size = (int(picture.width * self.scale), int(picture.height * self.scale))
        sheet.paste(picture.resize(size, Image.Resampling.BOX), self.place)
        corner = (self.place[0], self.place[1] + size[1] + 4)
        pen = ImageDraw.Draw(sheet)
        pen.fontmode = "1"
        pen.text(corner, self.label, (200, 195, 220), ImageFont.load_default_imagefont())


def main():
    acts = [
        Act(dino, "pico-st7789", "Dino: Pico, colour LCD", (12, 12), 1, 14),
        Act(duel, "pico-st7789", "Duel: Pico, colour LCD", (264, 12), 1, 2),
        Act(breakout, "bluepill-ssd1306", "Breakout: Blue Pill, OLED", (516, 12), 2, 14),
        Act(snake, "uno-lcd1602", "Snake: Uno, character LCD", (516, 192), 0.526, 16),
    ]
    sheets = [Image.new("RGB", (784, 276), BACKDROP) for _ in range(SHOTS)]
    for shot, sheet in enumerate(sheets):
        for act in acts:
            act.show(sheet, shot * SHOT_US)
    file = Path(__file__).parents[1] / "docs/images/games.gif"
    sheets[0].save(file, save_all=True, append_images=sheets[1:], duration=SHOT_US // 1000, loop=0)


if __name__ == "__main__":
    main()
