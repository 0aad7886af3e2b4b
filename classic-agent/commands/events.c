#include "commands/events.h"

bool send_message(const Process *target, const Message *message, Reply *reply) {
    OSErr error;
    if (!target->takes_apple_events)
        reply_fail(reply, EVENT_NOT_DELIVERED, "%p does not take Apple Events", target->name);
    else if ((error = mac_send(target->serial, message)))
        reply_fail(reply, EVENT_NOT_DELIVERED, "Could not send the event (Mac OS error %d)", error);
    return !reply->has_failed;
}
