"""Finding a board's serial port, and showing what it prints."""

import codecs
import contextlib
import errno
import sys
from typing import Any

import serial
from serial.tools.list_ports import comports

from breadcade.errors import UserError

BAUD = 115200


def find(port: str | None, hint: str = "") -> str:
    """The port to use, known to open. `hint` is added when there is none."""
    port = port or _choose(hint)
    _open(port).close()
    return port


def monitor(port: str) -> None:
    with _open(port) as link:
        show(link)


def show(link: Any) -> None:
    """Copy what the board prints to the terminal, until Ctrl-C or the board is unplugged."""
    print("Showing the board's output. Press Ctrl-C to leave it running.", file=sys.stderr)
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    with contextlib.suppress(KeyboardInterrupt, OSError):
        while True:
            text = decoder.decode(link.read(link.in_waiting or 1))
            print(text.replace("\r", ""), end="", flush=True)


def _choose(hint: str) -> str:
    candidates = sorted(each for each in comports() if each.vid is not None)
    if not candidates:
        raise UserError(
            "no board found: plug it in with a cable that carries data, or name its port with"
            f" --port. {hint}".strip()
        )
    if len(candidates) == 1:
        return candidates[0].device
    rows = [f"{each.device} ({each.description})" for each in candidates]
    if not sys.stdin.isatty():
        raise UserError(f"several boards are plugged in: choose with --port from {', '.join(rows)}")
    choices = {str(number): each.device for number, each in enumerate(candidates, 1)}
    for number, row in zip(choices, rows):
        print(f"{number}. {row}", file=sys.stderr)
    while True:
        print(f"Which board? [1-{len(rows)}] ", end="", file=sys.stderr, flush=True)
        answer = sys.stdin.readline()
        if not answer:
            raise UserError("no board was chosen: name its port with --port")
        if (chosen := choices.get(answer.strip(), answer.strip())) in choices.values():
            return chosen


def _open(port: str) -> serial.Serial:
    try:
        return serial.serial_for_url(port, BAUD, timeout=0.2, exclusive=True)
    except (OSError, ValueError) as error:
        number = getattr(error, "errno", None)
        # Windows says that access is denied when another program has the port.
        if number in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
            remedy = "is busy: close the program that is using it, such as Thonny or a monitor"
        elif number in (errno.EACCES, errno.EPERM):
            remedy = (
                "needs a permission that you lack: run `sudo usermod -aG dialout $USER` (the group"
                " is uucp on Arch), then log out and in"
            )
        elif number == errno.ENOENT or "FileNotFoundError" in str(error):
            remedy = "does not exist: plug the board in, or leave out --port to search for it"
        else:
            remedy = f"cannot be opened as a serial port ({error})"
        raise UserError(f"{port} {remedy}") from None
