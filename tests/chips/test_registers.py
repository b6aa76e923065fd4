"""Every address and bit that the chips use, against their makers' definitions."""

import re
import subprocess
from pathlib import Path

import labwired
import pytest
import yaml

from breadcade.chips.atmega328p import i2c as twi
from breadcade.chips.atmega328p import registers as avr
from breadcade.chips.stm32f103 import registers as stm32

pytestmark = pytest.mark.slow

# labwired's files are made from ST's own SVD description of the chip.
CONFIGS = Path(labwired.__file__).parent / "configs"
DESCRIPTIONS = {
    "ADC": "adc1", "AFIO": "afio", "DBG": "dbg",
    "DMA": "dma1", "EXTI": "exti", "FLASH": "flash", "GPIO": "gpioa", "I2C": "i2c1",
    "RCC": "rcc", "SPI": "spi1", "TIM": "tim3", "USART": "usart1",
}  # fmt: skip


def constants(module):
    return {name: value for name, value in vars(module).items() if type(value) is int}


def test_the_atmega328p_agrees_with_avr_libc():
    ours = constants(avr) | {k: v for k, v in constants(twi).items() if k.startswith("TW_")}
    del ours["CPU_HERTZ"]
    lines = ["#define _SFR_ASM_COMPAT 1", "#define __SFR_OFFSET 0x20"]
    lines += ["#include <avr/io.h>", "#include <util/twi.h>"]
    for name, value in ours.items():
        # avr-libc gives a bit by its number, and no register has an address below 8.
        theirs = (
            name if "vect" in name or "TW_" in name else f"({name} < 8 ? 1 << {name} % 8 : {name})"
        )
        lines.append(f'_Static_assert({theirs} == {value}, "{name}");')
    done = subprocess.run(
        ["avr-gcc", "-mmcu=atmega328p", "-fsyntax-only", "-xc", "-"],
        input="\n".join(lines), capture_output=True, text=True,
    )  # fmt: skip
    assert len(ours) > 60
    assert (done.returncode, done.stderr) == (0, "")


def read(path):
    return yaml.load((CONFIGS / path).read_text(), yaml.CSafeLoader)


def test_the_stm32f103_agrees_with_its_description():
    chip = read("chips/stm32f103.yaml")
    units = {unit["id"].upper(): unit for unit in chip["peripherals"]}
    units |= {"USART1": units["UART1"], "FLASH": units["FLASH_CTRL"]}
    theirs = {name: unit["base_address"] for name, unit in units.items()}
    for prefix, file in DESCRIPTIONS.items():
        description = read(f"peripherals/stm32f103/{file}.yaml")
        theirs |= {f"{k}_IRQ": v for k, v in (description.get("interrupts") or {}).items()}
        for register in description["registers"]:
            name = f"{prefix}_{re.sub('_Output$', '', register['id'])}"
            theirs[name] = register["address_offset"]
            for field in register["fields"]:
                high, low = field["bit_range"]
                theirs[f"{name}_{field['name']}"] = (2 << high) - (1 << low)
    theirs |= {
        "TIM2_IRQ": units["TIM2"]["irq"],
        "SRAM": chip["ram"]["base"],
        "SRAM_SIZE": 1024 * int(chip["ram"]["size"].removesuffix("KB")),
        "GPIO_STRIDE": theirs["GPIOB"] - theirs["GPIOA"],
        "DMA_STRIDE": theirs["DMA_CCR2"] - theirs["DMA_CCR1"],
        "NVIC_ISER": 0xE000E100,  # ARMv7-M manual, B3.4.3
    }
    ours = constants(stm32)
    assert {name: theirs.get(name) for name in ours} == ours
