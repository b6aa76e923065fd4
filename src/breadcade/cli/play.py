"""`breadcade play`: a game in a window."""

import re
from collections.abc import Mapping
from pathlib import Path

from breadcade import loader, outputs
from breadcade.cli.common import choose_board, open_session
from breadcade.saves.desktop import DesktopSaves, get_source
from breadcade.sim import replay as replays
from breadcade.sim.player import Player
from breadcade.sim.save_sync import SaveSync
from breadcade.sim.session import Session
from breadcade.sim.watch import Watcher
from breadcade.sim.window.loop import Window

# A recording has this comment, which distinguishes it from a hand-written replay.
RECORDING_SIGNATURE = re.compile(rb"breadcade replay \d+\n(.+\n)*\n# How many updates, ").match


def main(
    game: str, board: str | None, seed: int | None, watch: bool, resume: bool,
    record: Path | None, replay: Path | None, force: bool,
) -> None:  # fmt: skip
    name = loader.name_of(game)
    script = replays.read(replay) if replay else replays.Replay()
    if seed is not None:
        script.seed = seed
    choose_board(game, board, script)

    # Recording to the replay that is being played appends to it, and so loses nothing.
    is_appending = bool(
        record and replay and record.exists() and record.samefile(replay)
        and seed is None and board is None
    )  # fmt: skip

    def validate_record() -> None:
        outputs.validate_output_path(
            record, "--record", force=force or is_appending, signature=RECORDING_SIGNATURE
        )

    validate_record()
    watcher = Watcher() if watch or resume else None

    def launch(seed: int, saves: Mapping[int, int]) -> Session:
        if watcher:
            loader.forget_bundled()
        return open_session(game, choose_board(game, board, script), seed, saves)

    # A replay brings its own saves, and leaves the player's alone.
    database = DesktopSaves()
    save_sync = None if replay else SaveSync(database, get_source(game), record is None)
    player = Player(launch, script, save_sync, watcher, resume)
    window = Window(player, name, recording=record is not None)
    try:
        window.run()
    finally:
        database.close()
        if record:
            validate_record()  # the game may have read it since
            if is_appending:
                player.recording.append_to(record)
            else:
                player.recording.write(record)
