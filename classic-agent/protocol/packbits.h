/* PackBits, over units of 1, 2 or 4 bytes so that a run of one colour packs at any depth.
 * A byte n under 128 is followed by n + 1 units. One over 128 is followed by a unit to repeat 257 - n times.
 */
#pragma once

#include <stdint.h>

#define PACKED_SIZE(size) ((size) + (size) / 128 + 2) /* At worst. */

int32_t pack_bits(const uint8_t *bytes, int32_t size, int unit, uint8_t *packed); /* Gives the packed size. */
