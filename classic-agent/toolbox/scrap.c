#include "toolbox/traps.h"

#define TEXT_TYPE CODE('T', 'E', 'X', 'T')

enum { noScrapErr = -100 };

static Handle copy;

OSErr mac_get_clipboard(Text *text) {
    int32_t offset;
    if (!(copy = NewHandle(0))) return memFullErr;
    int32_t length = GetScrap(copy, TEXT_TYPE, &offset);
    if (length > 0) {
        HLock(copy);
        *text = (Text){*copy, length};
        return noErr;
    }
    mac_release_clipboard();
    return length == 0 || length == noScrapErr ? noTypeErr : (OSErr)length;
}

void mac_release_clipboard(void) {
    if (copy) DisposeHandle(copy);
    copy = NULL;
}

OSErr mac_set_clipboard(Text text) {
    OSErr error = (OSErr)ZeroScrap();
    return error || text.length == 0 ? error : (OSErr)PutScrap(text.length, TEXT_TYPE, text.bytes);
}
