"""The page that `build` writes, opened from disk in Chromium and played by real events."""

import random
import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from breadcade import Button, boards
from breadcade.errors import UserError
from breadcade.targets import web
from breadcade.testing import Play

pytestmark = pytest.mark.slow

KEYS = {
    Button.UP: "ArrowUp", Button.DOWN: "ArrowDown", Button.LEFT: "ArrowLeft",
    Button.RIGHT: "ArrowRight", Button.A: "z", Button.B: "x", Button.START: "Enter",
}  # fmt: skip

# The test decides when the screen refreshes, and overhears the speaker.
HAND_CRANK = """
let next, now = 0;
window.requestAnimationFrame = (callback) => { next = callback; window.ready = true; };
window.crank = (count, micros) => {
  for (; count && next; count--) { const run = next; next = null; run(now += micros / 1000); }
};
window.pitches = [];
const set = AudioParam.prototype.setValueAtTime;
AudioParam.prototype.setValueAtTime = function (value, at) {
  pitches.push(value);
  return set.call(this, value, at);
};
"""

PROBE = """
from breadcade import Button, Game, Sound

BEEP = Sound([(440, 50), (880, 50)])


class Probe(Game):
    save_name = '"><script>alert(1)</script>@WASM@'

    def start(self):
        self.count = self.console.load("count")
        print("count", self.count)

    def update(self, pad):
        if pad.pressed(127):
            print("pad", pad.buttons, pad.x)
        if pad.pressed(Button.A):
            self.count += 1
            self.console.save("count", self.count)
            self.console.play(BEEP)
        if pad.pressed(Button.START):
            print(1 // (self.count - self.count))
"""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("probe")
    (folder / "probe.py").write_text(PROBE)
    web.build(folder / "probe.py", boards.load("web"), folder / "probe.html")
    return folder / "probe.html"


class Tab:
    def __init__(self, context, file, by_hand=True):
        self.page = page = context.new_page()
        self.lines, self.errors, self.requests = [], [], []
        page.on("console", lambda message: self.lines.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(error))
        page.on("request", lambda request: self.requests.append(request.url))
        if by_hand:
            page.add_init_script(HAND_CRANK)
        page.goto(file.as_uri())
        if by_hand:
            page.wait_for_function("window.ready", polling=20)
            self.crank(1, 0)

    def crank(self, count=1, micros=33333):
        self.page.evaluate("([count, micros]) => crank(count, micros)", [count, micros])
        assert not self.errors

    def pixels(self):
        text = self.page.evaluate("""() => {
            const { data } = document.querySelector("canvas").getContext("2d")
                .getImageData(0, 0, 240, 240);
            return Array.from(data, (byte) => String.fromCharCode(byte)).join("");
        }""")
        return np.frombuffer(text.encode("latin1"), np.uint8).reshape(240, 240, 4)[:, :, :3]


@pytest.mark.parametrize("game", ["dino", "snake", "breakout", "duel", "menu"])
def test_key_presses_give_the_same_pixels_as_cpython(game, browser, tmp_path):
    file = tmp_path / "game.html"
    web.build(game, boards.load("web"), file, seed=5)
    assert file.stat().st_size <= 150_000
    play = Play(game, "web", seed=5)
    chance = random.Random(game)
    pictures = set()
    with browser.new_context() as context:
        tab = Tab(context, file)
        for turn in range(36):
            button = Button.A if turn % 3 == 0 else chance.choice(list(KEYS)[:6])
            for held, act in (button, tab.page.keyboard.down), (0, tab.page.keyboard.up):
                act(KEYS[button])
                for _ in range(chance.randint(1, 12)):
                    # The menu changes rate when it starts a game.
                    play.hold(held)
                    tab.crank(1, play.session.period)
            if turn % 6 == 5:
                assert (tab.pixels() == np.asarray(play.picture())).all(), f"after turn {turn}"
                pictures.add(play.picture().tobytes())
        assert len(pictures) >= 4
        assert tab.requests == [file.as_uri()]


def test_the_page_runs_by_itself_and_keeps_saves(browser, probe):
    with browser.new_context() as context:
        tab = Tab(context, probe, by_hand=False)
        tab.page.keyboard.press("Space")
        tab.page.wait_for_function("localStorage.length == 1")
        assert tab.page.evaluate("localStorage.key(0)").endswith('</script>@WASM@","count"]')
        again = Tab(context, probe)
        assert (tab.lines[0], again.lines[0]) == ("count 0", "count 1")


def test_sound_plays_and_an_error_shows_its_line(browser, probe):
    with browser.new_context() as context:
        tab = Tab(context, probe)
        tab.page.keyboard.press("z")
        tab.crank(5)
        assert tab.page.evaluate("pitches") == [440, 880]
        tab.page.keyboard.press("Enter")
        tab.crank()
        assert tab.page.inner_text("p").startswith("probe.py:22: ")
        assert tab.pixels().any()


def test_touch_buttons_show_on_a_phone_and_a_gamepad_works(browser, probe):
    phone = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
    with browser.new_context(**phone, device_scale_factor=3) as context:
        tab = Tab(context, probe)
        box = tab.page.locator("[data-button=LEFT]").bounding_box()
        tab.page.touchscreen.tap(box["x"] + 9, box["y"] + 9)
        tab.crank(2)
        tab.page.evaluate("""() => { navigator.getGamepads = () =>
            [null, { buttons: [{ pressed: false }, { pressed: true }], axes: [0.3, 0] }] }""")
        tab.crank()
        assert tab.lines[-2:] == ["pad 4 -127", "pad 32 38"]
        tab.page.wait_for_function("document.querySelector('canvas').style.width", polling=20)
        assert tab.page.locator("canvas").bounding_box()["width"] * 3 == 4 * 240


def test_release_and_press_within_one_update_are_both_seen(browser, probe):
    with browser.new_context() as context:
        tab = Tab(context, probe)
        tab.page.keyboard.down("x")
        tab.crank()
        tab.page.keyboard.up("x")
        tab.page.keyboard.down("x")
        tab.crank(9)
        assert tab.lines.count("pad 32 0") == 2
        tab.page.keyboard.up("x")
        for _ in range(20):
            tab.page.keyboard.press("x")
        tab.crank(5)
        count = tab.lines.count("pad 32 0")
        tab.crank(9)
        assert tab.lines.count("pad 32 0") == count > 2  # no backlog remains


def test_another_ending_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"end the name with \.html"):
        web.build("dino", boards.load("web"), tmp_path / "game.uf2")
