/* Formatting text into a buffer of a fixed size. */
#pragma once

#include <stdarg.h>

#include "protocol/text.h"

typedef struct {
    char *bytes;
    int32_t capacity, length;
    bool has_overflowed;
} Writer;

/* %s a C string, %p a Pascal string, %t a Text, %c a character, %k a Code,
 * %d an int32_t, and %2 to %9 one with that many digits at least. */
void write_format(Writer *writer, const char *format, ...);
void write_arguments(Writer *writer, const char *format, va_list arguments);
void write_ending(Writer *writer); /* The time and the terminator. */
Text written(const Writer *writer);
