"""`breadcade saves` on the desktop."""

import json
import re
import shlex
from pathlib import Path

import pytest

from breadcade.saves.desktop import get_source
from tests.cli.samples import write
from tests.saves.samples import COUNTER, FORMAT_1_COUNT_JSON, FORMAT_1_DINO_JSON, write_counter


def write_export(*rows):
    saves = [dict(zip(["game", "name", "value"], row)) for row in rows]
    return write(Path("import.json"), json.dumps({"breadcade saves": 2, "saves": saves}))


def list_saves(breadcade, *arguments):
    rows = json.loads(breadcade("saves", "--json", *arguments).out)["saves"]
    return {(row.get("name"), json.dumps(row["value"])) for row in rows}


@pytest.fixture
def space(breadcade, tmp_path):
    game = write_counter(tmp_path / "space")
    write(tmp_path / "data/breadcade/saves/bundled.json", FORMAT_1_DINO_JSON)
    write(tmp_path / f"data/breadcade/saves/{get_source(game)}.json", FORMAT_1_COUNT_JSON)
    return game


def test_saves_lists_format_1_values_by_name(breadcade, space):
    assert re.search(r"bundled +dino +best +900\n", breadcade("saves").out)
    assert list_saves(breadcade, space) == {("count", "-70000")}
    assert list_saves(breadcade, "snake") == {("best", "6")}


def test_clear_removes_one_game_and_its_backup_restores_it(breadcade, space):
    breadcade("saves", "dino", "--import", write_export(("dino", "best", 950)))
    assert list_saves(breadcade, "dino") == {("best", "950")}
    before = list_saves(breadcade)
    result = breadcade("saves", "dino", "--clear")
    assert result.out == "Cleared 1 value.\n"
    assert list_saves(breadcade) == before - {("best", "950")}
    breadcade("saves", "--clear")
    assert breadcade("saves").out == "There are no saves.\n"
    assert breadcade(*shlex.split(result.err)[4:]).status == 0
    assert list_saves(breadcade) == before


def test_export_and_import_carry_saves_to_moved_game(breadcade, space, tmp_path):
    rows = [("x", "text", "名"), ("x", "list", [1, {"base64": "AP8="}])]
    breadcade("saves", space, "--import", write_export(*rows))
    assert breadcade("saves", space, "--export", "space.json").status == 0
    moved = write_counter(tmp_path / "moved")
    assert breadcade("saves", moved, "--import", "space.json").out == "Imported 3 values.\n"
    assert list_saves(breadcade, moved) == list_saves(breadcade, space)


def test_clear_accepts_listed_name_of_deleted_game(breadcade, space):
    source = get_source(space)
    space.unlink()
    assert breadcade("saves", source, "--clear").out == "Cleared 1 value.\n"
    assert "neither a game nor a name" in breadcade("saves", source, "--clear").err


def test_undo_and_import_distinguish_copies_with_one_save_name(breadcade, tmp_path):
    source = COUNTER.replace("(Game):", '(Game):\n    save_name = "x"\n')
    games = [write_counter(tmp_path / name, source) for name in ("v1", "v2")]
    for game, value in zip(games, (9, 2)):
        breadcade("saves", game, "--import", write_export(("x", "count", value)))
    result = breadcade("saves", games[0], "--json", "--clear")
    assert json.loads(result.out)["saves"][0]["value"] == 9
    undo_arguments = shlex.split(result.err.splitlines()[0])[4:]
    breadcade("saves", games[0], "--import", undo_arguments[-1])
    assert list_saves(breadcade, games[0]) == {("count", "9")}
    breadcade(*undo_arguments)
    assert list_saves(breadcade) == {("count", "9"), ("count", "2")}


@pytest.mark.parametrize("source", ["class (", COUNTER + "\n    min_size = (999, 999)\n"])
def test_clear_works_despite_broken_game_and_corrupt_file(breadcade, space, tmp_path, source):
    write(space, source)
    write(tmp_path / "data/breadcade/saves/other-12345678.json", "{")
    result = breadcade("saves", space, "--clear")
    assert result.out == "Cleared 1 value.\n" and "other-12345678.json are corrupt" in result.err


def test_export_does_not_replace_hand_written_file(breadcade, space):
    write(Path("notes.json"), "{}")
    assert breadcade("saves", "--export", "notes.json", "--clear").status == 1
    assert Path("notes.json").read_text() == "{}" and len(list_saves(breadcade)) == 3


@pytest.mark.parametrize(
    "row, message",
    [(("dino", "best", 2**31), "cannot be saved"), (("dino", 5, 1), 'save 1 needs a "game"')],
)
def test_import_rejects_invalid_row_and_changes_nothing(breadcade, space, row, message):
    result = breadcade("saves", "dino", "--clear", "--import", write_export(row))
    assert result.status == 1 and message in result.err
    assert list_saves(breadcade, "dino") == {("best", "900")}
