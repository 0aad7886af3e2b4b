/* Building a reply. It is either whole or an error: nothing is ever cut to fit. */
#pragma once

#include "mac.h"
#include "protocol/writer.h"

#define PROTOCOL_VERSION "0.1"

/* Under 500, nothing was done. 303, 304 and 403 are additions to the protocol. */
typedef enum {
    UNKNOWN_COMMAND = 100,
    BAD_PARAMETERS = 200,
    APPLICATION_NOT_FOUND = 300,
    NOT_RUNNING = 301,
    EVENT_NOT_DELIVERED = 302,
    AGENT_IN_FRONT = 303,
    CANNOT_CHOOSE = 304,
    FILE_NOT_FOUND = 400,
    ACCESS_DENIED = 401,
    DISK_FULL = 402,
    FILE_EXISTS = 403,
    TOOLBOX_ERROR = 500,
    OUT_OF_MEMORY = 501,
    TIMED_OUT = 600,
} Failure;

enum { REPLY_PARTS = 3 };

typedef struct {
    Writer writer;
    int32_t header_length;
    bool has_failed;
    /* A clipboard can outgrow the buffer, so it stays in its own block and is spliced in. */
    Text clipboard;
    int32_t clipboard_offset;
} Reply;

void reply_begin(Reply *reply, char *buffer, int32_t capacity, int32_t sequence);
void reply_line(Reply *reply, const char *format, ...);
void reply_clipboard(Reply *reply, Text clipboard); /* Disposing of the reply releases it. */

/* Both replace any data. Only the first failure counts, so a handler can check several things, then stop. */
void reply_fail(Reply *reply, Failure failure, const char *format, ...);
bool reply_fail_on(Reply *reply, OSErr error, const char *attempt); /* True if `error` is one. */

void reply_end(Reply *reply, Text parts[REPLY_PARTS]);
void reply_dispose(Reply *reply);
