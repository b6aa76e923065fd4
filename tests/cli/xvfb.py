"""A private X display, and real key presses on it."""

import os
import subprocess
import time
from contextlib import contextmanager

PATIENCE = 30


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Desktop:
    def __init__(self, display, folder):
        self.folder = folder
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("SDL_", "WAYLAND"))}
        self.environment = inherited | {"DISPLAY": display, "XDG_DATA_HOME": str(folder / "data")}

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout

    @contextmanager
    def window(self, *command):
        """With no window manager, the keys go to the window under the pointer."""
        with running(command, cwd=self.folder, env=self.environment) as process:
            search = ["search", "--onlyvisible", "--pid", process.pid]
            window = eventually(lambda: self.xdotool(*search)).split()[0]
            self.xdotool("mousemove", "--window", window, 5, 5, "windowfocus", "--sync", window)
            yield window
            self.xdotool("key", "Escape")
            assert process.wait(PATIENCE) == 0


@contextmanager
def desktop(folder):
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1000x24", "-nolisten", "tcp"]
    with running([*command, "-noreset"], stdout=subprocess.PIPE) as server:
        yield Desktop(f":{server.stdout.readline().strip()}", folder)
