import errno
import io
import os

import pytest
import serial
from serial.tools.list_ports_common import ListPortInfo

from breadcade.errors import UserError
from breadcade.targets import ports


@pytest.fixture
def plug_in(monkeypatch):
    """Adds a USB serial port to a PC that has only a built-in one."""
    found, ends = [ListPortInfo("built-in")], []
    monkeypatch.setattr(ports, "comports", lambda: found)

    def add():
        ends.extend(os.openpty())
        found.append(ListPortInfo(os.ttyname(ends[-1])))
        found[-1].vid = 0x2E8A
        return found[-1].device

    yield add
    for end in ends:
        os.close(end)


def answer(monkeypatch, text, terminal=True):
    keyboard = io.StringIO(text)
    keyboard.isatty = lambda: terminal
    monkeypatch.setattr("sys.stdin", keyboard)


def test_the_only_usb_port_is_taken(plug_in):
    with pytest.raises(UserError, match="no board found"):
        ports.find(None)
    port = plug_in()
    assert ports.find(None) == port


def test_with_several_it_asks_until_it_is_told(plug_in, monkeypatch, capsys):
    both = plug_in(), plug_in()
    answer(monkeypatch, "\n3\n2\n")
    assert f"2. {ports.find(None)} (" in capsys.readouterr().err
    answer(monkeypatch, "")
    with pytest.raises(UserError, match="no board was chosen"):
        ports.find(None)
    answer(monkeypatch, "1\n", terminal=False)
    with pytest.raises(UserError, match="choose with --port") as error:
        ports.find(None)
    assert all(port in str(error.value) for port in both)


def test_a_busy_port_gets_its_remedy(plug_in):
    port = plug_in()
    with serial.Serial(port, exclusive=True), pytest.raises(UserError, match="is busy: close"):
        ports.find(port)


def test_a_missing_port_gets_its_remedy(tmp_path):
    with pytest.raises(UserError, match="does not exist"):
        ports.find(str(tmp_path / "ttyACM9"))


def test_a_missing_permission_gets_its_remedy(plug_in, monkeypatch):
    def refuse(*arguments):
        raise PermissionError(errno.EACCES, "Permission denied")

    port = plug_in()
    with monkeypatch.context() as patch, pytest.raises(UserError, match="usermod -aG dialout"):
        patch.setattr(os, "open", refuse)
        ports.find(port)
