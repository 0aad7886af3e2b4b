#include "commands/commands.h"

#include "commands/arguments.h"

/* Not a table, because nothing relocates the application and so its data cannot hold addresses. */
static Handler *handler_for(Text command) {
#define MATCH(name)                                                                                          \
    if (text_is(command, #name)) return do_##name;
    COMMANDS(MATCH)
    return NULL;
}

void run_command(const Request *request, Reply *reply) {
    Text command = name_argument(request, reply, "CMD");
    Handler *handler = handler_for(command);
    if (handler)
        handler(request, reply);
    else
        reply_fail(reply, UNKNOWN_COMMAND, "%t", command);
}
