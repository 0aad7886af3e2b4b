/* MacRoman text that points into memory owned by someone else. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *bytes; /* NULL for a value that is absent, as opposed to empty. */
    int32_t length;
} Text;

/* A type, a creator or an event's name. */
typedef uint32_t Code;
#define CODE(a, b, c, d) ((Code)(a) << 24 | (Code)(b) << 16 | (Code)(c) << 8 | (Code)(d))

void *memcpy(void *to, const void *from, size_t size);

Text text_of(const char *string);
Text text_of_pascal(const uint8_t *string);
void text_to_pascal(Text text, uint8_t *string); /* The caller has checked that it fits. */

bool text_matches(Text one, Text other); /* Ignoring ASCII case. */
bool text_is(Text text, const char *word);
bool text_has(Text text, char wanted);
Text text_take_until(Text *rest, char separator); /* Removes it from `rest`, with the separator. */

bool text_to_number(Text text, int32_t *number); /* One to nine digits, and nothing else. */
bool text_to_code(Text text, Code *code);        /* One to four characters, padded with spaces. */
