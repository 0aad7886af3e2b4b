#include "protocol/reply.h"

/* Kept back from the data, so that the status, the time and the terminator always fit. */
enum { ENDING_SIZE = 64 };

void reply_begin(Reply *reply, char *buffer, int32_t capacity, int32_t sequence) {
    *reply = (Reply){.writer = {buffer, capacity - ENDING_SIZE, 0, false}};
    reply_line(reply, "BRIDGE " PROTOCOL_VERSION "\rSEQ %5", sequence);
    reply->header_length = reply->writer.length;
}

void reply_line(Reply *reply, const char *format, ...) {
    if (reply->has_failed) return;
    va_list arguments;
    va_start(arguments, format);
    write_arguments(&reply->writer, format, arguments);
    va_end(arguments);
    write_format(&reply->writer, "\r");
}

void reply_clipboard(Reply *reply, Text clipboard) {
    write_format(&reply->writer, "RESULT text\rTEXT ");
    reply->clipboard = clipboard;
    reply->clipboard_offset = reply->writer.length;
    reply_line(reply, "\rLENGTH %d", clipboard.length);
}

void reply_fail(Reply *reply, Failure failure, const char *format, ...) {
    if (reply->has_failed) return;
    Writer *writer = &reply->writer;
    reply->has_failed = true;
    reply->clipboard.length = reply->clipboard_offset = 0;
    writer->length = reply->header_length;
    write_format(writer, "STATUS error\rERRCODE %d\rERRMSG ", failure);

    int32_t start = writer->length;
    va_list arguments;
    va_start(arguments, format);
    write_arguments(writer, format, arguments);
    va_end(arguments);
    /* The name of a file or a process may hold a line break. */
    for (int32_t at = start; at < writer->length; at++)
        if (writer->bytes[at] == '\r' || writer->bytes[at] == '\n') writer->bytes[at] = ' ';
}

static Failure failure_for(OSErr error) {
    switch (error) {
    case nsvErr:
    case fnfErr:
    case dirNFErr: return FILE_NOT_FOUND;
    case bdNamErr: return BAD_PARAMETERS;
    case wPrErr:
    case fLckdErr:
    case vLckdErr:
    case fBsyErr:
    case opWrErr:
    case permErr:
    case afpAccessDenied: return ACCESS_DENIED;
    case dirFulErr:
    case dskFulErr: return DISK_FULL;
    case dupFNErr: return FILE_EXISTS;
    case memFullErr:
    case appMemFullErr: return OUT_OF_MEMORY;
    case procNotFound: return NOT_RUNNING;
    default: return TOOLBOX_ERROR;
    }
}

bool reply_fail_on(Reply *reply, OSErr error, const char *attempt) {
    if (error) reply_fail(reply, failure_for(error), "Could not %s (Mac OS error %d)", attempt, error);
    return error != noErr;
}

void reply_end(Reply *reply, Text parts[REPLY_PARTS]) {
    Writer *writer = &reply->writer;
    if (writer->has_overflowed) reply_fail(reply, OUT_OF_MEMORY, "The reply would be over 32 KB");
    writer->capacity += ENDING_SIZE;
    write_format(writer, reply->has_failed ? "\r" : "STATUS ok\r");
    write_ending(writer);
    parts[0] = (Text){writer->bytes, reply->clipboard_offset};
    parts[1] = reply->clipboard;
    parts[2] = (Text){writer->bytes + reply->clipboard_offset, writer->length - reply->clipboard_offset};
}

void reply_dispose(Reply *reply) {
    if (reply->clipboard.bytes) mac_release_clipboard();
}
