#include "toolbox/application.h"

enum { srcCopy = 0, IS_PIXMAP = 0x8000, gestalt8BitQD = 0x0100 };

/* NULL on a Mac without Color QuickDraw. Memory may move it, so it is not kept. */
static const PixMap *colour_screen(void) {
    return gestalt_or_zero(CODE('q', 'd', ' ', ' ')) >= gestalt8BitQD ? *(*GetMainDevice())->gdPMap : NULL;
}

void mac_screen(Rect *bounds, int16_t *depth) {
    const PixMap *screen = colour_screen();
    *bounds = screen ? screen->bounds : quickdraw()->screenBits.bounds;
    *depth = screen ? screen->pixelSize : 1;
}

void mac_screen_colour(int16_t index, uint8_t rgb[3]) {
    const PixMap *screen = colour_screen();
    for (int channel = 0; channel < 3; channel++) {
        if (screen && index <= (*screen->pmTable)->ctSize) {
            const ColorSpec *colours = (*screen->pmTable)->ctTable;
            rgb[channel] = (uint8_t)(colours[index].rgb[channel] >> 8);
        } else {
            rgb[channel] = index == 0 ? 0xFF : 0;
        }
    }
}

/* Through QuickDraw, because a video card's memory may be out of reach with 24-bit addresses.
 * The copy shares the screen's colour table, so no pixel is changed on the way. */
void mac_copy_screen(const Rect *area, void *pixels, int16_t row_bytes) {
    const PixMap *screen = colour_screen();
    if (screen) {
        PixMap from = *screen, to = from;
        to.baseAddr = pixels;
        to.rowBytes = (uint16_t)row_bytes | IS_PIXMAP;
        to.bounds = *area;
        to.pmVersion = 0;
        CopyBits(&from, &to, area, area, srcCopy, NULL);
    } else {
        BitMap to = {pixels, (uint16_t)row_bytes, *area};
        CopyBits(&quickdraw()->screenBits, &to, area, area, srcCopy, NULL);
    }
}
