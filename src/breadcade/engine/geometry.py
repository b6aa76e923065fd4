"""Box collisions."""


def overlap(
    x: float, y: float, width: float, height: float,
    other_x: float, other_y: float, other_width: float, other_height: float,
) -> bool:  # fmt: skip
    """Whether two boxes share any area. Boxes that only touch do not."""
    return (
        x < other_x + other_width
        and other_x < x + width
        and y < other_y + other_height
        and other_y < y + height
        and width > 0
        and height > 0
        and other_width > 0
        and other_height > 0
    )
