/* The file half of mac.h, in memory. Outside inbox and outbox, calls fail at random. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "stand_in.h"

enum { MAX_ITEMS = 64, MAX_OPEN = 4, VOLUME = -1 };

typedef struct {
    bool exists;
    Place place;
    Entry entry;
    char *forks[2];
} Item;

typedef struct {
    Item *item;
    Fork fork;
    uint32_t mark;
} Opened;

static Item items[MAX_ITEMS];
static Opened opened[MAX_OPEN];

static uint32_t *size_of(Item *item, Fork fork) {
    return fork == DATA_FORK ? &item->entry.data_size : &item->entry.resource_size;
}

static Item *find(const Place *place) {
    assert(place->name[0] <= MAX_NAME_LENGTH);
    for (Item *item = items; item < items + MAX_ITEMS; item++)
        if (item->exists && item->place.parent.id == place->parent.id &&
            text_matches(text_of_pascal(item->place.name), text_of_pascal(place->name)))
            return item;
    return NULL;
}

static OSErr fault_at(const Place *place) {
    bool is_spared = place->parent.id == INBOX || place->parent.id == OUTBOX || !is_running_case;
    return is_spared ? noErr : random_fault();
}

static Place place_of(int32_t folder, Text name) {
    Place place = {.parent = {VOLUME, folder}};
    text_to_pascal(name, place.name);
    return place;
}

static void discard(Item *item) {
    free(item->forks[DATA_FORK]);
    free(item->forks[RESOURCE_FORK]);
    *item = (Item){0};
}

static Item *add(Place place) {
    Item *item = items;
    while (item->exists) assert(++item < items + MAX_ITEMS);
    *item = (Item){.exists = true, .place = place};
    return item;
}

static void append(Item *item, Fork fork, const void *bytes, uint32_t size) {
    item->forks[fork] = realloc(item->forks[fork], *size_of(item, fork) + size + 1);
    memcpy(item->forks[fork] + *size_of(item, fork), bytes, size);
    *size_of(item, fork) += size;
}

void disk_put(int32_t folder, const char *name, Text content) {
    append(add(place_of(folder, text_of(name))), DATA_FORK, content.bytes, (uint32_t)content.length);
}

Text disk_get(int32_t folder, const char *name) {
    Place place = place_of(folder, text_of(name));
    Item *item = find(&place);
    return item ? (Text){item->forks[DATA_FORK], (int32_t)item->entry.data_size} : (Text){NULL, 0};
}

static void add_folder(int32_t parent, const char *name, int32_t id) {
    add(place_of(parent, text_of(name)))->entry = (Entry){.is_folder = true, .folder_id = id};
}

void disk_reset(void) {
    for (int at = 0; at < MAX_OPEN; at++) assert(!opened[at].item);
    for (int at = 0; at < MAX_ITEMS; at++) discard(&items[at]);
    add_folder(1, "HD", ROOT_FOLDER_ID);
    add_folder(ROOT_FOLDER_ID, "inbox", INBOX);
    add_folder(ROOT_FOLDER_ID, "outbox", OUTBOX);
    add_folder(ROOT_FOLDER_ID, "assets", ASSETS);
    add_folder(ROOT_FOLDER_ID, "Work", WORK);
    add(place_of(WORK, text_of("App")))->entry =
        (Entry){.type = CODE('A', 'P', 'P', 'L'), .creator = APP_CREATOR};
    Item *note = add(place_of(WORK, text_of("Note")));
    note->entry.creator = APP_CREATOR;
    append(note, DATA_FORK, "data", 4);
    append(note, RESOURCE_FORK, "resources", 9);
}

OSErr mac_own_folder(Folder *folder) {
    *folder = (Folder){VOLUME, ROOT_FOLDER_ID};
    return noErr;
}

OSErr mac_volume(int16_t index, Volume *volume) {
    *volume = (Volume){VOLUME, "\002HD", 100, 200};
    return index == 1 ? random_fault() : nsvErr;
}

OSErr mac_look_up(const Place *place, Entry *entry) {
    Item *item = find(place);
    if (item) *entry = item->entry;
    return item ? fault_at(place) : fnfErr;
}

OSErr mac_list(Folder folder, int16_t index, Place *place, Entry *entry) {
    assert(index > 0);
    for (Item *item = items; item < items + MAX_ITEMS; item++) {
        if (item->exists && item->place.parent.id == folder.id && --index == 0) {
            *place = item->place;
            return mac_look_up(place, entry);
        }
    }
    return fnfErr;
}

OSErr mac_create(const Place *place) {
    OSErr error = find(place) ? dupFNErr : fault_at(place);
    if (!error) add(*place);
    return error;
}

OSErr mac_delete(const Place *place) {
    Item *item = find(place);
    for (int at = 0; item && at < MAX_OPEN; at++)
        if (opened[at].item == item) return fBsyErr;
    OSErr error = !item ? fnfErr : item->entry.is_folder ? fBsyErr : fault_at(place);
    if (!error) discard(item);
    return error;
}

OSErr mac_rename(const Place *place, const Place *in_same_folder) {
    Item *item = find(place);
    OSErr error = !item ? fnfErr : find(in_same_folder) ? dupFNErr : fault_at(place);
    if (!error) item->place = *in_same_folder;
    return error;
}

OSErr mac_set_finder_info(const Place *place, const Entry *entry) {
    find(place)->entry.type = entry->type;
    return fault_at(place);
}

OSErr mac_open(const Place *place, Fork fork, Access, OpenFork *open) {
    OSErr error = find(place) ? fault_at(place) : fnfErr;
    if (error) return error;
    for (*open = 0; opened[*open].item;) ++*open;
    opened[*open] = (Opened){find(place), fork, 0};
    return noErr;
}

OSErr mac_read(OpenFork open, void *buffer, int32_t *size) {
    Opened *from = &opened[open];
    int32_t wanted = *size, left = (int32_t)(*size_of(from->item, from->fork) - from->mark);
    memset(buffer, 0xEE, (size_t)wanted); /* So that a buffer that is too small is always caught. */
    *size = wanted < left ? wanted : left;
    if (*size) memcpy(buffer, from->item->forks[from->fork] + from->mark, (size_t)*size);
    from->mark += (uint32_t)*size;
    return *size < wanted ? eofErr : fault_at(&from->item->place);
}

OSErr mac_write(OpenFork open, const void *bytes, int32_t size) {
    append(opened[open].item, opened[open].fork, bytes, (uint32_t)size);
    return fault_at(&opened[open].item->place);
}

OSErr mac_close(OpenFork open) {
    const Place *place = &opened[open].item->place;
    opened[open].item = NULL;
    return fault_at(place);
}

OSErr mac_flush(int16_t) { return random_fault(); }

OSErr mac_find_application(Code, int16_t, Place *application) {
    *application = place_of(WORK, text_of("App"));
    return random_fault();
}
