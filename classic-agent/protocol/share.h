/* The shared folder: finding it, and putting whole files there. */
#pragma once

#include "protocol/path.h"

typedef struct {
    Folder home, inbox, outbox, assets;
} Share;

extern Share share;

bool share_find(void);
/* A host may have made the inner folders anew, and so changed their ids. False if they are not all there. */
bool share_refresh(void);

/* Writes under another name and renames, so that no host ever sees half of it. */
OSErr share_publish(Folder folder, Text name, const Text *parts, int count);
