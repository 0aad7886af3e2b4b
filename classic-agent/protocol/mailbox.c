#include "protocol/mailbox.h"

#include "protocol/heartbeat.h"
#include "protocol/share.h"

enum { REMEMBERED_COMMANDS = 32, NAME_LENGTH = sizeof "C00000.msg" - 1 };

typedef struct {
    Place place;
    int32_t sequence, size;
    uint32_t fingerprint;
} CommandFile;

static char *content, *reply_buffer;
/* Latest first. It stops a command that cannot be deleted, or that a file server brings back. */
static uint32_t dealt_with[REMEMBERED_COMMANDS];

bool mailbox_open(void) {
    content = mac_allocate(MAX_MESSAGE_SIZE + 1);
    reply_buffer = mac_allocate(MAX_MESSAGE_SIZE);
    return content && reply_buffer;
}

static int position_of(uint32_t fingerprint) {
    int at = 0;
    while (at < REMEMBERED_COMMANDS && dealt_with[at] != fingerprint) at++;
    return at;
}

static void remember(uint32_t fingerprint) {
    int at = position_of(fingerprint);
    if (at == REMEMBERED_COMMANDS) at--;
    for (; at > 0; at--) dealt_with[at] = dealt_with[at - 1];
    dealt_with[0] = fingerprint;
}

static bool has_command_name(CommandFile *file) {
    Text name = text_of_pascal(file->place.name);
    return name.length == NAME_LENGTH && text_is((Text){name.bytes, 1}, "C") &&
           text_to_number((Text){name.bytes + 1, 5}, &file->sequence) &&
           text_is((Text){name.bytes + 6, 4}, ".msg");
}

/* Moves `index` on to the next command file. fnfErr when there are no more. */
static OSErr find_next(int16_t *index, CommandFile *file) {
    Entry entry;
    while (*index < INT16_MAX) {
        OSErr error = mac_list(share.inbox, ++*index, &file->place, &entry);
        if (error || (!entry.is_folder && has_command_name(file))) return error;
    }
    return fnfErr;
}

static bool read_content(CommandFile *file) {
    OpenFork fork;
    if (mac_open(&file->place, DATA_FORK, FOR_READING, &fork)) return false;
    file->size = MAX_MESSAGE_SIZE + 1;
    OSErr error = mac_read(fork, content, &file->size);
    mac_close(fork);
    if (error && error != eofErr) return false;

    /* The number is not enough: some hosts start again from 1 in every process. */
    uint32_t hash = (uint32_t)file->sequence + 1;
    for (int32_t at = 0; at < file->size; at++) {
        hash += (uint8_t)content[at];
        hash += hash << 10;
        hash ^= hash >> 6;
    }
    file->fingerprint = hash ? hash : 1;
    return true;
}

bool mailbox_drop_leftovers(void) {
    CommandFile file;
    OSErr error;
    for (int16_t index = 0; !(error = find_next(&index, &file));) {
        if (!mac_delete(&file.place)) return false; /* The others have moved up, so start again. */
        if (!read_content(&file)) return false;
        remember(file.fingerprint);
    }
    return error == fnfErr;
}

static void send(Reply *reply, int32_t sequence) {
    char name[NAME_LENGTH];
    Writer writer = {name, sizeof name, 0, false};
    Text parts[REPLY_PARTS];
    write_format(&writer, "R%5.msg", sequence);
    reply_end(reply, parts);
    /* The command has run, so its reply is worth another try or two. */
    Deadline deadline = deadline_in(TICKS_PER_SECOND / 2);
    while (share_publish(share.outbox, written(&writer), parts, REPLY_PARTS) && wait_before(deadline))
        continue;
    reply_dispose(reply);
}

static void answer(const CommandFile *file, const Request *request, OSErr deleting, Handler *handler) {
    Reply reply;
    int32_t sequence;
    reply_begin(&reply, reply_buffer, MAX_MESSAGE_SIZE, file->sequence);
    if (deleting)
        reply_fail(&reply, ACCESS_DENIED, "The agent may not delete from inbox, so it runs nothing (%d)",
                   deleting);
    else if (file->size > MAX_MESSAGE_SIZE)
        reply_fail(&reply, BAD_PARAMETERS, "The command is over %d bytes", MAX_MESSAGE_SIZE);
    else if (request->problem)
        reply_fail(&reply, BAD_PARAMETERS, "%s", request->problem);
    else if (!text_to_number(request_value(request, "SEQ"), &sequence) || sequence != file->sequence)
        reply_fail(&reply, BAD_PARAMETERS, "SEQ is not the number in the file's name");
    else
        handler(request, &reply);
    send(&reply, file->sequence);
}

bool mailbox_serve_one(Handler *handler) {
    CommandFile file;
    Request request;
    for (int16_t index = 0; !find_next(&index, &file);) {
        if (!read_content(&file)) continue;
        bool is_new = position_of(file.fingerprint) == REMEMBERED_COMMANDS;
        if (is_new && file.size <= MAX_MESSAGE_SIZE && !request_parse(&request, content, file.size)) continue;

        OSErr deleting = mac_delete(&file.place);
        /* Its host has just withdrawn it, or still has it open. */
        if (deleting == fnfErr || deleting == fBsyErr) continue;
        remember(file.fingerprint);
        if (is_new) {
            heartbeat_set_busy(file.sequence);
            answer(&file, &request, deleting, handler);
            heartbeat_set_busy(0);
            return true;
        }
    }
    return false;
}
