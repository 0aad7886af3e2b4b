/* The front application's windows. No documented call reaches those of the others. */
#include "commands/arguments.h"
#include "commands/commands.h"
#include "commands/front.h"
#include "protocol/heartbeat.h"

enum { USUAL_WAIT_SECONDS = 10, MAX_WAIT_SECONDS = 120 };

typedef struct {
    Text title;
    bool is_shown;
} Sought;

static bool next_visible(int16_t *index, Window *window) {
    while (mac_window(++*index, window))
        if (window->is_visible) return true;
    return false;
}

static void list_windows(void *reply) {
    Process front = {0};
    Window window;
    const Rect *box = &window.content;
    int count = 0;
    mac_front_process(&front);
    Text owner = text_of_pascal(front.name);
    if (owner.length == 0 || text_has(owner, '|') || text_has(owner, '\r')) owner = text_of("?");
    for (int16_t index = 0; next_visible(&index, &window); count++)
        reply_line(reply, "WINDOW %d|%t|%t|%d,%d,%d,%d|%s", count + 1, owner, window.title, box->left,
                   box->top, box->right, box->bottom, count == 0 ? "front" : "back");
    reply_line(reply, "COUNT %d\rSCOPE front_app", count);
}

static void describe_front_window(void *reply) {
    Window window;
    const Rect *box = &window.content;
    int16_t index = 0;
    if (next_visible(&index, &window))
        reply_line(reply, "TITLE %t\rBOUNDS %d,%d,%d,%d\rRESULT window_info", window.title, box->left,
                   box->top, box->right, box->bottom);
    else
        reply_line(reply, "RESULT no_windows");
}

static void seek_window(void *context) {
    Sought *sought = context;
    Window window;
    for (int16_t index = 0; next_visible(&index, &window);)
        sought->is_shown |= text_matches(window.title, sought->title);
}

void do_list_windows(const Request *, Reply *reply) { visit_front(list_windows, reply, reply); }

void do_get_front_window(const Request *, Reply *reply) { visit_front(describe_front_window, reply, reply); }

static Deadline timeout_argument(const Request *request, Reply *reply) {
    return deadline_in(number_argument(request, reply, "TIMEOUT", 0, MAX_WAIT_SECONDS, USUAL_WAIT_SECONDS) *
                       TICKS_PER_SECOND);
}

void do_wait_for_window(const Request *request, Reply *reply) {
    Sought sought = {name_argument(request, reply, "TITLE"), false};
    Deadline deadline = timeout_argument(request, reply);
    while (!reply->has_failed && visit_front(seek_window, &sought, reply) && !sought.is_shown)
        if (!wait_before(deadline))
            reply_fail(reply, TIMED_OUT, "No window called %t came to the front", sought.title);
    reply_line(reply, "RESULT window_found");
}

/* Idle is having taken all input and asked for more, which is when a visit comes. */
void do_wait_for_idle(const Request *request, Reply *reply) {
    Deadline deadline = timeout_argument(request, reply);
    while (!reply->has_failed && mac_is_input_waiting())
        if (!wait_before(deadline))
            reply_fail(reply, TIMED_OUT, "The front application still has input waiting");
    if (!reply->has_failed && visit_front(NULL, NULL, reply)) reply_line(reply, "RESULT idle");
}
