import sys

import pytest

from breadcade import tools
from breadcade.errors import UserError


def test_a_program_that_fails_is_quoted_by_its_errors(tmp_path):
    script = "print('reading'); print('ERROR: no room'); print('done'); raise SystemExit(1)"
    with pytest.raises(UserError) as caught:
        tools.run("packer", [sys.executable, "-c", script], tmp_path)
    assert str(caught.value) == "packer failed:\n    ERROR: no room"


def test_a_missing_package_names_the_extra_that_brings_it():
    with pytest.raises(UserError, match=r'needs absent, .* pip install "\.\[fpga\]"$'):
        tools.require("fpga", "pytest", "absent")
