#include "commands/front.h"

#include "protocol/heartbeat.h"

static bool is_in_front(Serial serial) {
    Process front;
    return !mac_front_process(&front) && front.serial.high == serial.high && front.serial.low == serial.low;
}

bool bring_forward(const Process *process, Reply *reply) {
    if (process->is_faceless)
        reply_fail(reply, BAD_PARAMETERS, "%p runs only in the background", process->name);
    else if (!is_in_front(process->serial))
        reply_fail_on(reply, mac_bring_forward(process->serial), "bring it forward");
    for (Deadline deadline = deadline_in(PATIENCE_TICKS);
         !reply->has_failed && !is_in_front(process->serial);)
        if (!wait_before(deadline))
            reply_fail(reply, TIMED_OUT, "%p has not come forward. A dialog may be in the way",
                       process->name);
    return !reply->has_failed;
}

/* The system chooses whose turn a visit comes in, so it may take several to meet the one in front. */
bool visit_front(Visitor *visitor, void *context, Reply *reply) {
    Deadline deadline = deadline_in(PATIENCE_TICKS);
    do {
        if (reply_fail_on(reply, mac_begin_visit(visitor, context, NULL), "look at the front application"))
            return false;
        while (!mac_is_visit_over() && wait_before(deadline)) continue;
        if (mac_end_visit()) return true;
    } while (wait_before(deadline));
    reply_fail(reply, TIMED_OUT,
               "The agent could not look at the front application. Take a screenshot instead");
    return false;
}

bool await_input_taken(Reply *reply) {
    for (Deadline deadline = deadline_in(PATIENCE_TICKS); mac_is_input_waiting();) {
        if (!wait_before(deadline)) {
            reply_fail(reply, TIMED_OUT,
                       "The front application is not taking keys or clicks. One is still waiting");
            return false;
        }
    }
    return true;
}
