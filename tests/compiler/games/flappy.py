"""As a beginner writes it: floats, text for states, attributes made wherever they are needed."""

import math

from breadcade import Button, Game, Sprite

BIRD = Sprite.from_art("""
    .77.
    7777
    .77.
""")
GRAVITY = 0.25
LEVELS = [{"name": "easy", "gap": 30}, {"name": "hard", "gap": 22}]
tries = 0


class Pipe:
    def __init__(self, x):
        self.home = x

    def reset(self, x, top):
        self.x = x
        self.top = top
        self.passed = False


class Flappy(Game):
    def __init__(self, console):
        self.console = console
        self.pipes = [Pipe(60 + 45 * i) for i in range(3)]
        self.best = None

    def start(self):
        self.state = "title"
        self.frame = 0
        self.reset()

    def reset(self):
        global tries
        tries += 1
        self.y, self.vy, self.score = 30, 0, 0
        for pipe in self.pipes:
            pipe.reset(pipe.home, self.console.randint(8, 24))

    @property
    def level(self):
        return LEVELS[min(self.score // 2, len(LEVELS) - 1)]

    def update(self, pad):
        self.frame += 1
        if self.state != "play":
            if pad.pressed(Button.UP):
                self.reset()
                self.state = "play"
            return
        self.vy = -2 if pad.pressed(Button.UP) else min(self.vy + GRAVITY, 3)
        self.y += self.vy
        for pipe in self.pipes:
            pipe.x -= 2
            if pipe.x < -8:
                pipe.reset(max(p.x for p in self.pipes) + 45, self.console.randint(8, 24))
            if pipe.x < 20 and not pipe.passed:
                pipe.passed = True
                self.score += 1
        if not 0 < self.y < 60 or any(self.hits(pipe) for pipe in self.pipes):
            self.state = "over"
            if self.best is None or self.score > self.best:
                self.best = self.score
            print("try", tries, "scored", self.score, f"at {self.y:.2f}")

    def hits(self, pipe):
        return abs(pipe.x - 20) < 4 and not pipe.top < self.y < pipe.top + self.level["gap"]

    def draw(self, screen):
        for pipe in self.pipes:
            screen.rect(pipe.x, 0, 8, pipe.top, 11)
            screen.rect(pipe.x, pipe.top + self.level["gap"], 8, 64, 11)
        bob = round(3 * math.sin(self.frame / 5)) if self.state == "title" else 0
        screen.sprite(BIRD, 20, self.y + bob)
        screen.text(self.level["name"] + " " + str(self.score), 0, 0, 7)
        if self.state == "over":
            screen.text(f"Best {self.best}", 40, 28, 7)
