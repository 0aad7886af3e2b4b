#include "toolbox/traps.h"

enum { fsRdPerm = 1, fsRdWrPerm = 3, LOCKED = 0x01, FOLDER = 0x10, OPEN = 0x80 };

/* Calls that take a name read fields of both. */
typedef union {
    HFileInfo file;
    HIOParam io;
} Block;

static Block *aim(Block *block, const Place *place) {
    block->file =
        (HFileInfo){.ioNamePtr = place->name, .ioVRefNum = place->parent.volume, .ioDirID = place->parent.id};
    return block;
}

OSErr mac_own_folder(Folder *folder) {
    WDPBRec block = {0}; /* An application starts with its own folder as the default. */
    OSErr error = PBHGetVolSync(&block);
    *folder = (Folder){block.ioWDVRefNum, block.ioWDDirID};
    return error;
}

OSErr mac_volume(int16_t index, Volume *volume) {
    HVolumeParam block = {.ioNamePtr = volume->name, .ioVolIndex = index};
    OSErr error = PBHGetVInfoSync(&block);
    uint32_t sectors_per_block = block.ioVAlBlkSiz / 512;
    volume->number = block.ioVRefNum;
    volume->free_kb = block.ioVFrBlk * sectors_per_block / 2;
    volume->total_kb = block.ioVNmAlBlks * sectors_per_block / 2;
    return error;
}

static OSErr read_catalogue(const Place *place, int16_t index, Entry *entry) {
    Block block;
    const HFileInfo *info = &block.file;
    aim(&block, place)->file.ioFDirIndex = index;
    OSErr error = PBGetCatInfoSync(&block);
    if (info->ioFlAttrib & FOLDER)
        *entry = (Entry){.is_folder = true, .folder_id = info->ioDirID};
    else
        *entry = (Entry){
            .is_locked_or_open = info->ioFlAttrib & (LOCKED | OPEN),
            .type = info->ioFlFndrInfo.fdType,
            .creator = info->ioFlFndrInfo.fdCreator,
            .finder_flags = info->ioFlFndrInfo.fdFlags,
            .data_size = info->ioFlLgLen,
            .resource_size = info->ioFlRLgLen,
            .created = info->ioFlCrDat,
            .modified = info->ioFlMdDat,
        };
    return error;
}

OSErr mac_look_up(const Place *place, Entry *entry) { return read_catalogue(place, 0, entry); }

OSErr mac_list(Folder folder, int16_t index, Place *place, Entry *entry) {
    *place = (Place){.parent = folder};
    return read_catalogue(place, index, entry);
}

OSErr mac_create(const Place *place) {
    Block block;
    return PBHCreateSync(aim(&block, place));
}

OSErr mac_delete(const Place *place) {
    Block block;
    return PBHDeleteSync(aim(&block, place));
}

OSErr mac_rename(const Place *place, const Place *in_same_folder) {
    Block block;
    aim(&block, place)->io.ioMisc = in_same_folder->name;
    return PBHRenameSync(&block);
}

OSErr mac_set_finder_info(const Place *place, const Entry *entry) {
    Block block;
    HFileInfo *info = &aim(&block, place)->file;
    OSErr error = PBHGetFInfoSync(&block);
    if (error) return error;
    info->ioDirID = place->parent.id; /* That call put the file's own number here. */
    info->ioFlFndrInfo =
        (FInfo){.fdType = entry->type, .fdCreator = entry->creator, .fdFlags = entry->finder_flags};
    if (entry->created) info->ioFlCrDat = entry->created;
    if (entry->modified) info->ioFlMdDat = entry->modified;
    return PBHSetFInfoSync(&block);
}

OSErr mac_open(const Place *place, Fork fork, Access access, OpenFork *open) {
    Block block;
    aim(&block, place)->io.ioPermssn = access == FOR_READING ? fsRdPerm : fsRdWrPerm;
    OSErr error = fork == DATA_FORK ? PBHOpenDFSync(&block) : PBHOpenRFSync(&block);
    /* Some foreign file systems have only the older call, which takes a name with a dot first for a driver.
     */
    if (error == paramErr && fork == DATA_FORK && place->name[1] != '.') error = PBHOpenSync(&block);
    *open = block.io.ioRefNum;
    return error;
}

OSErr mac_read(OpenFork open, void *buffer, int32_t *size) {
    HIOParam block = {.ioRefNum = open, .ioBuffer = buffer, .ioReqCount = *size};
    OSErr error = PBReadSync(&block);
    *size = block.ioActCount;
    /* An emulator's folder may report a short read as a success. */
    return !error && block.ioActCount < block.ioReqCount ? eofErr : error;
}

OSErr mac_write(OpenFork open, const void *bytes, int32_t size) {
    HIOParam block = {.ioRefNum = open, .ioBuffer = bytes, .ioReqCount = size};
    OSErr error = PBWriteSync(&block);
    return !error && block.ioActCount < size ? dskFulErr : error;
}

OSErr mac_close(OpenFork open) { return PBCloseSync(&(HIOParam){.ioRefNum = open}); }

OSErr mac_flush(int16_t volume) { return PBFlushVolSync(&(HIOParam){.ioVRefNum = volume}); }

OSErr mac_find_application(Code creator, int16_t volume, Place *application) {
    DTPBRec block = {.ioVRefNum = volume};
    OSErr error = PBDTGetPath(&block);
    if (error) return error;
    block.ioNamePtr = application->name;
    block.ioFileCreator = creator;
    block.ioIndex = 0; /* The newest. */
    error = PBDTGetAPPLSync(&block);
    application->parent = (Folder){volume, block.ioAPPLParID};
    return error;
}
