"""How machine code reaches MicroPython's objects. This module is compiled, and never run.

Here an object is just its word. The layouts are those of py/obj.h and its neighbours, which are
the same from MicroPython 1.23 to 1.29. Each function has a quick path for what kernels nearly
always meet, and leaves the rest to the interpreter.
"""

from typing import Final

from breadcade.portable import kernel, mem16, mem32

# Addresses that the linker fills in: our data, and its tables of sites and of functions.
DATA = SITES = FUNCTIONS = END = id(None)


def call(code: int, a: int, b: int, c: int = 0, d: int = 0) -> int:
    """Call the C function at this address. The compiler does this itself."""
    raise NotImplementedError


NONE: Final = 6
FALSE: Final = 14
TRUE: Final = 30
SENTINEL: Final = 4

# Offsets in objects. An instance's attributes and a dictionary's entries are laid out alike.
FLAGS: Final = 4
PROPERTIES: Final = 0x002
IS_INSTANCE: Final = 0x200
USED: Final = 4
ROOM: Final = 8
LENGTH: Final = 8
ITEMS: Final = 12
CONTEXT: Final = 4
GLOBALS: Final = 8  # ours: a viper function's table of children, which only its own code reads
CODE: Final = 12
TWIN: Final = 16  # also ours: the bytecode that a shortcut stands for
FUNCTION: Final = 20
QSTRS: Final = 8
CONSTANTS: Final = 12

# Offsets in the interpreter's table of functions (py/nativeglue.h).
FROM_OBJECT: Final = 3 * 4
TO_OBJECT: Final = 4 * 4
LOAD_GLOBAL: Final = 7 * 4
LOAD_ATTR: Final = 9 * 4
LOAD_METHOD: Final = 10 * 4
STORE_ATTR: Final = 14 * 4
SUBSCRIPT: Final = 15 * 4
IS_TRUE: Final = 16 * 4
CALL_FUNCTION: Final = 27 * 4
CALL_METHOD: Final = 28 * 4
FLOOR_DIVIDE: Final = 46 * 4
MODULO: Final = 47 * 4
AS_INT: Final = 2
AS_POINTER: Final = 5

# Offsets in DATA. A member of a class is remembered as the class, a key and the value.
TABLE: Final = 0
VIPER: Final = 4
LIST: Final = 8
BYTEARRAY: Final = 12
ARRAY: Final = 16
BYTES: Final = 20
MEMBERS: Final = 24
KEY: Final = 4
VALUE: Final = 8
MEMBER: Final = 12
BUCKETS: Final = 64
PROBES: Final = 4
DATA_SIZE: Final = MEMBERS + (BUCKETS + PROBES) * MEMBER

# A site is a place that uses a name: the name, and the slot that it was last found in.
SLOT: Final = 4
SITE: Final = 8


@kernel
def link(function: int, count: int, keywords: int, arguments: int) -> int:
    """link(list, bytearray, array, bytes) once; link(number, globals(), twin) gives a kernel."""
    if count == 3:
        made = FUNCTIONS + (mem32[arguments] >> 1) * FUNCTION
        mem32[made + GLOBALS] = mem32[arguments + 4]
        mem32[made + TWIN] = mem32[arguments + 8]
        return made
    context = mem32[function + CONTEXT]
    data = DATA
    mem32[data + TABLE] = mem32[mem32[context + CONSTANTS]]
    mem32[data + VIPER] = mem32[function]
    for i in range(4):
        mem32[data + LIST + 4 * i] = mem32[arguments + 4 * i]
    for site in range(SITES, FUNCTIONS, SITE):
        mem32[site] = mem16[mem32[context + QSTRS] + 2 * mem32[site]] << 3 | 2
    for made in range(FUNCTIONS, END, FUNCTION):
        mem32[made] = mem32[function]
        mem32[made + CONTEXT] = context
        mem32[made + CODE] += mem32[function + CODE]
    return NONE


@kernel
def interpreter(offset: int) -> int:
    return mem32[mem32[DATA + TABLE] + offset]


@kernel
def name(number: int) -> int:
    return mem32[SITES + number * SITE] >> 3


@kernel
def search(owner: int, site: int) -> int:
    """Where a name's value is in an instance or a dictionary, or 0."""
    slot = mem32[owner + ROOM]
    while slot:
        slot -= 1
        entry = mem32[owner + ITEMS] + 8 * slot
        if mem32[entry] == mem32[site]:
            mem32[site + SLOT] = slot
            return entry + 4
    return 0


@kernel
def member(owner: int, number: int) -> int:
    """The entry for something that an instance has from its class. A new one's value is 0."""
    kind = mem32[owner]
    key = mem32[SITES + number * SITE]
    entry = (((kind >> 4) + (key >> 3)) & (BUCKETS - 1)) * MEMBER + DATA + MEMBERS
    # Once the instance gains an attribute, that might hide the member.
    key += mem32[owner + USED] << 19
    left = PROBES
    while left and mem32[entry]:
        if mem32[entry] == kind and mem32[entry + KEY] == key:
            return entry
        entry += MEMBER
        left -= 1
    mem32[entry] = kind
    mem32[entry + KEY] = key
    mem32[entry + VALUE] = 0
    return entry


@kernel
def load(owner: int, number: int) -> int:
    if owner & 3 == 0 and mem16[mem32[owner] + FLAGS] & IS_INSTANCE:
        site = SITES + number * SITE
        if mem32[site + SLOT] < mem32[owner + ROOM]:
            entry = mem32[site + SLOT] * 8 + mem32[owner + ITEMS]
            if mem32[entry] == mem32[site]:
                return mem32[entry + 4]
        entry = search(owner, site)
        if entry:
            return mem32[entry]
        if not mem16[mem32[owner] + FLAGS] & PROPERTIES:
            # What the library keeps in a class is constant.
            entry = member(owner, number)
            if not mem32[entry + VALUE]:
                value = call(interpreter(LOAD_ATTR), owner, name(number))
                if value & 3 == 0:
                    return value
                mem32[entry + VALUE] = value
            return mem32[entry + VALUE]
    return call(interpreter(LOAD_ATTR), owner, name(number))


@kernel
def load_integer(owner: int, number: int) -> int:
    value = load(owner, number)
    return value >> 1 if value & 1 else to_integer(value)


@kernel
def load_buffer(owner: int, number: int) -> int:
    return locate(load(owner, number))


@kernel
def store(owner: int, value: int, number: int) -> None:
    if owner & 3 == 0 and mem16[mem32[owner] + FLAGS] & IS_INSTANCE:
        site = SITES + number * SITE
        if mem32[site + SLOT] < mem32[owner + ROOM]:
            entry = mem32[site + SLOT] * 8 + mem32[owner + ITEMS]
            if mem32[entry] == mem32[site]:
                mem32[entry + 4] = value
                return
        entry = search(owner, site)
        if entry:
            mem32[entry] = value
            return
    call(interpreter(STORE_ATTR), owner, name(number), value)


@kernel
def variable(function: int, number: int) -> int:
    owner = mem32[function + GLOBALS]
    site = SITES + number * SITE
    if mem32[site + SLOT] < mem32[owner + ROOM]:
        entry = mem32[site + SLOT] * 8 + mem32[owner + ITEMS]
        if mem32[entry] == mem32[site]:
            return mem32[entry + 4]
    entry = search(owner, site)
    return mem32[entry] if entry else call(interpreter(LOAD_GLOBAL), name(number), 0)


@kernel
def send(frame: int, count: int, number: int) -> int:
    """Call a method. The frame is a spare word, the receiver, and `count` arguments."""
    owner = mem32[frame + 4]
    if owner & 3 == 0 and mem16[mem32[owner] + FLAGS] & (IS_INSTANCE | PROPERTIES) == IS_INSTANCE:
        entry = member(owner, number)
        if not mem32[entry + VALUE]:
            call(interpreter(LOAD_METHOD), owner, name(number), frame)
            if mem32[frame + 4] == owner:
                mem32[entry + VALUE] = mem32[frame]
        else:
            mem32[frame] = mem32[entry + VALUE]
    else:
        call(interpreter(LOAD_METHOD), owner, name(number), frame)
    return invoke(frame, count)


@kernel
def invoke(frame: int, count: int) -> int:
    """The frame is the function, its `self` or 0, and `count` arguments."""
    function = mem32[frame]
    if function & 3 or mem32[function] != mem32[DATA + VIPER]:
        return call(interpreter(CALL_METHOD), count, 0, frame)
    if mem32[frame + 4]:
        return call(mem32[function + CODE] | 1, function, count + 1, 0, frame + 4)
    return call(mem32[function + CODE] | 1, function, count, 0, frame + 8)


@kernel
def decline(function: int, count: int, keywords: int, arguments: int) -> int:
    return call(
        interpreter(CALL_FUNCTION), mem32[function + TWIN], count | keywords << 8, arguments
    )


@kernel
def length(frame: int) -> int:
    """The frame is that of a call of `len`."""
    owner = mem32[frame + 8]
    if owner & 3 == 0 and (
        mem32[owner] == mem32[DATA + ARRAY] or mem32[owner] == mem32[DATA + BYTEARRAY]
    ):
        return mem32[owner + LENGTH] << 1 | 1
    return invoke(frame, 1)


@kernel
def item(owner: int, index: int) -> int:
    if owner & 3 == 0 and mem32[owner] == mem32[DATA + LIST] and index & 1:
        if index > 0 and index >> 1 < mem32[owner + LENGTH]:
            return mem32[(index >> 1) * 4 + mem32[owner + ITEMS]]
    return call(interpreter(SUBSCRIPT), owner, index, SENTINEL)


@kernel
def set_item(owner: int, index: int, value: int) -> None:
    if owner & 3 == 0 and mem32[owner] == mem32[DATA + LIST] and index & 1:
        if index > 0 and index >> 1 < mem32[owner + LENGTH]:
            mem32[(index >> 1) * 4 + mem32[owner + ITEMS]] = value
            return
    call(interpreter(SUBSCRIPT), owner, index, value)


@kernel
def locate(buffer: int) -> int:
    if buffer & 3 == 0:
        data = DATA
        kind = mem32[buffer]
        if (
            kind == mem32[data + ARRAY]
            or kind == mem32[data + BYTEARRAY]
            or kind == mem32[data + BYTES]
        ):
            return mem32[buffer + ITEMS]
    return call(interpreter(FROM_OBJECT), buffer, AS_POINTER)


@kernel
def truth(value: int) -> int:
    if value & 1:
        return value >> 1
    if value == FALSE or value == NONE:
        return 0
    return 1 if value == TRUE else call(interpreter(IS_TRUE), value, 0) & 0xFF


@kernel
def to_integer(value: int) -> int:
    """For what is not a small integer."""
    if value == FALSE or value == TRUE:
        return value >> 4
    return call(interpreter(FROM_OBJECT), value, AS_INT)


@kernel
def to_object(value: int) -> int:
    """For what does not fit a small integer."""
    return call(interpreter(TO_OBJECT), value, AS_INT)


@kernel
def divide(left: int, right: int) -> int:
    return call(interpreter(FLOOR_DIVIDE), left, right)


@kernel
def modulo(left: int, right: int) -> int:
    return call(interpreter(MODULO), left, right)
