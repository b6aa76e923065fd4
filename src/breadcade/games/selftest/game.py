"""The test card: a border, corners and colour bars, then the buttons and other live values."""

from breadcade import Align, Console, Game, Grid, Pad, Screen
from breadcade.games.selftest import art
from breadcade.games.selftest.readings import readings_for, scan

BUTTONS = len(art.BUTTON_LETTERS)
PAGE_FRAMES = 45  # when the readings do not all fit, they take turns
LINE_HEIGHT = 9
LCD_TEXT_X = 25
LCD_LINE = 8


class SelfTest(Game):
    min_size = (80, 16)
    palette = art.PURE
    save_name = "selftest"

    def __init__(self, console: Console) -> None:
        width, height = console.width, console.height
        self.buses = console.hardware().i2c_buses
        self.readings = readings_for(console.hardware())
        self.scale = scale = max(min(width // 120, height // 120), 1)
        self.keys = Grid(BUTTONS, 1, art.KEYS.scaled(scale))
        self.bar_top = 13 * scale
        self.bar_height = max(height // 6, 10) if console.colour and height >= 64 else 0
        self.keys_y = self.bar_top + self.bar_height + 3 * scale if height >= 64 else 3
        if console.characters:
            self.left, self.top, self.line = LCD_TEXT_X, LCD_LINE, LCD_LINE
            self.columns = 1
            rows = height // LCD_LINE - 1
        else:
            self.columns = 2 if width >= 126 * scale else 1
            self.left = 3 * scale
            self.top = self.keys_y + 10 * scale
            self.line = LINE_HEIGHT * scale
            rows = max((height - self.top) // self.line, 1)
        self.column_width = width // self.columns - self.left // 2
        self.per_page = min(rows * self.columns, len(self.readings))
        self.first = 0  # the reading at the top of the page
        self.timer = 0
        self.buttons = 0

    def start(self) -> None:
        console = self.console
        print(f"display: {console.width}x{console.height}")
        for number in range(len(self.buses)):
            scan(self.buses[number], number + 1)
        for reading in self.readings:
            reading.start()
        self.turn_to(0)
        self.show_buttons(0)
        console.play(art.HELLO)

    def update(self, pad: Pad) -> None:
        if pad.knob or pad.pressed(0x7F):
            self.console.play(art.CLICK)
        self.show_buttons(pad.buttons)
        self.timer -= 1
        if self.timer == 0:
            following = self.first + self.per_page
            self.turn_to(following if following < len(self.readings) else 0)
        for number in range(len(self.readings)):
            if self.readings[number].update(pad):
                self.turn_to(number - number % self.per_page)

    def turn_to(self, first: int) -> None:
        self.first = first
        self.timer = PAGE_FRAMES

    def show_buttons(self, buttons: int) -> None:
        self.buttons = buttons
        if not self.console.characters:
            for bit in range(BUTTONS):
                self.keys.set(bit, 0, 1 + bit + BUTTONS * (buttons >> bit & 1))

    def draw(self, screen: Screen) -> None:
        if self.console.characters:
            self.draw_character_card(screen)
        else:
            self.draw_card(screen)
        for place in range(self.per_page):
            if self.first + place < len(self.readings):
                x = self.left + place % self.columns * self.column_width
                y = self.top + place // self.columns * self.line
                self.readings[self.first + place].draw(screen, x, y, self.scale)

    def draw_character_card(self, screen: Screen) -> None:
        screen.sprite(art.FLAG, 0, 0)
        for bit in range(BUTTONS):
            letter = art.BUTTON_LETTERS[bit] if self.buttons >> bit & 1 else "-"
            screen.text(letter, LCD_TEXT_X + 5 * bit, 0)
        screen.text("]", screen.width - 5, 0)  # the last column

    def draw_card(self, screen: Screen) -> None:
        width, height, scale = screen.width, screen.height, self.scale
        side = art.CORNER.width * scale
        for corner in range(4):
            right, low = corner & 1 != 0, corner & 2 != 0
            x, y = width - side if right else 0, height - side if low else 0
            screen.sprite(art.CORNER, x, y, 0, right, low, scale)
        screen.rect(0, 0, width, height, art.WHITE, False)
        screen.grid(self.keys, (width - self.keys.width) // 2 + scale, self.keys_y)
        if height >= 64:
            screen.text(
                f"TOP {width}x{height}", width // 2, 3 * scale, art.WHITE, scale, Align.CENTRE
            )
        if self.bar_height:
            self.draw_bars(screen)

    def draw_bars(self, screen: Screen) -> None:
        # Side by side where their names fit, and otherwise two by two.
        across = 4 if screen.width >= 128 else 2
        width, height = (screen.width - 4) // across, self.bar_height * across // 4
        for number in range(len(art.BARS)):
            name, colour, ink = art.BARS[number]
            x, y = 2 + number % across * width, self.bar_top + number // across * height
            screen.rect(x, y, width, height, colour)
            screen.text(name, x + width // 2 + 1, y + (height - 7) // 2, ink, align=Align.CENTRE)
