#include "protocol/request.h"

/* A line ends in CR, LF or CRLF. */
static Text take_line(Text *rest) {
    const char *at = rest->bytes, *end = at + rest->length;
    while (at < end && *at != '\r' && *at != '\n') at++;
    Text line = {rest->bytes, (int32_t)(at - rest->bytes)};
    if (at < end && *at++ == '\r' && at < end && *at == '\n') at++;
    *rest = (Text){at, (int32_t)(end - at)};
    return line;
}

static Text value_of(const Request *request, Text key) {
    for (int16_t index = 0; index < request->count; index++)
        if (text_matches(request->fields[index].key, key)) return request->fields[index].value;
    return (Text){NULL, 0};
}

Text request_value(const Request *request, const char *key) { return value_of(request, text_of(key)); }

static Field *add_field(Request *request, Text line) {
    Text key = text_take_until(&line, ' ');
    if (request->count == MAX_FIELDS) {
        request->problem = "The command has too many lines";
    } else if (value_of(request, key).bytes) {
        /* This is what a line break in a host's argument looks like, so neither value can be trusted. */
        request->problem = "The command has the same key twice";
    } else {
        request->fields[request->count] = (Field){key, line};
        return &request->fields[request->count++];
    }
    return NULL;
}

/* A line break and a plus become one CR, so the text never catches up with the line that is being read. */
static void continue_text(Text *text, Text line, char *content) {
    char *end = content + (text->bytes - content) + text->length;
    *end = '\r';
    for (int32_t at = 1; at < line.length; at++) end[at] = line.bytes[at];
    text->length += line.length;
}

bool request_parse(Request *request, char *content, int32_t size) {
    Field *last = NULL;
    request->count = 0;
    request->problem = NULL;
    for (Text rest = {content, size}; rest.length > 0;) {
        Text line = take_line(&rest);
        if (text_is(line, "---")) return true;
        if (line.length == 0)
            last = NULL;
        else if (line.bytes[0] != '+')
            last = add_field(request, line);
        else if (last && text_is(last->key, "TEXT"))
            continue_text(&last->value, line, content);
        else
            request->problem = "Only TEXT can go on to further lines";
    }
    return false;
}
