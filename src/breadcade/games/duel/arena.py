"""The shaft: two walls, a ceiling and lava, all tiles with flags, and what makes each different."""

from typing import Final

from breadcade import Console, Grid, Screen, Sprite, overlap
from breadcade.games.duel import art

# Flags on tiles.
WALL: Final = 1
LAVA: Final = 2

# Pixels.
SIDE: Final = 128
TILE: Final = 8
CEILING: Final = 8
LAVA_TOP: Final = 112
WALL_WIDTH: Final = 32
WALL_SHOWN: Final = 16  # the rest is off the screen, until the walls close in
SQUEEZE: Final = 14
FLAME_HEIGHT: Final = 56
FLAME_SPEED: Final = 4

# Ticks. Everything in an arena repeats within one cycle.
CYCLE: Final = 256
FLAME_PERIOD: Final = 128
FLAME_WARNS: Final = 56
FLAME_RISES: Final = 88
FLAME_SINKS: Final = 114

# The large things take turns to change, the lava first, so that no frame has much to repaint.
TURNS: Final = 4
LEFT_TURN: Final = 1
SCENERY_TURN: Final = 2
RIGHT_TURN: Final = 3

STONES: Final = "ab][}{="
LEFT_MAP = "aba]\nbab]\naab}\nbba]\naba]\nbab]\naba}\n" * 2
RIGHT_MAP = "[bab\n{aba\n[aab\n[bba\n[aba\n{bab\n[aba\n" * 2
LAVA_MAP = "~-" * 9 + "\n" + "%&" * 9  # two tiles longer than the screen, so that it can flow
BACKDROP_MAP = """
    ..|..#-..|.#
    .#|......|.-
    #-|......|..
    ..|.......#-
    ...........#
    -...........
    ##......-#..
    .#-......#..
    .....-.....-
    ....##....##
    -....#......
    111111111111
    222222222222
    333333333333
"""


class Theme:
    """What makes one arena different from another."""

    def __init__(self, name: str, tiles: Sprite, scenery: Sprite, moves: bool, burns: bool) -> None:
        self.name = name
        self.tiles = tiles
        self.scenery = scenery
        self.moves = moves
        self.burns = burns


THEMES = [
    Theme("THE WELL", art.STONE, art.WINDOW, moves=False, burns=False),
    Theme("THE VICE", art.STEEL, art.GEAR, moves=True, burns=False),
    Theme("THE FORGE", art.BRICK, art.MASK, moves=False, burns=True),
]


class Flame:
    """The lava boils at one spot, then throws up a column of fire there."""

    def __init__(self) -> None:
        self.x = 0
        self.height = 0

    def update(self, console: Console, phase: int) -> None:
        if phase == FLAME_WARNS:
            self.x = console.randint(40, 80)
        if phase < FLAME_WARNS:
            self.height = 0
        elif phase < FLAME_RISES:
            self.height = 4 + (phase & 2)
        elif phase < FLAME_SINKS:
            self.height = min(self.height + FLAME_SPEED, FLAME_HEIGHT)
        else:
            self.height = max(self.height - FLAME_SPEED, 0)

    def touches(self, x: int, y: int, size: int) -> bool:
        """Its edges only singe."""
        height = self.height - 4
        return overlap(x, y, size, size, self.x + 2, LAVA_TOP - height, TILE - 4, height)

    def draw(self, screen: Screen, lick: int) -> None:
        top = LAVA_TOP - self.height
        screen.sprite(art.FLAME, self.x, top, lick)
        for length in range(1, (self.height + 2) // TILE + 1):
            screen.sprite(art.FLAME, self.x, top + length * TILE, 2 + lick)


class Arena:
    """`left` and `right` are where the faces of the walls are."""

    def __init__(self) -> None:
        self.theme = THEMES[0]
        tiles = self.theme.tiles
        solid = [WALL] * tiles.frames
        self.left_wall = Grid.from_art(LEFT_MAP, tiles, STONES, solid)
        self.right_wall = Grid.from_art(RIGHT_MAP, tiles, STONES, solid)
        self.ceiling = Grid.from_art("=" * (SIDE // TILE), tiles, STONES, solid)
        self.lava = Grid.from_art(LAVA_MAP, art.LAVA, "~-%&", [LAVA] * 4)
        self.backdrop = Grid.from_art(BACKDROP_MAP, art.BACKDROP, "#-|123")
        self.scenery = self.theme.scenery
        self.flame = Flame()
        self.left = WALL_SHOWN
        self.right = SIDE - WALL_SHOWN
        self.clock = 0  # ticks, for what only decorates
        self.age = 0  # ticks since the match began

    def begin(self, theme: Theme) -> None:
        self.theme = theme
        self.age = self.flame.height = 0

    def flags_in(self, x: int, y: int, size: int) -> int:
        """The flags of whatever a square touches. Only the maps it is near are asked."""
        flags = 0
        if x < self.left:
            flags |= self.left_wall.flags_in(x - self.left + WALL_WIDTH, y - CEILING, size, size)
        if x + size > self.right:
            flags |= self.right_wall.flags_in(x - self.right, y - CEILING, size, size)
        if y < CEILING:
            flags |= self.ceiling.flags_in(x, y, size, size)
        if y + size > LAVA_TOP:
            flags |= self.lava.flags_in(x, y - LAVA_TOP, size, size)
        if self.flame.height and self.flame.touches(x, y, size):
            flags |= LAVA
        return flags

    def danger_top(self) -> int:
        """Below this, a leap may soon meet fire."""
        return LAVA_TOP - FLAME_HEIGHT if self.flame.height else LAVA_TOP

    def erupting(self) -> bool:
        return self.theme.burns and self.age % FLAME_PERIOD == FLAME_RISES

    def update(self, console: Console) -> None:
        theme = self.theme
        self.clock = (self.clock + 1) % CYCLE
        self.age = (self.age + 1) % CYCLE
        turn = self.clock % TURNS
        if turn == LEFT_TURN:
            self.left_wall.use(theme.tiles)
            self.left += self.wall_step(self.left)
        elif turn == RIGHT_TURN:
            self.right_wall.use(theme.tiles)
            self.right -= self.wall_step(SIDE - self.right)
        elif turn == SCENERY_TURN:
            self.ceiling.use(theme.tiles)
            self.scenery = theme.scenery
        if theme.burns:
            self.flame.update(console, self.age % FLAME_PERIOD)

    def wall_step(self, shown: int) -> int:
        """How far inwards a wall moves now. Moving walls close in, rest, and draw back."""
        squeeze = (
            min(self.age // 8, (CYCLE - 1 - self.age) // 8, SQUEEZE) if self.theme.moves else 0
        )
        return max(-2, min(WALL_SHOWN + squeeze - shown, 1))

    def draw(self, screen: Screen) -> None:
        flicker = (self.clock - SCENERY_TURN) % CYCLE // TURNS
        screen.grid(self.backdrop, WALL_SHOWN, CEILING)
        screen.sprite(self.scenery, (SIDE - self.scenery.width) // 2, 22, flicker // 2)
        screen.sprite(art.TORCH, 32, 40, flicker)
        screen.sprite(art.TORCH, 88, 32, flicker + 1)
        screen.grid(self.left_wall, self.left - WALL_WIDTH, CEILING)
        screen.grid(self.right_wall, self.right, CEILING)
        screen.grid(self.ceiling)

    def draw_fire(self, screen: Screen) -> None:
        """This goes in front of the fighters."""
        if self.flame.height:
            self.flame.draw(screen, self.clock >> 1 & 1)
        screen.grid(self.lava, -(self.clock // TURNS % (2 * TILE)), LAVA_TOP)
