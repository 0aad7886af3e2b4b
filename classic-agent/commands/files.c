/* Volumes and folders. */
#include "commands/arguments.h"
#include "commands/commands.h"

/* Few enough for a file server on LocalTalk to list well within a host's time limit. */
enum { PAGE_ENTRIES = 128 };

void do_get_volumes(const Request *, Reply *reply) {
    Volume volume;
    int16_t count = 0;
    OSErr error;
    while (!(error = mac_volume((int16_t)(count + 1), &volume)))
        reply_line(reply, "VOLUME %d|%p|%d|%d", ++count, volume.name, volume.free_kb, volume.total_kb);
    if (error != nsvErr) reply_fail_on(reply, error, "list the volumes");
    reply_line(reply, "COUNT %d", count);
}

static void write_entry(Reply *reply, int32_t index, const Place *place, const Entry *entry) {
    if (entry->is_folder)
        reply_line(reply, "FILEENTRY %d|%p|fold|MACS|0|1", index, place->name);
    else
        reply_line(reply, "FILEENTRY %d|%p|%k|%k|%d|0", index, place->name, entry->type, entry->creator,
                   entry->data_size);
}

void do_list_folder(const Request *request, Reply *reply) {
    Place place;
    Entry entry;
    int32_t start = number_argument(request, reply, "START", 1, INT16_MAX, 1), index = start;
    if (existing_argument(request, reply, "PATH", &place, &entry) && !entry.is_folder)
        reply_fail(reply, FILE_NOT_FOUND, "%p is a file, not a folder", place.name);
    if (reply->has_failed) return;

    Folder folder = {place.parent.volume, entry.folder_id};
    for (; index <= INT16_MAX; index++) {
        OSErr error = mac_list(folder, (int16_t)index, &place, &entry);
        if (error == fnfErr || reply_fail_on(reply, error, "list the folder")) break;
        if (index == start + PAGE_ENTRIES) {
            reply_line(reply, "NEXT %d", index);
            break;
        }
        write_entry(reply, index, &place, &entry);
    }
    reply_line(reply, "COUNT %d", index - start);
}

void do_delete_file(const Request *request, Reply *reply) {
    Place place;
    Entry entry;
    if (!existing_argument(request, reply, "PATH", &place, &entry)) return;
    if (reply_fail_on(reply, mac_delete(&place), "delete it")) return;
    mac_flush(place.parent.volume);
    reply_line(reply, "RESULT deleted");
}
