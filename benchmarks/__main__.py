"""Measure Breadcade, hold it to its targets, and write the tables of docs/performance.md."""

import argparse
import importlib
import sys

from benchmarks.report import Report

PARTS = {
    "games": "every game on every board and runtime",
    "drawing": "the scenes on the Pico, with and without damage tracking",
    "peers": "other people's drivers on the same pictures",
    "desktop": "start-up, frames, reloading, builds and web pages",
    "fpga": "synthesise and route Snake; not run by default",
    "soak": "a million frames of each game, and the menu 100 times; not run by default",
}
USUAL = ["games", "drawing", "peers", "desktop"]


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    for part, about in PARTS.items():
        parser.add_argument(
            f"--{part}", action="append_const", const=part, dest="parts", help=about
        )
    parser.add_argument(
        "--only", nargs="+", default=[], metavar="NAME",
        help="just the rows for this game, scene, board or runtime; the page is left alone",
    )  # fmt: skip
    options = parser.parse_args()
    only = {name.lower() for name in options.only}

    def wanted(*names):
        return only <= {name.lower() for name in names}

    report = Report(writing=not only)
    for part in options.parts or USUAL:
        importlib.import_module(f"benchmarks.{part}").measure(report, wanted)
    for miss in report.missed:
        print("Missed:", miss, file=sys.stderr)
    return 1 if report.missed else 0


sys.exit(main())
