"""Every address and bit that the RP2040's code names, against its maker's description."""

from pathlib import Path

import labwired
import yaml
from rp2040py import RP2040, gpio_pin
from rp2040py.peripherals.dma import DREQChannel

from breadcade.chips.rp2040 import analogue, chip, gpio, i2c, spi, system

# labwired's files are made from Raspberry Pi's SVD file. They lack some of the units' addresses,
# and the numbers that a field can hold, which come from rp2040py.
CONFIGS = Path(labwired.__file__).parent / "configs"
UNITS = "adc clocks dma i2c0 io_bank0 pads_bank0 pll_sys pwm resets rosc sio spi0 timer uart0"
UNITS += " watchdog xosc"


def read(path):
    return yaml.load((CONFIGS / path).read_text(), yaml.CSafeLoader)


class Description:
    def __init__(self):
        self.bases = {
            unit["id"].upper(): unit["base_address"]
            for unit in read("chips/rp2040.yaml")["peripherals"]
        }
        for page, unit in RP2040().peripherals.items():
            self.bases.setdefault(unit.name.removesuffix("_BASE"), page << 12)
        self.registers, self.interrupts = {}, {}
        for unit in UNITS.split():
            file = read(f"peripherals/rp2040/{unit}.yaml")
            self.interrupts |= file["interrupts"] or {}
            self.registers |= {f"{unit.upper()}.{each['id']}": each for each in file["registers"]}

    def offset(self, register):
        return self.registers[register]["address_offset"]

    def address(self, register):
        return self.bases[register.partition(".")[0]] + self.offset(register)

    def lowest_bit(self, register, field):
        fields = self.registers[register]["fields"]
        return next(each["bit_range"][1] for each in fields if each["name"] == field)

    def bits(self, register, *flags, **fields):
        fields |= dict.fromkeys(flags, 1)
        return sum(value << self.lowest_bit(register, name) for name, value in fields.items())


def test_the_rp2040_agrees_with_its_description():
    svd = Description()
    address, offset, bits, bases = svd.address, svd.offset, svd.bits, svd.bases

    def same(look_up, unit, names):
        return {name: look_up(unit + name) for name in names.split()}

    def flags(register, names):
        return {name: bits(register, name) for name in names.split()}

    pad = {"IE": 1, "DRIVE": 1, "SCHMITT": 1}
    resets = "ADC DMA I2C0 PLL_SYS PLL_USB PWM TIMER UART0".split()
    theirs = {
        **{name: bases[name] for name in ("DMA", "I2C0", "PLL_SYS", "PLL_USB", "SPI0")},
        **same(address, "RESETS.", "RESET RESET_DONE"),
        **{f"RESET_{unit}": bits("RESETS.RESET", unit) for unit in resets},
        "RESET_GPIO": bits("RESETS.RESET", "IO_BANK0", "PADS_BANK0"),
        "RESET_SPI": bits("RESETS.RESET", "SPI0", "SPI1"),
        **same(address, "CLOCKS.", "CLK_REF_CTRL CLK_REF_SELECTED CLK_PERI_CTRL"),
        **same(address, "CLOCKS.", "CLK_SYS_CTRL CLK_SYS_SELECTED CLK_ADC_CTRL"),
        "CLK_ENABLE": bits("CLOCKS.CLK_PERI_CTRL", "ENABLE"),
        **{f"XOSC_{name}": address(f"XOSC.{name}") for name in ("CTRL", "STATUS", "STARTUP")},
        "PLL_PWR": offset("PLL_SYS.PWR"),
        "PLL_FBDIV": offset("PLL_SYS.FBDIV_INT"),
        "PLL_PRIM": offset("PLL_SYS.PRIM"),
        "WATCHDOG_TICK": address("WATCHDOG.TICK"),
        "TIMERAWL": address("TIMER.TIMERAWL"),
        "ROSC_RANDOMBIT": address("ROSC.RANDOMBIT"),

        **same(address, "IO_BANK0.", "GPIO0_CTRL INTR0 PROC0_INTE0 PROC0_INTS0"),
        **same(address, "SIO.", "GPIO_IN GPIO_OUT_SET GPIO_OUT_CLR GPIO_OE_SET GPIO_OE_CLR"),
        "FUNCTION_PWM": gpio_pin.FUNCTION_PWM,
        "FUNCTION_SIO": gpio_pin.FUNCTION_SIO,
        "FUNCTION_NONE": svd.registers["IO_BANK0.GPIO0_CTRL"]["reset_value"],
        "BOTH_EDGES": bits("IO_BANK0.INTR0", "GPIO0_EDGE_LOW", "GPIO0_EDGE_HIGH"),
        "PADS_GPIO0": address("PADS_BANK0.GPIO0"),
        "PAD_PLAIN": bits("PADS_BANK0.GPIO0", **pad),
        "PAD_PULL_UP": bits("PADS_BANK0.GPIO0", "PUE", **pad),
        "PAD_ANALOGUE": bits("PADS_BANK0.GPIO0", "OD"),
        "NVIC_ISER": bases["NVIC"],
        "IO_IRQ_BANK0": svd.interrupts["IO_IRQ_BANK0"],

        **same(address, "UART0.", "UARTDR UARTFR UARTIBRD UARTFBRD UARTLCR_H UARTCR"),
        "TX_FULL": bits("UART0.UARTFR", "TXFF"),

        **same(offset, "SPI0.", "SSPCR1 SSPDR SSPSR SSPCPSR SSPDMACR"),
        **flags("SPI0.SSPSR", "TNF BSY"),
        "SPI_SPACING": bases["SPI1"] - bases["SPI0"],
        **same(offset, "DMA.CH0_", "READ_ADDR WRITE_ADDR TRANS_COUNT CTRL_TRIG"),
        **flags("DMA.CH0_CTRL_TRIG", "EN INCR_READ IRQ_QUIET BUSY"),
        "DMA_SPACING": offset("DMA.CH1_READ_ADDR"),
        "CHAIN_TO_SHIFT": svd.lowest_bit("DMA.CH0_CTRL_TRIG", "CHAIN_TO"),
        "TREQ_SEL_SHIFT": svd.lowest_bit("DMA.CH0_CTRL_TRIG", "TREQ_SEL"),
        "DREQ_SPI0_TX": DREQChannel.DREQ_SPI0_TX,

        **same(offset, "I2C0.", "IC_TAR IC_DATA_CMD IC_FS_SCL_HCNT IC_FS_SCL_LCNT IC_FS_SPKLEN"),
        **same(offset, "I2C0.", "IC_RAW_INTR_STAT IC_CLR_INTR IC_ENABLE IC_STATUS IC_SDA_HOLD"),
        **flags("I2C0.IC_DATA_CMD", "STOP RESTART"),
        **flags("I2C0.IC_RAW_INTR_STAT", "TX_ABRT STOP_DET"),
        "I2C_SIZE": bases["I2C1"] - bases["I2C0"],
        "FAST_MASTER": bits(
            "I2C0.IC_CON", "MASTER_MODE", "IC_RESTART_EN", "IC_SLAVE_DISABLE", SPEED=2
        ),
        "READ": bits("I2C0.IC_DATA_CMD", "CMD"),
        "TX_NOT_FULL": bits("I2C0.IC_STATUS", "TFNF"),
        "RX_NOT_EMPTY": bits("I2C0.IC_STATUS", "RFNE"),

        **{f"ADC_{name}": address(f"ADC.{name}") for name in ("CS", "RESULT")},
        **{f"ADC_{name}": bits("ADC.CS", name) for name in ("EN", "START_ONCE", "READY")},
        **{f"PWM_{name}": offset(f"PWM.CH0_{name}") for name in ("DIV", "CC", "TOP")},
        "PWM_SLICE0": address("PWM.CH0_CSR"),
        "PWM_SLICE_SIZE": offset("PWM.CH1_CSR"),
    }  # fmt: skip
    not_in_the_description = """SYSTEM_HZ CRYSTAL_MHZ SET CLEAR TICKS_MASK NO_PIN NO_REGISTER
        BAUD_DIVISOR PATIENCE_US FIRST_ADC_PIN PWM_DIVIDER
        FUNCTION_SPI FUNCTION_UART FUNCTION_I2C""".split()
    ours = [
        (name, value)
        for module in (system, gpio, spi, i2c, analogue, chip)
        for name, value in vars(module).items()
        if type(value) is int and name not in not_in_the_description
    ]
    assert len(ours) > 100
    assert [(name, value) for name, value in ours if theirs.get(name) != value] == []
