"""Gives pytest the flag that makes `Play.assert_picture` write its reference pictures."""

import os
from typing import Any

RENEW = "BREADCADE_RENEW_PICTURES"


def pytest_addoption(parser: Any) -> None:
    parser.addoption(
        "--renew-pictures",
        action="store_true",
        help="save what Breadcade games show now as their reference pictures",
    )


def pytest_configure(config: Any) -> None:
    if config.getoption("--renew-pictures"):
        os.environ[RENEW] = "1"
