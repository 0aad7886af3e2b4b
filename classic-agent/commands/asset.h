/* Writing a file into assets. */
#pragma once

#include "protocol/reply.h"

enum { CHUNK_SIZE = 16384 };

/* Is given a zeroed buffer of the size that was asked for. */
typedef OSErr AssetWriter(OpenFork asset, uint8_t *buffer, const void *context);

/* Leaves the whole file, or fails the reply and leaves none. It never replaces a file. */
bool write_asset(const Place *asset, AssetWriter *writer, int32_t buffer_size, const void *context,
                 Reply *reply);
