#include "protocol/path.h"

Place place_in(Folder folder, Text name) {
    Place place = {.parent = folder};
    text_to_pascal(name, place.name);
    return place;
}

bool path_is_full(Text path) {
    while (path.length > 0) {
        Text name = text_take_until(&path, ':');
        if (name.length == 0 || name.length > MAX_NAME_LENGTH) return false;
    }
    return true;
}

static OSErr find_root(Text name, Place *place, Entry *entry) {
    Volume volume;
    OSErr error;
    for (int16_t index = 1; !(error = mac_volume(index, &volume)); index++)
        if (text_matches(text_of_pascal(volume.name), name)) break;
    *place = place_in((Folder){volume.number, ABOVE_ROOT_ID}, name);
    *entry = (Entry){.is_folder = true, .folder_id = ROOT_FOLDER_ID};
    return error;
}

/* A name at a time, because given a whole path, Executor's FSMakeFSSpec puts a new file in the wrong folder.
 */
OSErr path_follow(Text path, Place *place, Entry *entry) {
    OSErr error = find_root(text_take_until(&path, ':'), place, entry);
    while (!error && entry->is_folder && path.length > 0) {
        *place = place_in((Folder){place->parent.volume, entry->folder_id}, text_take_until(&path, ':'));
        error = mac_look_up(place, entry);
    }
    return path.length > 0 && (!error || error == fnfErr) ? dirNFErr : error;
}
