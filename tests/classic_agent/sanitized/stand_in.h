/* A Mac made of memory, on which the agent's portable code runs under the sanitizers. */
#pragma once

#include "mac.h"

enum { INBOX = 10, OUTBOX, ASSETS, WORK };
#define APP_CREATOR CODE('a', 'p', 'p', 'l')

extern bool is_running_case;

OSErr random_fault(void); /* Usually noErr. */
void disk_reset(void);
void disk_put(int32_t folder, const char *name, Text content);
Text disk_get(int32_t folder, const char *name);
void desk_take_turn(void);
bool desk_is_tidy(void);
