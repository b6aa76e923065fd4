"""Size limits and read-only attributes. Used only under `ON_HOST`, at no cost to a chip."""

from typing import Final

MAX_AREA: Final = 4096 * 4096
MAX_OBJECTS: Final = 1_000_000


def check_area(name: str, width: int, height: int, unit: str) -> None:
    """Reject the size of the object called `name` before any memory is allocated for it."""
    if width < 1 or height < 1:
        raise ValueError(f"{name} must be at least 1x1 {unit}, not {width}x{height}")
    if width * height > MAX_AREA:
        raise ValueError(
            f"{name} of {width}x{height} exceeds the limit of {MAX_AREA:,} {unit} (4096x4096)"
        )


def check_scale(scale: int, pixel_count: int) -> None:
    """`pixel_count` is that of all the sprite's frames, before scaling."""
    if scale < 1:
        raise ValueError(f"scaled() needs a scale of at least 1, not {scale}")
    if pixel_count * scale * scale > MAX_AREA:
        raise ValueError(
            f"scaled({scale}) would make {pixel_count * scale * scale:,} pixels in all frames,"
            f" which exceeds the limit of {MAX_AREA:,} (4096x4096)"
        )


def check_count(name: str, count: int, limit: int = MAX_OBJECTS) -> None:
    if count > limit:
        raise ValueError(f"{name} is {count:,}, which exceeds the limit of {limit:,}")


class _ReadOnly:
    """Only the constructor's assignment counts. With no `__get__`, reads go to the instance."""

    def __init__(self, name: str, suggestion: str) -> None:
        self.name = name
        self.suggestion = suggestion

    def __set__(self, instance: object, value: object) -> None:
        if vars(instance).setdefault(self.name, value) != value:
            raise AttributeError(
                f"{type(instance).__name__}.{self.name} is read-only: {self.suggestion}"
            )


def make_read_only(cls: type, names: str, suggestion: str) -> None:
    """Protect the space-separated attributes `names`, by which unchecked kernels index buffers."""
    for name in names.split():
        setattr(cls, name, _ReadOnly(name, suggestion))
