#include "protocol/packbits.h"

#include "protocol/text.h"

/* A shorter run could cost more than it saves, by splitting a literal. */
enum { LEAST_RUN = 3, MOST_UNITS = 128 };

static bool repeats(const uint8_t *at, int unit) {
    for (int byte = 0; byte < unit; byte++)
        if (at[byte] != at[byte + unit]) return false;
    return true;
}

int32_t pack_bits(const uint8_t *bytes, int32_t size, int unit, uint8_t *packed) {
    const uint8_t *end = bytes + size;
    uint8_t *out = packed, *literal_count = NULL;
    while (bytes < end) {
        const uint8_t *last = bytes;
        int run = 1;
        for (; run < MOST_UNITS && last + unit < end && repeats(last, unit); last += unit) run++;

        if (run >= LEAST_RUN) {
            *out++ = (uint8_t)(257 - run);
            literal_count = NULL;
            bytes = last;
        } else if (literal_count && *literal_count < MOST_UNITS - 1) {
            ++*literal_count;
        } else {
            *(literal_count = out++) = 0;
        }
        for (int byte = 0; byte < unit; byte++) *out++ = *bytes++;
    }
    return (int32_t)(out - packed);
}
