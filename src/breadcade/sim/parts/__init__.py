"""Models of the parts, written from their datasheets. They share nothing with the drivers.

Each works on a `Bench`, or alone on bytes recorded elsewhere. Times are microseconds since
power-on.
"""

import importlib
import inspect
from typing import Any

from breadcade.boards import Part


def model(part: Part, wires: object = None) -> Any:
    """A model of this part of a board. Only those that work pins need `wires`."""
    module, name = part.kind.model.rsplit(".", 1)
    make = getattr(importlib.import_module(f"{__name__}.{module}"), name)
    known = part.pins | part.settings | {"wires": wires}
    return make(**{key: known[key] for key in inspect.signature(make).parameters if key in known})
