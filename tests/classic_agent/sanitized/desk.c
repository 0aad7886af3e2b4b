/* The rest of mac.h: two processes, a menu, a window, a clipboard and a screen. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "stand_in.h"

enum { WIDTH = 256, HEIGHT = 100, AGENT = 1, EDITOR = 2 };

static uint32_t front = EDITOR;
static TimerStep *timer;
static bool is_timer_due, is_button_down, is_visiting, has_visited;
static Point pointer;
static char *clipboard;

void desk_take_turn(void) {
    for (int steps = 0; is_timer_due; steps++) {
        assert(steps < 1000);
        is_timer_due = timer();
    }
}

bool desk_is_tidy(void) { return !timer && !is_button_down && !is_visiting && !clipboard; }

static void describe(uint32_t number, Process *process) {
    *process = (Process){.serial = {0, number}, .is_agent = number == AGENT, .takes_apple_events = true};
    process->creator = number == AGENT ? CODE('m', 'w', 'A', 'g') : CODE('t', 't', 'x', 't');
    text_to_pascal(text_of(number == AGENT ? "A name that is of the most size" : "Editor"), process->name);
}

OSErr mac_next_process(Process *process) {
    if (process->serial.low == EDITOR) return procNotFound;
    describe(process->serial.low + 1, process);
    return random_fault();
}

OSErr mac_front_process(Process *process) {
    describe(front, process);
    return random_fault();
}

OSErr mac_bring_forward(Serial serial) {
    if (!random_fault()) front = serial.low;
    return random_fault();
}

OSErr mac_bring_agent_forward(void) { return mac_bring_forward((Serial){0, AGENT}); }
bool mac_has_agent_resumed(void) { return front == AGENT; }

/* Copying it has the sanitizer check every byte. */
static OSErr consume(Text text) {
    if (text.length) free(memcpy(malloc((size_t)text.length), text.bytes, (size_t)text.length));
    return random_fault();
}

OSErr mac_send(Serial, const Message *message) {
    return consume(message->document ? text_of_pascal(message->document->name) : message->text);
}

OSErr mac_launch(const Place *application, const Message *, Serial *launched) {
    *launched = (Serial){0, UINT32_MAX};
    return consume(text_of_pascal(application->name));
}

OSErr mac_get_clipboard(Text *text) {
    OSErr error = random_fault();
    if (!error) *text = (Text){clipboard = memset(malloc(40000), 'x', 40000), 40000};
    return error;
}

void mac_release_clipboard(void) {
    free(clipboard);
    clipboard = NULL;
}

OSErr mac_set_clipboard(Text text) { return consume(text); }

OSErr mac_begin_visit(Visitor *visitor, void *context, const uint8_t *) {
    is_visiting = true;
    if ((has_visited = !random_fault()) && visitor) visitor(context);
    return noErr;
}

bool mac_is_visit_over(void) { return true; }

bool mac_end_visit(void) {
    is_visiting = false;
    return has_visited;
}

bool mac_window(int16_t index, Window *window) {
    *window = (Window){text_of("Note"), {INT16_MIN, INT16_MIN, INT16_MAX, INT16_MAX}, index > 1};
    return index <= 3;
}

bool mac_menu(int16_t index, Menu *menu) {
    *menu = index == 2 ? (Menu){text_of(""), INT16_MIN, 50}
                       : (Menu){text_of(index == 1 ? "File" : "Font"), 1, 10};
    return index <= 3;
}

/* The third menu is too long for a reply. */
bool mac_menu_item(int16_t menu_index, int16_t index, MenuItem *item) {
    *item = (MenuItem){text_of(index == 2 ? "Save" : "Undo"), 'S', index == 2, false};
    return index <= (menu_index == 3 ? 2000 : 2);
}

uint8_t mac_character_of(uint8_t key_code, uint16_t modifiers) {
    return modifiers & OPTION_KEY ? 0 : (uint8_t)(key_code + (modifiers & SHIFT_KEY ? ' ' : 'Z'));
}

OSErr mac_press_key(uint8_t, uint8_t, uint16_t) { return random_fault(); }

void mac_start_timer(TimerStep *step, int32_t) {
    timer = step;
    is_timer_due = true;
}

void mac_stop_timer(void) { timer = NULL; }
uint32_t mac_double_click_ticks(void) { return 32; }
int16_t mac_menu_bar_height(void) { return 20; }
bool mac_is_input_waiting(void) { return random_fault(); }

void mac_move_pointer(Point point) {
    assert(point.h >= 0 && point.h < WIDTH && point.v >= 0 && point.v < HEIGHT);
    pointer = point;
}

void mac_set_button(bool is_down, Point) {
    assert(is_down != is_button_down);
    is_button_down = is_down;
}

uint32_t mac_hovered_menu_item(void) { return 1u << 16 | (uint32_t)(pointer.v - 4) / 16; }
void mac_forget_hovered_menu_item(void) {}

static int16_t depth = 1;

void mac_screen(Rect *bounds, int16_t *current_depth) {
    *bounds = (Rect){0, 0, HEIGHT, WIDTH};
    *current_depth = depth = depth == 32 ? 1 : (int16_t)(depth * 2);
}

void mac_screen_colour(int16_t index, uint8_t rgb[3]) { memset(rgb, index, 3); }

/* Runs of every short length, which is the hardest thing to pack. */
void mac_copy_screen(const Rect *area, void *pixels, int16_t row_bytes) {
    assert(area->left >= 0 && area->right <= WIDTH && area->top >= 0 && area->bottom <= HEIGHT);
    assert((area->right - area->left) * depth <= row_bytes * 8);
    int run = 1 + rand() % 4;
    for (int at = 0; at < (area->bottom - area->top) * row_bytes; at++)
        ((uint8_t *)pixels)[at] = (uint8_t)(at / run);
}
