#include "protocol/share.h"

Share share;

static bool find_folder(Folder parent, const char *name, Folder *found) {
    Place place = place_in(parent, text_of(name));
    Entry entry;
    if (mac_look_up(&place, &entry) || !entry.is_folder) return false;
    *found = (Folder){parent.volume, entry.folder_id};
    return true;
}

static bool adopt(Folder home) {
    Share found = {.home = home};
    if (!find_folder(home, "inbox", &found.inbox) || !find_folder(home, "outbox", &found.outbox) ||
        !find_folder(home, "assets", &found.assets))
        return false;
    share = found;
    return true;
}

bool share_find(void) {
    Folder folder;
    if (!mac_own_folder(&folder) && adopt(folder)) return true;

    /* With a choice of shares, it might answer in another Mac's name. */
    int candidates = 0;
    Volume volume;
    for (int16_t index = 1; !mac_volume(index, &volume); index++) {
        Folder root = {volume.number, ROOT_FOLDER_ID};
        candidates += adopt(root);
        candidates += find_folder(root, "AgentBridge", &folder) && adopt(folder);
    }
    return candidates == 1;
}

bool share_refresh(void) { return adopt(share.home); }

static OSErr write_parts(const Place *place, const Text *parts, int count) {
    OpenFork fork;
    OSErr error = mac_open(place, DATA_FORK, FOR_WRITING, &fork);
    if (error) return error;
    for (int index = 0; index < count && !error; index++)
        if (parts[index].length > 0) error = mac_write(fork, parts[index].bytes, parts[index].length);
    OSErr closing = mac_close(fork);
    return error ? error : closing;
}

OSErr share_publish(Folder folder, Text name, const Text *parts, int count) {
    Place draft = place_in(folder, text_of("macwright.tmp")), final = place_in(folder, name);
    OSErr error = mac_create(&draft);
    if (error == dupFNErr && !mac_delete(&draft)) error = mac_create(&draft);
    if (!error) error = write_parts(&draft, parts, count);
    if (!error) {
        mac_delete(&final); /* A Mac does not rename over a file. */
        error = mac_rename(&draft, &final);
    }
    if (error) mac_delete(&draft);
    return error;
}
