/* Both memories are larger than the chip's, so that the build can explain what does not fit. */
MEMORY {
    FLASH (rx) : ORIGIN = $flash_origin, LENGTH = 64M
    RAM (rwx) : ORIGIN = $ram_origin, LENGTH = 64M
}

SECTIONS {
    .text : {
        KEEP(*(.boot))
        KEEP(*(.vectors))
        *($flash_code)
    } > FLASH
    .rodata : { *(.rodata .rodata.*) } > FLASH
    .data : ALIGN(8) {
        breadcade_data = .;
        *(.text .text.* .ramfunc .ramfunc.* .data .data.*)
        . = ALIGN(8);
    } > RAM AT > FLASH
    .bss (NOLOAD) : {
        breadcade_bss = .;
        *(.bss .bss.* COMMON)
        . = ALIGN(4);
        breadcade_end = .;
    } > RAM
    /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .ARM.extab .ARM.extab.*) }
}

breadcade_data_image = LOADADDR(.data);
breadcade_stack = $ram_end;
