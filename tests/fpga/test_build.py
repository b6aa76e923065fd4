"""The real tools on the real design. Each build takes about a quarter of a minute."""

import ctypes
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from breadcade import boards
from breadcade.errors import UserError
from breadcade.fpga import library, synthesis, yowasp
from breadcade.fpga.chips import find_chip
from breadcade.fpga.project import MARK, SIGNATURES
from breadcade.targets import fpga
from tests.fpga import dvi
from tests.fpga.helpers import expected_picture, python_snake

# The preamble and the LFE5U-12F's IDCODE, from the ECP5 sysCONFIG guide.
PREAMBLE, ECP5_12F = bytes.fromhex("ffffbdb3"), bytes.fromhex("21111043")


def build(board, out):
    command = [sys.executable, "-m", "breadcade", "build", "snake", "--board", board, "-o", out]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def assert_timing_is_met(report):
    clocks = re.findall(r"needs ([\d.]+) MHz, reaches ([\d.]+) MHz", report)
    assert [needs for needs, _ in clocks] == ["25.2", "126"]
    assert all(float(reaches) >= float(needs) for needs, reaches in clocks)


def located(out):
    return dict(re.findall(r'LOCATE COMP "(\w+)" SITE "(\w+)"', (out / "top.lpf").read_text()))


def program(folder, name, body):
    """A stand-in for a tool that is not installed."""
    path = folder / name
    path.write_text(f"#!{sys.executable}\nimport json, pathlib, shutil, sys\n{body}\n")
    path.chmod(0o755)


@pytest.fixture
def on_path(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return tmp_path


@pytest.mark.slow
def test_the_step_board_gets_a_diamond_project_that_fits_in_half_the_chip(tmp_path):
    board, out = tmp_path / "mine.toml", tmp_path / "out"
    board.write_text('extends = "step-mxo2"\nkeypad.rows = ["P6", "N5", "K3", "L3"]\n')
    out.mkdir()
    (out / "top.v").write_text(f"// {MARK}")
    (out / "top.bit").write_text("from an earlier build")
    report = build(board, out)

    assert int(re.search(r"([\d,]+) of 4,320 LUT4s", report)[1].replace(",", "")) <= 2160
    assert int(re.search(r"(\d+) block RAMs", report)[1]) <= 10
    assert "Timing is met on the LCMXO3LF-6900C-5BG256C, standing in" in report
    assert_timing_is_met(report)
    assert "Made no bitstream" in report and not (out / "top.bit").exists()
    assert "Unconfirmed: the HDMI lane order" in report and "keypad rows" not in report

    pins = located(out)
    ports = re.search(r"^module top\((.*?)\);", (out / "top.v").read_text(), re.M | re.S)[1]
    assert set(re.findall(r"\w+", ports)) == set(pins)
    assert (pins["keypad_rows_3"], pins["lcd_sck_or_hdmi_red_p"]) == ("K3", "P7")
    assert '"keypad_columns_1" IO_TYPE=LVCMOS33 PULLMODE=UP' in (out / "top.lpf").read_text()
    project = ElementTree.parse(out / "top.ldf").getroot()
    assert project.get("device") == "LCMXO2-4000HC-5MG132C"
    assert all((out / source.get("name")).exists() for source in project.iter("Source"))
    assert (out / project.find("Strategy").get("file")).exists()
    assert all(matches((out / name).read_text().encode()) for name, matches in SIGNATURES.items())


@pytest.mark.slow
def test_the_ulx3s_gets_a_bitstream_that_meets_timing(tmp_path):
    report = build("ulx3s", tmp_path)
    assert "Made a bitstream" in report and "Timing is met on the LFE5U-12F-6BG381C:" in report
    assert_timing_is_met(report)
    head = (tmp_path / "top.bit").read_bytes()[:200]
    assert PREAMBLE in head and ECP5_12F in head
    assert located(tmp_path)["hdmi_clock_p"] == "A17"
    assert_shows_the_title_on_hdmi(tmp_path)


def assert_shows_the_title_on_hdmi(out):
    """The Verilog that the bitstream was made from, with the maker's cells turned into ports."""
    read = (
        "read_verilog -lib +/lattice/cells_bb_ecp5.v; read_verilog top.v; hierarchy -top top; "
        "proc; flatten; expose -evert t:EHXPLLL t:ODDRX1F; delete -port w:keypad_rows* w:tilt_*"
    )
    code = ctypes.CDLL(str(library.build(out, read, Path(__file__).with_name("shipped.cc"))))
    pins = np.zeros(10 * 2 * 800 * 525, np.uint8)
    code.record(pins.ctypes, len(pins))
    rules = python_snake()
    rules.reset()
    title = expected_picture(rules, title=True).repeat(2, 0).repeat(2, 1)
    assert np.array_equal(dvi.receive(pins[10 * 800 * 450 :]), title)


@pytest.mark.slow
def test_a_machxo2_that_nextpnr_knows_gets_a_bitstream(tmp_path):
    """PyPI's nextpnr knows only a chip too small to route Snake, so this design is two counters."""
    (tmp_path / "top.v").write_text("""
        module top(input clock, output lamp);
            wire loop, fast, slow;
            reg [3:0] a, b;
            always @(posedge fast) a <= a + 1;
            always @(posedge slow) b <= b + 1;
            assign lamp = a[3] ^ b[3];
            EHXPLLJ #(.CLKFB_DIV(21), .CLKOP_DIV(2), .CLKOS_DIV(4), .CLKOS2_DIV(20))
                pll(.CLKI(clock), .CLKFB(loop), .CLKOP(loop), .CLKOS(fast), .CLKOS2(slow));
        endmodule
    """)
    (tmp_path / "top.lpf").write_text(
        'LOCATE COMP "clock" SITE "C1"; LOCATE COMP "lamp" SITE "N13";\n'
        'FREQUENCY PORT "clock" 12 MHz;\n'
    )
    result = synthesis.implement(find_chip("LCMXO2-1200HC-5MG132C"), tmp_path)
    assert (result.bitstream, result.routed_on) == (True, "LCMXO2-1200HC-5MG132C")
    assert PREAMBLE in (tmp_path / "top.bit").read_bytes()[:200]


@pytest.mark.slow
def test_flash_hands_the_bitstream_to_openfpgaloader(on_path):
    here = "pathlib.Path(__file__)"
    copy = f"shutil.copy(sys.argv[-1], {here}.with_name('got.bit'))"
    program(
        on_path, "openFPGALoader", f"{copy}; json.dump(sys.argv[1:], open(f'{{{here}}}.json', 'w'))"
    )
    assert "Flashed ulx3s" in fpga.flash("snake", boards.load("ulx3s"), port="a port")
    arguments = json.loads((on_path / "openFPGALoader.json").read_text())
    assert arguments == ["--board", "ulx3s", "--write-flash", "--device=a port", "top.bit"]
    assert ECP5_12F in (on_path / "got.bit").read_bytes()[:200]


@pytest.mark.slow
def test_flash_says_at_once_when_there_will_be_no_bitstream(on_path):
    program(on_path, "openFPGALoader", "sys.exit(1)")
    with pytest.raises(UserError, match="no bitstream to flash"):
        fpga.flash("snake", boards.load("step-mxo2"))


@pytest.mark.slow
def test_a_nextpnr_on_the_path_is_used_if_only_it_knows_the_chip(on_path):
    program(on_path, "nextpnr-machxo2", "print('LCMXO2-4000HC-5MG132C')")
    chosen = [
        synthesis.nextpnr_for(find_chip(f"LCMXO2-{size}HC-5MG132C"), on_path)
        for size in (1200, 4000, 7000)
    ]
    assert chosen[0][:-2] == yowasp.command("nextpnr-machxo2")
    assert chosen[1] == [str(on_path / "nextpnr-machxo2"), "--device", "LCMXO2-4000HC-5MG132C"]
    assert chosen[2] is None


def test_flash_names_a_missing_loader(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UserError, match="apt install openfpgaloader"):
        fpga.flash("snake", boards.load("ulx3s"))


def test_only_snake_exists_as_logic(tmp_path):
    with pytest.raises(UserError, match="only the bundled snake exists as logic"):
        fpga.build("dino", boards.load("ulx3s"), tmp_path)


@pytest.mark.parametrize("name", fpga.PRODUCTS)
def test_somebodys_own_design_is_not_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(UserError, match="was not generated by Breadcade"):
        fpga.build("snake", boards.load("ulx3s"), tmp_path)
    assert (tmp_path / name).read_text() == "mine"


@pytest.mark.parametrize("name", ["top.lpf", "top.ldf", "top.sty"])
def test_build_keeps_hand_written_file_beside_generated_verilog(tmp_path, name):
    (tmp_path / "top.v").write_text(f"// {MARK}")
    (tmp_path / name).write_text("mine")
    with pytest.raises(UserError, match=f"{name} was not generated by Breadcade"):
        fpga.build("snake", boards.load("ulx3s"), tmp_path)
    assert (tmp_path / name).read_text() == "mine"


def test_a_file_is_not_a_folder(tmp_path):
    (tmp_path / "out").touch()
    with pytest.raises(UserError, match="-o needs a folder"):
        fpga.build("snake", boards.load("ulx3s"), tmp_path / "out")


def test_a_pin_that_the_package_lacks_is_refused_before_synthesis(tmp_path):
    (tmp_path / "mine.toml").write_text('extends = "step-mxo2"\nbuzzer.pin = "I2"')
    with pytest.raises(UserError, match="buzzer is on pin I2, which is not an I/O pin"):
        fpga.build("snake", boards.load(tmp_path / "mine.toml"), tmp_path / "out")
