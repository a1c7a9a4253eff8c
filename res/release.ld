/* A release aborts on a panic and has no symbols, so nothing reads the tables for unwinding: 0.6 MiB. */
SECTIONS { /DISCARD/ : { *(.eh_frame) } } INSERT AFTER .text;
