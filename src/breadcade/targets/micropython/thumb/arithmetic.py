"""Machine code for integers, memory and conditions.

An expression is worked out in a scratch register, r0 to r2, and may use those above it up to r3.
Calls lose them all, so whatever is pending waits on the stack.
"""

import ast
from itertools import count

from breadcade.targets.micropython.kernels.pointers import SIZES
from breadcade.targets.micropython.syntax import integer
from breadcade.targets.micropython.thumb.assembler import CONDITIONS, Assembler

LAST_SCRATCH = 2
MAX_FRAME = 126  # words: what one instruction can take from the stack, less one for alignment
OPERATIONS = {
    ast.BitAnd: "and", ast.BitOr: "orr", ast.BitXor: "eor", ast.Mult: "mul",
    ast.LShift: "lsl", ast.RShift: "asr", ast.Add: "add", ast.Sub: "sub",
}  # fmt: skip
COMPARISONS = {
    ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge",
    ast.Is: "eq", ast.IsNot: "ne",
}  # fmt: skip


class Unsupported(Exception):
    """The kernel does something that is left to viper."""


class Arithmetic:
    def __init__(self, name: str, homes: dict[str, int], slots: dict[str, int]) -> None:
        self.code = Assembler()
        self.homes = homes  # the locals that have a register
        self.slots = slots  # and those on the stack
        self.depth = self.frame = 0
        self.reserve(len(slots))
        self.labels = (f"{name}.{number}" for number in count())

    def calls(self, node: ast.expr) -> bool:
        raise NotImplementedError

    def other(self, node: ast.expr, scratch: int) -> int:
        """Work out what is not plain arithmetic."""
        raise NotImplementedError

    def reserve(self, words: int) -> int:
        """Room on the stack, until `depth` is put back."""
        self.depth += words
        self.frame = max(self.frame, self.depth)
        if self.frame > MAX_FRAME:
            raise Unsupported
        return self.depth - words

    def into(self, node: ast.expr, register: int) -> None:
        self.code.move(register, self.value(node, register))

    def value(self, node: ast.expr, scratch: int, target: int | None = None) -> int:
        """Returns the register that has the result: a local's own, `scratch` or `target`."""
        code = self.code
        target = scratch if target is None else target
        if (constant := integer(node)) is not None:
            code.constant(target, constant)
            return target
        match node:
            case ast.Name(name) if name in self.homes:
                return self.homes[name]
            case ast.Name(name) if name in self.slots:
                code.byte("load_sp", target, self.slots[name])
            case ast.Subscript(ast.Call(ast.Name(kind), [address]), index) if kind in SIZES:
                form, first, second = self.place(address, index, scratch)
                code.three(f"load{SIZES[kind]}{form}", target, first, second)
            case ast.BinOp(left, op, right) if type(op) in OPERATIONS:
                return self.operate(OPERATIONS[type(op)], left, right, scratch, target)
            case ast.IfExp(test, yes, no):
                otherwise, end = next(self.labels), next(self.labels)
                self.branch(test, otherwise, False)
                self.into(yes, scratch)
                code.jump(end)
                code.items.append(otherwise)
                self.into(no, scratch)
                code.items.append(end)
                return scratch
            case ast.BoolOp(op, parts):
                end = next(self.labels)
                for part in parts:
                    self.into(part, scratch)
                    code.byte("cmp", scratch, 0)
                    code.jump(end, CONDITIONS["eq" if isinstance(op, ast.And) else "ne"])
                code.items.append(end)
                return scratch
            case ast.Compare():
                return self.value(ast.IfExp(node, ast.Constant(1), ast.Constant(0)), scratch)
            case _:
                return self.other(node, scratch)
        return target

    def pair(self, left: ast.expr, right: ast.expr, scratch: int) -> tuple[int, int]:
        first = self.value(left, scratch)
        if first != scratch:
            return first, self.value(right, scratch)
        leaf = integer(right) is not None or isinstance(right, ast.Name)
        if not self.calls(right) and (leaf or scratch < LAST_SCRATCH):
            return first, self.value(right, scratch + 1)
        slot = self.reserve(1)
        self.code.byte("store_sp", first, slot)
        self.code.move(scratch + 1, self.value(right, scratch))
        self.code.byte("load_sp", scratch, slot)
        self.depth = slot
        return scratch, scratch + 1

    def place(self, address: ast.expr, index: ast.expr, scratch: int) -> tuple[str, int, int]:
        """The operands of a load or store."""
        offset = integer(index)
        assert offset is not None
        match address:
            case ast.BinOp(left, ast.Add(), right) if not offset:
                return "", *self.pair(left, right, scratch)
        return "#", self.value(address, scratch), offset

    def operate(self, name: str, left: ast.expr, right: ast.expr, scratch: int, target: int) -> int:
        code = self.code
        if integer(left) is not None and name in ("add", "mul", "and", "orr", "eor"):
            left, right = right, left
        amount = integer(right)
        if amount is not None and name == "mul" and amount > 1 and amount.bit_count() == 1:
            name, amount = "lsl", amount.bit_length() - 1
        if amount is not None and amount < 0 and name in ("add", "sub"):
            name, amount = "sub" if name == "add" else "add", -amount
            right = ast.Constant(amount)
        if amount is not None and name in ("lsl", "asr") and 0 < amount < 32:
            code.three(f"{name}#", target, self.value(left, scratch), amount)
        elif amount is not None and name in ("add", "sub") and amount < 8:
            code.three(f"{name}#", target, self.value(left, scratch), amount)
        elif amount is not None and name in ("add", "sub") and amount < 256:
            code.move(target, self.value(left, scratch, target))
            code.byte(name, target, amount)
        elif name in ("add", "sub"):
            code.three(name, target, *self.pair(left, right, scratch))
        else:
            first, second = self.pair(left, right, scratch)
            if second in (scratch, target) and name not in ("lsl", "asr"):
                first, second = second, first
            if second == target:
                code.move(scratch + 1, second)
                second = scratch + 1
            code.move(target, first)
            code.alu(name, target, second)
        return target

    def compare(self, left: ast.expr, right: ast.expr) -> None:
        amount = integer(right)
        if amount is not None and 0 <= amount <= 255:
            self.code.byte("cmp", self.value(left, 0), amount)
        else:
            self.code.alu("cmp", *self.pair(left, right, 0))

    def branch(self, node: ast.expr, label: str, when: bool) -> None:
        """Go to the label if the condition is `when`. It may use every scratch register."""
        condition = "ne"
        match node:
            case ast.Constant(value):
                return self.code.jump(label) if bool(value) == when else None
            case ast.UnaryOp(ast.Not(), operand):
                return self.branch(operand, label, not when)
            case ast.BoolOp(op, parts):
                settles = isinstance(op, ast.Or)
                early = label if settles == when else next(self.labels)
                for part in parts[:-1]:
                    self.branch(part, early, settles)
                self.branch(parts[-1], label, when)
                self.code.items += [early] * (early != label)
                return
            case ast.Compare(left, [op], [right]):
                if type(op) not in COMPARISONS:
                    raise Unsupported
                self.compare(left, right)
                condition = COMPARISONS[type(op)]
            case ast.BinOp(left, ast.BitXor(), right):
                self.compare(left, right)
            case ast.BinOp(left, ast.BitAnd(), right):
                self.code.alu("tst", *self.pair(left, right, 0))
            case _:
                self.compare(node, ast.Constant(0))
        self.code.jump(label, CONDITIONS[condition] ^ (not when))
