/* MacBinary II: a header, the data fork and the resource fork, each padded to a whole block. */
#pragma once

#include "mac.h"

enum { MACBINARY_BLOCK = 128 };

int32_t macbinary_padding(uint32_t fork_size);
void macbinary_write_header(uint8_t *zeroed_block, Text name, const Entry *entry);
bool macbinary_read_header(const uint8_t *block, Text *name, Entry *entry); /* `name` points into `block`. */
