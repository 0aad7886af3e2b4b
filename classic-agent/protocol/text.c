#include "protocol/text.h"

Text text_of(const char *string) {
    Text text = {string, 0};
    while (string[text.length]) text.length++;
    return text;
}

Text text_of_pascal(const uint8_t *string) { return (Text){(const char *)string + 1, string[0]}; }

void text_to_pascal(Text text, uint8_t *string) {
    string[0] = (uint8_t)text.length;
    memcpy(string + 1, text.bytes, (size_t)text.length);
}

static int lowered(char character) {
    return character >= 'A' && character <= 'Z' ? character + 32 : character;
}

bool text_matches(Text one, Text other) {
    if (one.length != other.length) return false;
    for (int32_t at = 0; at < one.length; at++)
        if (lowered(one.bytes[at]) != lowered(other.bytes[at])) return false;
    return true;
}

bool text_is(Text text, const char *word) { return text_matches(text, text_of(word)); }

bool text_has(Text text, char wanted) {
    for (int32_t at = 0; at < text.length; at++)
        if (text.bytes[at] == wanted) return true;
    return false;
}

Text text_take_until(Text *rest, char separator) {
    Text taken = {rest->bytes, 0};
    while (rest->length > 0) {
        rest->length--;
        if (*rest->bytes++ == separator) break;
        taken.length++;
    }
    return taken;
}

bool text_to_number(Text text, int32_t *number) {
    if (text.length < 1 || text.length > 9) return false;
    *number = 0;
    for (int32_t at = 0; at < text.length; at++) {
        if (text.bytes[at] < '0' || text.bytes[at] > '9') return false;
        *number = *number * 10 + (text.bytes[at] - '0');
    }
    return true;
}

bool text_to_code(Text text, Code *code) {
    if (text.length < 1 || text.length > 4) return false;
    *code = 0;
    for (int32_t at = 0; at < 4; at++)
        *code = *code << 8 | (uint8_t)(at < text.length ? text.bytes[at] : ' ');
    return true;
}
