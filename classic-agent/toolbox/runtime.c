/* What gcc expects of a library. Debian's libgcc has instructions that a 68000 lacks.
 * They are marked as used, because gcc adds its calls only after it has thrown out what is not. */
#include "protocol/text.h"

void *memcpy(void *to, const void *from, size_t size) __attribute__((used));
void *memset(void *to, int value, size_t size) __attribute__((used));
uint32_t __mulsi3(uint32_t one, uint32_t other) __attribute__((used));
uint32_t __udivsi3(uint32_t dividend, uint32_t divisor) __attribute__((used));
uint32_t __umodsi3(uint32_t dividend, uint32_t divisor) __attribute__((used));
int32_t __divsi3(int32_t dividend, int32_t divisor) __attribute__((used));

void *memcpy(void *to, const void *from, size_t size) {
    const char *source = from;
    for (char *at = to; size > 0; size--) *at++ = *source++;
    return to;
}

void *memset(void *to, int value, size_t size) {
    for (char *at = to; size > 0; size--) *at++ = (char)value;
    return to;
}

uint32_t __mulsi3(uint32_t one, uint32_t other) {
    uint32_t product = 0;
    for (; other; other >>= 1, one <<= 1)
        if (other & 1) product += one;
    return product;
}

uint32_t __udivsi3(uint32_t dividend, uint32_t divisor) {
    uint32_t quotient = 0, bit = 1;
    for (; divisor < dividend && !(divisor >> 31) && bit; bit <<= 1) divisor <<= 1;
    for (; bit; bit >>= 1, divisor >>= 1) {
        if (dividend >= divisor) {
            dividend -= divisor;
            quotient |= bit;
        }
    }
    return quotient;
}

uint32_t __umodsi3(uint32_t dividend, uint32_t divisor) {
    return dividend - __mulsi3(divisor, __udivsi3(dividend, divisor));
}

static uint32_t magnitude(int32_t number) { return number < 0 ? 0u - (uint32_t)number : (uint32_t)number; }

int32_t __divsi3(int32_t dividend, int32_t divisor) {
    uint32_t quotient = __udivsi3(magnitude(dividend), magnitude(divisor));
    return (int32_t)((dividend < 0) == (divisor < 0) ? quotient : 0u - quotient);
}
