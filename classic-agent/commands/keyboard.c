/* Keys. The system's queue holds about twenty events and drops the oldest, so each key waits for the last
 * to be taken. */
#include "commands/arguments.h"
#include "commands/commands.h"
#include "commands/front.h"

enum { MAX_TYPED_LENGTH = 256, LAST_TYPING_KEY = 0x33 };

typedef struct {
    uint8_t code, character;
    uint16_t modifiers;
} Key;

static const struct {
    char name[11];
    uint8_t code, character;
} named_keys[] = {
    {"return", 0x24, 0x0D}, {"enter", 0x4C, 0x03},      {"tab", 0x30, 0x09},      {"space", 0x31, 0x20},
    {"delete", 0x33, 0x08}, {"fwd_delete", 0x75, 0x7F}, {"escape", 0x35, 0x1B},   {"left", 0x7B, 0x1C},
    {"right", 0x7C, 0x1D},  {"up", 0x7E, 0x1E},         {"down", 0x7D, 0x1F},     {"home", 0x73, 0x01},
    {"end", 0x77, 0x04},    {"pageup", 0x74, 0x0B},     {"pagedown", 0x79, 0x0C}, {"f1", 0x7A, 0x10},
    {"f2", 0x78, 0x10},     {"f3", 0x63, 0x10},         {"f4", 0x76, 0x10},       {"f5", 0x60, 0x10},
    {"f6", 0x61, 0x10},     {"f7", 0x62, 0x10},         {"f8", 0x64, 0x10},       {"f9", 0x65, 0x10},
    {"f10", 0x6D, 0x10},    {"f11", 0x67, 0x10},        {"f12", 0x6F, 0x10},
};

static bool find_named(Text name, Key *key) {
    for (size_t index = 0; index < sizeof named_keys / sizeof *named_keys; index++) {
        *key = (Key){named_keys[index].code, named_keys[index].character, 0};
        if (text_is(name, named_keys[index].name)) return true;
    }
    return false;
}

/* False for a character that takes two keys in this layout. An event can carry it all the same. */
static bool find_in_layout(uint8_t character, Key *key) {
    static const uint16_t layers[] = {0, SHIFT_KEY, OPTION_KEY, SHIFT_KEY | OPTION_KEY};
    for (size_t layer = 0; layer < sizeof layers / sizeof *layers; layer++) {
        for (uint8_t code = 0; code <= LAST_TYPING_KEY; code++) {
            *key = (Key){code, character, layers[layer]};
            if (mac_character_of(code, layers[layer]) == character) return true;
        }
    }
    *key = (Key){0, character, 0};
    return false;
}

static uint16_t modifiers_argument(const Request *request, Reply *reply) {
    int modifiers = 0;
    for (Text rest = request_value(request, "MODIFIERS"); rest.length > 0;) {
        Text name = text_take_until(&rest, ',');
        int modifier = text_is(name, "cmd")     ? COMMAND_KEY
                       : text_is(name, "shift") ? SHIFT_KEY
                       : text_is(name, "opt")   ? OPTION_KEY
                       : text_is(name, "ctrl")  ? CONTROL_KEY
                                                : 0;
        if (!modifier)
            reply_fail(reply, BAD_PARAMETERS, "MODIFIERS must be a list such as cmd,opt,shift,ctrl");
        modifiers |= modifier;
    }
    return (uint16_t)modifiers;
}

static Key character_key(uint8_t character, uint16_t modifiers, Reply *reply) {
    Key key;
    /* Menus show Command-S with a capital, and mean no Shift by it. */
    if (modifiers & COMMAND_KEY && character >= 'A' && character <= 'Z') character += 'a' - 'A';
    bool has_key = find_in_layout(character, &key);
    if (modifiers) key.character = has_key ? mac_character_of(key.code, key.modifiers | modifiers) : 0;
    if (!key.character) reply_fail(reply, BAD_PARAMETERS, "That makes no character in this keyboard layout");
    return key;
}

static void refuse_if_agent_in_front(Reply *reply) {
    Process front;
    if (!mac_front_process(&front) && front.is_agent)
        reply_fail(reply, AGENT_IN_FRONT, "The agent itself is in front, and has nowhere to type");
}

static bool press(Key key, Reply *reply) {
    return await_input_taken(reply) &&
           !reply_fail_on(reply, mac_press_key(key.code, key.character, key.modifiers), "post the key") &&
           await_input_taken(reply);
}

void do_key_press(const Request *request, Reply *reply) {
    Text name = name_argument(request, reply, "KEY");
    uint16_t modifiers = modifiers_argument(request, reply);
    Key key;
    if (name.length == 1)
        key = character_key((uint8_t)name.bytes[0], modifiers, reply);
    else if (!find_named(name, &key))
        reply_fail(reply, BAD_PARAMETERS, "There is no key called %t", name);
    key.modifiers |= modifiers;
    if (!(modifiers & COMMAND_KEY)) refuse_if_agent_in_front(reply);
    if (!reply->has_failed && press(key, reply)) reply_line(reply, "RESULT key_pressed");
}

void do_type_text(const Request *request, Reply *reply) {
    Text text = request_value(request, "TEXT");
    if (text.length < 1 || text.length > MAX_TYPED_LENGTH)
        reply_fail(reply, BAD_PARAMETERS, "TEXT must have 1 to %d characters", MAX_TYPED_LENGTH);
    refuse_if_agent_in_front(reply);
    for (int32_t at = 0; at < text.length && !reply->has_failed; at++) {
        Key key;
        find_in_layout((uint8_t)text.bytes[at], &key);
        press(key, reply);
    }
    reply_line(reply, "RESULT text_typed");
}
