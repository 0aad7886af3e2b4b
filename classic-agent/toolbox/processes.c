/* The Process Manager, and Apple Events. */
#include "toolbox/application.h"

enum { modeOnlyBackground = 0x0400, modeHighLevelEventAware = 0x0040 };
enum { extendedBlock = 0x4C43, extendedBlockLen = 32, launchContinue = 0x4000, launchNoFileFlags = 0x0800 };
enum {
    kAENoReply = 1,
    kAECanInteract = 0x20,
    kAECanSwitchLayer = 0x40,
    kAutoGenerateReturnID = -1,
    kAEDefaultTimeout = -1
};

#define NO_DESCRIPTOR                                                                                        \
    { CODE('n', 'u', 'l', 'l'), NULL }

static OSErr describe(Process *process) {
    ProcessInfoRec info = {.processInfoLength = sizeof info,
                           .processName = process->name,
                           .processAppSpec = &process->application};
    *process = (Process){.serial = process->serial};
    OSErr error = GetProcessInformation(&process->serial, &info);
    process->creator = info.processSignature;
    process->partition_kb = (int32_t)(info.processSize / 1024);
    process->is_agent = is_same_serial(process->serial, own_serial);
    process->is_faceless = info.processMode & modeOnlyBackground;
    process->takes_apple_events = info.processMode & modeHighLevelEventAware;
    /* Executor gives no name. */
    if (process->is_agent && !process->name[0])
        memcpy(process->name, (const void *)&CurApName, sizeof process->name);
    return error;
}

OSErr mac_next_process(Process *process) {
    OSErr error = GetNextProcess(&process->serial);
    return error ? error : describe(process);
}

OSErr mac_front_process(Process *process) {
    OSErr error = GetFrontProcess(&process->serial);
    return error ? error : describe(process);
}

OSErr mac_bring_forward(Serial serial) { return SetFrontProcess(&serial); }

static OSErr make_document_list(const Place *document, AEDesc *list) {
    AliasRecord **alias = NULL;
    OSErr error = NewAlias(NULL, document, &alias);
    if (error) return error;
    HLock((Handle)alias);
    error = AECreateList(NULL, 0, false, list);
    if (!error) error = AEPutPtr(list, 0, CODE('a', 'l', 'i', 's'), *alias, (*alias)->aliasSize);
    DisposeHandle((Handle)alias);
    return error;
}

/* The caller disposes of `event`, even after an error. */
static OSErr make_event(Serial target, const Message *message, AEDesc *event) {
    AEDesc address = NO_DESCRIPTOR, direct = NO_DESCRIPTOR;
    OSErr error = AECreateDesc(CODE('p', 's', 'n', ' '), &target, sizeof target, &address);
    if (!error)
        error = AECreateAppleEvent(message->suite, message->id, &address, kAutoGenerateReturnID, 0, event);
    if (!error && (message->document || message->text.length > 0)) {
        error = message->document ? make_document_list(message->document, &direct)
                                  : AECreateDesc(CODE('T', 'E', 'X', 'T'), message->text.bytes,
                                                 message->text.length, &direct);
        if (!error) error = AEPutParamDesc(event, CODE('-', '-', '-', '-'), &direct);
    }
    AEDisposeDesc(&address);
    AEDisposeDesc(&direct);
    return error;
}

OSErr mac_send(Serial target, const Message *message) {
    AEDesc event = NO_DESCRIPTOR, unused_reply = NO_DESCRIPTOR;
    OSErr error = make_event(target, message, &event);
    if (!error)
        error = AESend(&event, &unused_reply, kAENoReply | kAECanInteract | kAECanSwitchLayer, 0,
                       kAEDefaultTimeout, NULL, NULL);
    AEDisposeDesc(&event);
    return error;
}

OSErr mac_launch(const Place *application, const Message *first_message, Serial *launched) {
    LaunchParamBlockRec block = {
        .launchBlockID = extendedBlock,
        .launchEPBLength = extendedBlockLen,
        .launchControlFlags = launchContinue | launchNoFileFlags,
        .launchAppSpec = application,
    };
    AEDesc event = NO_DESCRIPTOR, parameters = NO_DESCRIPTOR;
    OSErr error = noErr;
    if (first_message) {
        error = make_event(own_serial, first_message, &event); /* Launching readdresses it. */
        if (!error) error = AECoerceDesc(&event, CODE('a', 'p', 'p', 'a'), &parameters);
        if (!error) {
            HLock(parameters.dataHandle);
            block.launchAppParameters = *parameters.dataHandle;
        }
    }
    if (!error) error = LaunchApplication(&block);
    *launched = block.launchProcessSN;
    AEDisposeDesc(&event);
    AEDisposeDesc(&parameters);
    return error;
}
