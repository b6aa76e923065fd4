"""How Snake is shown. A step changes only a few cells, so only those are set."""

from breadcade import Align, Console, Grid, Screen
from breadcade.games.snake import art
from breadcade.games.snake.rules import BITTEN, NOWHERE, RIGHT, Rules

COLUMNS = 20
ROWS = 16

# The food blinks or throbs once a second. The changes fall between the first steps.
BLINK_FRAMES = 50
BLINK_START = 34
BLINK_END = 44

# The room that the scores need, beside the field or above it.
SIDE_WIDTH = 40
HEADER_HEIGHT = 12


def look_for(console: Console, rules: Rules) -> Look:
    """The largest field that leaves room for the scores."""
    width, height = console.width, console.height
    beside = art.tile_size(min((width - SIDE_WIDTH) // COLUMNS, height // ROWS))
    below = art.tile_size(min(width // COLUMNS, (height - HEADER_HEIGHT) // ROWS))
    if console.characters or not (beside or below):
        return DotLook(console, rules)
    if beside > below or (beside == below and width > height):
        return TileLook(console, rules, beside, True)
    return TileLook(console, rules, below, False)


class Look:
    """What every display shares: the field is a grid that follows the rules."""

    # The most that a frame draws.
    max_items = 8
    max_text = 36

    def __init__(self, rules: Rules, field: Grid) -> None:
        self.rules = rules
        self.field = field
        self.blink = 0

    def show_title(self) -> None:
        raise NotImplementedError

    def show_start(self) -> None:
        raise NotImplementedError

    def show_step(self) -> None:
        raise NotImplementedError

    def show_food(self, blinking: bool) -> None:
        raise NotImplementedError

    def draw_title(self, screen: Screen, best: int) -> None:
        raise NotImplementedError

    def draw_play(self, screen: Screen, best: int) -> None:
        raise NotImplementedError

    def draw_end(self, screen: Screen, best: int, verdict: str) -> None:
        raise NotImplementedError

    def animate(self) -> None:
        self.blink = self.blink + 1 if self.blink < BLINK_FRAMES - 1 else 0
        if self.blink == BLINK_START or self.blink == BLINK_END:
            self.show_food(self.blink == BLINK_START)

    def put(self, cell: int, tile: int) -> None:
        if cell != NOWHERE:
            self.field.set(cell % COLUMNS, cell // COLUMNS, tile)


class DotLook(Look):
    """For a character LCD or a strip of OLED: a dot for each cell, and two lines of text."""

    def __init__(self, console: Console, rules: Rules) -> None:
        dot = 2 if console.width >= 112 and console.height >= 32 else 1
        super().__init__(rules, Grid(COLUMNS, ROWS, art.DOT.scaled(dot)))
        self.characters = console.characters
        if console.characters:
            self.max_items = self.max_text = 1  # the LCD keeps its own text
        self.x = self.field.width + 5 * dot  # of the text
        self.y = 4 * (dot - 1)
        self.second_y = self.y + 8 * dot

    def show_title(self) -> None:
        for cell in range(COLUMNS * ROWS):
            self.put(cell, art.COBRA.get(cell % COLUMNS, cell // COLUMNS) + 1)

    def show_start(self) -> None:
        self.blink = 0
        for cell in range(COLUMNS * ROWS):
            self.put(cell, int(self.rules.occupied(cell)))
        self.show_food(False)

    def show_step(self) -> None:
        self.put(self.rules.vacated, 0)
        self.put(self.rules.head, 1)

    def show_food(self, blinking: bool) -> None:
        self.put(self.rules.food, 0 if blinking else 1)

    def draw_title(self, screen: Screen, best: int) -> None:
        self.draw_field(screen)
        screen.text("S N A K E", self.x, self.y)
        screen.text("Push to go", self.x, self.second_y)

    def draw_play(self, screen: Screen, best: int) -> None:
        self.draw_field(screen)
        screen.text(f"Score {self.rules.score():4d}", self.x, self.y)
        screen.text(f"Best  {best:4d}", self.x, self.second_y)

    def draw_end(self, screen: Screen, best: int, verdict: str) -> None:
        self.draw_field(screen)
        screen.text(verdict, self.x, self.y)
        screen.text(f"Score {self.rules.score():4d}", self.x, self.second_y)

    def draw_field(self, screen: Screen) -> None:
        screen.grid(self.field)
        if self.characters:
            screen.text("|\n|", COLUMNS, 0)
        else:
            screen.rect(-1, -1, self.field.width + 2, self.field.height + 2, art.EDGE, False)


class TileLook(Look):
    """A snake with a face and bends, on cells of `cell` pixels. The scores go beside or above."""

    def __init__(self, console: Console, rules: Rules, cell: int, beside: bool) -> None:
        super().__init__(rules, Grid(COLUMNS, ROWS, art.tiles(cell)))
        self.heading = RIGHT
        self.lawn = art.lawn(COLUMNS, ROWS, cell) if console.colour else None
        self.beside = beside
        spare_x, spare_y = console.width - self.field.width, console.height - self.field.height
        if beside:
            self.x = min(spare_y // 2, (spare_x - SIDE_WIDTH) // 6)
            self.y = spare_y // 2
            self.scale = max((spare_x - self.x) // 32, 1)  # of the scores
        else:
            self.x = spare_x // 2
            self.y = max(spare_y // 2, min(spare_y - self.x, 4 * cell), HEADER_HEIGHT)
            self.scale = max(min(self.y // HEADER_HEIGHT, console.width // 116), 1)
        self.scale = min(self.scale, max(console.height // 64, 1), 1 + cell // 8)
        self.big = max(self.field.width // 80 - (cell > 8), 1)  # the scale of messages on the field

    def show_title(self) -> None:
        self.field.fill(0)
        for cell, heading, moves in art.TITLE_SNAKES:
            self.put(cell, art.TAIL + heading)
            for direction in moves:
                cell = self.rules.beside(cell, heading)
                self.put(cell, self.link(heading, direction))
                heading = direction
            self.put(self.rules.beside(cell, heading), art.HEAD + heading)
        self.put(art.TITLE_APPLE, art.APPLE)

    def show_start(self) -> None:
        self.blink = 0
        self.heading = RIGHT
        self.field.fill(0)
        self.show_step()
        self.show_food(False)

    def show_step(self) -> None:
        rules = self.rules
        if rules.outcome == BITTEN:
            self.put(rules.head, art.DAZED + self.heading)
            return
        self.put(rules.vacated, 0)
        self.put(rules.neck, self.link(self.heading, rules.heading))
        self.put(rules.tail, art.TAIL + rules.direction(rules.tail))
        hungry = rules.beside(rules.head, rules.heading) == rules.food
        self.put(rules.head, (art.GAPE if hungry else art.HEAD) + rules.heading)
        self.heading = rules.heading

    def link(self, came: int, goes: int) -> int:
        """The tile for a cell that the snake entered going one way and left going another."""
        if came == goes:
            return art.BODY + came
        return art.BEND + (came if goes == (came + 1) & 3 else (came + 1) & 3)

    def show_food(self, blinking: bool) -> None:
        self.put(self.rules.food, art.APPLE + blinking)

    def draw_title(self, screen: Screen, best: int) -> None:
        self.draw_field(screen, 0, best)
        middle = self.x + self.field.width // 2
        logo = art.LOGO
        top = self.y + self.field.height * 7 // 16 - logo.height * self.big // 2
        screen.sprite(logo, middle - logo.width * self.big // 2, top, scale=self.big)
        below = self.y + self.field.height * 11 // 16 - 4 * self.big
        screen.text("Push to go", middle, below, art.WHITE, self.big, Align.CENTRE)

    def draw_play(self, screen: Screen, best: int) -> None:
        self.draw_field(screen, self.rules.score(), best)

    def draw_end(self, screen: Screen, best: int, verdict: str) -> None:
        self.draw_play(screen, best)
        big = self.big
        middle = self.x + self.field.width // 2
        # Keep clear of the head, so that the player sees what happened.
        quarter = 3 if self.rules.head < COLUMNS * ROWS // 2 else 1
        top = self.y + self.field.height * quarter // 4 - 8 * big
        screen.rect(middle - 32 * big, top, 64 * big, 15 * big, art.GOLD)
        screen.rect(middle - 31 * big, top + big, 62 * big, 13 * big, art.NIGHT)
        screen.text(verdict, middle, top + 4 * big, art.GOLD, big, Align.CENTRE)

    def draw_field(self, screen: Screen, score: int, best: int) -> None:
        field, scale = self.field, self.scale
        screen.rect(self.x - 1, self.y - 1, field.width + 2, field.height + 2, art.EDGE, False)
        if self.lawn is not None:
            screen.grid(self.lawn, self.x, self.y)
        screen.grid(field, self.x, self.y)
        if self.beside:
            middle = (self.x + field.width + screen.width) // 2 + 1
            top = screen.height // 2 - 24 * scale
            screen.text(f"SCORE\n{score}", middle, top, art.WHITE, scale, Align.CENTRE)
            screen.text(f"BEST\n{best}", middle, top + 30 * scale, art.GOLD, scale, Align.CENTRE)
        else:
            left = max(self.x, 4 * scale)
            top = max(self.y - 15 * scale, (self.y - 7 * scale) // 2)
            screen.text(f"SCORE {score}", left, top, art.WHITE, scale)
            if screen.width < 116:  # no room for both on one line
                top = self.y + field.height + 8
            screen.text(f"BEST {best}", screen.width - left, top, art.GOLD, scale, Align.RIGHT)
