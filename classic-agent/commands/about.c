/* The agent itself. */
#include "agent.h"
#include "commands/commands.h"
#include "protocol/heartbeat.h"

void do_ping(const Request *, Reply *reply) { reply_line(reply, "RESULT pong"); }

void do_get_about(const Request *, Reply *reply) {
    About about;
    mac_about(&about);
    int version = about.system_version;
    reply_line(reply, "AGENT macwright Agent " AGENT_VERSION "\rPROTOCOL " PROTOCOL_VERSION);
    reply_line(reply, "OSVERSION %d.%d.%d", version >> 8, version >> 4 & 15, version & 15);
    reply_line(reply, "MACHINE %d\rRAMKB %d\rFREEMEM %d", about.machine, about.ram_kb, about.free_kb);
    reply_line(reply, "UPTIME %d\rRESULT about_info", uptime_seconds());
}

void do_shutdown(const Request *, Reply *reply) {
    mac_quit();
    reply_line(reply, "RESULT shutting_down");
}
