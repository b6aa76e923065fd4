"""Recovering the names of games and values where a store holds only their hashes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from breadcade.engine.save_log import NO_NAMESPACE
from breadcade.engine.saves import SaveNamespace
from breadcade.saves.entries import SaveEntry


def resolve_names(
    entries: Sequence[SaveEntry], namespaces: Sequence[SaveNamespace], names: Iterable[str]
) -> list[SaveEntry]:
    """Fill in `game` and `name` from the candidates `namespaces` and `names`."""
    games = {namespace.get_id(): namespace.name for namespace in reversed(namespaces)}
    known: dict[tuple[int, int], tuple[str | None, str | None]] = {}
    for name in names:
        for namespace in reversed(namespaces):
            known[namespace.get_id(), namespace.get_key(name)] = namespace.name, name
            known[NO_NAMESPACE, namespace.get_format_1_key(name)] = namespace.name, name
    rows = {(entry.source, entry.replay_key): entry for entry in entries}

    def resolve_entry(entry: SaveEntry) -> SaveEntry:
        if entry.game is not None:
            return entry
        if row := rows.get((entry.source, entry.key)):
            return replace(entry, game=row.game, name=row.name)
        game, name = known.get(entry.identity[1:], (games.get(entry.namespace_id), None))
        return replace(entry, game=game, name=name)

    return [resolve_entry(entry) for entry in entries]


def remove_superseded(entries: Sequence[SaveEntry]) -> list[SaveEntry]:
    """Leave out the format-1 values that their game has saved again since."""
    current = {(entry.source, entry.game, entry.name) for entry in entries if not entry.is_format_1}
    return [
        entry
        for entry in entries
        if not (
            entry.is_format_1 and entry.game and (entry.source, entry.game, entry.name) in current
        )
    ]
