/* One block that runs at any address, with its variables inside it. */
ENTRY(start)
SECTIONS {
    .image 0 : { KEEP(*(.text.start)) *(.text*) *(.rodata*) *(.data*) *(.bss*) . = ALIGN(2); }
    /DISCARD/ : { *(.comment) *(.note*) *(.eh_frame) }
}
ASSERT(SIZEOF(.image) < 32764, "The agent must stay under 32 KB, which is as far as a 68000 reaches from its PC.")
