"""Duel: two fighters leap between the walls of a shaft, above lava. The higher one wins a meeting.

Red holds A or right to charge and lets go to leap; a second player has B or left.
The rules are in fighter.py and match.py.
"""

from breadcade.games.duel.game import Duel

__all__ = ["Duel"]
