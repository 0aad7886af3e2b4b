/* What the files in toolbox/ share. */
#pragma once

#include "toolbox/traps.h"

extern Serial own_serial;

static inline bool is_same_serial(Serial one, Serial other) {
    return one.high == other.high && one.low == other.low;
}

/* The system leaves room for these just below A5, so that their last field is next to it. */
static inline QDGlobals *quickdraw(void) { return (QDGlobals *)CurrentA5 - 1; }

int32_t gestalt_or_zero(Code selector);

/* entries.s, and what it calls */
void apple_event_entry(void);
void notification_entry(void);
void run_application(void);
void on_notification(void);
