"""Long chains of branches and operators."""

import pytest

from tests.targets.micropython.programs import compiled, on_cpython, on_pico


def repeat(template, count, separator=""):
    return separator.join(template.format(n=n) for n in range(1, count + 1))


@pytest.mark.slow
def test_long_chains_run_and_keep_line_numbers():
    source = (
        "def pick_by_elif(x):\n    if x == 0: y = 0\n"
        + repeat("    elif x == {n}: y = x * {n} + x // 3\n", 900)
        + "    else: y = -1\n    return y\n"
        + "def pick_by_match(x):\n    match x:\n"
        + repeat("        case {n}: return -{n}\n", 220)
        + "        case 999: return [][x]\n"
        + "x, flag, word = 2, False, 'é'\n"
        + "print([(pick_by_elif(n), pick_by_match(n)) for n in (0, 49, 50, 51, 220, 900, 901)])\n"
        + f"print({repeat('x', 600, ' + ')}, {repeat('flag', 300, ' | ')})\n"
        + f"print({repeat('{n} if x == {n} else ', 300)}0, word{repeat('.upper()', 250)})\n"
        + f"print(len([*'ab', {repeat('x', 600, ', ')}]))\n"
    )
    output = on_pico(compiled(source + "pick_by_match(999)\n"))
    assert output.partition("Traceback")[0] == on_cpython(source)
    line = source.splitlines().index("        case 999: return [][x]") + 1
    assert f"line {line}, in pick_by_match" in output
