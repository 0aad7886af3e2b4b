#include "protocol/writer.h"

#include "mac.h"

static void write_character(Writer *writer, char character) {
    if (writer->length < writer->capacity)
        writer->bytes[writer->length++] = character;
    else
        writer->has_overflowed = true;
}

static void write_text(Writer *writer, Text text) {
    for (int32_t at = 0; at < text.length; at++) write_character(writer, text.bytes[at]);
}

static void write_number(Writer *writer, int32_t number, int least_digits) {
    char digits[10];
    int count = 0;
    uint32_t rest = number < 0 ? 0u - (uint32_t)number : (uint32_t)number;
    if (number < 0) write_character(writer, '-');
    for (; rest > 0 || count < least_digits; rest /= 10) digits[count++] = (char)('0' + rest % 10);
    while (count > 0) write_character(writer, digits[--count]);
}

/* A file that has no type has zeros there, which hosts expect to be left out. A bar would split its row. */
static void write_code(Writer *writer, Code code) {
    for (; code; code <<= 8) {
        uint8_t character = (uint8_t)(code >> 24);
        write_character(writer, character < ' ' || character == '|' ? '?' : (char)character);
    }
}

void write_arguments(Writer *writer, const char *format, va_list arguments) {
    for (; *format; format++) {
        if (*format != '%') {
            write_character(writer, *format);
            continue;
        }
        switch (*++format) {
        case 's': write_text(writer, text_of(va_arg(arguments, const char *))); break;
        case 'p': write_text(writer, text_of_pascal(va_arg(arguments, const uint8_t *))); break;
        case 't': write_text(writer, va_arg(arguments, Text)); break;
        case 'c': write_character(writer, (char)va_arg(arguments, int)); break;
        case 'k': write_code(writer, va_arg(arguments, Code)); break;
        case 'd': write_number(writer, va_arg(arguments, int32_t), 1); break;
        default: write_number(writer, va_arg(arguments, int32_t), *format - '0'); break;
        }
    }
}

void write_format(Writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_arguments(writer, format, arguments);
    va_end(arguments);
}

void write_ending(Writer *writer) {
    DateTimeRec now;
    mac_clock(&now);
    write_format(writer, "TS %4%2%2T%2%2%2\r---\r", now.year, now.month, now.day, now.hour, now.minute,
                 now.second);
}

Text written(const Writer *writer) { return (Text){writer->bytes, writer->length}; }
