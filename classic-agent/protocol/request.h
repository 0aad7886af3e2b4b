/* Reading a command file. */
#pragma once

#include "protocol/text.h"

enum { MAX_MESSAGE_SIZE = 32767, MAX_FIELDS = 24 };

typedef struct {
    Text key, value;
} Field;

typedef struct {
    Field fields[MAX_FIELDS];
    int16_t count;
    const char *problem; /* Why it must not run, if it must not. */
} Request;

/* False until the terminator has been written. Continued text is joined in place, within `content`. */
bool request_parse(Request *request, char *content, int32_t size);
Text request_value(const Request *request, const char *key);
