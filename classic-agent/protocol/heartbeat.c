#include "protocol/heartbeat.h"

#include "protocol/reply.h"
#include "protocol/share.h"

#define CAPABILITIES                                                                                         \
    "modifiers,menu_select,function_keys,event_params,exact_text,launch_by_creator,whole_lists,"             \
    "front_app,paced_typing,screenshot,open_document,file_transfer"

enum { BEAT_TICKS = 2 * TICKS_PER_SECOND };

static uint32_t started_at;
static Deadline next_beat;
static int32_t busy_with;

Deadline deadline_in(int32_t ticks) { return mac_ticks() + (uint32_t)ticks; }

static bool has_passed(Deadline deadline) { return (int32_t)(mac_ticks() - deadline) >= 0; }

void heartbeat_start(void) { next_beat = started_at = mac_ticks(); }

void heartbeat_set_busy(int32_t sequence) { busy_with = sequence; }

int32_t uptime_seconds(void) { return (int32_t)((mac_ticks() - started_at) / TICKS_PER_SECOND); }

void heartbeat_if_due(void) {
    if (!has_passed(next_beat)) return;
    next_beat = deadline_in(BEAT_TICKS);
    /* Once the share is unmounted, its volume's number may go to the next disk. */
    if (!share_refresh()) return;

    char buffer[384];
    Writer writer = {buffer, sizeof buffer, 0, false};
    Process front;
    About about;
    mac_about(&about);
    write_format(&writer, "BRIDGE " PROTOCOL_VERSION "\rUPTIME %d\rTICKS %d\r", uptime_seconds(),
                 mac_ticks());
    if (!mac_front_process(&front) && !text_has(text_of_pascal(front.name), '\r'))
        write_format(&writer, "FRONTAPP %p\r", front.name);
    write_format(&writer, "FREEMEM %d\rCAPS " CAPABILITIES "\r", about.free_kb);
    if (busy_with) write_format(&writer, "BUSY %5\r", busy_with);
    write_ending(&writer);

    /* If this fails there is nobody to tell, and the next beat tries again. */
    Text content = written(&writer);
    share_publish(share.home, text_of("heartbeat"), &content, 1);
}

bool wait_before(Deadline deadline) {
    if (has_passed(deadline)) return false;
    mac_yield(1);
    heartbeat_if_due();
    return true;
}
