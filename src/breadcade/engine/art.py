"""Pictures written as text, read in set-up."""


def rows_of(art: str) -> list[str]:
    """The lines of a picture, without indentation or blank lines. They must be equally long."""
    rows = [line.strip() for line in art.split("\n") if line.strip()]
    if not rows:
        raise ValueError("the art is empty: it needs at least one row")
    for number, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise ValueError(
                f"row {number + 1} of the art is {len(row)} wide, but row 1 is {len(rows[0])}:"
                " pad short rows with dots"
            )
    return rows


def read(rows: list[str], legend: str) -> bytes:
    """Each character's place in the legend, row after row."""
    values = bytearray()
    for number, row in enumerate(rows):
        for character in row:
            value = legend.find(character)
            if value < 0:
                raise ValueError(
                    f"row {number + 1} of the art has '{character}': use one of {legend}"
                )
            values.append(value)
    return bytes(values)
