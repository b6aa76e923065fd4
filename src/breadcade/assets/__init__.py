"""Images, maps, fonts and carts as engine objects. Load them in set-up, by a path from the game."""

from breadcade.assets.carts import Cart, load_cart
from breadcade.assets.files import AssetWarning
from breadcade.assets.fonts import load_font
from breadcade.assets.images import load_animation, load_palette, load_sprite
from breadcade.assets.level import Level, Marker
from breadcade.assets.maps import load_map

__all__ = [
    "AssetWarning",
    "Cart",
    "Level",
    "Marker",
    "load_animation",
    "load_cart",
    "load_font",
    "load_map",
    "load_palette",
    "load_sprite",
]
