"""Starwake: a side-scrolling shooter. The gun fires by itself, so all you do is fly.

Steer with the arrows or a joystick. With only two keys, B is up and A is down; a knob works too.
"""

from breadcade import PICO8, Align, Button, Game, Pool, Sound, overlap
from breadcade.assets import load_sprite

# The sheet is 12x12 frames, counted row after row, with a few things of other sizes among them.
SHIP = load_sprite("sheet.png", 12, frames=[0, 1])
BLAST = load_sprite("sheet.png", 12, frames=[8, 9, 10, 11])
LASER = load_sprite("sheet.png", area=(48, 14, 6, 2))
ORB = load_sprite("sheet.png", area=(54, 12, 6, 6))
HEART = load_sprite("sheet.png", area=(60, 12, 5, 5))
PLANET = load_sprite("sheet.png", area=(48, 24, 48, 24))
LOGO = load_sprite("sheet.png", area=(0, 48, 96, 12))

HIT = Sound.sweep(900, 700, 30)
BOOM = Sound.sweep(400, 80, 120)
OUCH = Sound.sweep(900, 60, 450)
BONUS = Sound.from_notes("E5 G5 C6 E6", step=45)
FANFARE = Sound.from_notes("C5 G4 C5 E5 G5:3", step=80)

TITLE, PLAYING, OVER = range(3)
TOP = 8  # the score and the hearts are above this line


class Kind:
    """What all the enemies of one kind have in common."""

    def __init__(self, sprite, speed, health, points):
        self.sprite = sprite
        self.size = sprite.width
        self.speed = speed
        self.health = health
        self.points = points


# Speeds are in quarters of a pixel, which every chip's floats hold exactly.
SAUCER = Kind(load_sprite("sheet.png", 12, frames=[2, 3]), speed=0.75, health=1, points=10)
WASP = Kind(load_sprite("sheet.png", 12, frames=[4, 5]), speed=1.25, health=1, points=20)
ROCK = Kind(load_sprite("sheet.png", 12, frames=[6]), speed=0.5, health=3, points=30)
POWER = Kind(load_sprite("sheet.png", 12, frames=[7]), speed=0.75, health=1, points=50)
BOSS = Kind(load_sprite("sheet.png", 24, area=(0, 24, 48, 24)), speed=0.5, health=20, points=500)

# Each wave is a kind and how many of it. After the boss they come round again, faster.
WAVES = [(SAUCER, 6), (ROCK, 5), (POWER, 1), (WASP, 7), (SAUCER, 8), (WASP, 5), (BOSS, 1)]


class Shot:
    def fire(self, x, y, dx, dy):
        self.x, self.y = x, y
        self.dx, self.dy = dx, dy

    def move(self):
        self.x += self.dx
        self.y += self.dy


class Enemy:
    def enter(self, kind, x, y, level):
        self.kind = kind
        self.x, self.y = x, y
        self.speed = kind.speed + 0.25 * level
        self.health = kind.health
        self.age = 0
        self.flash = 0  # updates left of flinching, or of blowing up

    def move(self, game):
        self.age += 1
        if self.flash > 0:
            self.flash -= 1
        if self.kind is BOSS:
            self.x = max(self.x - self.speed, game.width - 26)
            self.y += self.speed if self.age % 96 < 48 else -self.speed
        else:
            self.x -= self.speed
        if self.kind is SAUCER:
            self.y += 0.5 if self.age % 48 < 24 else -0.5
        elif self.kind is WASP and self.x > game.x:
            self.y += clamp(game.y - self.y, -0.5, 0.5)
        self.y = clamp(self.y, TOP, game.height - self.kind.size)

    def touches(self, x, y, width, height):
        return overlap(self.x, self.y, self.kind.size, self.kind.size, x, y, width, height)


def clamp(value, low, high):
    return max(low, min(value, high))


class Starwake(Game):
    min_size = (128, 64)
    palette = PICO8.with_dark(0, 1, 2)  # unlit on an OLED, which keeps eyes and craters

    def __init__(self, console):
        # The rules count in the sheet's pixels, and a large screen shows each of them 2x2.
        self.zoom = 2 if console.width >= 240 else 1
        self.width = console.width // self.zoom
        self.height = console.height // self.zoom
        self.star_count = 14 if console.colour else 4
        self.lasers = Pool(Shot, 4)
        self.orbs = Pool(Shot, 3)
        self.enemies = Pool(Enemy, 5)

    def start(self):
        self.best = self.console.load("best")
        self.ticks = 0
        self.reset()
        self.state = TITLE
        self.timer = 0

    def reset(self):
        self.lasers.clear()
        self.orbs.clear()
        self.enemies.clear()
        self.x = 8
        self.y = self.height / 2
        self.score = 0
        self.lives = 3
        self.power = 0
        self.level = 0
        self.wave = 0
        self.sent = 0  # enemies of this wave so far
        self.timer = 30  # updates until the next enemy, or until the buttons work again
        self.shield = 0  # updates of safety after a hit
        self.state = PLAYING

    def update(self, pad):
        self.ticks += 1
        if self.timer > 0:
            self.timer -= 1
        if self.state == PLAYING:
            self.fly(pad)
            self.send_enemies()
            self.move_shots()
            self.move_enemies()
        elif self.timer == 0 and pad.pressed(Button.A | Button.START | Button.RIGHT):
            self.reset()
            self.console.play(FANFARE)

    def fly(self, pad):
        if pad.held(Button.LEFT):
            self.x -= 1.5
        if pad.held(Button.RIGHT):
            self.x += 1.5
        if pad.held(Button.UP | Button.B):
            self.y -= 1.5
        if pad.held(Button.DOWN | Button.A):
            self.y += 1.5
        self.x = clamp(self.x, 0, self.width - 40)
        self.y = clamp(self.y + 4 * pad.knob, TOP - 1, self.height - 12)
        if self.shield > 0:
            self.shield -= 1
        if self.ticks % (12 - 2 * self.power) == 0:
            laser = self.lasers.spawn()
            if laser:
                laser.fire(self.x + 8, self.y + 5, 4 + self.power, 0)

    def send_enemies(self):
        kind, count = WAVES[self.wave]
        if self.sent < count and self.timer == 0:
            enemy = self.enemies.spawn()
            if enemy:
                y = self.console.randint(TOP, self.height - kind.size)
                enemy.enter(kind, self.width, y, self.level)
                self.sent += 1
                self.timer = 24
        elif self.sent == count and len(self.enemies) == 0:
            self.sent = 0
            self.wave = (self.wave + 1) % len(WAVES)
            if self.wave == 0:
                self.level = min(self.level + 1, 8)
                self.timer = 60
                self.console.play(FANFARE)

    def move_shots(self):
        for laser in self.lasers:
            laser.move()
            if laser.x > self.width - 6:
                self.lasers.free(laser)
        for orb in self.orbs:
            orb.move()
            if orb.x < -6:
                self.orbs.free(orb)
            elif overlap(orb.x, orb.y, 6, 6, self.x + 4, self.y + 4, 5, 4):
                self.orbs.free(orb)
                self.hurt()

    def move_enemies(self):
        for enemy in self.enemies:
            if enemy.health == 0:  # blowing up
                enemy.flash = max(enemy.flash - 1, 0)
                if enemy.flash == 0:
                    self.enemies.free(enemy)
                continue
            enemy.move(self)
            if enemy.x < -12:
                self.enemies.free(enemy)
            elif enemy.kind is POWER:
                if enemy.touches(self.x, self.y, 12, 12):
                    self.power = min(self.power + 1, 3)
                    self.add_points(POWER.points)
                    self.enemies.free(enemy)
                    self.console.play(BONUS)
            else:
                self.fight(enemy)

    def fight(self, enemy):
        if enemy.kind is BOSS:
            if enemy.age % 24 == 0:
                self.shoot_back(enemy.x, enemy.y + 9)
        elif enemy.kind is SAUCER and enemy.age == 30 and self.wave + self.level > 0:
            self.shoot_back(enemy.x, enemy.y + 3)
        if enemy.touches(self.x + 4, self.y + 4, 5, 4):
            self.hurt()
        for laser in self.lasers:
            if enemy.touches(laser.x, laser.y, 6, 2):
                self.lasers.free(laser)
                enemy.health -= 1
                if enemy.health > 0:
                    enemy.flash = 2
                    self.console.play(HIT)
                else:
                    enemy.flash = 12
                    self.add_points(enemy.kind.points)
                    self.console.play(BOOM)
                break

    def shoot_back(self, x, y):
        orb = self.orbs.spawn()
        if orb:
            orb.fire(x, y, -1.5 - 0.25 * self.level, clamp((self.y + 8 - y) // 12 / 4, -1, 1))

    def add_points(self, points):
        self.score += points
        self.console.save_max("best", self.score, defer=True)

    def hurt(self):
        if self.shield > 0:
            return
        self.shield = 60
        self.power = max(self.power - 1, 0)
        self.lives -= 1
        self.console.play(OUCH)
        if self.lives == 0:
            self.state = OVER
            self.timer = 30
            self.best = max(self.best, self.score)
            self.console.save_max("best", self.score)

    def draw(self, screen):
        self.draw_sky(screen)
        if self.state == PLAYING:
            self.draw_fight(screen)
            return
        middle = self.height // 2
        if self.state == TITLE:
            self.show(screen, LOGO, self.width // 2 - 48, middle - 26)
            self.show(screen, SHIP, self.width // 2 - 6, middle - 9, self.ticks // 3)
        else:
            self.say(screen, "GAME OVER", middle - 24, 8)
            self.say(screen, f"Score {self.score}", middle - 8, 7)
        self.say(screen, f"Best {self.best}", middle + 8, 10)
        if self.timer == 0 and self.ticks % 32 < 24:
            self.say(screen, "Push right or A", middle + 20, 12)

    def draw_sky(self, screen):
        for star in range(self.star_count):
            speed = 1 + star % 3  # the nearer, the faster and brighter
            x = (star * star * 37 - self.ticks * speed // 2) % screen.width
            y = (TOP + 1 + star * 41 % (self.height - TOP)) * self.zoom
            screen.rect(x, y, speed * self.zoom, self.zoom, (5, 13, 6)[speed - 1])
        if self.console.colour:
            x = self.width - (self.ticks // 16 + 52) % (self.width + 48)
            self.show(screen, PLANET, x, self.height - 28)

    def draw_fight(self, screen):
        for enemy in self.enemies:
            if enemy.health == 0:
                size = self.zoom * enemy.kind.size // 12
                x, y = enemy.x * self.zoom, enemy.y * self.zoom
                screen.sprite(BLAST, x, y, (12 - enemy.flash) // 3, scale=size)
            elif enemy.kind is BOSS:
                self.show(screen, BOSS.sprite, enemy.x, enemy.y, enemy.flash > 0)
            else:
                self.show(screen, enemy.kind.sprite, enemy.x + enemy.flash, enemy.y, enemy.age // 5)
        for laser in self.lasers:
            self.show(screen, LASER, laser.x, laser.y)
        for orb in self.orbs:
            self.show(screen, ORB, orb.x, orb.y)
        if self.shield > 48:
            self.show(screen, BLAST, self.x, self.y, (60 - self.shield) // 3)
        elif self.shield % 6 < 3:
            self.show(screen, SHIP, self.x, self.y, self.ticks // 3)
        screen.text(f"{self.score:05}", self.zoom, self.zoom, 7, self.zoom)
        for life in range(self.lives):
            self.show(screen, HEART, self.width - 7 * (life + 1), 1)

    def show(self, screen, sprite, x, y, frame=0):
        screen.sprite(sprite, x * self.zoom, y * self.zoom, frame, scale=self.zoom)

    def say(self, screen, words, y, colour):
        screen.text(words, screen.width // 2, y * self.zoom, colour, self.zoom, Align.CENTRE)
