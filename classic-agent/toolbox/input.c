/* Standing in for the keyboard and the mouse, the way their drivers report to the system. */
#include "toolbox/traps.h"

enum { smKCHRCache = 38, btnState = 0x0080, BUTTON_UP = 0x80, MAX_QUEUED_EVENTS = 64 };
enum { HOLD_TICKS = 15 * TICKS_PER_SECOND }; /* Longer than a gesture ever rests. */

static TMTask timer;
static TimerStep *timer_step;
static int32_t timer_milliseconds;

uint8_t mac_character_of(uint8_t key_code, uint16_t modifiers) {
    const void *layout = GetScriptManagerVariable(smKCHRCache);
    uint32_t dead_key_state = 0;
    return layout ? (uint8_t)KeyTranslate(layout, modifiers | key_code, &dead_key_state) : 0;
}

OSErr mac_press_key(uint8_t key_code, uint8_t character, uint16_t modifiers) {
    EvQEl *event;
    OSErr error = PPostEvent(keyDown, (uint32_t)key_code << 8 | character, &event);
    if (!error) event->evtQModifiers = modifiers | btnState;
    return error;
}

/* OSEventAvail is not documented to work in the background, nor at interrupt time. */
bool mac_is_input_waiting(void) {
    const volatile EvQEl *event = EventQueue.qHead;
    for (int seen = 0; event && seen < MAX_QUEUED_EVENTS; seen++, event = event->qLink)
        if (event->evtQWhat == keyDown || event->evtQWhat == mouseDown) return true;
    return false;
}

/* A Mac Plus copies its real button over MBState, unless MBTicks says that it has only just changed. */
static void hold_button(bool is_down) { MBTicks = Ticks + (is_down ? HOLD_TICKS : 0); }

void mac_move_pointer(Point point) {
    if (timer_step && MBState != BUTTON_UP) hold_button(true);
    MTemp = point;
    RawMouse = point;
    Mouse = point;
    CrsrNew = CrsrCouple;
}

void mac_set_button(bool is_down, Point point) {
    EvQEl *event;
    hold_button(is_down);
    MBState = is_down ? 0 : BUTTON_UP;
    if (PPostEvent(is_down ? mouseDown : mouseUp, 0, &event)) return;
    event->evtQWhere = point;
    event->evtQModifiers = is_down ? 0 : btnState;
}

uint32_t mac_double_click_ticks(void) { return DoubleTime; }

int16_t mac_menu_bar_height(void) { return MBarHeight; }

/* A menu's definition procedure keeps this up to date, for MenuChoice. */
uint32_t mac_hovered_menu_item(void) { return MenuDisable; }

void mac_forget_hovered_menu_item(void) { MenuDisable = 0; }

/* This needs no glue: it takes no arguments, and finds its globals by the program counter, not by A5. */
static void on_timer(void) {
    if (timer_step()) PrimeTime(&timer, timer_milliseconds);
}

void mac_start_timer(TimerStep *step, int32_t milliseconds) {
    timer_step = step;
    timer_milliseconds = milliseconds;
    timer = (TMTask){.tmAddr = on_timer};
    InsTime(&timer);
    PrimeTime(&timer, milliseconds);
}

void mac_stop_timer(void) {
    RmvTime(&timer);
    timer_step = NULL;
}
