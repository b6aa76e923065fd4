"""The save namespace of a game that has no `save_name`.

This runs on the PC only. The MicroPython build replaces the module with a table of its results.
"""

import os
import sys
import zlib
from pathlib import Path


def get_module_prefix(module_name: str) -> str:
    """A name such as `space-1a2b3c4d/main`, where the digits hash the directory's whole path."""
    file = getattr(sys.modules.get(module_name), "__file__", None)
    if file is None or module_name.partition(".")[0] == "breadcade":
        return module_name
    path = Path(file).resolve()
    prefix = f"{path.parent.name}-{zlib.crc32(os.fsencode(path.parent)):08x}/{path.stem}"
    return prefix.encode(errors="replace").decode()
