/* The firmware's part of an image. */
. = 0x80000000;
.firmware_text : { *firmware.o(.text.start) *firmware.o(.text .text.* .rodata .rodata.* .srodata*) }
.htif : ALIGN(4096) { *firmware.o(.htif) }
.firmware_data : ALIGN(4096) { *firmware.o(.data .data.* .bss .bss.*) }
. = 0x80010000; /* The end of what PMP keeps. The link fails if this would move backwards. */
