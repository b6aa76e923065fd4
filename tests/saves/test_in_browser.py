"""Pages on one site, in Chromium."""

import json

import pytest

from breadcade import boards
from breadcade.saves.entries import SaveEntry
from breadcade.saves.log_codec import encode_log
from breadcade.targets import web
from tests.cli.samples import write
from tests.saves.samples import COUNTER, create_format_1_image, write_counter
from tests.targets.test_web import Tab
from tests.targets.test_web import browser as browser

pytestmark = pytest.mark.slow

MENU = """\
from breadcade import Game
from space.main import MyGame


class Menu(Game):
    def __init__(self, console):
        self.space = console.add(MyGame)

    def update(self, pad):
        self.console.switch(self.space)
"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    directory = tmp_path_factory.mktemp("site")
    games = {name: write_counter(directory / name) for name in ("space", "farm")}
    games["menu"] = write(directory / "arcade.py", MENU)
    for name, game in games.items():
        web.build(game, boards.load("web"), directory / f"{name}.html")
    return {name: directory / f"{name}.html" for name in games}


def press(tab, key, count=1):
    for _ in range(count):
        tab.page.keyboard.press(key)
        tab.crank(2)


def wait_for_stored(tab, value):
    """Storage reaches another tab's process a moment later."""
    tab.page.wait_for_function(f"Object.values(localStorage).includes('{value}')", polling=20)
    press(tab, "x")
    return tab.lines[-1]


def test_tabs_share_one_game_and_leave_other_games_alone(browser, pages):
    with browser.new_context() as context:
        space, stale, farm = (Tab(context, pages[name]) for name in ("space", "space", "farm"))
        press(space, "ArrowUp", 5)
        press(farm, "z", 2)
        assert wait_for_stored(stale, 5) == "stored 5"
        press(stale, "ArrowUp")  # save_max(1)
        assert wait_for_stored(space, 2) == "stored 5"
        assert Tab(context, pages["farm"]).lines[0] == "count 2"
        menu = Tab(context, pages["menu"])
        menu.crank(2)
        assert menu.lines[-1] == "count 5"


def test_advised_save_name_keeps_saves_of_moved_game(browser, tmp_path):
    old_page, new_page = tmp_path / "old.html", tmp_path / "new.html"
    report = web.build(write_counter(tmp_path / "old"), boards.load("web"), old_page)
    source = COUNTER.replace("(Game):", f"(Game):\n    {report.partition('that class: ')[2]}")
    assert "save_name =" not in web.build(
        write_counter(tmp_path / "new", source), boards.load("web"), new_page
    )
    with browser.new_context() as context:
        press(Tab(context, old_page), "z", 3)
        assert Tab(context, new_page).lines[0] == "count 3"


def test_format_1_items_open_from_any_page(browser, pages):
    lower = encode_log([SaveEntry(0x30D19A33, 0, -80000)], 1024)
    items = {
        "breadcade:a": json.dumps(list(lower)),
        "breadcade:main.MyGame": json.dumps(list(create_format_1_image(1024))),
        "breadcade:z": json.dumps(list(lower)),
        "breadcade:foreign": "{",
    }
    with browser.new_context() as context:
        script = "items => void Object.assign(localStorage, items)"
        Tab(context, pages["space"]).page.evaluate(script, items)
        space = Tab(context, pages["space"])
        press(space, "z")
        assert (space.lines[0], Tab(context, pages["space"]).lines[0]) == (
            "count -70000",
            "count -69999",
        )
        assert space.page.evaluate("({ ...localStorage })").items() >= items.items()


def test_refused_storage_is_shown_and_value_lasts_for_page(browser, pages):
    with browser.new_context() as context:
        tab = Tab(context, pages["space"])
        tab.page.evaluate("""() => { Storage.prototype.setItem = () => {
            throw new DOMException("", "QuotaExceededError") } }""")
        press(tab, "z")
        press(tab, "x")
        assert tab.lines[-1] == "stored 1"
        assert "cannot store the game's saves (QuotaExceededError)" in tab.page.inner_text("p")
