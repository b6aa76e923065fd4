"""A player who sees only what is on the screen."""

from breadcade.games.breakout.rules import COLUMNS, LASER, PIXEL, ROWS, WIDTH


def landing(court, ball):
    """The frames until a ball can reach the paddle, and where a falling one will."""
    if ball.dy < 0:
        wall = (court.wall_top + 20) * PIXEL
        return (abs(ball.y - wall) + court.paddle_top * PIXEL - wall) // -ball.dy, ball.x
    frames = max((court.paddle_top - 2) * PIXEL - ball.y, 0) // ball.dy
    span = (WIDTH - 2) * PIXEL
    return frames, span - abs((ball.x + frames * ball.dx) % (2 * span) - span)


def wanted(court):
    """How many pixels to the right the paddle should be. Given time, it runs errands."""
    frames, x = min(landing(court, ball) for ball in court.balls if ball.live)
    x += PIXEL + ((court.score // 10 + 3 * court.hits) % 9 - 4) * PIXEL
    errand = x
    if court.capsule:
        errand = court.capsule_x + 3 * PIXEL
    if court.power == LASER and court.bricks:
        standing = [c for c in range(COLUMNS) if any(court.wall.get(c, r) for r in range(ROWS))]
        places = [(4 * column + 2) * PIXEL for column in standing]
        errand = min(places, key=lambda place: abs(place - court.paddle.x))
    if abs(errand - x) // (2 * PIXEL) + 12 < frames:
        x = errand
    return (x - court.paddle.goal) / PIXEL


def lean(court):
    if not any(ball.live and ball.dy for ball in court.balls):
        return 0
    return max(-127, min(127, round(wanted(court) * 40)))
