"""A player who sees only the obstacles on the screen, and never hops or dives."""

from breadcade import Button
from breadcade.games.dino.rules import BIRD_HEIGHTS, DINO_X, JUMP_FRAMES, PIXEL

LOW, MIDDLE, HIGH = BIRD_HEIGHTS


def buttons(run, late=0):
    """What to hold now. A jump peaks over the obstacle's middle, or `late` frames after it."""
    if run.dino.height:
        return Button.A if run.dino.rise > 0 else 0
    coming = [o for o in run.obstacles if o.x // PIXEL + o.sprite.width > DINO_X]
    if not coming:
        return 0
    obstacle = min(coming, key=lambda obstacle: obstacle.x)
    if obstacle.height > LOW:
        return Button.B if obstacle.height == MIDDLE else 0
    ahead = obstacle.x + (obstacle.sprite.width // 2 - DINO_X - 8) * PIXEL
    return Button.A if 0 < ahead <= (JUMP_FRAMES // 2 - late) * run.speed else 0
