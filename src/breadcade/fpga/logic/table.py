"""Constant tables."""

from collections.abc import Sequence

from amaranth import Module, Signal, Value
from amaranth.hdl import ShapeLike
from amaranth.lib.memory import Memory


def table(m: Module, name: str, shape: ShapeLike, rows: Sequence[object], index: Value) -> Signal:
    """`rows[index]`, at once: for small tables, which become gates."""
    m.submodules[name] = memory = Memory(shape=shape, depth=1 << len(index), init=rows)
    port = memory.read_port(domain="comb")
    m.d.comb += port.addr.eq(index)
    return port.data


def rom(m: Module, name: str, shape: ShapeLike, rows: Sequence[object], index: Value) -> Signal:
    """`rows[index]`, a cycle later: for large tables, which go in block RAM."""
    m.submodules[name] = memory = Memory(shape=shape, depth=len(rows), init=rows)
    port = memory.read_port()
    m.d.comb += port.addr.eq(index)
    return port.data
