from functools import partial

import pytest

from tests.cli.samples import command


@pytest.fixture
def breadcade(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("BREADCADE_DEBUG", raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return partial(command, capsys)
