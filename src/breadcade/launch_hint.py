"""`python game.py` only defines a class and exits, so tell its user how to play the game."""

import atexit
import os
import sys

from breadcade.engine.game import Game


@atexit.register
def _print_hint() -> None:
    script = sys.argv[0] if sys.argv else ""
    # A script that imports the loop runs its game itself, with `Play` or the command line.
    if not script.lower().endswith(".py") or "breadcade.engine.loop" in sys.modules:
        return
    if os.path.basename(script) == "__init__.py":
        script = os.path.dirname(script) or "."
    elif not any(map(_is_script_game, vars(sys.modules["__main__"]).values())):
        return
    # Double quotes work in cmd.exe as well as in a POSIX shell.
    argument = f'"{script}"' if " " in script else script
    print(f"To play this game, run: breadcade play {argument}", file=sys.stderr)


def _is_script_game(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Game) and value.__module__ == "__main__"
