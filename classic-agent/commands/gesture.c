#include "commands/gesture.h"

#include "commands/front.h"
#include "protocol/heartbeat.h"

enum {
    STEP_MILLISECONDS = 20,
    CLICK_STEPS = 2,    /* Down, and then up. */
    TAKING_STEPS = 150, /* For the application to notice the press. */
    REST_STEPS = 10,    /* At each end of a drag, for a slow application to see the pointer there. */
    TRAVEL_STEPS = 16,
    SEEKING_STEPS = 200, /* To get one item nearer. */
    STEADY_STEPS = 5,    /* On the right item, before letting go. */
    LINGER_STEPS = 40,   /* From Mac OS 8, a menu stays open after a shorter press. */
    SEEKING_PIXELS = 4,
    TITLE_INSET = 10,
};

typedef enum { PRESSING, CLICKING, AWAITING, DRAGGING, SEEKING, LEAVING_MENU, OVER } Phase;

typedef struct {
    Phase phase, once_taken;
    int16_t steps; /* Within the phase. */
    Point from, to, pointer;
    int16_t clicks_left, menu_id, item, nearest_item, steps_here, lowest;
    bool is_down, has_succeeded;
} Gesture;

static Gesture gesture;
static volatile bool is_playing;
static Deadline next_may_start;

static void enter(Phase phase) {
    gesture.phase = phase;
    gesture.steps = 0;
}

static void move_to(Point point) { mac_move_pointer(gesture.pointer = point); }

static void set_button(bool is_down) { mac_set_button(gesture.is_down = is_down, gesture.pointer); }

static void finish(bool has_succeeded) {
    if (gesture.is_down) set_button(false);
    gesture.has_succeeded = has_succeeded;
    enter(OVER);
}

static void step_click(void) {
    if (gesture.steps < CLICK_STEPS) return;
    enter(CLICKING);
    set_button(!gesture.is_down);
    if (!gesture.is_down && --gesture.clicks_left == 0) finish(true);
}

static int16_t part_way(int16_t from, int16_t to, int steps) {
    return (int16_t)((from * (TRAVEL_STEPS - steps) + to * steps) / TRAVEL_STEPS);
}

static void step_drag(void) {
    int travelled = gesture.steps - REST_STEPS;
    if (travelled > TRAVEL_STEPS + REST_STEPS)
        finish(true);
    else if (travelled > 0 && travelled <= TRAVEL_STEPS)
        move_to((Point){part_way(gesture.from.v, gesture.to.v, travelled),
                        part_way(gesture.from.h, gesture.to.h, travelled)});
}

static void seek_at(int v) {
    int highest = mac_menu_bar_height() + SEEKING_PIXELS;
    move_to((Point){(int16_t)(v < highest          ? highest
                              : v > gesture.lowest ? gesture.lowest
                                                   : v),
                    gesture.from.h});
    mac_forget_hovered_menu_item();
    gesture.steps_here = 0;
}

/* Heights vary with the system, the font and the item. So the pointer feels its way down by what the menu
 * says is under it, and the button is let go only on the right item or back on the title. */
static void step_seek(void) {
    uint32_t hovered = mac_hovered_menu_item();
    int16_t item = (int16_t)(hovered >> 16) == gesture.menu_id ? (int16_t)hovered : 0;
    if (gesture.steps > 1 && item > gesture.nearest_item && item <= gesture.item) {
        gesture.nearest_item = item;
        gesture.steps = 2;
    }
    if (gesture.steps > SEEKING_STEPS) {
        move_to(gesture.from);
        enter(LEAVING_MENU);
    } else if (gesture.steps == 1) {
        seek_at(0);
    } else if (item == gesture.item) {
        if (++gesture.steps_here >= STEADY_STEPS) finish(true);
    } else if (item != 0) {
        seek_at(gesture.pointer.v + (item < gesture.item ? SEEKING_PIXELS : -SEEKING_PIXELS));
    }
}

static bool step(void) {
    gesture.steps++;
    switch (gesture.phase) {
    case PRESSING:
        set_button(true);
        enter(gesture.clicks_left ? CLICKING : AWAITING);
        break;
    case AWAITING:
        if (!mac_is_input_waiting())
            enter(gesture.once_taken);
        else if (gesture.steps > TAKING_STEPS)
            finish(false);
        break;
    case CLICKING: step_click(); break;
    case DRAGGING: step_drag(); break;
    case SEEKING: step_seek(); break;
    case LEAVING_MENU:
        if (gesture.steps > LINGER_STEPS) finish(gesture.item == 0);
        break;
    case OVER: break;
    }
    return is_playing = gesture.phase != OVER;
}

static bool play(const Gesture *planned, Reply *reply, const char *failure) {
    if (!await_input_taken(reply)) return false;
    /* Two clicks that were asked for apart must not make a double click. */
    while (next_may_start && wait_before(next_may_start)) continue;

    gesture = *planned;
    move_to(gesture.from);
    is_playing = true;
    mac_start_timer(step, STEP_MILLISECONDS);
    while (is_playing) wait_before(deadline_in(PATIENCE_TICKS)); /* Every phase counts its steps, and ends. */
    mac_stop_timer();

    next_may_start = deadline_in((int32_t)mac_double_click_ticks());
    if (await_input_taken(reply) && !gesture.has_succeeded) reply_fail(reply, TIMED_OUT, "%s", failure);
    return !reply->has_failed;
}

bool gesture_click(Point point, int16_t clicks, Reply *reply) {
    return play(&(Gesture){.from = point, .clicks_left = clicks}, reply, "The click was not finished");
}

bool gesture_drag(Point from, Point to, Reply *reply) {
    return play(&(Gesture){.from = from, .to = to, .once_taken = DRAGGING}, reply,
                "The front application noticed the press too late, and got a click instead of a drag");
}

bool gesture_choose(const Menu *menu, int16_t item, Reply *reply) {
    Rect screen;
    int16_t depth;
    mac_screen(&screen, &depth);
    Gesture planned = {
        .from = {mac_menu_bar_height() / 2, (int16_t)(menu->left + TITLE_INSET)},
        .once_taken = item ? SEEKING : LEAVING_MENU,
        .menu_id = menu->id,
        .item = item,
        .lowest = (int16_t)(screen.bottom - 2 * SEEKING_PIXELS),
    };
    return play(&planned, reply,
                "The pointer did not reach that item, so nothing was chosen. Try its shortcut");
}
