"""The boards that the bundled games are tried on."""

from breadcade import boards

WIRED_PRESETS = [name for name in boards.presets() if boards.load(name).parts and name != "web"]
PIXEL_PRESETS = [name for name in WIRED_PRESETS if "lcd1602" not in name]

# Panels that no preset has.
PANELS = {
    "320x240": ("pico-st7789", 'part = "ili9341"\nsize = "320x240"\ncs = "GP9"'),
    "160x128": ("pico-st7789", 'part = "st7735"\nsize = "160x128"\ncs = "GP9"'),
    "135x240": ("pico-st7789", 'size = "135x240"'),
    "80x160": ("pico-st7789", 'part = "st7735"\nsize = "80x160"\ncs = "GP9"'),
    "128x32": ("pico-ssd1306", 'size = "128x32"'),
    "20x4": ("pico-lcd1602", 'size = "20x4"'),
}


def board(name, folder):
    """A preset's name as it is, or the path of a board file for one of PANELS."""
    if name not in PANELS:
        return name
    preset, display = PANELS[name]
    file = folder / f"{name}.toml"
    file.write_text(f'extends = "{preset}"\n[display]\n{display}\n')
    return file
