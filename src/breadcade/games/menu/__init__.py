"""The menu: every bundled game that fits the screen, with its picture and best score."""

from breadcade.games.menu.game import Menu

__all__ = ["Menu"]
