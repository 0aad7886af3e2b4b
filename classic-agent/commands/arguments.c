#include "commands/arguments.h"

#include "protocol/share.h"

enum { MAX_PATH_LENGTH = 255 };

bool has_argument(const Request *request, const char *key) { return request_value(request, key).length > 0; }

int32_t number_argument(const Request *request, Reply *reply, const char *key, int32_t least, int32_t most,
                        int32_t otherwise) {
    int32_t number;
    if (!has_argument(request, key) && otherwise != REQUIRED) return otherwise;
    if (text_to_number(request_value(request, key), &number) && number >= least && number <= most)
        return number;
    reply_fail(reply, BAD_PARAMETERS, "%s must be a number from %d to %d", key, least, most);
    return least;
}

Text name_argument(const Request *request, Reply *reply, const char *key) {
    Text name = request_value(request, key);
    if (name.length > 0 && name.length <= MAX_PATH_LENGTH) return name;
    reply_fail(reply, BAD_PARAMETERS, "%s must have 1 to %d characters", key, MAX_PATH_LENGTH);
    return text_of("");
}

Code code_argument(const Request *request, Reply *reply, const char *key) {
    Code code = 0;
    if (!text_to_code(request_value(request, key), &code))
        reply_fail(reply, BAD_PARAMETERS, "%s must be a code of four characters", key);
    return code;
}

/* The Mac would pin a point beyond the screen to its edge, and so click on something else. */
Point point_argument(const Request *request, Reply *reply, const char *x_key, const char *y_key) {
    Rect screen;
    int16_t depth;
    Point point;
    mac_screen(&screen, &depth);
    point.h = (int16_t)number_argument(request, reply, x_key, 0, screen.right - 1, REQUIRED);
    point.v = (int16_t)number_argument(request, reply, y_key, 0, screen.bottom - 1, REQUIRED);
    return point;
}

Place asset_argument(const Request *request, Reply *reply) {
    Text name = name_argument(request, reply, "FILENAME");
    if (name.length > MAX_NAME_LENGTH || text_has(name, ':')) {
        reply_fail(reply, BAD_PARAMETERS, "FILENAME must be a name of up to %d characters", MAX_NAME_LENGTH);
        name.length = 0;
    }
    return place_in(share.assets, name);
}

bool place_argument(const Request *request, Reply *reply, const char *key, Place *place, Entry *entry) {
    Text path = name_argument(request, reply, key);
    if (!path_is_full(path))
        reply_fail(reply, BAD_PARAMETERS,
                   "%s must be a volume, then names of 1 to %d characters, with colons between", key,
                   MAX_NAME_LENGTH);
    if (reply->has_failed) return false;
    OSErr error = path_follow(path, place, entry);
    return error != fnfErr && !reply_fail_on(reply, error, "find it");
}

bool existing_argument(const Request *request, Reply *reply, const char *key, Place *place, Entry *entry) {
    if (!place_argument(request, reply, key, place, entry)) reply_fail_on(reply, fnfErr, "find it");
    return !reply->has_failed;
}

bool file_argument(const Request *request, Reply *reply, const char *key, Place *place, Entry *entry) {
    if (existing_argument(request, reply, key, place, entry) && entry->is_folder)
        reply_fail(reply, BAD_PARAMETERS, "%p is a folder, not a file", place->name);
    return !reply->has_failed;
}

bool process_argument(const Request *request, Reply *reply, const char *key, Process *process) {
    Text name = name_argument(request, reply, key);
    Code creator;
    if (reply->has_failed) return false;
    for (*process = (Process){0}; !mac_next_process(process);)
        if (text_matches(text_of_pascal(process->name), name)) return true;
    if (text_to_code(name, &creator))
        for (*process = (Process){0}; !mac_next_process(process);)
            if (process->creator == creator) return true;
    reply_fail(reply, NOT_RUNNING, "%t", name);
    return false;
}
