/* Screenshots. The asset is a palette, at depths up to 8, and then the screen's own rows, packed. */
#include "commands/arguments.h"
#include "commands/asset.h"
#include "commands/commands.h"
#include "protocol/heartbeat.h"
#include "protocol/packbits.h"

enum { MAX_ROW_BYTES = 0x3FFC }; /* QuickDraw keeps flags in the bits above. */

typedef struct {
    Rect area;
    int16_t depth, row_bytes;
} Shot;

static OSErr write_palette(OpenFork asset, uint8_t *buffer, int16_t depth) {
    int32_t colours = 1 << depth;
    for (int16_t index = 0; index < colours; index++) mac_screen_colour(index, buffer + 3 * index);
    return mac_write(asset, buffer, 3 * colours);
}

/* No other application gets a turn meanwhile, so that the bands are of one moment. */
static OSErr write_shot(OpenFork asset, uint8_t *pixels, const void *context) {
    const Shot *shot = context;
    uint8_t *packed = pixels + CHUNK_SIZE;
    int band_rows = CHUNK_SIZE / shot->row_bytes, unit = shot->depth > 8 ? shot->depth / 8 : 1;
    OSErr error = shot->depth <= 8 ? write_palette(asset, packed, shot->depth) : noErr;
    for (Rect band = shot->area; !error && band.top < shot->area.bottom; band.top = band.bottom) {
        int rows = shot->area.bottom - band.top < band_rows ? shot->area.bottom - band.top : band_rows;
        band.bottom = (int16_t)(band.top + rows);
        mac_copy_screen(&band, pixels, shot->row_bytes);
        error = mac_write(asset, packed, pack_bits(pixels, rows * shot->row_bytes, unit, packed));
        heartbeat_if_due();
    }
    return error;
}

void do_screenshot_region(const Request *request, Reply *reply) {
    Shot shot;
    Rect screen;
    mac_screen(&screen, &shot.depth);
    int32_t x = number_argument(request, reply, "X", 0, screen.right - 1, 0);
    int32_t y = number_argument(request, reply, "Y", 0, screen.bottom - 1, 0);
    int32_t width = number_argument(request, reply, "W", 1, screen.right - x, screen.right - x);
    int32_t height = number_argument(request, reply, "H", 1, screen.bottom - y, screen.bottom - y);
    int32_t row_bytes = (width * shot.depth + 31) / 32 * 4;
    Place asset = asset_argument(request, reply);
    if (row_bytes > MAX_ROW_BYTES)
        reply_fail(reply, BAD_PARAMETERS, "W is too wide for QuickDraw at this depth");
    if (reply->has_failed) return;

    shot.area = (Rect){(int16_t)y, (int16_t)x, (int16_t)(y + height), (int16_t)(x + width)};
    shot.row_bytes = (int16_t)row_bytes;
    if (write_asset(&asset, write_shot, CHUNK_SIZE + PACKED_SIZE(CHUNK_SIZE), &shot, reply))
        reply_line(reply, "RESULT captured\rW %d\rH %d\rDEPTH %d\rROWBYTES %d", width, height, shot.depth,
                   row_bytes);
}
