"""As a beginner writes it: tuples, a dict of directions, an enum, a map made of strings."""

from enum import Enum

from breadcade import Button, Game, Pool

WAYS = {Button.UP: (0, -1), Button.DOWN: (0, 1), Button.LEFT: (-1, 0), Button.RIGHT: (1, 0)}
MAP = ["........", "..#.....", ".....#..", "........"]
CELL = 8


class State(Enum):
    PLAYING = 1
    DEAD = 2


class Spark:
    life = 0

    def move(self):
        self.x += self.dx
        self.life -= 1


class Snake(Game):
    fps = 20

    def __init__(self, console):
        self.random = console.random
        self.body = [(0, 0)] * 6
        self.length = 2
        self.way = (1, 0)
        self.food = None
        self.state = State.PLAYING
        self.sparks = Pool(Spark, 2)
        self.message = ""

    def update(self, pad):
        for spark in self.sparks:
            spark.move()
            if spark.life <= 0:
                self.sparks.free(spark)
        for button, way in WAYS.items():
            if pad.held(button) and way != (-self.way[0], -self.way[1]):
                self.way = way
                self.state = State.PLAYING
        if self.food is None:
            self.food = self.random(8), self.random(2) * 3
        if self.state is State.DEAD:
            return
        (x, y), (dx, dy) = self.body[0], self.way
        head = (x + dx) % len(MAP[0]), (y + dy) % len(MAP)
        if MAP[head[1]][head[0]] == "#":
            self.state = State.DEAD
            self.message = f"{self.state.name} at {head}"
            return
        for i in reversed(range(1, len(self.body))):
            self.body[i] = self.body[i - 1]
        self.body[0] = head
        if head == self.food:
            self.food = None
            self.length = min(self.length + 1, len(self.body))
            for dx in (-1, 1):
                spark = self.sparks.spawn()
                if spark:
                    spark.x, spark.dx, spark.life = x * CELL, dx, 5
            print("ate", head, self.length)

    def draw(self, screen):
        for y, row in enumerate(MAP):
            for x, cell in enumerate(row):
                if cell == "#":
                    screen.rect(x * CELL, y * CELL, CELL, CELL, 5, filled=False)
        for i in range(self.length):
            x, y = self.body[i]
            screen.rect(x * CELL, y * CELL, CELL - 1, CELL - 1, 11)
        if self.food:
            screen.pixel(self.food[0] * CELL + 3, self.food[1] * CELL + 3, 8)
        for spark in self.sparks:
            screen.pixel(spark.x, 40, 10)
        screen.text(self.message, 0, 50, 7)
