/* Starting applications, and opening documents in them. */
#include "commands/arguments.h"
#include "commands/commands.h"
#include "commands/events.h"
#include "commands/front.h"

#define FINDER_CREATOR CODE('M', 'A', 'C', 'S')
#define UNKNOWN_CREATOR CODE('?', '?', '?', '?')

static bool is_application(const Entry *entry) {
    /* The other two are control panels and desk accessories that are applications, from Mac OS 8. */
    return !entry->is_folder &&
           (entry->type == CODE('A', 'P', 'P', 'L') || entry->type == CODE('A', 'P', 'P', 'C') ||
            entry->type == CODE('A', 'P', 'P', 'D'));
}

static bool find_running_by_creator(Code creator, Process *process) {
    for (*process = (Process){0}; !mac_next_process(process);)
        if (process->creator == creator) return true;
    return false;
}

static bool find_running_by_place(const Place *place, Process *process) {
    const Place *own = &process->application;
    for (*process = (Process){0}; !mac_next_process(process);)
        if (own->parent.volume == place->parent.volume && own->parent.id == place->parent.id &&
            text_matches(text_of_pascal(own->name), text_of_pascal(place->name)))
            return true;
    return false;
}

/* A desktop database goes on naming applications that have been thrown away. */
static bool find_installed(Code creator, Place *application) {
    Volume volume;
    Entry entry;
    for (int16_t index = 1; !mac_volume(index, &volume); index++)
        if (!mac_find_application(creator, volume.number, application) && !mac_look_up(application, &entry) &&
            is_application(&entry) && entry.creator == creator)
            return true;
    return false;
}

static void use_running(const Process *process, const Message *message, Reply *reply) {
    if (message && !send_message(process, message, reply)) return;
    if (!process->is_faceless) bring_forward(process, reply);
    reply_line(reply, "RESULT already_running\rPID %d", process->serial.low);
}

static void launch(const Place *application, const Message *message, Reply *reply) {
    Serial serial;
    if (!reply_fail_on(reply, mac_launch(application, message, &serial), "launch it"))
        reply_line(reply, "RESULT launched\rPID %d", serial.low);
}

static bool start_by_creator(Code creator, const Message *message, Reply *reply) {
    Process process;
    Place application;
    if (find_running_by_creator(creator, &process))
        use_running(&process, message, reply);
    else if (find_installed(creator, &application))
        launch(&application, message, reply);
    else
        return false;
    return true;
}

static void fail_for_creator(Code creator, Reply *reply) {
    reply_fail(reply, APPLICATION_NOT_FOUND,
               "No running application or desktop database has the creator '%k'", creator);
}

void do_launch_app(const Request *request, Reply *reply) {
    if (has_argument(request, "CREATOR")) {
        Code creator = code_argument(request, reply, "CREATOR");
        if (reply->has_failed || start_by_creator(creator, NULL, reply)) return;
        if (!has_argument(request, "PATH")) fail_for_creator(creator, reply);
    }
    Place application;
    Entry entry;
    Process process;
    if (!place_argument(request, reply, "PATH", &application, &entry) || !is_application(&entry))
        reply_fail(reply, APPLICATION_NOT_FOUND, "There is no application at that path");
    else if (find_running_by_place(&application, &process))
        use_running(&process, NULL, reply);
    else
        launch(&application, NULL, reply);
}

void do_open_document(const Request *request, Reply *reply) {
    Place document;
    Entry entry;
    Message open = {.suite = CORE_SUITE, .id = OPEN_EVENT, .document = &document};
    if (!existing_argument(request, reply, "PATH", &document, &entry)) return;

    Code creator = entry.is_folder ? FINDER_CREATOR : entry.creator;
    if (has_argument(request, "CREATOR"))
        creator = code_argument(request, reply, "CREATOR");
    else if (is_application(&entry))
        reply_fail(reply, BAD_PARAMETERS, "%p is an application. Launch it instead", document.name);
    else if (creator == 0 || creator == UNKNOWN_CREATOR) /* Applications go without one too. */
        reply_fail(reply, APPLICATION_NOT_FOUND, "%p has no creator of its own", document.name);
    if (!reply->has_failed && !start_by_creator(creator, &open, reply)) fail_for_creator(creator, reply);
}
