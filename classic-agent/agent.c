/* The main loop. */
#include "agent.h"

#include "commands/commands.h"
#include "protocol/heartbeat.h"
#include "protocol/share.h"

/* Polling is traffic on a slow network, so it is brisk only while a host is likely to send more. */
enum { IDLE_POLL_TICKS = 15, BRISK_POLL_TICKS = 2, BRISK_POLLS = 30 };

static void alert(const char *words) {
    uint8_t string[256];
    text_to_pascal(text_of(words), string);
    if (mac_begin_visit(NULL, NULL, string)) return;
    while (!mac_is_visit_over() && !mac_is_quitting()) mac_yield(IDLE_POLL_TICKS);
    mac_end_visit();
}

void agent_run(void) {
    if (!mailbox_open()) {
        alert("macwright Agent needs more memory. Give it 384 K in its Get Info window.");
        return;
    }
    if (!share_find()) {
        alert(
            "macwright Agent cannot tell which folder to use. Open it from the shared folder that has inbox, "
            "outbox and assets in it.");
        return;
    }
    heartbeat_start();
    while (!mailbox_drop_leftovers() && !mac_is_quitting()) mac_yield(BRISK_POLL_TICKS);

    for (int brisk_polls_left = 0; !mac_is_quitting();) {
        heartbeat_if_due();
        if (mailbox_serve_one(run_command))
            brisk_polls_left = BRISK_POLLS;
        else if (brisk_polls_left > 0)
            brisk_polls_left--;
        mac_yield(brisk_polls_left > 0 ? BRISK_POLL_TICKS : IDLE_POLL_TICKS);
    }
}
