/* Files to and from assets. They travel as MacBinary, so both forks survive any kind of share. */
#include "commands/arguments.h"
#include "commands/asset.h"
#include "commands/commands.h"
#include "protocol/heartbeat.h"
#include "protocol/macbinary.h"
#include "protocol/share.h"

typedef struct {
    Place place;
    Entry entry;
} File;

static OSErr copy_bytes(OpenFork from, OpenFork to, uint32_t size, uint8_t *buffer) {
    OSErr error = noErr;
    while (size > 0 && !error) {
        int32_t chunk = size < CHUNK_SIZE ? (int32_t)size : CHUNK_SIZE;
        size -= (uint32_t)chunk;
        error = mac_read(from, buffer, &chunk);
        if (!error) error = mac_write(to, buffer, chunk);
        mac_yield(0);
        heartbeat_if_due();
    }
    return error;
}

static OSErr copy_fork(const File *file, Fork fork, Access access, OpenFork asset, uint8_t *buffer) {
    uint32_t size = fork == DATA_FORK ? file->entry.data_size : file->entry.resource_size;
    OpenFork open;
    if (size == 0) return noErr; /* Some file servers cannot open a fork that is empty. */
    OSErr error = mac_open(&file->place, fork, access, &open);
    if (error) return error;
    error =
        access == FOR_READING ? copy_bytes(open, asset, size, buffer) : copy_bytes(asset, open, size, buffer);
    OSErr closing = mac_close(open);
    return error ? error : closing;
}

static void describe(Reply *reply, const char *result, const File *file) {
    const Entry *entry = &file->entry;
    reply_line(reply, "RESULT %s\rTYPE %k\rCREATOR %k\rDATA %d\rRESOURCE %d", result, entry->type,
               entry->creator, entry->data_size, entry->resource_size);
}

static OSErr write_padding(OpenFork asset, uint32_t fork_size) {
    uint8_t zeros[MACBINARY_BLOCK] = {0};
    return macbinary_padding(fork_size) ? mac_write(asset, zeros, macbinary_padding(fork_size)) : noErr;
}

static OSErr write_macbinary(OpenFork asset, uint8_t *buffer, const void *context) {
    const File *file = context;
    macbinary_write_header(buffer, text_of_pascal(file->place.name), &file->entry);
    OSErr error = mac_write(asset, buffer, MACBINARY_BLOCK);
    if (!error) error = copy_fork(file, DATA_FORK, FOR_READING, asset, buffer);
    if (!error) error = write_padding(asset, file->entry.data_size);
    if (!error) error = copy_fork(file, RESOURCE_FORK, FOR_READING, asset, buffer);
    return error ? error : write_padding(asset, file->entry.resource_size);
}

/* Other applications have their turns during a copy, and one may save the file. */
static bool is_unchanged(const File *file) {
    Entry now;
    return !mac_look_up(&file->place, &now) && now.modified == file->entry.modified &&
           now.data_size == file->entry.data_size && now.resource_size == file->entry.resource_size;
}

void do_retrieve_file(const Request *request, Reply *reply) {
    File file;
    Place asset = asset_argument(request, reply);
    int32_t most_kb = number_argument(request, reply, "MAXKB", 1, INT32_MAX / 1024, INT32_MAX / 1024);
    if (!file_argument(request, reply, "PATH", &file.place, &file.entry)) return;
    uint32_t size_kb = file.entry.data_size / 1024 + file.entry.resource_size / 1024;
    if (size_kb > (uint32_t)most_kb)
        reply_fail(reply, BAD_PARAMETERS, "The file has %d KB, and the limit is %d", size_kb, most_kb);
    if (reply->has_failed || !write_asset(&asset, write_macbinary, CHUNK_SIZE, &file, reply)) return;
    if (is_unchanged(&file)) {
        describe(reply, "retrieved", &file);
    } else {
        mac_delete(&asset);
        reply_fail(reply, ACCESS_DENIED, "%p changed while it was being copied", file.place.name);
    }
}

static OSErr read_forks(OpenFork asset, const File *file, uint8_t *buffer) {
    int32_t padding = macbinary_padding(file->entry.data_size);
    OSErr error = copy_fork(file, DATA_FORK, FOR_WRITING, asset, buffer);
    if (!error && padding && file->entry.resource_size) error = mac_read(asset, buffer, &padding);
    if (!error) error = copy_fork(file, RESOURCE_FORK, FOR_WRITING, asset, buffer);
    return error ? error : mac_set_finder_info(&file->place, &file->entry);
}

/* True if there is a file to replace. A DEST that ends in a colon takes the file under its own name. */
static bool choose_destination(const Request *request, Reply *reply, Text own_name, Place *place) {
    Entry old;
    bool may_replace = number_argument(request, reply, "OVERWRITE", 0, 1, 0);
    bool exists = place_argument(request, reply, "DEST", place, &old);
    if (reply->has_failed) return false;
    Text path = request_value(request, "DEST");
    if (path.bytes[path.length - 1] != ':') {
        if (!exists) return false;
    } else {
        if (reply_fail_on(reply, exists && old.is_folder ? noErr : dirNFErr, "find that folder"))
            return false;
        *place = place_in((Folder){place->parent.volume, old.folder_id}, own_name);
        OSErr error = mac_look_up(place, &old);
        if (error == fnfErr || reply_fail_on(reply, error, "look in that folder")) return false;
    }
    if (old.is_folder || !may_replace)
        reply_fail(reply, FILE_EXISTS, "There is already a %s called %p", old.is_folder ? "folder" : "file",
                   place->name);
    else if (old.is_locked_or_open)
        reply_fail(reply, ACCESS_DENIED, "%p is locked or open", place->name);
    return true;
}

/* Always the same, so that the next copy to a folder finds and removes what a crash left there. */
#define DRAFT_NAME "macwright unfinished copy"

/* The copy is finished under another name first, so that a failure costs nothing that was there. */
static void stage(const Request *request, Reply *reply, OpenFork asset, uint8_t *buffer) {
    File draft, placed;
    Text own_name;
    int32_t size = MACBINARY_BLOCK;
    if (mac_read(asset, buffer, &size) || !macbinary_read_header(buffer, &own_name, &draft.entry)) {
        reply_fail(reply, BAD_PARAMETERS, "The file in assets is not MacBinary II");
        return;
    }
    bool is_replacing = choose_destination(request, reply, own_name, &placed.place);
    if (reply->has_failed) return;
    if (text_is(text_of_pascal(placed.place.name), DRAFT_NAME)) {
        reply_fail(reply, BAD_PARAMETERS, "The agent uses that name for its own copy");
        return;
    }
    draft.place = place_in(placed.place.parent, text_of(DRAFT_NAME));
    mac_delete(&draft.place); /* If one is there and stays, creating it fails. */
    if (reply_fail_on(reply, mac_create(&draft.place), "make a file there")) return;

    OSErr error = read_forks(asset, &draft, buffer);
    if (error == eofErr) reply_fail(reply, BAD_PARAMETERS, "The file in assets is cut short");
    if (reply_fail_on(reply, error, "write the file") ||
        (is_replacing && reply_fail_on(reply, mac_delete(&placed.place), "replace the file")))
        mac_delete(&draft.place);
    else if ((error = mac_rename(&draft.place, &placed.place)))
        reply_fail(reply, TOOLBOX_ERROR, "Could not rename the copy, which is %p (Mac OS error %d)",
                   draft.place.name, error);
    else if ((error = mac_flush(placed.place.parent.volume)) ||
             (error = mac_look_up(&placed.place, &placed.entry)))
        reply_fail(reply, TOOLBOX_ERROR, "Could not check the copy (Mac OS error %d)", error);
    else
        describe(reply, "staged", &placed);
}

/* Where listings are cached, a command can be seen before the file that its host wrote first. */
static OSErr open_when_there(const Place *asset, OpenFork *open) {
    Deadline deadline = deadline_in(PATIENCE_TICKS);
    OSErr error;
    while ((error = mac_open(asset, DATA_FORK, FOR_READING, open)) == fnfErr && wait_before(deadline))
        continue;
    return error;
}

void do_stage_file(const Request *request, Reply *reply) {
    Place asset = asset_argument(request, reply);
    OpenFork open;
    if (reply->has_failed || reply_fail_on(reply, open_when_there(&asset, &open), "open the file in assets"))
        return;
    uint8_t *buffer = mac_allocate(CHUNK_SIZE);
    if (!reply_fail_on(reply, buffer ? noErr : memFullErr, "copy the file")) {
        stage(request, reply, open, buffer);
        mac_free(buffer);
    }
    mac_close(open);
}
