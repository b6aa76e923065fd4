"""Machine code for one function over plain words, following the ARM calling convention."""

import ast

from breadcade.targets.micropython.kernels.liveness import share
from breadcade.targets.micropython.kernels.pointers import SIZES
from breadcade.targets.micropython.syntax import integer, names, walk
from breadcade.targets.micropython.thumb.arithmetic import Arithmetic, Unsupported
from breadcade.targets.micropython.thumb.assembler import CONDITIONS, IP, Address, Assembler

SAVED = (4, 5, 6, 7)


class Function(Arithmetic):
    def __init__(self, name: str, parameters: list[str], body: list[ast.stmt]) -> None:
        # Each parameter is first moved out of the register that it came in.
        body[:0] = [
            ast.Assign([ast.Name(each, ast.Store())], ast.Name(f"r{place}", ast.Load()))
            for place, each in enumerate(parameters)
        ]
        shared = share(body, set(names(body, ast.Store)), [f"r{each}" for each in SAVED])
        homes = {local: int(register[1]) for local, register in shared.items()}
        spilt = [each for each in dict.fromkeys(names(body, ast.Store)) if each not in homes]
        self.saved = sorted(set(homes.values()))
        super().__init__(
            name, homes | {f"r{n}": n for n in range(4)}, {each: n for n, each in enumerate(spilt)}
        )
        self.name = name
        self.body = body
        self.exit = next(self.labels)
        self.loops: list[tuple[str, str]] = []

    def assemble(self) -> Assembler:
        self.block(self.body)
        if getattr(self.code.items[-1], "label", "") == self.exit:
            self.code.items.pop()
        whole = Assembler()
        words = self.frame + (self.frame + len(self.saved) + 1) % 2  # C wants 8-byte alignment
        whole.items.append(self.name)
        whole.push(self.saved, words)
        whole.items += [*self.code.items, self.exit]
        whole.pop(self.saved, words)
        return whole

    def block(self, block: list[ast.stmt]) -> None:
        for statement in block:
            self.statement(statement)

    def statement(self, node: ast.stmt) -> None:
        code = self.code
        match node:
            case ast.Assign([ast.Name(name)], value) if name in self.homes:
                code.move(self.homes[name], self.value(value, 0, self.homes[name]))
            case ast.Assign([ast.Name(name)], value):
                code.byte("store_sp", self.value(value, 0), self.slots[name])
            case ast.Assign([ast.Subscript(ast.Call(ast.Name(kind), [address]), index)], value):
                source, base = self.pair(value, address, 0)
                code.three(f"store{SIZES[kind]}#", source, base, integer(index) or 0)
            case ast.If(test, [ast.Assign([ast.Subscript(pointer, index)], value)], []) if ast.dump(
                test
            ) == ast.dump(value) and (
                home := self.homes.get(ast.unparse(pointer).removeprefix("ptr8(")[:-1])
            ):
                # Copying a pixel unless it is transparent, through a pointer in a register.
                end, source = next(self.labels), self.value(value, 0)
                code.byte("cmp", source, 0)
                code.jump(end, CONDITIONS["eq"])
                code.three("store1#", source, home, integer(index) or 0)
                code.items.append(end)
            case ast.If(test, body, orelse):
                otherwise, end = next(self.labels), next(self.labels)
                self.branch(test, otherwise, False)
                self.block(body)
                if orelse:
                    code.jump(end)
                code.items.append(otherwise)
                self.block(orelse)
                code.items.append(end)
            case ast.While(test, body, []):
                top, again, end = next(self.labels), next(self.labels), next(self.labels)
                code.jump(again)
                code.items.append(top)
                self.loops.append((again, end))
                self.block(body)
                self.loops.pop()
                code.items.append(again)
                self.branch(test, top, True)
                code.items.append(end)
            case ast.Continue() | ast.Break():
                code.jump(self.loops[-1][isinstance(node, ast.Break)])
            case ast.Return(value):
                if value:
                    self.into(value, 0)
                code.jump(self.exit)
            case ast.Expr(value):
                self.value(value, 0)
            case ast.Pass():
                pass
            case _:
                raise Unsupported

    def calls(self, node: ast.expr) -> bool:
        """Conditions count, since they too take every scratch register."""
        return any(
            isinstance(each, ast.IfExp | ast.Compare)
            or (isinstance(each, ast.Call) and ast.unparse(each.func) not in SIZES)
            for each in walk([node])
        )

    def other(self, node: ast.expr, scratch: int) -> int:
        code = self.code
        match node:
            case ast.Name(label):
                code.items.append(Address(scratch, label))
            case ast.Call(ast.Name("argument"), [arguments, place]):
                code.three("load4#", 0, self.value(arguments, 0), integer(place) or 0)
            case ast.Call(ast.Name("call"), [function, *arguments]):
                slot = self.reserve(1)
                code.byte("store_sp", self.value(function, 0), slot)
                self.load_arguments(arguments, function_at=slot)
                code.exchange(IP, link=True)
                self.depth = slot
            case ast.Call(ast.Name(name), arguments):
                self.load_arguments(arguments)
                code.call(name)
            case _:
                raise Unsupported
        return scratch

    def load_arguments(self, arguments: list[ast.expr], function_at: int | None = None) -> None:
        """A list is built on the stack, and passed by its address."""
        code, depth = self.code, self.depth
        waiting: dict[int, tuple[str, int]] = {}
        involved = [
            n
            for n, each in enumerate(arguments)
            if integer(each) is None and not isinstance(each, ast.Name)
        ]
        for place in involved:
            argument = arguments[place]
            if isinstance(argument, ast.List):
                waiting[place] = "add_sp", self.reserve(len(argument.elts))
                for slot, each in enumerate(argument.elts, waiting[place][1]):
                    code.byte("store_sp", self.value(each, 0), slot)
            elif place == involved[-1] and function_at is None:
                code.move(place, self.value(argument, 0))
            else:
                waiting[place] = "load_sp", self.reserve(1)
                code.byte("store_sp", self.value(argument, 0), waiting[place][1])
        if function_at is not None:
            code.byte("load_sp", 0, function_at)
            code.move(IP, 0)
        for place, argument in enumerate(arguments):
            if place in waiting:
                code.byte(waiting[place][0], place, waiting[place][1])
            elif place not in involved:
                self.into(argument, place)
        self.depth = depth
