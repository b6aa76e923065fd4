"""Python's integer operators in C, each in the narrowest type that its ranges allow."""

from breadcade.compiler import ranges
from breadcade.compiler.c.syntax import Code, Integer, integer_for, number
from breadcade.compiler.ranges import Span

Operand = tuple[Code, Span]


class Arithmetic:
    def __init__(self, word: int) -> None:
        self.word = word

    def type_for(self, *spans: Span) -> Integer:
        return integer_for(ranges.hull(*spans), self.word)

    def literal(self, value: int) -> Code:
        return number(value, self.type_for((value, value)), self.word)

    def promoted(self, code: Code) -> Integer:
        assert code.type
        return code.type if code.type.bits >= self.word else Integer(self.word, True)

    def cast(self, code: Code, t: Integer) -> Code:
        if code.value is not None:
            return number(code.value, t, self.word)
        return code if self.promoted(code) == t else Code(f"({t}){code}", t)

    def apply(self, op: str, a: Code, b: Code, t: Integer) -> Code:
        """`a op b`, worked out in this type."""
        left, right = self.cast(a, t), self.cast(b, t)
        if self.promoted(b).bits < t.bits and b.value is None:
            right = b
        elif self.promoted(a).bits < t.bits and a.value is None:
            left = a
        return Code(f"{left} {op} {right}", t, False)

    def compare(self, op: str, a: Operand, b: Operand) -> Code:
        t = self.type_for(a[1], b[1])
        if min(a[1][0], b[1][0]) >= 0 and Integer(t.bits, False) in (a[0].type, b[0].type):
            t = Integer(t.bits, False)
        return Code(self.apply(op, a[0], b[0], t).text, Integer(self.word, True), False)

    def operate(self, op: str, a: Operand, b: Operand, result: Span) -> Code:
        if op == ">>":
            return self._shift_right(a, b)
        if op in ("//", "%"):
            return self._divide(op, a, b, result)
        t = self.type_for(result)
        if (
            not all(ranges.within(span, t.span) for span in (a[1], b[1]))
            or op == "<<"
            and a[1][0] < 0
        ):
            # The low bits of these results depend only on the low bits of their operands.
            return self.cast(self.wrap(op, a, b, t.bits), t)
        if op == "<<":
            return Code(f"{self.cast(a[0], t)} << {b[0]}", t, False)
        if op == "-" and a[0].value == 0:
            return Code(f"-{self.cast(b[0], t)}", t, False)
        return self.apply(op, a[0], b[0], t)

    def wrap(self, op: str, a: Operand, b: Operand, bits: int) -> Code:
        t = Integer(bits, False)
        if op != "<<":
            return self.apply(op, a[0], b[0], t)
        if b[1][0] >= bits:
            return number(0, t, self.word)
        shifted = f"{self.cast(a[0], t)} << {b[0]}"
        return Code(shifted if b[1][1] < bits else f"{b[0]} < {bits} ? {shifted} : 0", t, False)

    def _shift_right(self, a: Operand, b: Operand) -> Code:
        t = self.type_for(a[1])
        value = self.cast(a[0], t)
        if b[1][1] < t.bits:
            return Code(f"{value} >> {b[0]}", t, False)
        sign = f"{value} >> {t.bits - 1}" if a[1][0] < 0 else "0"
        if b[1][0] >= t.bits:
            return Code(sign, t, False)
        return Code(f"{b[0]} < {t.bits} ? {value} >> {b[0]} : {sign}", t, False)

    def _divide(self, op: str, a: Operand, b: Operand, result: Span) -> Code:
        divisor = b[0].value or 0
        if divisor > 0 and divisor.bit_count() == 1:
            operand = divisor - 1 if op == "%" else divisor.bit_length() - 1
            simpler = self.literal(operand), (operand, operand)
            return self.operate("&" if op == "%" else ">>", a, simpler, result)
        t = self.type_for(a[1], b[1], result)
        if a[1][0] >= 0 and b[1][0] >= 0:
            return self.apply(op[0], a[0], b[0], Integer(t.bits, False))
        name = "modulo" if op == "%" else "floor_divide"
        return Code(f"bc_{name}{t.bits}({a[0].text}, {b[0].text})", t)
