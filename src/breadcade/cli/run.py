"""`breadcade run`: a game with no window."""

import contextlib
import io
import sys
from itertools import islice
from json import dumps
from pathlib import Path

from PIL import Image

from breadcade import loader, outputs
from breadcade.cli.common import choose_board, open_session
from breadcade.errors import UserError
from breadcade.sim import replay as replays
from breadcade.sim.gif import Gif


def main(
    game: str, board: str | None, frames: int | None, seed: int | None, replay: Path | None,
    screenshot: Path | None, gif: Path | None, json: bool, force: bool,
) -> int:  # fmt: skip
    script = replays.read(replay) if replay else replays.Replay()
    wired = choose_board(game, board, script)
    frames = frames or script.updates
    if not frames:
        raise UserError("say how long to run: add --frames 300, or a --replay with updates in it")

    def validate_outputs() -> None:
        outputs.validate_output_path(screenshot, "--screenshot", force=force, suffix=".png")
        outputs.validate_output_path(gif, "--gif", force=force, suffix=".gif")

    validate_outputs()
    seed = script.choose_seed(seed, loader.DEFAULT_SEED)
    film = Gif()
    bus_bytes = worst_bytes = 0
    bus_us = worst_us = 0.0
    with contextlib.redirect_stdout(sys.stderr if json else sys.stdout):
        session = open_session(game, wired, seed, script.saves)
        validate_outputs()
        for state in islice(script.then_idle(), frames):
            session.step(state)
            if session.frames == frames:
                session.show()
            bus_bytes += session.sent.bytes
            bus_us += session.sent.micros
            if session.frames > 1:
                worst_bytes = max(worst_bytes, session.sent.bytes)
                worst_us = max(worst_us, session.sent.micros)
            if gif:
                film.add(session.glass(), session.now)
            session.take_tones()
            session.take_regions()
        session.stop()

    validate_outputs()  # a game may first read a file during play
    if screenshot:
        png = io.BytesIO()
        Image.fromarray(session.glass()).save(png, "PNG")
        outputs.write_atomically(screenshot, png.getvalue())
    if gif:
        film.write(gif, session.now + session.period)
    result = {
        "game": loader.name_of(game),
        "board": wired.name,
        "seed": session.seed,
        "frames": session.frames,
        "draws": session.draws,
        "time_ms": round(session.now / 1000, 3),
        "bus_bytes": bus_bytes,
        "bus_ms": round(bus_us / 1000, 3),
        "worst_bus_bytes": worst_bytes,
        "worst_bus_ms": round(worst_us / 1000, 3),
        "faults": session.faults,
    }
    if json:
        print(dumps(result, indent=2))
    else:
        summary = "{game} on {board}, seed {seed}: {frames} frames, {draws} drawn"
        traffic = f"; {bus_bytes:,} bytes and {bus_us / 1000:,.1f} ms on the display's bus"
        print(summary.format(**result) + (traffic if bus_bytes else ""), file=sys.stderr)
    for fault in session.faults:
        print(f"fault on {wired.name}: {fault}", file=sys.stderr)
    return 1 if session.faults else 0
