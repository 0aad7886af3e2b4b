/* Each application has a copy of the clipboard, and only that of the one in front counts. So the agent
 * comes forward for a moment, which also makes the other application hand over what it had kept private. */
#include "commands/commands.h"
#include "commands/front.h"
#include "protocol/heartbeat.h"

static void in_front(Handler *handler, const Request *request, Reply *reply) {
    Process before;
    if (reply_fail_on(reply, mac_front_process(&before), "find the front application")) return;
    if (before.is_agent) {
        handler(request, reply);
        return;
    }
    reply_fail_on(reply, mac_bring_agent_forward(), "come forward for the clipboard");
    for (Deadline deadline = deadline_in(PATIENCE_TICKS); !reply->has_failed && !mac_has_agent_resumed();)
        if (!wait_before(deadline))
            reply_fail(reply, TIMED_OUT,
                       "The agent could not come forward for the clipboard. Close any dialog");
    if (!reply->has_failed) handler(request, reply);

    /* After a failure too, or the agent would jump forward once the dialog has gone. */
    if (reply->has_failed)
        mac_bring_forward(before.serial);
    else
        bring_forward(&before, reply);
}

static void get(const Request *, Reply *reply) {
    Text text = {NULL, 0};
    OSErr error = mac_get_clipboard(&text);
    if (error == noTypeErr)
        reply_line(reply, "RESULT empty\rTEXT");
    else if (!reply_fail_on(reply, error, "copy the clipboard"))
        reply_clipboard(reply, text);
}

static void set(const Request *request, Reply *reply) {
    Text text = request_value(request, "TEXT");
    if (!reply_fail_on(reply, mac_set_clipboard(text), "set the clipboard"))
        reply_line(reply, "RESULT clipboard_set\rLENGTH %d", text.length);
}

void do_get_clipboard(const Request *request, Reply *reply) { in_front(get, request, reply); }

void do_set_clipboard(const Request *request, Reply *reply) {
    if (request_value(request, "TEXT").bytes)
        in_front(set, request, reply);
    else
        reply_fail(reply, BAD_PARAMETERS, "TEXT is missing");
}
