"""The duel's tunes and effects. The tunes keep to a Japanese five-note scale on A."""

from breadcade import Sound

TITLE = Sound.from_notes(
    """
    A4:3 B4 C5:2 E5:2 | F5:3 E5 C5:2 B4:2 | A4:2 E4:2 F4:2 A4:2 | B4:6 -:2 |
    A4:3 B4 C5:2 E5:2 | A5:3 F5 E5:2 C5:2 | B4:2 C5 B4 F4:2 E4:2 | A4:6 -:2
    """,
    step=170,
)
FIGHT = Sound.from_notes(
    """
    A3 - A4 A3 - E4 F4 E4 | A3 - A4 A3 - C5 B4 A4 | F3 - F4 F3 - C4 E4 F4 | E3 - E4 B4:2 A4 F4 E4 |
    A3 - E5:2 C5 B4 A4 B4 | A3 - C5:2 B4 A4 F4 A4 | F3 - F5:2 E5 C5 B4 C5 | E3 E4 F4 A4 B4:3 -
    """,
    step=125,
)
VICTORY = Sound.from_notes("A4 C#5 E5 A5:2 E5 A5:2 B5 C#6:5", step=100)
DEFEAT = Sound.from_notes("E5:2 C5:2 B4:2 F4:3 E4 A3:5", step=130)

CHOOSE = Sound.from_notes("E5 A5", step=30)
GONG = Sound.from_notes("A4 E5 A5:5", step=45)
LEAP = Sound.sweep(300, 900, 90)
CLING = Sound([(140, 25)])
STOMP = Sound.from_notes("A2 A5 A2 E6 A6:3", step=35)
CLASH = Sound.from_notes("B6 F6 B6:2", step=25)
PICK_UP = Sound.from_notes("E6 B6:2", step=40)
THROW = Sound.sweep(2400, 1200, 80)
BLAST = Sound([(180, 30), (70, 30), (240, 25), (55, 40), (130, 35), (45, 50), (90, 40), (40, 60)])
ROAR = Sound.sweep(60, 220, 200)
