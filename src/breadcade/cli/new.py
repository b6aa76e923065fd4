"""`breadcade new`: a small game to start from."""

import keyword
import re
import shlex
from pathlib import Path
from string import Template

import breadcade
from breadcade.errors import UserError

TEMPLATE = Path(__file__).with_name("template")


def main(name: str) -> None:
    folder = Path(name)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{name} already exists, and nothing was changed: choose another name")
    words = re.findall(r"[A-Za-z0-9]+", folder.resolve().name)
    title = "".join(word[0].upper() + word[1:] for word in words)
    taken = title in breadcade.__all__ or title.isupper() or keyword.iskeyword(title)
    if taken or not title.isidentifier():
        title = f"My{title or 'Game'}"
    folder.mkdir(parents=True, exist_ok=True)
    for source, target in (("game.txt", "__init__.py"), ("test.txt", "test_game.py")):
        text = Template((TEMPLATE / source).read_text(encoding="utf-8")).substitute(Name=title)
        with (folder / target).open("x", encoding="utf-8") as file:
            file.write(text)
    quoted = shlex.quote(name)
    print(
        f"Your game is {folder / '__init__.py'}, and its test is beside it. Next:\n\n"
        f"  breadcade play {quoted} --watch\n"
        f"  breadcade check {quoted}\n"
        f"  breadcade flash {quoted} --board pico-st7789\n"
        f"  pytest {quoted}"
    )
