#include "commands/asset.h"

static OSErr fill(const Place *asset, AssetWriter *writer, uint8_t *buffer, const void *context) {
    OpenFork fork;
    OSErr error = mac_open(asset, DATA_FORK, FOR_WRITING, &fork);
    if (error) return error;
    error = writer(fork, buffer, context);
    OSErr closing = mac_close(fork);
    return error ? error : closing;
}

bool write_asset(const Place *asset, AssetWriter *writer, int32_t buffer_size, const void *context,
                 Reply *reply) {
    uint8_t *buffer = mac_allocate(buffer_size);
    if (!reply_fail_on(reply, buffer ? mac_create(asset) : memFullErr, "make a file in assets") &&
        reply_fail_on(reply, fill(asset, writer, buffer, context), "copy it to assets"))
        mac_delete(asset);
    if (buffer) mac_free(buffer);
    return !reply->has_failed;
}
