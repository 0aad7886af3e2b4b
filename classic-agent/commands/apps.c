/* Applications that are running. */
#include "commands/arguments.h"
#include "commands/commands.h"
#include "commands/events.h"
#include "commands/front.h"

void do_list_processes(const Request *, Reply *reply) {
    Process process = {0};
    int count = 0;
    OSErr error;
    while (!(error = mac_next_process(&process)))
        reply_line(reply, "PROCESS %d|%p|%k|%d|%d", ++count, process.name, process.creator,
                   process.serial.low, process.partition_kb);
    if (error != procNotFound) reply_fail_on(reply, error, "list the processes");
    reply_line(reply, "COUNT %d", count);
}

void do_activate_app(const Request *request, Reply *reply) {
    Process process;
    if (process_argument(request, reply, "NAME", &process) && bring_forward(&process, reply))
        reply_line(reply, "RESULT activated");
}

void do_quit_app(const Request *request, Reply *reply) {
    Process process;
    Message quit = {.suite = CORE_SUITE, .id = QUIT_EVENT};
    if (process_argument(request, reply, "NAME", &process) && send_message(&process, &quit, reply))
        reply_line(reply, "RESULT quit_sent");
}

/* `odoc`, which is in the core suite, or `misc/dosc`. */
static void read_event(Text event, Reply *reply, Message *message) {
    message->suite = CORE_SUITE;
    if (event.length == 9 && event.bytes[4] == '/') {
        text_to_code((Text){event.bytes, 4}, &message->suite);
        event = (Text){event.bytes + 5, 4};
    }
    if (event.length != 4 || !text_to_code(event, &message->id))
        reply_fail(reply, BAD_PARAMETERS, "EVENT must be a code such as odoc, or two such as misc/dosc");
}

void do_send_appleevent(const Request *request, Reply *reply) {
    Message message = {.text = request_value(request, "PARAMS")};
    Process process;
    Place document;
    Entry entry;
    read_event(request_value(request, "EVENT"), reply, &message);
    if (message.suite == CORE_SUITE && (message.id == OPEN_EVENT || message.id == PRINT_EVENT)) {
        existing_argument(request, reply, "PARAMS", &document, &entry);
        message.document = &document;
    }
    if (process_argument(request, reply, "TARGET", &process) && send_message(&process, &message, reply))
        reply_line(reply, "RESULT %k_sent", message.id);
}
