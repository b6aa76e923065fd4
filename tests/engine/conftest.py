import pytest

from breadcade.engine import pixels
from breadcade.sim import bulk

LOOPS = ("fill", "blit", "zoom", "stretch", "expand")


@pytest.fixture(params=["loops", "bulk"])
def both_pixel_loops(request, monkeypatch):
    """Runs a test on the portable loops and on the simulator's array operations."""
    for name in LOOPS:
        current = getattr(pixels, name)
        portable = getattr(current, "portable", current)
        monkeypatch.setattr(pixels, name, portable)
    if request.param == "bulk":
        bulk.install()
