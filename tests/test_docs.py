"""The manual's examples run, its commands and links hold, and its translations keep step."""

import ast
import re
import shlex
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import pytest

from breadcade import Button, boards, cli, loader
from breadcade.cli.arguments import COMMANDS, parse
from breadcade.targets import firmware
from breadcade.testing import Play
from tests.assets.make import picture

ROOT = Path(__file__).parents[1]
PAGES = {
    file.relative_to(ROOT).as_posix(): file.read_text("utf-8")
    for file in sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
}
CHINESE = [page for page in PAGES if page.endswith(".zh.md")]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.S | re.M)

# The Python examples, counted from 0 on their page, that need the setting of another test.
RUN_ELSEWHERE = {
    "docs/assets.md": [0],  # tests/assets/test_on_boards.py
    "docs/extending.md": [0, 1, 2],  # tests/boards/test_extending.py
    "docs/portable-python.md": range(99),  # tests/compiler/test_docs.py
    "docs/testing.md": range(99),  # tests/test_testing.py
}
# What an excerpt takes for granted.
PRELUDES = {
    "docs/assets.md": "from breadcade import Game\nfrom breadcade.assets import *\n",
    "docs/extending.md": "from breadcade.targets.firmware.stm32f103 import *\n",
}
PLACEHOLDERS = {"N": "1", "RUNTIME": "firmware", "GAME": "dino", "BOARD": "pico-st7789"}


class Block(NamedTuple):
    page: str
    number: int
    code: str

    def __str__(self):
        return f"{self.page}-{self.number}"


def blocks(page, *languages):
    found = [code for language, code in FENCE.findall(PAGES[page]) if language in languages]
    return [Block(page, number, code) for number, code in enumerate(found)]


def everywhere(*languages):
    """The Chinese pages are left out, since a test holds their code equal to the English."""
    return [block for page in PAGES if page not in CHINESE for block in blocks(page, *languages)]


def prose(page):
    return FENCE.sub("", PAGES[page])


EXAMPLES = [b for b in everywhere("python") if b.number not in RUN_ELSEWHERE.get(b.page, ())]
GAMES = [block for block in EXAMPLES if "def draw(" in block.code]
EXCERPTS = [block for block in EXAMPLES if block not in GAMES]
FIRST_GAMES = [block for block in GAMES if block.page in ("README.md", "docs/tutorial.md")]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A reader's folder, with the files that the pages have them make."""
    monkeypatch.chdir(tmp_path)
    for name in "flap.py", "mygame.py":
        Path(name).write_text(FIRST_GAMES[-1].code, "utf-8")
    Path("myboard.toml").write_text(blocks("docs/tutorial.md", "toml")[0].code)
    picture("88 9.").resize((32, 16), 0).save("hero.png")
    picture("34").save("tiles.png")
    return tmp_path


def saved(block):
    Path("example.py").write_text(PRELUDES.get(block.page, "") + block.code, "utf-8")
    return Path("example.py").resolve()


@pytest.mark.parametrize("block", GAMES, ids=str)
def test_a_game_plays_and_shows_something(block, folder):
    play = Play(saved(block), draw=False)
    play.hold(Button.RIGHT, 5)
    play.press(Button.A)
    play.wait(5)
    assert len(play.picture().getcolors()) > 1
    play.wait(90)


@pytest.mark.slow
@pytest.mark.parametrize("block", FIRST_GAMES, ids=str)
def test_a_beginners_game_builds_for_an_uno(block, folder):
    firmware.build(saved(block), boards.load("uno-ssd1306"), folder / "game.hex")
    assert (folder / "game.hex").read_text().strip().endswith(":00000001FF")


@pytest.mark.parametrize("block", EXCERPTS, ids=str)
def test_an_excerpt_runs_and_its_tests_pass(block, folder):
    file = saved(block)
    names = {"__name__": "example", "__file__": str(file)}
    exec(compile(file.read_text("utf-8"), file, "exec"), names)
    for name, test in names.items():
        if name.startswith("test_"):
            test()


@pytest.mark.parametrize("block", everywhere("toml"), ids=str)
def test_a_board_file_loads(block, tmp_path):
    (tmp_path / "board.toml").write_text(block.code, "utf-8")
    assert boards.load(tmp_path / "board.toml").name == "board"


def commands(block):
    """The arguments of each. A synopsis is taken with all of its options."""
    lines = re.sub(r"\n +(?=\[)", " ", block.code).splitlines()
    return [
        [PLACEHOLDERS.get(word, word) for word in shlex.split(re.sub(r"[][]", "", line), True)[1:]]
        for line in lines
        if re.match(r"breadcade( |$)(?!replay)", line)
    ]


@pytest.mark.parametrize("block", [b for b in everywhere("sh", "") if commands(b)], ids=str)
def test_a_command_parses_and_its_board_exists(block, folder):
    for arguments in commands(block):
        options = parse(arguments)
        if getattr(options, "board", None):
            boards.load(options.board)


@pytest.mark.parametrize("page", PAGES)
def test_a_command_in_a_sentence_has_the_options_that_it_is_given(page):
    for name, rest in re.findall(r"`breadcade\s+(?!replay)([a-z]+)([^`]*)`", prose(page)):
        known = COMMANDS[name][1].replace("*", "").split()
        assert set(re.findall(r"(?<=\s)--\w+", rest)) <= set(known), name + rest


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", sorted({block.page for block in everywhere("sh") if commands(block)})
)
def test_a_pages_commands_work_in_turn(page, folder):
    """`play` is run without its window. FPGAs and `check` are slow, and have tests of their own."""
    for arguments in [each for block in blocks(page, "sh") for each in commands(block)]:
        options = parse(arguments)
        board = getattr(options, "board", None)
        if options.command in ("flash", "check") or (
            board and boards.load(board).runtime == "fpga"
        ):
            loader.load(options.game)
            continue
        if options.command == "play":
            arguments = ["run", options.game, "--frames=5", *(["--board", board] if board else [])]
        assert cli.main(arguments) == 0, arguments
        if getattr(options, "output", None):
            assert options.output.exists()


def anchors(file):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", file.read_text("utf-8")), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def links(page):
    return re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page))


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    broken = []
    for link in links(page):
        path, _, anchor = unquote(link).partition("#")
        file = (ROOT / page).parent / path if path else ROOT / page
        if not file.exists() or (anchor and anchor not in anchors(file)):
            broken.append(link)
    assert not broken


def test_the_readme_leads_to_every_page():
    assert {page for page in PAGES if page.startswith("docs/")} <= set(links("README.md"))


def without_comments(page):
    return [
        ast.dump(ast.parse(code)) if language == "python" else re.sub(r" +#.*", "", code)
        for language, code in FENCE.findall(PAGES[page])
    ]


@pytest.mark.parametrize("page", CHINESE)
def test_a_translation_has_the_same_code_sections_and_links(page):
    english = page.replace(".zh", "")
    assert without_comments(page) == without_comments(english)
    assert len(anchors(ROOT / page)) == len(anchors(ROOT / english))
    assert {link.replace(".zh", "") for link in links(page)} == {
        link.replace(".zh", "") for link in links(english)
    }
