"""What a Tiled map becomes. These classes are portable, and go to boards as they are written."""

from typing import Any

from breadcade.engine.grid import Grid
from breadcade.engine.screen import Screen

# A value is a bool, int, float, str or None, or a list or dict of those.
Properties = dict[str, Any]


class Marker:
    """An object from the map: its name, its class as `kind`, and its box in pixels."""

    def __init__(
        self, name: str, kind: str, x: int, y: int, width: int, height: int, properties: Properties
    ) -> None:
        self.name = name
        self.kind = kind
        self.x = x
        self.y = y
        self.width = width
        self.height = height
        self.properties = properties


class Level:
    """`layers` has a grid for each tile layer, back to front; those hidden in Tiled are not drawn.

    `layer`, `find` and `flag` look things up by name, in set-up.
    """

    def __init__(
        self, layers: list[Grid], names: list[str], visible: list[bool], objects: list[Marker],
        flag_names: list[str], background: int, properties: Properties,
        object_ids: list[int], origin_x: int, origin_y: int,
    ) -> None:  # fmt: skip
        self.layers = layers
        self.names = names
        self.visible = visible
        self.objects = objects
        self.flag_names = flag_names
        self.background = background
        self.properties = properties
        self.object_ids = object_ids
        # Where the level's top left corner is in Tiled. Not 0 only in an infinite map.
        self.origin_x = origin_x
        self.origin_y = origin_y
        self.width = layers[0].width
        self.height = layers[0].height

    def layer(self, name: str) -> Grid:
        return self.layers[self._index("layer", self.names, name)]

    def find(self, name: str) -> Marker:
        return self.objects[self._index("object", [each.name for each in self.objects], name)]

    def find_by_id(self, object_id: int) -> Marker:
        """The object that a property of Tiled's type "object" refers to."""
        if object_id == 0 or object_id not in self.object_ids:
            raise ValueError(f"the map has no object with ID {object_id}")
        return self.objects[self.object_ids.index(object_id)]

    def flag(self, name: str) -> int:
        """The bit of the tiles that have this class, or this property ticked."""
        return 1 << self._index("flag", self.flag_names, name)

    def flags_in(self, x: float, y: float, width: int = 1, height: int = 1) -> int:
        """The flags of all tiles under a box, in every layer."""
        found = 0
        for layer in self.layers:
            found |= layer.flags_in(x, y, width, height)
        return found

    def draw(self, screen: Screen, x: float = 0, y: float = 0) -> None:
        for index in range(len(self.layers)):
            if self.visible[index]:
                screen.grid(self.layers[index], x, y)

    def _index(self, what: str, names: list[str], name: str) -> int:
        if name not in names:
            known = ", ".join(sorted(set(names))) or "none"
            raise ValueError(f"the map has no {what} '{name}': it has {known}")
        return names.index(name)
